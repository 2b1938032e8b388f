/** When a repair is looked for, and what it gives back. */
import {
  type Assignment,
  hasCases,
  type Item,
  type ItemWithCases,
  isVisible,
  itemsOf,
  type Program,
} from '../assignment/assignment.js';
import type { Finding } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import type { SubmissionRecord } from '../core/record.js';
import type { Regained, Repair } from '../core/repair.js';
import { findingsOf, isUpToDate, reweigh } from './findings.js';

const NOT_SEARCHED = 'No repair has been looked for with these cases and settings. Run `rubricate regrade`.';

export const testsOf = (assignment: Assignment, program: Program): ItemWithCases[] =>
  itemsOf(assignment)
    .filter(hasCases)
    .filter((item) => item.program === program);

/** Its visible tests or, where it has none, the items that show whether it compiles. */
export function goalOf(assignment: Assignment, program: Program): Item[] {
  const tests = testsOf(assignment, program).filter(isVisible);
  const builds = itemsOf(assignment).filter((item) => item.subject === 'build' && item.program === program);
  return tests.length > 0 ? tests : builds.filter(isVisible);
}

export function repairDefinition(assignment: Assignment, program: Program): string {
  const { definitions, repair, starter } = assignment;
  const goal = goalOf(assignment, program).map(({ id }) => definitions.get(id));
  return hashOf([goal, repair?.max_tokens, repair?.model, starter]);
}

export function needsRepair(assignment: Assignment, record: SubmissionRecord, program: Program): boolean {
  const fallsShort = (finding: Finding) =>
    finding.state === 'graded' ? finding.fraction < 1 : finding.state === 'skipped';
  return (
    assignment.repair !== undefined && goalOf(assignment, program).map(findingsOf(assignment, record)).some(fallsShort)
  );
}

/** The record's search for this program, if it still answers to the rubric. */
export function repairOf(assignment: Assignment, record: SubmissionRecord, program: Program): Repair | undefined {
  if (!needsRepair(assignment, record, program)) return undefined;
  const definition = repairDefinition(assignment, program);
  return record.repairs.find((repair) => repair.definition === definition);
}

/** `own` is the item's finding for the code as it was handed in. */
export function regained(
  assignment: Assignment,
  record: SubmissionRecord,
  item: Item,
  own: Finding,
): Regained | undefined {
  const share = assignment.repair?.credit;
  if (!share || !hasCases(item) || own.state !== 'graded' || own.fraction === 1) return undefined;
  if (!needsRepair(assignment, record, item.program)) return undefined;
  const repair = repairOf(assignment, record, item.program);
  if (!repair || repair.outcome === 'pending') return { credit: 0, pending: repair?.review ?? NOT_SEARCHED };
  if (repair.outcome !== 'passes') return undefined;
  if (isVisible(item)) return { credit: share * (1 - own.fraction) };

  const found = repair.findings.find((finding) => finding.id === item.id && isUpToDate(assignment, finding));
  if (found?.state !== 'graded') return { credit: 0, pending: found?.review ?? NOT_SEARCHED };
  const gain = (reweigh(item, found) ?? found.fraction) - own.fraction;
  return gain > 0 ? { credit: share * gain } : undefined;
}
