/** Makes the index anew, keeping the sections of unchanged files, and the vectors and matches of unchanged texts. */
import { isDeepStrictEqual } from 'node:util';
import type { Assignment } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import type { Bar, Progress } from '../core/progress.js';
import { listOf } from '../core/text.js';
import type { Reranker } from '../model/embed/reranker.js';
import { meanDirection } from '../model/embed/vectors.js';
import type { Embedder } from '../model/embedder.js';
import { extract } from './extract.js';
import { openMatcher } from './matching.js';
import { findPinned } from './pins.js';
import { pinsOf, queriesOf } from './queries.js';
import { type Section, withHeadings } from './section.js';
import { fingerprintsOf, type SourceFile } from './sources.js';
import { embedderOf, type Index, keyOf, type Manifest, pieceId, rounded, writeIndex } from './store.js';

export interface IndexSummary {
  passages: number;
  sources: number;
  /** Passages of which some text had to be embedded this time. */
  embedded: number;
}

interface Tools {
  embedder: Embedder;
  rerank: Reranker | undefined;
  progress: Progress;
}

const textsOf = (section: Section) => section.pieces.map((piece) => withHeadings(section, piece));

async function withBar<Value>(bar: Bar, work: (update: Bar['update']) => Promise<Value>): Promise<Value> {
  try {
    return await work((done) => bar.update(done));
  } finally {
    bar.stop();
  }
}

async function readFiles(files: SourceFile[], earlier: Index | undefined, progress: Progress) {
  const byFile: Awaited<ReturnType<typeof extract>>[] = [];
  await withBar(progress.bar('Reading the textbook', files.length, 'files'), async (update) => {
    for (const file of files) {
      const at = earlier?.manifest.sources.findIndex(({ name, hash }) => name === file.name && hash === file.hash);
      const former = earlier?.manifest.former[at ?? -1];
      const sections = earlier?.sections.filter(({ source }) => source === file.name) ?? [];
      byFile.push(former ? { sections, former } : await extract(file));
      update(byFile.length);
    }
  });
  const empty = files.filter((_, at) => byFile[at]?.sections.length === 0).map((file) => file.name);
  if (empty.length === files.length) throw new UsageError(`textbook.sources: there is no text in ${listOf(empty)}.`);
  if (empty.length > 0) progress.note(`There is no text to index in ${listOf(empty)}.`);
  return { sections: byFile.flatMap(({ sections }) => sections), former: byFile.map(({ former }) => former) };
}

/** By `keyOf` their text. */
async function vectorsOf(index: Index | undefined): Promise<Map<string, number[]>> {
  if (!index) return new Map();
  const ofPiece = new Map((await index.vectors.pieces.listItems()).map(({ id, vector }) => [id, vector]));
  const vectors = new Map(Object.entries(index.manifest.searches).map(([key, { vector }]) => [key, vector]));
  for (const section of index.sections) {
    for (const [at, text] of textsOf(section).entries()) {
      const vector = ofPiece.get(pieceId(section, at));
      if (vector) vectors.set(keyOf(text), vector);
    }
  }
  return vectors;
}

export async function rebuild(
  assignment: Assignment,
  files: SourceFile[],
  earlier: Index | undefined,
  tools: Tools,
): Promise<IndexSummary> {
  const { embedder, rerank, progress } = tools;
  const { sections, former } = await readFiles(files, earlier, progress);
  const pinned = Object.fromEntries(pinsOf(assignment).map((pin) => [keyOf(pin), findPinned(pin, sections)]));
  const queries = queriesOf(assignment);

  const vectors = await vectorsOf(earlier);
  const isNew = (text: string) => !vectors.has(keyOf(text));
  const changed = sections.filter((section) => textsOf(section).some(isNew));
  const texts = [...new Set([...changed.flatMap(textsOf), ...queries].filter(isNew))];
  if (texts.length > 0) {
    // A download has a bar of its own, which should end before this one starts.
    await embedder.download();
    const made = await withBar(progress.bar('Embedding the textbook', texts.length, 'pieces'), (update) =>
      embedder.embed(texts, update),
    );
    // The server now has another model under the same name.
    if (earlier && made[0]?.length !== earlier.manifest.dimensions) return rebuild(assignment, files, undefined, tools);
    for (const [at, text] of texts.entries()) vectors.set(keyOf(text), rounded(made[at] as number[]));
  }
  const vectorOf = (text: string) => vectors.get(keyOf(text)) as number[];
  const embedded = sections.map((section) => {
    const pieceVectors = textsOf(section).map(vectorOf);
    return { section, pieceVectors, vector: rounded(meanDirection(pieceVectors)) };
  });

  const facts = {
    embedder: embedderOf(assignment, embedder),
    reranked: rerank !== undefined,
    dimensions: embedded[0]?.vector.length ?? 0,
    passages: sections.length,
    sources: fingerprintsOf(files),
  };
  await writeIndex(assignment, embedded, async (stored, hashes) => {
    const isSameBook =
      earlier?.manifest.reranked === facts.reranked && isDeepStrictEqual(earlier.manifest.hashes, hashes);
    const known = isSameBook ? earlier.manifest.searches : {};
    const match = openMatcher({ embedder: facts.embedder, sections, vectors: stored }, rerank);
    const searches: Manifest['searches'] = {};
    await withBar(progress.bar('Choosing passages', queries.length, 'searches'), async (update) => {
      for (const [at, query] of queries.entries()) {
        const vector = vectorOf(query);
        searches[keyOf(query)] = known[keyOf(query)] ?? { vector, matches: await match(query, vector) };
        update(at + 1);
      }
    });
    return { ...facts, former, searches, pinned };
  });
  return { passages: sections.length, sources: files.length, embedded: changed.length };
}
