/** Gathers an item's similar answers, so that staff can read them together. It decides nothing. */
import { groupBy } from '../../core/group.js';

/** The least cosine between an answer and the first of its group. */
const ALIKE = 0.35;

type Weights = Map<string, number>;

/** Each answer is given as its terms. The largest group comes first, and in each the answers nearest to its first. */
export function similarGroups(answers: ReadonlyMap<string, readonly string[]>): string[][] {
  const groups: { name: string; likeness: number }[][] = [];
  const firstsWith = new Map<string, { group: number; weight: number }[]>();
  for (const { name, weights } of typicalFirst(answers)) {
    const cosines = new Float64Array(groups.length);
    for (const [term, own] of weights)
      for (const { group, weight } of firstsWith.get(term) ?? []) cosines[group] = (cosines[group] ?? 0) + own * weight;
    const likeness = cosines.reduce((most, each) => Math.max(most, each), 0);
    if (likeness >= ALIKE) {
      groups[cosines.indexOf(likeness)]?.push({ name, likeness });
      continue;
    }
    const group = groups.push([{ name, likeness: Number.POSITIVE_INFINITY }]) - 1;
    for (const [term, weight] of weights)
      if (!firstsWith.get(term)?.push({ group, weight })) firstsWith.set(term, [{ group, weight }]);
  }
  return groups
    .filter((group) => group.length > 1)
    .sort((a, b) => b.length - a.length)
    .map((group) => group.sort((a, b) => b.likeness - a.likeness).map(({ name }) => name));
}

/** A rare term weighs more. Answers near the class's mean come first, so that groups form around them. */
function typicalFirst(answers: ReadonlyMap<string, readonly string[]>): { name: string; weights: Weights }[] {
  const distinct = [...answers].map(([name, terms]) => ({ name, terms: [...new Set(terms)] }));
  const uses = groupBy(
    distinct.flatMap(({ terms }) => terms),
    (term) => term,
  );
  const rarity = (term: string) => Math.log(1 + answers.size / (uses.get(term)?.length ?? 1));
  const sum: Weights = new Map();
  const weighed = distinct.map(({ name, terms }) => {
    const length = Math.sqrt(terms.reduce((all, term) => all + rarity(term) ** 2, 0));
    const weights: Weights = new Map(terms.map((term) => [term, rarity(term) / length]));
    for (const [term, weight] of weights) sum.set(term, (sum.get(term) ?? 0) + weight);
    return { name, weights };
  });
  const nearness = (weights: Weights) => [...weights].reduce((all, [term, own]) => all + own * (sum.get(term) ?? 0), 0);
  return weighed.map((each) => ({ ...each, near: nearness(each.weights) })).sort((a, b) => b.near - a.near);
}
