/** overrides.yaml, beside the rubric: a log of staff's decisions. */
import * as z from 'zod';
import { onceEach } from '../core/once.js';
import { Verdicts } from './criterion-verdicts.js';
import { count, filledList, fraction, innerPath, text } from './fields.js';

export const OVERRIDES_FILE = 'overrides.yaml';

export const Override = z.strictObject({
  submission: text,
  item: text.optional(),
  credit: fraction.optional(),
  /** Of a written answer. The other criteria keep the model's verdicts. */
  criteria: Verdicts.optional(),
  /** Of a comment at a line. */
  file: innerPath.optional(),
  line: count.optional(),
  waive_late: z.boolean().optional(),
  /** Points added to the total. */
  adjust: z.number().optional(),
  /** For staff. */
  note: text,
  /** For the student. */
  feedback: text.optional(),
  by: text.optional(),
  at: text.refine((time) => !Number.isNaN(Date.parse(time)), 'must be a time such as 2026-03-01T14:00Z').optional(),
  id: text.optional(),
  /** The ids of earlier lines. With a decision it is a change, and alone an undo. */
  replaces: filledList(text).optional(),
  /** The hash of the work that it was made for. */
  work: text
    .toLowerCase()
    .regex(/^[\da-f]{12,64}$/, 'must be the hash that `rubricate explain` shows')
    .optional(),
});
export type Override = z.infer<typeof Override>;

/** Gradescope's pages and its CSV give the bare number. */
export const bareName = onceEach((name: string): string =>
  name
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/^submission_/, ''),
);
export const isSameSubmission = (a: string, b: string): boolean => bareName(a) === bareName(b);
