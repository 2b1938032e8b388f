/** The limit on how often a student may submit, and what a submission past it keeps. */
import { type Assignment, type Item, isJudged, itemsOf } from '../assignment/assignment.js';
import type { Finding } from '../core/finding.js';
import { type History, isSameWork, type KeptItem, type SubmissionRecord } from '../core/record.js';
import { isUpToDate } from './findings.js';
import { requiredBy } from './requires.js';
import { score, scoredItems } from './score.js';

const HOUR_MS = 3_600_000;

export interface Cap {
  scope: 'all' | 'model';
  max: number;
  /** Where the cap is for a stretch of time: that, and how long it is until the student may submit again. */
  window?: { hours: number; minutesLeft: number };
  kept: NonNullable<History['kept']>;
  /** The finding that the item keeps, if any. It is out of date where the item has changed since. */
  keptFor(item: Item): { finding: Finding; entry: KeptItem; isOutOfDate: boolean } | undefined;
}

export const submittedAt = ({ submitted }: History, { assessedAt }: SubmissionRecord): number =>
  submitted ?? Date.parse(assessedAt);

/** A rerun has the time of the submission that it repeats, and does not count against itself. */
export function attemptsBefore({ policy }: Assignment, { attempts }: History, time: number): number[] {
  const since = time - (policy.submissions?.per_hours ?? Number.POSITIVE_INFINITY) * HOUR_MS;
  return attempts.filter((attempt) => attempt < time && attempt > since);
}

/** Nothing, for a submission within the cap. Without a complete grade to keep, nobody is turned away. */
export function capOn(assignment: Assignment, record: SubmissionRecord, history: History): Cap | undefined {
  const [{ submissions }, { kept }] = [assignment.policy, history];
  const time = submittedAt(history, record);
  const attempts = attemptsBefore(assignment, history, time);
  if (!submissions || !kept || attempts.length < submissions.max) return undefined;

  const { max, per_hours: hours, applies_to: scope } = submissions;
  const items = itemsOf(assignment);
  const entryFor = ({ id }: Item) => kept.items.find((entry) => entry.id === id);
  const hasChanged = (item: Item) => !isUpToDate(assignment, entryFor(item) ?? { id: item.id });
  // After a correction, the very work that earned the kept grade can simply be graded again.
  const isGradedAgain = scope === 'all' && kept.work && isSameWork(kept.work, record) && items.some(hasChanged);
  const window = hours
    ? { hours, minutesLeft: ((attempts.at(-max) ?? 0) + hours * HOUR_MS - time) / 60_000 }
    : undefined;

  function keptFor(item: Item) {
    const entry = entryFor(item);
    if (!entry || entry.state === 'pending' || isGradedAgain || (scope === 'model' && !isJudged(item)))
      return undefined;
    const fraction = (scope === 'model' ? entry.judged : undefined) ?? entry.credit ?? creditIn(assignment, entry);
    const identity = { id: item.id, key: '', notices: [{ kind: 'kept' as const }] };
    const isSkipped = scope === 'all' && entry.state === 'skipped';
    const finding: Finding = isSkipped ? { ...identity, state: 'skipped' } : { ...identity, state: 'graded', fraction };
    return { finding, entry, isOutOfDate: [item, ...(isSkipped ? requiredBy(items, item) : [])].some(hasChanged) };
  }
  return { scope, max, window, kept, keptFor };
}

/** Results from before the rubric had a cap hold only the points, which for a bonus or a penalty have no maximum. */
function creditIn({ criteria }: Assignment, { id, points }: KeptItem): number {
  const worth = scoredItems(score(criteria)).find(({ item }) => item.id === id)?.worth || 1;
  const isPenalty = criteria.some(({ type, items }) => type === 'penalty' && items.some((item) => item.id === id));
  return Math.max(0, Math.min(1, Number(isPenalty) + points / worth));
}
