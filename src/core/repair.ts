/** What the search for a repair found, for one program of a submission. It holds no points. */
import * as z from 'zod';
import { Finding } from './finding.js';

/** `before` and `after` are whole lines. `after` holds several where a line was added. */
export const LineEdit = z.object({ file: z.string(), line: z.number(), before: z.string(), after: z.string() });
export type LineEdit = z.infer<typeof LineEdit>;

export const Repair = z.object({
  /** A hash of the visible cases and of the settings that steer the search. */
  definition: z.string(),
  /** The same, with the student's files. */
  key: z.string(),
  /** With the edits, the program `passes` every visible case, or only `compiles`. */
  outcome: z.enum(['passes', 'compiles', 'none', 'pending']),
  edits: z.array(LineEdit),
  /** The same phrase for every student who made this kind of mistake. */
  slip: z.string().optional(),
  tokens: z.number().optional(),
  /** Who proposed it. */
  by: z.enum(['search', 'model']).optional(),
  /** Why it is pending, for staff. */
  review: z.string().optional(),
  /** How the repaired program does on the hidden items. */
  findings: z.array(Finding),
});
export type Repair = z.infer<typeof Repair>;

/** What a repair adds to one item's credit, beyond its finding's fraction. */
export const Regained = z.object({
  credit: z.number(),
  /** Why that is not known yet. The item keeps its own credit meanwhile. */
  pending: z.string().optional(),
});
export type Regained = z.infer<typeof Regained>;
