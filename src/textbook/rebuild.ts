/** Makes the index anew, keeping the sections of unchanged files, and the vectors and matches of unchanged texts. */
import { isDeepStrictEqual } from 'node:util';
import type { Assignment } from '../assignment/assignment.js';
import { UsageError } from '../core/errors.js';
import type { Bar, Progress } from '../core/progress.js';
import { listOf } from '../core/text.js';
import type { DocumentPart } from '../documents/document.js';
import { readDocument, UnreadableDocument } from '../documents/read.js';
import type { Reranker } from '../model/embed/reranker.js';
import { meanDirection } from '../model/embed/vectors.js';
import type { Embedder } from '../model/embedder.js';
import { sectionsOf } from './extract.js';
import { openMatcher } from './matching.js';
import { findPinned } from './pins.js';
import { itemQueriesOf, pinsOf, queriesOf, restatedOf } from './queries.js';
import { type Section, withHeadings } from './section.js';
import { fingerprintsOf, readSource, type SourceFile } from './sources.js';
import { draftVectors, embedderOf, type Index, keyOf, type Manifest, pieceId, rounded, writeIndex } from './store.js';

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

const withBar = <Value>(bar: Bar, work: (update: Bar['update']) => Promise<Value>) =>
  work((done) => bar.update(done)).finally(() => bar.stop());

/** Of those that have changed, by name. */
async function readFiles(files: SourceFile[], earlier: Index | undefined, update: Bar['update']) {
  const documents = new Map<string, DocumentPart[]>();
  for (const [at, file] of files.entries()) {
    if (!earlier?.manifest.sources.some(({ name, hash }) => name === file.name && hash === file.hash)) {
      const parts = await readDocument(file.name, await readSource(file)).catch((error) => {
        throw error instanceof UnreadableDocument ? new UsageError(`textbook.sources: ${error.message}`) : error;
      });
      documents.set(file.name, parts);
    }
    update(at + 1);
  }
  return documents;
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
  const documents = await withBar(progress.bar('Reading the textbook', files.length, 'files'), (update) =>
    readFiles(files, earlier, update),
  );
  const sections = files.flatMap(({ name }) => {
    const parts = documents.get(name);
    return parts ? sectionsOf(name, parts) : (earlier?.sections.filter(({ source }) => source === name) ?? []);
  });
  const empty = files.map(({ name }) => name).filter((name) => !sections.some(({ source }) => source === name));
  if (empty.length === files.length) throw new UsageError(`textbook.sources: there is no text in ${listOf(empty)}.`);
  if (empty.length > 0) progress.note(`There is no text to index in ${listOf(empty)}.`);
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
  const pieces = sections.flatMap((section) =>
    textsOf(section).map((text, at) => ({ id: pieceId(section, at), vector: vectorOf(text) })),
  );
  const draft = await draftVectors({
    pieces,
    sections: sections.map((section) => ({
      id: section.id,
      vector: rounded(meanDirection(textsOf(section).map(vectorOf))),
      metadata: { section: JSON.stringify(section) },
    })),
  });

  const facts = {
    hashes: draft.hashes,
    embedder: embedderOf(assignment, embedder),
    reranked: rerank !== undefined,
    dimensions: pieces[0]?.vector.length ?? 0,
    passages: sections.length,
    sources: fingerprintsOf(files),
  };
  const isSameBook =
    earlier?.manifest.reranked === facts.reranked && isDeepStrictEqual(earlier.manifest.hashes, facts.hashes);
  const known = isSameBook ? earlier.manifest.searches : {};
  const match = openMatcher({ embedder: facts.embedder, sections, vectors: draft.vectors }, rerank);
  const asWritten = new Set(itemQueriesOf(assignment));
  const searches: Manifest['searches'] = {};
  await withBar(progress.bar('Choosing passages', queries.length, 'searches'), async (update) => {
    for (const [at, query] of queries.entries()) {
      const vector = vectorOf(query);
      const wanted = asWritten.has(query) ? 'likely' : 'sure';
      searches[keyOf(query)] = known[keyOf(query)] ?? { vector, matches: await match(query, vector, wanted) };
      update(at + 1);
    }
  });
  const restated = [...restatedOf(assignment)];
  await writeIndex(assignment, draft.files, { ...facts, searches, restated, pinned }, documents, earlier?.manifest);
  return { passages: sections.length, sources: files.length, embedded: changed.length };
}
