/** The costly half of a search: which sections bear on a query, if any do. It needs the models. */
import { once } from '../core/once.js';
import type { Reranker } from '../model/embed/reranker.js';
import { DEFAULT_EMBEDDER } from '../model/embedder.js';
import { signsOf } from './glossary.js';
import { keywordSearch } from './keywords.js';
import { FAULT_QUERIES } from './queries.js';
import { isAside, type Section, titleOf, withHeadings } from './section.js';
import { cosinesIn, type Index, type Match, pieceId } from './store.js';

/** Each is added to a cosine. They were chosen on bench/retrieval/tuning.yaml. */
const WEIGHTS = { words: 0.2, reranker: 0.015, stockHeading: 0.15, aside: -0.15 };
/** What a relevant section reaches. */
const LEAST = { together: 0.345, cosineAlone: 0.41, rerankerAlone: -3 };
const RERANKED_SECTIONS = 16;

/**
 * The reranker refuses a text that shares no words with the query. That is right for a query in a textbook's terms,
 * which gets `sure` matches. One in its author's own words gets `likely` ones: where the reranker leaves nothing, the
 * vectors decide alone. The `nearest` need not be relevant at all.
 */
type Wanted = 'sure' | 'likely' | 'nearest';

export function openMatcher(
  { embedder, sections, vectors }: Pick<Index, 'sections' | 'vectors'> & { embedder: string },
  rerank: Reranker | undefined,
) {
  const keywords = once(() => keywordSearch(sections));

  /** Every embedder has its own scale of cosines, and only the default's has been measured. */
  function isRelevant(cosine: number, words: number, reranked: number): boolean {
    if (embedder !== DEFAULT_EMBEDDER) return rerank ? reranked >= LEAST.rerankerAlone : words > 0;
    return rerank ? cosine + WEIGHTS.reranker * reranked >= LEAST.together : cosine >= LEAST.cosineAlone;
  }

  /** Every section that could answer, best first, by its vector, its nearest piece's, and its words. */
  async function candidatesFor(query: string, vector: number[]) {
    const ofSection = await cosinesIn(vectors.sections, vector);
    const ofPiece = await cosinesIn(vectors.pieces, vector);
    const byWords = keywords()(query);
    const bestByWords = [...byWords.values()].reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
    const signs = signsOf(query, FAULT_QUERIES);
    const hasSign = (text: string) => signs.some((sign) => sign.test(text));
    const candidateFrom = (section: Section) => {
      const [nearest] = section.pieces
        .map((piece, at) => ({
          at,
          text: withHeadings(section, piece),
          cosine: ofPiece.get(pieceId(section, at)) ?? 0,
        }))
        .filter(({ text }) => signs.length === 0 || hasSign(text))
        .sort((a, b) => b.cosine - a.cosine);
      if (!nearest) return [];
      const whole = ofSection.get(section.id) ?? 0;
      const byHeading = (hasSign(titleOf(section)) ? WEIGHTS.stockHeading : 0) + (isAside(section) ? WEIGHTS.aside : 0);
      const cosine = (whole + nearest.cosine) / 2 + byHeading;
      const words = (byWords.get(section.id) ?? 0) / bestByWords;
      return { id: section.id, nearest, whole, cosine, words, score: cosine + WEIGHTS.words * words };
    };
    return sections.flatMap(candidateFrom).sort((a, b) => b.score - a.score);
  }

  return async (query: string, vector: number[], wanted: Wanted, count = 0): Promise<Match[]> => {
    const candidates = (await candidatesFor(query, vector)).slice(0, Math.max(count, RERANKED_SECTIONS));
    const matches: Match[] = [];
    const similar: Match[] = [];
    for (const { id, nearest, whole, cosine, words, score } of candidates) {
      const reranked = (await rerank?.(query, nearest.text)) ?? 0;
      // The section's own cosine is left for whoever queries the index.
      const support = Number((score + WEIGHTS.reranker * reranked - whole / 2).toFixed(4));
      const match = { id, piece: nearest.at, support };
      // The models make little of a lone name such as `isalpha`, and whoever asks for one wants where it stands.
      const hasName = words > 0 && !query.includes(' ');
      if (wanted === 'nearest' || hasName || isRelevant(cosine, words, reranked)) matches.push(match);
      if (embedder === DEFAULT_EMBEDDER && cosine >= LEAST.cosineAlone) similar.push(match);
    }
    return matches.length === 0 && wanted === 'likely' ? similar : matches;
  };
}
