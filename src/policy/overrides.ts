/** Which of staff's overrides hold for a submission. */

import type { Assignment } from '../assignment/assignment.js';
import { bareName, type Override } from '../assignment/overrides.js';
import { bySubmission, contentOf, isUndo, readLog, variantOf } from '../assignment/overrides-log.js';
import { type Flag, type History, isSameWork, type WorkHashes, workOf } from '../core/record.js';
import { settleConflicts } from './conflicts.js';

/** The id under which a flag concerns the whole submission. */
export const TOTAL = '(total)';

export interface Entry {
  override: Override;
  status: 'counts' | 'outweighed' | 'replaced' | 'undone' | 'lapsed';
  /** The decisions in its conflict, itself included. */
  conflict?: Override[];
}

/** It has been neither replaced nor undone, and is for this work. */
export const stands = ({ status }: Entry): boolean => status === 'counts' || status === 'outweighed';

/**
 * `entries` has every decision, the latest first, and `holding` those that count, with at most one for an item.
 * One that names other work has lapsed, and becomes a flag, as each conflict does.
 */
export function overridesFor(
  { overrides }: Pick<Assignment, 'overrides'>,
  { name, alias }: Pick<History, 'name' | 'alias'>,
  record: WorkHashes,
): { entries: Entry[]; holding: Override[]; lapsed: Flag[]; conflicts: Flag[] } {
  const names = new Set([name, alias].flatMap((each) => (each ? bareName(each) : [])));
  const lines = [...names].flatMap((each) => bySubmission(overrides).get(each) ?? []).flatMap(partsOf);
  const { fateOf, forerunnersOf } = readLog(lines);
  const fits = ({ work }: Override) => work === undefined || isSameWork(work, record);
  const decisions = latestFirst(lines.filter((line) => !isUndo(line))).filter(
    // A merge may keep a line twice. Somebody may have meant it, where it is an adjustment with no id.
    (line, index, all) =>
      (!line.id && line.adjust !== undefined) ||
      !all.slice(0, index).some((other) => isCopy(other, line) && fits(other) === fits(line)),
  );
  const inForce = decisions.filter((line) => fits(line) && fateOf(line) !== 'undone');

  const entries = decisions.map((override): Entry => {
    const fate = fateOf(override);
    if (fate !== 'stands') return { override, status: fate };
    if (!fits(override)) return { override, status: 'lapsed' };
    const later = inForce.slice(0, inForce.indexOf(override));
    const isOutdated = later.some((other) => outdates(other, override, lines));
    return { override, status: isOutdated ? 'replaced' : 'counts' };
  });
  const { holding, conflicts } = settleConflicts(entries.filter(stands), forerunnersOf);

  const renewal = workOf(record) ? ` To renew it, set its "work" to ${workOf(record)}.` : '';
  const isMoot = (line: Override) =>
    holding.some((other) => isCopy(other, line) || (line.item && other.item === line.item));
  const lapsed = entries
    .filter(({ override, status }) => status === 'lapsed' && !isMoot(override))
    .map(({ override: { item = TOTAL, note } }) => ({
      id: item,
      reason: `The override "${note}" has lapsed, because the work has changed.${renewal}`,
    }));
  return { entries, holding, lapsed, conflicts: conflicts.map(({ item = TOTAL, reason }) => ({ id: item, reason })) };
}

const isCopy = (a: Override, b: Override) => contentOf(a) === contentOf(b);

/** A line that decides both an item and the total is two decisions, under one id. */
function partsOf(line: Override): Override[] {
  if (line.item === undefined || (line.adjust ?? line.waive_late) === undefined) return [line];
  return [
    variantOf(line, { adjust: undefined, waive_late: undefined }),
    variantOf(line, { item: undefined, credit: undefined, criteria: undefined }),
  ];
}

/** Among lines without ids, a later time is enough to replace an item's credit. One with no time must stand above. */
function outdates(later: Override, line: Override, lines: readonly Override[]): boolean {
  if (later.id || line.id || !later.at || later.criteria || !line.item || later.item !== line.item) return false;
  return line.at ? Date.parse(line.at) < Date.parse(later.at) : lines.indexOf(line) < lines.indexOf(later);
}

/** A line without a time is later than the page's lines above it. */
function latestFirst(lines: readonly Override[]): Override[] {
  let above = 0;
  const timed = lines.map((line) => {
    const time = line.at ? Date.parse(line.at) : above;
    if (line.id) above = Math.max(above, time);
    return { line, time };
  });
  return timed
    .reverse()
    .sort((a, b) => b.time - a.time)
    .map(({ line }) => line);
}
