import { isDeepStrictEqual } from 'node:util';
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault, UsageError } from '../core/errors.js';
import type { Bar, Progress } from '../core/progress.js';
import { listOf } from '../core/text.js';
import type { Embedder } from '../model/embedder.js';
import { citationOf } from './passage.js';
import type { UnembeddedPassage } from './passages.js';
import { queryTextsOf } from './queries.js';
import { resemblingSolution } from './resemblance.js';
import { findSources, type SourceFile } from './sources.js';
import { embedderOf, keyOf, type Manifest, readManifest, readPassages, rounded, writeIndex } from './store.js';

export { INDEX_FOLDER } from './store.js';

export interface IndexSummary {
  passages: number;
  sources: number;
  /** Passages that had to be embedded this time. */
  embedded: number;
}

/** The middle of a long section may never name its subject. */
const embeddedText = ({ topics, text }: UnembeddedPassage) => (topics ? `${topics}\n\n${text}` : text);
const fingerprints = (files: SourceFile[]) => files.map(({ name, hash }) => ({ name, hash }));
const unchanged = ({ passages, sources }: Manifest) => ({ passages, sources: sources.length, embedded: 0 });

/** Builds the index, or brings it up to date. */
export async function ensureIndex(
  assignment: Assignment,
  embedder: Embedder,
  progress: Progress,
): Promise<IndexSummary> {
  const stored = await readManifest(assignment);
  const manifest = stored?.embedder === embedderOf(assignment, embedder) ? stored : undefined;
  if (assignment.packed) {
    if (manifest) return unchanged(manifest);
    const problem = stored ? `was made with ${stored.embedder}, not ${embedder.id}` : 'is missing or damaged';
    throw new GraderFault(`The textbook's index in this zip ${problem}. Run \`rubricate pack\` and upload it again.`);
  }

  const { files, skipped } = await findSources(assignment);
  const isFresh =
    manifest &&
    isDeepStrictEqual(manifest.sources, fingerprints(files)) &&
    isDeepStrictEqual(Object.keys(manifest.queries), queryTextsOf(assignment).map(keyOf));
  if (!isFresh && skipped.length > 0) progress.note(`Not indexed, for their format: ${listOf(skipped)}.`);
  const summary = isFresh ? unchanged(manifest) : await rebuild(assignment, files, manifest, embedder, progress);
  // Also when fresh, since the solution may be what changed.
  for (const passage of await resemblingSolution(assignment)) {
    progress.note(
      `Warning: "${citationOf(passage)}" in ${passage.source} nearly reproduces the solution, and feedback may ` +
        'send students to it.',
    );
  }
  return summary;
}

async function rebuild(
  assignment: Assignment,
  files: SourceFile[],
  earlier: Manifest | undefined,
  embedder: Embedder,
  progress: Progress,
): Promise<IndexSummary> {
  const kept = earlier ? (await readPassages(assignment)).passages : [];
  const passages: UnembeddedPassage[] = [];
  await withBar(progress.bar('Reading the textbook', files.length, 'files'), async (update) => {
    const { passagesOf } = await import('./passages.js');
    for (const [done, file] of files.entries()) {
      const isSame = earlier?.sources.some(({ name, hash }) => name === file.name && hash === file.hash);
      passages.push(...(isSame ? kept.filter(({ source }) => source === file.name) : await passagesOf(file)));
      update(done + 1);
    }
  });
  if (passages.length === 0) {
    throw new UsageError(`textbook.sources: there is no text in ${listOf(files.map((file) => file.name))}.`);
  }

  const vectors = new Map(Object.entries(earlier?.queries ?? {}));
  for (const passage of kept) vectors.set(keyOf(embeddedText(passage)), passage.vector);
  const isNew = (text: string) => !vectors.has(keyOf(text));
  const queries = queryTextsOf(assignment);
  const newPassages = passages.map(embeddedText).filter(isNew);
  const texts = [...new Set([...newPassages, ...queries.filter(isNew)])];
  if (texts.length > 0) {
    // A download has a bar of its own, which should end before this one starts.
    await embedder.files();
    const made = await withBar(progress.bar('Embedding the textbook', texts.length, 'passages'), (update) =>
      embedder.embed(texts, update),
    );
    // The server now has another model under the same name.
    if (earlier && made[0]?.length !== earlier.dimensions) {
      return rebuild(assignment, files, undefined, embedder, progress);
    }
    for (const [at, text] of texts.entries()) vectors.set(keyOf(text), rounded(made[at] as number[]));
  }

  const vectorOf = (text: string) => vectors.get(keyOf(text)) as number[];
  const embedded = passages.map((passage) => ({ ...passage, vector: vectorOf(embeddedText(passage)) }));
  await writeIndex(assignment, embedded, {
    embedder: embedderOf(assignment, embedder),
    dimensions: embedded[0]?.vector.length ?? 0,
    sources: fingerprints(files),
    queries: Object.fromEntries(queries.map((text) => [keyOf(text), vectorOf(text)])),
  });
  return { passages: passages.length, sources: files.length, embedded: newPassages.length };
}

async function withBar<Value>(bar: Bar, work: (update: Bar['update']) => Promise<Value>): Promise<Value> {
  try {
    return await work((done) => bar.update(done));
  } finally {
    bar.stop();
  }
}
