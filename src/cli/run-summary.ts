/** What staff are told about a run once it is written. */
import { join } from 'node:path';
import type { Assignment } from '../assignment/assignment.js';
import { isUntried } from '../assignment/mistakes.js';
import { idleLines } from '../assignment/overrides-log.js';
import { namesIn, readClassFile } from '../class/run.js';
import { listOf, plural } from '../core/text.js';
import { isAboveMaximum, type Row } from '../report/class/student.js';
import { printable } from '../report/render.js';
import { lmsSummary } from './lms-summary.js';

type Line = string | false | undefined;

export const printLines = (lines: readonly Line[]): void => console.log(printable(lines.filter(Boolean).join('\n')));

export function runSummary(assignment: Assignment, run: string, rows: readonly Row[]): Line[] {
  const names = namesIn(run);
  const count = (test: (row: Row) => unknown) => rows.filter(test).length;
  const named = (test: (row: Row) => unknown) => rows.flatMap((row) => (test(row) ? row.name : []));
  const [disputed, raised] = [named(({ hasConflict }) => hasConflict), named(isAboveMaximum)];
  const stale = rows.flatMap(({ items }) => items).filter(({ isStale }) => isStale);
  const unassessed = [...new Set(stale.map(({ id }) => `"${id}"`))];
  const untried = assignment.mistakes.filter(isUntried).map(({ like }) => like);
  const undated = assignment.policy.late && !readClassFile(run)?.senders ? count(({ hasDates }) => !hasDates) : 0;
  return [
    `The run holds ${rows.length} of ${names.length}: ${count((row) => row.change)} changed, ${count((row) => row.isProvisional)} provisional, ${count((row) => row.review.length)} to review.`,
    unassessed.length > 0 &&
      `The records have no result that fits today's ${listOf(unassessed)}, so that is pending. Run regrade: it redoes only what changed.`,
    untried.length > 0 &&
      `Nobody was given the ${untried.length > 1 ? 'notes' : 'note'} on ${listOf(untried, 5)}, which must be run here first. Run check, and then rescore.`,
    undated > 0 &&
      `The due date of ${plural(undated, 'submission')} is not known here, so no lateness was counted. Gradescope will count it.`,
    ...idleLines(assignment.overrides, names),
    disputed.length > 0 && `Decisions conflict for ${listOf(disputed)}. Settle them in \`rubricate review\`.`,
    raised.length > 0 &&
      `Warning: adjustments take ${listOf(raised)} above the maximum of ${rows[0]?.max}. An adjustment is in points.`,
    rows.some(({ isPreview }) => isPreview) && 'These grades are a preview, from a small local model.',
    `See ${join(run, 'report.html')} and ${join(run, 'grades.csv')}.`,
    ...lmsSummary(assignment, run, rows),
  ];
}
