/** Puts what a check found into the form that is stored. */
import type { Files } from '../core/files.js';
import type { FaultKind, Graded } from '../core/finding.js';
import {
  type CaseBehaviour,
  type Location,
  type MeasuredCase,
  type Measurement,
  placeOf,
  type StoredFault,
} from '../core/measurement.js';
import { onceEach } from '../core/once.js';
import { shorten } from '../core/text.js';
import { decodeText } from '../documents/decode.js';
import { TOPICS } from '../faults/fault.js';
import type { Fault, Headline, StandIn } from './kinds.js';
import type { Shown } from './shown.js';

export type Measured = Graded & { measured: Measurement };

export interface FailedCase {
  fault: Fault;
  cause?: Fault;
  /** What a checker gave for a partly right answer. */
  credit?: number;
  input?: string;
  /** A function, since most runs are of changed copies, whose behaviour nobody asks for. */
  behaviour?(): CaseBehaviour;
  /** Called only for the first few, since it may run the case again. */
  examine?(): Examined | Promise<Examined>;
}

export type Examined = Shown & { cause?: Fault };

export interface CaseResult {
  name: string;
  standIn?: StandIn;
  item?: string;
  weight: number;
  failed?: FailedCase;
}

interface Found {
  cases?: MeasuredCase[];
  /** Of the whole item. */
  faults?: readonly Fault[];
  shown?: Shown;
  /** The files whose lines may be quoted. */
  own?: Files<Buffer>;
}

export const CASES_IN_FULL = 3;
/** A later case is only linked to a fault that is already known. */
export const CASES_IN_BRIEF = 10;
const WIDEST_LINE = 200;

/** For an item that is all or nothing, or that has its own way to a fraction. */
export const measured = (fraction: number, headline: Headline, found: Found = {}): Measured =>
  finding(fraction, headline, found, []);

/** The weighted share of cases passed. A fault that costs several cases is stored once. */
export async function tally(results: readonly CaseResult[], headline: Headline, found: Found = {}): Promise<Measured> {
  const failures = results.flatMap(({ failed }) => failed ?? []);
  const examined = await Promise.all(failures.slice(0, CASES_IN_FULL).map((each) => each.examine?.() ?? {}));
  const faults: StoredFault[] = [];
  const indexes = new Map<string, number>();
  let seen = 0;

  const cases = results.map(({ name, standIn, item, failed }): MeasuredCase => {
    if (!failed) return { name, standIn, item, credit: 1 };
    function link(fault: Fault): number | undefined {
      const key = JSON.stringify(fault);
      if (!indexes.has(key) && seen <= CASES_IN_BRIEF) indexes.set(key, faults.push(pack(fault)) - 1);
      const index = indexes.get(key);
      faults[index ?? -1]?.cases.push(name);
      return index;
    }
    const { cause = failed.cause, ...shown }: Examined = examined[seen] ?? {};
    seen += 1;
    const inFull = seen <= CASES_IN_FULL && { input: failed.input, shown };
    return {
      name,
      standIn,
      item,
      credit: failed.credit ?? 0,
      fault: link(failed.fault),
      cause: cause && link(cause),
      behaviour: failed.behaviour?.(),
      ...inFull,
    };
  });
  const earned = results.reduce((sum, { weight }, index) => sum + weight * (cases[index]?.credit ?? 0), 0);
  return finding(earned / results.reduce((sum, { weight }) => sum + weight, 0), headline, { ...found, cases }, faults);
}

/** The topics of the faults that the feedback shows. */
export const topicsOf = ({ faults = [] }: Graded): FaultKind[] => faults;

function pack({ kind, at, ...values }: Fault & { at?: Location }): StoredFault {
  return { kind, at: at && { file: at.file, line: at.line }, values, cases: [] };
}

function finding(fraction: number, { kind, ...values }: Headline, found: Found, ofCases: StoredFault[]): Measured {
  const { cases = [], shown, own } = found;
  const faults = [...ofCases, ...(found.faults ?? []).map(pack)];
  const topics = [...new Set(faults.flatMap(({ kind }) => TOPICS[kind] ?? []))];
  const measurement: Measurement = {
    headline: { kind, values },
    cases,
    faults,
    shown: shown && { ...shown },
    source: own && faults.some(({ at }) => at) ? sourceAt(faults, own) : undefined,
  };
  return {
    state: 'graded',
    fraction,
    // So that it is the same now as when it is read back.
    measured: JSON.parse(JSON.stringify(measurement)),
    ...(cases.length > 0 && { cases: cases.map(({ credit }) => credit) }),
    ...(topics.length > 0 && { faults: topics }),
  };
}

/** Each line that takes part, and the one before it, where a compiler's complaint often begins. */
function sourceAt(faults: readonly StoredFault[], own: Files<Buffer>): Record<string, string> {
  const linesOf = onceEach((file: string) => (own.has(file) ? decodeText(own.get(file) as Buffer).split('\n') : []));
  const places = faults.flatMap(({ at, values }) =>
    at ? [{ ...at, line: at.line - 1 }, at, ...((values.also as Location[] | undefined) ?? [])] : [],
  );
  return Object.fromEntries(
    places.flatMap((place) => {
      const text = linesOf(place.file)[place.line - 1];
      return text === undefined ? [] : [[placeOf(place), shorten(text, WIDEST_LINE)]];
    }),
  );
}
