/** What the debugger saw when a failed visible case was run again. No grade or key depends on it. */
import * as z from 'zod';
import { Location } from './measurement.js';

/** `name` is as the student wrote it, such as `v[i]`. Only a value that is `set` has a `text`. */
export const Value = z.object({
  name: z.string(),
  /** `invalid` is a pointer to memory that the program does not have, or what would lie there. */
  state: z.enum(['set', 'never-set', 'invalid']),
  text: z.string().optional(),
});
export type Value = z.infer<typeof Value>;

/** A function of the student's, and the line that it had reached. `times` counts calls in a row from that line. */
export const Call = z.object({ function: z.string(), at: Location, times: z.number().optional() });
export type Call = z.infer<typeof Call>;

const Event = z.discriminatedUnion('kind', [
  /** A crash, a sanitizer's finding or an `assert` of the student's. It is `found` only where the finding lacks it. */
  z.object({
    kind: z.literal('fault'),
    found: z.looseObject({ kind: z.string() }).optional(),
    /** Of a recursion that filled the stack, outermost first. None of them returned. */
    firstCalls: z.array(z.object({ function: z.string(), arguments: z.array(Value) })).optional(),
  }),
  /** The line printed the first wrong character. It is `extra` where the output should have ended before it. */
  z.object({ kind: z.literal('printed'), character: z.string().optional(), extra: z.boolean().optional() }),
  /** The program ended here, with output missing or with the wrong status. */
  z.object({ kind: z.literal('ended'), lacksOutput: z.boolean().optional(), lastPrintedAt: Location.optional() }),
  /** The program waited here, for input or for something else. */
  z.object({ kind: z.literal('waited'), lastPrintedAt: Location.optional() }),
  /** The line reads `neverSet`, or declares it. */
  z.object({ kind: z.literal('unset') }),
  /** The time went into calls that the function which starts here made of itself. */
  z.object({ kind: z.literal('recursed') }),
  /** The run did not leave the loop that starts here. It `repeats` if nothing that its condition tests was `changing`. */
  z.object({ kind: z.literal('looped'), changing: z.array(z.string()), repeats: z.boolean() }),
  /** The last of the student's functions that a unit test called, before its check failed, returned here. */
  z.object({
    kind: z.literal('returned'),
    function: z.string(),
    arguments: z.array(Value),
    result: z.string().optional(),
  }),
]);
export type TraceEvent = z.infer<typeof Event>;

export const Trace = z.object({
  /** The item's. */
  id: z.string(),
  /** The case that was run, as an index into the finding's cases. The values are those of its run. */
  case: z.number(),
  event: Event,
  /** Always in the student's own files, as is every other place here. */
  at: Location,
  /** Innermost first. */
  calls: z.array(Call),
  values: z.array(Value),
  /** What the result depends on, though nothing was stored in it. Memory from the heap or from a test has no `declaredAt`. */
  neverSet: z
    .object({
      name: z.string(),
      declaredAt: Location.optional(),
      usedAt: Location.optional(),
      isPart: z.boolean().optional(),
    })
    .optional(),
  /** The first value that differs from the repaired program's, just before `at` runs for the `visit`-th time. */
  departure: z.object({ at: Location, visit: z.number(), value: Value, repaired: Value.optional() }).optional(),
});
export type Trace = z.infer<typeof Trace>;

/** The traces of one item. `finding` is the key of the finding that they explain. */
export const TracedItem = z.object({ id: z.string(), key: z.string(), finding: z.string(), traces: z.array(Trace) });
export type TracedItem = z.infer<typeof TracedItem>;
