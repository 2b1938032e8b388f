/** BM25, which finds the exact names that an embedding blurs: strncpy, EOF, `->`. */
import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { onceEach } from '../core/once.js';
import { type Section, textOf } from './section.js';

export type Scores = Map<string, number>;

const TERM = /[\p{L}\d_]+|->|\+\+|--|&&|\|\||<<|>>|[=!]=/gu;
/** Not `if`, `for`, `do` or `while`, which are subjects here. */
const STOP_WORDS = new Set(
  `a an and any are as at be been but by can each from has have in into is it its no not of on or so such than that the
  their them then there these they this to was were what when where which who will with you your`.split(/\s+/),
);
const TOPIC_BOOST = 0.5;

export function keywordSearch(sections: readonly Section[]): (query: string) => Scores {
  const index = new MiniSearch({
    fields: ['text', 'topics'],
    tokenize: (text) => text.toLowerCase().match(TERM) ?? [],
    processTerm: onceEach((term: string) => (STOP_WORDS.has(term) ? null : stemmer(term))),
    searchOptions: { boost: { topics: TOPIC_BOOST }, bm25: { k: 1.2, b: 0.75, d: 0 } },
  });
  index.addAll(sections.map(({ id, trail, pieces }) => ({ id, text: textOf(pieces), topics: trail.join('; ') })));
  // MiniSearch multiplies by the number of terms that matched, which rewards a long query's common words.
  return (query) => new Map(index.search(query).map(({ id, score, queryTerms }) => [id, score / queryTerms.length]));
}
