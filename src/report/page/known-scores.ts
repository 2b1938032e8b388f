/** The scores that the overview's figures rest on. What is pending, or hidden for the audit, is never counted as 0. */
import type { Cell, ClassView, StudentView } from '../class/view.js';
import { count } from './parts.js';

const isKnown = (cell?: Cell) => cell?.state === 'graded' || cell?.state === 'skipped';

export const isFinal = ({ isProvisional, isBlind }: StudentView): boolean => !isProvisional && !isBlind;

/**
 * Either the students who are graded on every item, or the items that are graded for every student, whichever covers
 * more of the class's points. `basis` says which, and continues "on average".
 */
export function knownScores({ students, items, max }: ClassView): { scores: number[]; max: number; basis: string } {
  const final = students.filter(isFinal);
  const columns = items.flatMap((_, column) => (students.every(({ cells }) => isKnown(cells[column])) ? column : []));
  const sum = (value: (column: number) => number | undefined) =>
    Math.round(columns.reduce((all, column) => all + (value(column) ?? 0), 0) * 100) / 100;
  const partialMax = sum((column) => items[column]?.max);
  if (final.length < students.length && partialMax * students.length > max * final.length) {
    return {
      scores: students.map(({ cells }) => sum((column) => cells[column]?.score)).map((score) => Math.max(0, score)),
      max: partialMax,
      basis: ` on the ${columns.length} of ${count(items.length, 'item')} graded for everybody`,
    };
  }
  const basis = ` for the ${final.length} of ${count(students.length, 'submission')} graded in full`;
  return { scores: final.map(({ score }) => score), max, basis: final.length < students.length ? basis : '' };
}
