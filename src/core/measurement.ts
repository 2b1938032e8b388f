/**
 * What programs found out about one item, as data. The kinds and their values are typed beside the code that finds
 * them, checks/kinds.ts lists them, and report/measured/ makes the sentences.
 */
import * as z from 'zod';

const Values = z.record(z.string(), z.unknown());

export const Location = z.object({ file: z.string(), line: z.number() });
export type Location = z.infer<typeof Location>;

export const placeOf = ({ file, line }: Location): string => `${file}:${line}`;

const StoredFault = z.object({
  kind: z.string(),
  at: Location.optional(),
  values: Values,
  /** The names of the cases that it cost. None, for a fault of the whole item. */
  cases: z.array(z.string()),
});
export type StoredFault = z.infer<typeof StoredFault>;

/** What a case is, where its report gives it no name or hides the name. */
const StandIn = z.object({ kind: z.string(), number: z.number().optional() });

/** What a program did on a case that it failed. */
const CaseBehaviour = z.object({
  /** The same for programs that did the same. */
  digest: z.string(),
  /** Wrong values, only the place of a false assertion, or nothing, as with a crash or an empty output. */
  shows: z.enum(['values', 'place', 'nothing']),
});
export type CaseBehaviour = z.infer<typeof CaseBehaviour>;

const MeasuredCase = z.object({
  /** Empty where there is only a stand-in. */
  name: z.string(),
  standIn: StandIn.optional(),
  /** The id of the item that it belongs to, where this one only runs it again. */
  item: z.string().optional(),
  credit: z.number(),
  /** What failed it, as an index into `faults`, since two cases may share a name. */
  fault: z.number().optional(),
  /** Likewise, what lay behind that. It takes tools that not every machine has. */
  cause: z.number().optional(),
  /** Of the failed cases of an io or unit item. */
  behaviour: CaseBehaviour.optional(),
  /** The start of its input. Only the first few failed cases have this and `shown`. */
  input: z.string().optional(),
  shown: Values.optional(),
});
export type MeasuredCase = z.infer<typeof MeasuredCase>;

export const Measurement = z.object({
  headline: z.object({ kind: z.string(), values: Values }),
  /** In the item's order. */
  cases: z.array(MeasuredCase),
  faults: z.array(StoredFault),
  /** What students see beside the sentences. A model is told the values, and never this. */
  shown: Values.optional(),
  /** The student's own lines at the faults, by place. */
  source: z.record(z.string(), z.string()).optional(),
});
export type Measurement = z.infer<typeof Measurement>;

/** A fault or a headline in the form that its finder typed. `Typed` is taken on trust. */
export function unpack<Typed>({ kind, at, values }: Omit<StoredFault, 'cases'>): Typed {
  return { kind, ...(at && { at }), ...values } as Typed;
}

export const faultsOfItem = ({ faults }: Measurement): StoredFault[] =>
  faults.filter(({ cases }) => cases.length === 0);

export const failedCases = ({ cases }: Measurement): MeasuredCase[] => cases.filter(({ credit }) => credit < 1);
