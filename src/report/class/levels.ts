/** The credits that staff can give an item with one key. */
import { type Item, isWritten } from '../../assignment/assignment.js';
import { percent } from '../../core/text.js';
import type { LevelView } from './view.js';

/** One for each digit. */
const MOST_LEVELS = 9;
const QUARTERS = [1, 0.75, 0.5, 0.25, 0];

export function levelsOf(item: Item): LevelView[] {
  if (item.levels) return item.levels.toSorted((a, b) => b.credit - a.credit);
  const credits = (isWritten(item) && item.scoring === 'criteria' && attainable(item)) || QUARTERS;
  return credits.map((credit) => ({
    credit,
    name: credit === 1 ? 'full credit' : credit === 0 ? 'no credit' : percent(credit),
  }));
}

/** Every score that an answer's criteria can add up to, unless those are too many. */
function attainable({ criteria }: Item<'text'>): number[] | undefined {
  const whole = criteria.reduce((sum, { weight }) => sum + weight, 0);
  let sums = [0];
  for (const { weight, levels = [{ credit: 1 }, { credit: 0 }] } of criteria) {
    const all = sums.flatMap((sum) => levels.map(({ credit }) => sum + (credit * weight) / whole));
    sums = [...new Map(all.map((sum) => [sum.toFixed(6), sum])).values()];
    if (sums.length > MOST_LEVELS) return undefined;
  }
  return sums.map((sum) => Number(sum.toFixed(6))).sort((a, b) => b - a);
}

/** Two credits agree if they are nearest to the same level, since a model's own score can be any number. */
export function agree(levels: readonly LevelView[], a: number, b: number): boolean {
  const nearest = (credit: number) =>
    levels.toSorted((x, y) => Math.abs(x.credit - credit) - Math.abs(y.credit - credit))[0];
  const isLevel = levels.some(({ credit }) => Math.abs(credit - b) < 0.005);
  return isLevel ? nearest(a)?.credit === nearest(b)?.credit : Math.abs(a - b) < 0.005;
}
