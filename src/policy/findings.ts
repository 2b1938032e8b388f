/** A record's findings as today's rubric reads them: with its weights, its levels and its `requires`. */
import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import { type Finding, type Graded, type Outcome, pending, prose } from '../core/finding.js';
import { onceEach } from '../core/once.js';
import type { SubmissionRecord } from '../core/record.js';
import { unmetRequirement } from './requires.js';

export const NOT_ASSESSED = 'This item has not been assessed yet. Run `rubricate regrade`, or "Regrade all".';
export const OUT_OF_DATE = 'The item or its files have changed since it was assessed. Run `rubricate regrade`.';

const FOR_STAFF: Outcome = {
  ...pending('Only staff grade this item.'),
  feedback: [prose('The course staff grade this item themselves.')],
};

/** A finding of the first release does not say what it was for, and is taken at its word. */
export const isUpToDate = ({ definitions }: Assignment, { id, definition }: Pick<Finding, 'id' | 'definition'>) =>
  definition === undefined || definition === definitions.get(id);

export function findingsOf(assignment: Assignment, { findings }: SubmissionRecord): (item: Item) => Finding {
  const items = itemsOf(assignment);
  const findingOf = onceEach((item: Item): Finding => {
    const found = findings.get(item.id);
    const finding = found && isUpToDate(assignment, found) ? found : undefined;
    if (finding?.state === 'skipped') return finding;
    const outcome = unmetRequirement(items, item, findingOf) ?? (item.kind === 'staff' ? FOR_STAFF : undefined);
    if (outcome || !finding)
      return { ...(outcome ?? pending(found ? OUT_OF_DATE : NOT_ASSESSED)), id: item.id, key: '' };
    if (finding.state !== 'graded') return finding;
    const fraction = reweigh(item, finding) ?? finding.fraction;
    return fraction === finding.fraction ? finding : { ...finding, fraction };
  });
  return findingOf;
}

export function reweigh(item: Item, { judgment, cases }: Graded): number | undefined {
  if (item.kind === 'judge') return item.levels.find(({ name }) => name === judgment?.verdict)?.credit;
  if (item.kind === 'io') return weightedMean(item.cases, (_, index) => cases?.[index]);
  if (item.kind !== 'text' || item.scoring === 'model') return undefined;
  return weightedMean(item.criteria, ({ name, levels }) => {
    const result = judgment?.answer?.criteria.find((each) => each.name === name);
    return levels ? levels.find((level) => level.name === result?.verdict)?.credit : result && Number(result.pass);
  });
}

/** Nothing, unless every part's credit is known. */
function weightedMean<Part extends { weight: number }>(
  parts: readonly Part[],
  creditOf: (part: Part, index: number) => number | undefined,
): number | undefined {
  const earned = parts.reduce((sum, part, index) => sum + part.weight * (creditOf(part, index) ?? Number.NaN), 0);
  return Number.isNaN(earned) ? undefined : earned / parts.reduce((sum, { weight }) => sum + weight, 0);
}
