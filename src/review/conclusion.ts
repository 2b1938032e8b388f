/** Whether staff's decisions can tell that a change to an item is for the better. It is a two-sided sign test. */
import { plural } from '../core/text.js';

const CHANCE = 0.05;
/** Fewer than this could all go one way by chance more often than that. */
const FEWEST = Math.ceil(Math.log2(2 / CHANCE));

/** For each decision, whether the old verdict agreed with it, and whether the new one does. */
export function conclusionFrom(tests: readonly { before: boolean; after: boolean }[]): string {
  if (tests.length === 0)
    return 'Nothing tells whether this is better or worse: you have no decision on this item, besides the examples.';
  const better = tests.filter(({ before, after }) => after && !before).length;
  const worse = tests.filter(({ before, after }) => before && !after).length;
  const counts = `it mends ${plural(better, 'verdict')} and spoils ${worse}`;
  if (chanceOf(Math.min(better, worse), better + worse) < CHANCE)
    return `The change is for the ${better > worse ? 'better' : 'worse'}: ${counts}, which is unlikely to be chance.`;
  const decisions = tests.length === 1 ? 'one decision' : `${tests.length} decisions`;
  return `Your ${decisions} cannot tell whether the change is better or worse: ${counts}, which could be chance. That takes at least ${FEWEST} that go the same way.`;
}

/** That a fair coin falls on either side at most `few` times in `all`. Logarithms keep a large class from overflowing. */
function chanceOf(few: number, all: number): number {
  let [term, sum] = [-all * Math.LN2, 0];
  for (let count = 0; count <= few; count += 1) {
    sum += Math.exp(term);
    term += Math.log((all - count) / (count + 1));
  }
  return 2 * sum;
}
