/** Which of staff's overrides hold for a submission. */

import type { Assignment } from '../assignment/assignment.js';
import { bareName, type Override } from '../assignment/overrides.js';
import { groupBy } from '../core/group.js';
import { type Flag, type History, isSameWork, type WorkHashes, workOf } from '../core/record.js';

/** The id under which a flag concerns the whole submission. */
export const TOTAL = '(total)';

/** Those that hold come latest first. One that names other work has lapsed, and becomes a flag. */
export function overridesFor(
  { overrides }: Pick<Assignment, 'overrides'>,
  { name, alias }: Pick<History, 'name' | 'alias'>,
  record: WorkHashes,
): { own: Override[]; holding: Override[]; lapsed: Flag[] } {
  const names = new Set([name, alias].flatMap((each) => (each ? bareName(each) : [])));
  const own = [...names]
    .flatMap((each) => bySubmission(overrides).get(each) ?? [])
    .reverse()
    .sort((a, b) => timeOf(b) - timeOf(a));
  const holding = own.filter(({ work }) => work === undefined || isSameWork(work, record));
  const renewal = workOf(record) ? ` To renew it, set its "work" to ${workOf(record)}.` : '';
  const lapsed = own
    .filter((override) => !holding.some((other) => other === override || (other.item && other.item === override.item)))
    .map(({ item = TOTAL, note }) => ({
      id: item,
      reason: `The override "${note}" has lapsed, because the work has changed.${renewal}`,
    }));
  return { own, holding, lapsed };
}

const indexes = new WeakMap<readonly Override[], Map<string, Override[]>>();

/** A reviewed class has thousands. */
function bySubmission(overrides: readonly Override[]): Map<string, Override[]> {
  const index = indexes.get(overrides) ?? groupBy(overrides, ({ submission }) => bareName(submission));
  indexes.set(overrides, index);
  return index;
}

const timeOf = ({ at }: Override) => (at ? Date.parse(at) : 0);
