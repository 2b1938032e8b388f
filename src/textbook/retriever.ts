import type { Assignment, Item } from '../assignment/assignment.js';
import { GraderFault } from '../core/errors.js';
import type { FaultKind } from '../core/finding.js';
import { hashOf } from '../core/hash.js';
import { once, onceEach } from '../core/once.js';
import type { Models } from './indexing.js';
import type { Passage } from './passage.js';
import { pinFor } from './pins.js';
import { FAULT_QUERIES, queryOf, queryOfItem, restatedOf } from './queries.js';
import { giveawayWarnings } from './resemblance.js';
import { PASSAGE_TOKENS, passageOf, type Section } from './section.js';
import { cosinesIn, INDEX_FOLDER, keyOf, readIndex, rounded, type Search } from './store.js';

export interface Retriever {
  /** Of the textbook and the models, not of the items. */
  hash: string;
  /** The hash that release 0.1 gave this index. */
  formerHash: string;
  /** Those that the item pins, or else those that were found for it, best first. No model is needed. */
  forItem(item: Item): Promise<Passage[]>;
  /** The passage that explains it, if one does. No model is needed. */
  forFault(fault: FaultKind): Promise<Passage | undefined>;
  /** For the author: the sections nearest to an item, relevant or not, as entries for `read`. It needs the models. */
  nearest(item: Item, count: number): Promise<string[]>;
  /** What a model made of the item, where that was searched for in its place. */
  restated(item: Item): string | undefined;
  /** For any query, so it needs the models. The `nearest` passages need not be relevant. */
  search(query: string, count: number, wanted?: 'nearest'): Promise<Passage[]>;
  /** For the author: the passages that give the solution away. */
  warnings(): string[];
}

/** A person can skim a doubtful result, but in a prompt it only distracts. */
const NEAR_THE_BEST = 0.05;
/** With every weight in matching.ts at its most. */
const HIGHEST_SCORE = 1.55;

/** Call `ensureIndex` first, unless the assignment is packed. */
export async function openRetriever(assignment: Assignment, models: () => Promise<Models>): Promise<Retriever> {
  const index = await readIndex(assignment);
  if (!assignment.textbook || !index) {
    const cure = assignment.packed ? '`rubricate pack`, and upload the zip again' : '`rubricate index`';
    throw new GraderFault(`The textbook's index is missing or damaged. Run ${cure}.`);
  }
  const { top_k: topK } = assignment.textbook;
  const { manifest, vectors, sections } = index;
  const byId = new Map(sections.map((section) => [section.id, section]));

  async function rank({ vector, matches }: Search) {
    const cosines = await cosinesIn(vectors.sections, vector);
    return matches
      .map(({ id, support, ...match }) => {
        const score = Number(((cosines.get(id) ?? 0) / 2 + support).toFixed(4));
        return { ...match, section: byId.get(id) as Section, score };
      })
      .sort((a, b) => b.score - a.score);
  }
  const show = (found: Awaited<ReturnType<typeof rank>>, tokens: number) =>
    found.map(({ section, piece, score }) =>
      passageOf(section, piece, tokens, Math.max(0, Number((score / HIGHEST_SCORE).toFixed(4)))),
    );

  const restated = new Map<string | undefined, string>(manifest.restated);
  const searchedFor = (item: Item) => restated.get(queryOfItem(item)) ?? queryOfItem(item);

  const prepared = onceEach(async (query: string | undefined) => {
    const search = query === undefined ? undefined : manifest.searches[keyOf(query)];
    const ranked = search ? await rank(search) : [];
    const found = ranked.filter(({ score }) => score >= (ranked[0]?.score ?? 0) - NEAR_THE_BEST).slice(0, topK);
    // Only the piece that matched, since every student's request pays for it.
    return show(found, 0);
  });

  const matcher = once(async () => {
    const { openMatcher } = await import('./matching.js');
    const rerank = manifest.reranked ? await (await models()).reranker() : undefined;
    return openMatcher({ embedder: manifest.embedder, sections, vectors }, rerank);
  });

  return {
    hash: hashOf([
      manifest.version,
      manifest.embedder,
      manifest.reranked,
      sections.map(({ id, trail, pieces }) => [id, trail, pieces[0]?.page]),
    ]),
    formerHash: index.formerHash,
    forItem: async (item) =>
      item.read?.flatMap((pin) => manifest.pinned[keyOf(pin)] ?? []) ?? prepared(searchedFor(item)),
    forFault: async (fault) => (await prepared(FAULT_QUERIES[fault]))[0],
    async nearest(item, count) {
      const query = searchedFor(item) ?? '';
      const vector = manifest.searches[keyOf(query)]?.vector;
      if (!vector || assignment.packed) return [];
      const found = await rank({ vector, matches: await (await matcher())(query, vector, 'nearest', count) });
      return [...new Set(show(found.slice(0, count), 0).flatMap((passage) => pinFor(passage, sections) ?? []))];
    },
    restated: (item) => restated.get(queryOfItem(item)),
    async search(text, count, wanted) {
      const written = queryOf(text);
      const query = restatedOf(assignment, [written]).get(written) ?? written;
      if (query === '') return [];
      if (assignment.packed)
        throw new GraderFault('A zip holds no model to search with. Search in the folder that it was packed from.');
      const { embedder } = await models();
      const [embedded = []] = await embedder.embed([query]);
      // vectra would compare vectors of different lengths without a word.
      if (embedded.length !== manifest.dimensions) {
        throw new GraderFault(
          `${embedder.id} now gives vectors of ${embedded.length} dimensions, and the textbook's index has ` +
            `${manifest.dimensions}. Delete ${INDEX_FOLDER}, then index again.`,
        );
      }
      const vector = rounded(embedded);
      const matches = await (await matcher())(query, vector, wanted ?? (query === written ? 'likely' : 'sure'), count);
      return show((await rank({ vector, matches })).slice(0, count), PASSAGE_TOKENS);
    },
    warnings: () =>
      giveawayWarnings(
        assignment,
        sections.map((section) => passageOf(section)),
      ),
  };
}
