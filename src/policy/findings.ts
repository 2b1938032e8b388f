/** A record's findings as today's rubric reads them: with its weights, its levels and its `requires`. */
import { type Assignment, type Item, isForStaff, isWritten, itemsOf } from '../assignment/assignment.js';
import { type CriterionResult, type Finding, type Graded, type Outcome, pending } from '../core/finding.js';
import { onceEach } from '../core/once.js';
import type { SubmissionRecord } from '../core/record.js';
import { unmetRequirement } from './requires.js';

const STALE = {
  missing: 'This item has not been assessed yet. Run `rubricate regrade`, or "Regrade all".',
  changed: 'The item or its files have changed since it was assessed. Run `rubricate regrade`.',
};
const staleOutcome = (stale: keyof typeof STALE): Outcome => ({ state: 'pending', review: STALE[stale], stale });
const FOR_STAFF = pending('Only staff grade this item.', { kind: 'for-staff' });

/** A finding that does not say what it was for is taken at its word. */
export const isUpToDate = ({ definitions }: Assignment, { id, definition }: Pick<Finding, 'id' | 'definition'>) =>
  definition === undefined || definition === definitions.get(id);

export function findingsOf(assignment: Assignment, { findings }: SubmissionRecord): (item: Item) => Finding {
  const items = itemsOf(assignment);
  const findingOf = onceEach((item: Item): Finding => {
    const found = findings.get(item.id);
    const finding = found && isUpToDate(assignment, found) ? found : undefined;
    if (finding?.state === 'skipped') return finding;
    const outcome = unmetRequirement(items, item, findingOf) ?? (isForStaff(item) ? FOR_STAFF : undefined);
    if (outcome || !finding)
      return { ...(outcome ?? staleOutcome(found ? 'changed' : 'missing')), id: item.id, key: '' };
    if (finding.state !== 'graded') return finding;
    const fraction = reweigh(item, finding) ?? finding.fraction;
    return fraction === finding.fraction ? finding : { ...finding, fraction };
  });
  return findingOf;
}

/** The fraction under today's weights and levels, where those bear on it. */
export function reweigh(item: Item, { judgment, cases, measured }: Graded): number | undefined {
  if (item.levels) return item.levels.find(({ name }) => name === judgment?.verdict)?.credit;
  if (item.caseWeights && cases) {
    const unweighted = cases.length - item.caseWeights.flatMap(([, weights = []]) => weights).length;
    const countOf = (id: string) => measured?.cases.filter((each) => each.item === id).length ?? unweighted;
    const weights = item.caseWeights.flatMap(([id, own]) => own ?? Array.from({ length: countOf(id) }, () => 1));
    const parts = weights.map((weight) => ({ weight }));
    return parts.length === cases.length ? weightedMean(parts, (_, index) => cases[index]) : undefined;
  }
  if (!isWritten(item) || item.scoring === 'model') return undefined;
  return weightedCredit(item, judgment?.answer?.criteria ?? []);
}

export function weightedCredit({ criteria }: Item<'text'>, results: readonly CriterionResult[]): number | undefined {
  return weightedMean(criteria, ({ name, levels }) => {
    const result = results.find((each) => each.name === name);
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
