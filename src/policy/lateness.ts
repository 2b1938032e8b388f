import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import type { History } from '../core/record.js';

export const Lateness = z.object({
  days: z.number(),
  /** After the due time, where both times are known. */
  minutes: z.number().optional(),
  /** Of the score, taken off. */
  share: z.number(),
  /** Staff's note, where they waived it. */
  waived: z.string().optional(),
});
export type Lateness = z.infer<typeof Lateness>;

/** Once the grace is over, each 24 hours that have begun count as a day, whatever the clocks did meanwhile. */
export function latenessOf(
  { late }: Assignment['policy'],
  { due, submitted, days_late = 0 }: Pick<History, 'due' | 'submitted' | 'days_late'>,
  waived?: string,
): Lateness | undefined {
  if (!late) return undefined;
  const exact = due === undefined || submitted === undefined ? undefined : (submitted - due) / 60_000;
  const days = exact === undefined ? days_late : exact > late.grace_minutes ? Math.ceil(exact / (24 * 60)) : 0;
  if (days === 0) return undefined;
  const share = waived === undefined ? Math.min(1, days * late.per_day) : 0;
  return { days, minutes: exact && Math.ceil(exact), share, waived };
}
