/** overrides.yaml, beside the rubric: a list of staff's decisions. */
import * as z from 'zod';
import { fraction, text } from './fields.js';

export const OVERRIDES_FILE = 'overrides.yaml';

export const Override = z.strictObject({
  submission: text,
  item: text.optional(),
  credit: fraction.optional(),
  waive_late: z.boolean().optional(),
  /** Points added to the total. */
  adjust: z.number().optional(),
  /** For staff. */
  note: text,
  /** For the student. */
  feedback: text.optional(),
  by: text.optional(),
  at: text.refine((time) => !Number.isNaN(Date.parse(time)), 'must be a time such as 2026-03-01T14:00Z').optional(),
  /** The hash of the work that it was made for. */
  work: text
    .toLowerCase()
    .regex(/^[\da-f]{12,64}$/, 'must be the hash that `rubricate explain` shows')
    .optional(),
});
export type Override = z.infer<typeof Override>;

/** Gradescope's pages and its CSV give the bare number. */
export const bareName = (name: string): string =>
  name
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/^submission_/, '');
export const isSameSubmission = (a: string, b: string): boolean => bareName(a) === bareName(b);
