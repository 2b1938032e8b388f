import type { Item } from '../assignment/assignment.js';
import { type Finding, type Outcome, pending, skipped } from '../core/finding.js';

/** A mean of weights may fall a hair short of the fraction that it equals. */
const ROUNDING = 1e-9;

/** The outcome of an item whose `requires` is not met. */
export function unmetRequirement(
  items: readonly Item[],
  item: Item,
  findingOf: (required: Item) => Finding | undefined,
): Outcome | undefined {
  const required = item.requires.flatMap(({ id, min }) => {
    const other = items.find((each) => each.id === id);
    return other ? { title: other.title, finding: findingOf(other), min } : [];
  });
  const waiting = required.find(({ finding }) => !finding || finding.state === 'pending');
  if (waiting) return pending(`It requires "${waiting.title}", which is pending.`);
  const unmet = required.find(
    ({ finding, min }) => (finding?.state === 'graded' ? finding.fraction : 0) < min - ROUNDING,
  );
  return unmet && skipped({ kind: 'requires', title: unmet.title, min: unmet.min });
}

/** With what those require in turn. */
export function requiredBy(items: readonly Item[], item: Item): Item[] {
  const direct = items.filter(({ id }) => item.requires.some((entry) => entry.id === id));
  return [...new Set([...direct, ...direct.flatMap((other) => requiredBy(items, other))])];
}
