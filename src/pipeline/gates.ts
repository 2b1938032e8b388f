import { type Assignment, type Item, itemsOf } from '../assignment/assignment.js';
import { type Finding, type Outcome, pending, skipped } from '../core/finding.js';
import type { Selection } from '../submission/select.js';

/** A mean of weights may fall a hair short of the fraction that it equals. */
const ROUNDING = 1e-9;

/** The outcome of an item that must not be tried: its files are not there, or what it requires is not met. */
export function gate(
  assignment: Assignment,
  item: Item,
  selection: Selection,
  findings: ReadonlyMap<string, Finding>,
): Outcome | undefined {
  if (selection.files.size === 0) return skipped(selection.problems.join(' '));
  const required = item.requires.map(({ id, min }) => ({
    title: itemsOf(assignment).find((other) => other.id === id)?.title,
    finding: findings.get(id),
    min,
  }));
  const waiting = required.find(({ finding }) => !finding || finding.state === 'pending');
  if (waiting) return pending(`It requires "${waiting.title}", which is pending.`);
  const unmet = required.find(
    ({ finding, min }) => (finding?.state === 'graded' ? finding.fraction : 0) < min - ROUNDING,
  );
  if (!unmet) return undefined;
  const share = unmet.min === 1 ? 'full credit' : `at least ${Math.round(unmet.min * 1000) / 10}%`;
  return skipped(`This item counts only once you earn ${share} on "${unmet.title}". Work on that first.`);
}
