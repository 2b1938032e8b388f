import { once } from '../core/once.js';
import { keywordSearch, type Scores } from './keywords.js';
import type { Passage } from './passage.js';
import type { StoredPassage, Vectors } from './store.js';

/** What the vector counts for. Were it more, the one passage that names `strtok` could lose to one that does not. */
const DENSE_SHARE = 0.5;

export type Ranker = (query: { vector: number[]; words: string }, count: number) => Promise<Passage[]>;

/** The best becomes 1 and the worst 0. Unlike ranks, this keeps how far ahead a clear winner is. */
function rescale(scores: Scores, passages: readonly StoredPassage[]): number[] {
  const values = passages.map(({ id }) => scores.get(id) ?? 0);
  const best = values.reduce((a, b) => Math.max(a, b));
  const worst = values.reduce((a, b) => Math.min(a, b));
  return values.map((value) => (best > worst ? (value - worst) / (best - worst) : Number(value > 0)));
}

export function openRanker(vectors: Vectors, passages: readonly StoredPassage[], denseShare = DENSE_SHARE): Ranker {
  const keywords = once(() => keywordSearch(passages));
  return async ({ vector, words }, count) => {
    const nearest = await vectors.queryItems(vector, '', passages.length);
    const dense = rescale(new Map(nearest.map(({ item, score }) => [item.id, score])), passages);
    const lexical = rescale(keywords()(words), passages);
    return passages
      .map((passage, at) => {
        const byWords = (1 - denseShare) * (lexical[at] ?? 0);
        return { ...passage, byWords, score: Number((denseShare * (dense[at] ?? 0) + byWords).toFixed(4)) };
      })
      .sort((a, b) => b.score - a.score || b.byWords - a.byWords)
      .slice(0, count)
      .map(({ id, source, heading, page, text, score }) => ({ id, source, heading, page, text, score }));
  };
}
