/** The course's rules on lateness and on how often one may submit. */
import * as z from 'zod';
import { type Assignment, isJudged } from '../assignment/assignment.js';
import { isSameSubmission } from '../assignment/overrides.js';
import { type Finding, prose } from '../core/finding.js';
import { plural } from '../core/text.js';
import { type Lateness, score, scoredItems } from '../policy/score.js';
import type { Metadata } from './metadata.js';
import type { Results } from './results.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;

/** Each day that has begun counts, once the grace is over. */
export function daysLate({ policy }: Assignment, { due, submitted }: Metadata): number {
  if (!policy.late || due === undefined || submitted === undefined) return 0;
  return submitted - due > policy.late.grace_minutes * 60_000 ? Math.ceil((submitted - due) / DAY_MS) : 0;
}

export function latenessOf({ policy, overrides }: Assignment, name: string, days = 0): Lateness | undefined {
  if (!policy.late || days === 0) return undefined;
  const waiver = overrides.find((override) => 'waive_late' in override && isSameSubmission(override.submission, name));
  return { days, share: waiver ? 0 : Math.min(1, days * policy.late.per_day), waived: waiver?.note };
}

const Earlier = z.looseObject({
  score: z.number(),
  tests: z
    .array(z.looseObject({ score: z.number(), extra_data: z.object({ id: z.string(), state: z.string() }) }))
    .min(1),
  extra_data: z.looseObject({ carry: z.looseObject({ attempts: z.array(z.number()).default([]) }) }),
});

export interface Standing {
  /** The times of the earlier submissions that count toward the cap. */
  attempts: number[];
  /** Where this one is past it. */
  capped?: { kept: Results; notice: string };
}

/** Without a complete grade to keep, nobody is turned away. */
export function standingOf({ policy }: Assignment, { earlierResults, submitted = Date.now() }: Metadata): Standing {
  if (!policy.submissions) return { attempts: [] };
  const { max, per_hours: hours = Number.POSITIVE_INFINITY, applies_to: scope } = policy.submissions;
  const earlier = earlierResults.flatMap((results) => Earlier.safeParse(results).data ?? []);
  // A rerun has the time of the submission that it repeats, and does not count against itself.
  const attempts = (earlier[0]?.extra_data.carry.attempts ?? []).filter(
    (time) => time < submitted && time > submitted - hours * HOUR_MS,
  );
  const kept = earlier.find(({ tests }) => tests.every(({ extra_data }) => extra_data.state !== 'pending'));
  if (attempts.length < max || !kept) return { attempts };

  const next = (attempts.at(-max) ?? 0) + hours * HOUR_MS;
  const limit = `${plural(max, scope === 'all' ? 'graded submission' : 'model-graded submission')}${Number.isFinite(hours) ? ` in ${plural(hours, 'hour')}` : ''}`;
  const notice = [
    `You have used your ${limit}.`,
    scope === 'all'
      ? 'This one was not graded, and you keep your last complete grade.'
      : 'The tests ran, and the other items keep their last complete grade.',
    Number.isFinite(next) ? `You can submit again in ${plural(Math.ceil((next - submitted) / 60_000), 'minute')}.` : '',
  ];
  // It is a results.json of our own, from a run that was complete.
  return { attempts, capped: { kept: kept as unknown as Results, notice: notice.join(' ').trim() } };
}

/** For a cap on all submissions. */
export function keptResults({ kept, notice }: NonNullable<Standing['capped']>): Results {
  return { ...kept, execution_time: 0, output: notice, output_format: 'text' };
}

/** For a cap on the model: its items' credit, read back from the points that they earned. */
export function keptFindings({ criteria }: Assignment, kept: Results): Finding[] {
  const grade = score(criteria, new Map());
  return scoredItems(grade).flatMap(({ item, worth }): Finding[] => {
    const points = kept.tests.find(({ extra_data }) => extra_data.id === item.id)?.score;
    if (!isJudged(item) || points === undefined) return [];
    const isPenalty = criteria.some(({ type, items }) => type === 'penalty' && items.includes(item));
    const fraction = Math.max(0, Math.min(1, Number(isPenalty) + points / (worth || 1)));
    return [
      {
        id: item.id,
        key: '',
        state: 'graded',
        fraction,
        feedback: [prose('This item keeps its grade from your last submission that a model assessed.')],
      },
    ];
  });
}
