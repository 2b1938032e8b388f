import { type Assignment, isJudged, itemsOf } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { once } from '../core/once.js';
import { blend, type Weighted } from '../model/embed/vectors.js';
import type { Embedder } from '../model/embedder.js';
import type { Passage } from './passage.js';
import { piecesOf, subjectOf, textOfItem } from './queries.js';
import { openRanker } from './ranking.js';
import { giveawayWarnings } from './resemblance.js';
import { INDEX_FOLDER, keyOf, readIndex } from './store.js';

export interface Retriever {
  /** Of the passages and the embedder, not of the items. */
  hash: string;
  /** For the author: the passages that give the solution away. */
  warnings(): string[];
  search(query: string, count: number): Promise<Passage[]>;
  /** The cosine between a judged item and the passage nearest to it. */
  similarity(itemId: string): Promise<number>;
  /** The best passages for each judged item, best first. The text is embedded once, when it is first needed. */
  forSubmission(text: string): (itemId: string) => Promise<Passage[]>;
}

/** The item sets the subject. The others only choose among the passages on it. */
const WEIGHTS = { item: 1, statement: 0.1, submission: 0.2 };

/** Call `ensureIndex` first. */
export async function openRetriever(assignment: Assignment, embedder: Embedder): Promise<Retriever> {
  const index = await readIndex(assignment, embedder);
  if (!assignment.textbook || !index) {
    throw new GraderFault(`The textbook has no sound index for ${embedder.id}. Run \`rubricate index\`.`);
  }
  const { top_k: topK } = assignment.textbook;
  const { manifest, vectors, passages } = index;
  const rank = openRanker(vectors, passages);
  const items = itemsOf(assignment).filter(isJudged);

  const itemFor = (itemId: string) => {
    const item = items.find(({ id }) => id === itemId);
    if (!item) throw new Error(`"${itemId}" is not a judged item.`);
    return item;
  };

  /** One part of a query, or none for an empty text. */
  const partOf = async (text: string | undefined, weight: number): Promise<Weighted[]> => {
    const pieces = piecesOf(text);
    if (pieces.length === 0) return [];
    const stored = pieces.map((piece) => manifest.queries[keyOf(piece)]);
    const embedded = stored.every((vector) => vector !== undefined) ? stored : await embedder.embed(pieces);
    // vectra would compare vectors of different lengths without a word.
    if (embedded[0]?.length !== manifest.dimensions) {
      throw new GraderFault(
        `${embedder.id} now gives vectors of ${embedded[0]?.length} dimensions, and the textbook's index has ` +
          `${manifest.dimensions}. Delete ${INDEX_FOLDER}, then index or pack again.`,
      );
    }
    return [[blend(embedded.map((vector) => [vector, 1])), weight]];
  };

  return {
    hash: hashOf([manifest.embedder, passages.map(({ id, heading, page, topics }) => [id, heading, page, topics])]),
    warnings: () => giveawayWarnings(assignment, passages),
    async search(query, count) {
      const words = subjectOf(query);
      const parts = await partOf(words, 1);
      return parts.length > 0 ? rank({ vector: blend(parts), words }, count) : [];
    },
    async similarity(itemId) {
      const [nearest] = await vectors.queryItems(blend(await partOf(textOfItem(itemFor(itemId)), 1)), '', 1);
      return nearest?.score ?? 0;
    },
    forSubmission(text) {
      const submission = once(() => partOf(text, WEIGHTS.submission));
      return async (itemId) => {
        const item = itemFor(itemId);
        const words = textOfItem(item);
        const parts = [
          ...(await partOf(words, WEIGHTS.item)),
          ...(await partOf(item.statement, WEIGHTS.statement)),
          ...(await submission()),
        ];
        return rank({ vector: blend(parts), words }, topK);
      };
    },
  };
}
