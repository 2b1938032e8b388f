/** A dialogue: the `steps` of an io case. */
import * as z from 'zod';
import { textOrFile } from '../fields.js';
import type { Comparison } from './io.js';

/** A terminal holds 4,095 bytes of input. */
const LONGEST_LINE = 4000;

export const compare = z.enum(['exact', 'lines', 'tokens', 'regex']);

const signal = z.enum(['INT', 'TSTP', 'QUIT']);
export type Signal = z.output<typeof signal>;

const step = z
  .strictObject({
    expect: textOrFile,
    compare,
    show: z.string(),
    send: z
      .string()
      .refine((line) => Buffer.byteLength(line) <= LONGEST_LINE, `may hold at most ${LONGEST_LINE} bytes`),
    waits: z.literal(true, 'can only be true'),
    eof: z.literal(true, 'can only be true'),
    signal,
  })
  .partial()
  .refine(
    ({ expect, send, waits, eof, signal }) =>
      [expect, send, waits, eof, signal].filter((key) => key !== undefined).length === 1,
    'must each have just one of "expect", "send", "waits", "eof" and "signal"',
  )
  .refine(({ expect }) => expect !== '', 'cannot expect nothing (put quotes around text that starts with "#")');

export const steps = z
  .array(step)
  .min(1)
  .refine((all) => {
    const end = all.findIndex(({ eof }) => eof);
    return end < 0 || all.slice(end + 1).every(({ expect }) => expect !== undefined);
  }, 'may have only "expect" after "eof"');

export interface Expectation {
  kind: 'expect';
  text: Buffer;
  comparison: Comparison;
  show: string | undefined;
}

export type Step =
  | Expectation
  | { kind: 'send'; line: string }
  | { kind: 'waits' }
  | { kind: 'eof' }
  | { kind: 'signal'; signal: Signal };
