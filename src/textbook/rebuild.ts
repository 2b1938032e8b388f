/** Makes the index anew, keeping the passages of files that are unchanged and the vectors of texts that are. */
import type { Assignment } from '../assignment/assignment.js';
import { GraderFault, messageOf, UsageError } from '../core/errors.js';
import type { Bar, Progress } from '../core/progress.js';
import { listOf } from '../core/text.js';
import type { Embedder } from '../model/embedder.js';
import { passagesOf, type UnembeddedPassage } from './extract.js';
import { queryTextsOf } from './queries.js';
import { fingerprintsOf, type SourceFile } from './sources.js';
import { embedderOf, type Index, keyOf, rounded, writeIndex } from './store.js';

export interface IndexSummary {
  passages: number;
  sources: number;
  /** Passages that had to be embedded this time. */
  embedded: number;
}

/** The middle of a long section may never name its subject. */
const embeddedText = ({ topics, text }: UnembeddedPassage) => (topics ? `${topics}\n\n${text}` : text);

async function withBar<Value>(bar: Bar, work: (update: Bar['update']) => Promise<Value>): Promise<Value> {
  try {
    return await work((done) => bar.update(done));
  } finally {
    bar.stop();
  }
}

async function collectPassages(files: SourceFile[], earlier: Index | undefined, progress: Progress) {
  const known = new Map(earlier?.manifest.sources.map(({ name, hash }) => [name, hash]));
  const byFile: UnembeddedPassage[][] = [];
  await withBar(progress.bar('Reading the textbook', files.length, 'files'), async (update) => {
    for (const file of files) {
      const isSame = earlier && known.get(file.name) === file.hash;
      byFile.push(isSame ? earlier.passages.filter(({ source }) => source === file.name) : await passagesOf(file));
      update(byFile.length);
    }
  });
  const empty = files.filter((_, at) => byFile[at]?.length === 0).map((file) => file.name);
  if (empty.length === files.length) throw new UsageError(`textbook.sources: there is no text in ${listOf(empty)}.`);
  if (empty.length > 0) progress.note(`There is no text to index in ${listOf(empty)}.`);
  return byFile.flat();
}

export async function rebuild(
  assignment: Assignment,
  files: SourceFile[],
  earlier: Index | undefined,
  embedder: Embedder,
  progress: Progress,
): Promise<IndexSummary> {
  const passages = await collectPassages(files, earlier, progress);
  const vectors = new Map(Object.entries(earlier?.manifest.queries ?? {}));
  for (const passage of earlier?.passages ?? []) vectors.set(keyOf(embeddedText(passage)), passage.vector);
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
    if (earlier && made[0]?.length !== earlier.manifest.dimensions) {
      return rebuild(assignment, files, undefined, embedder, progress);
    }
    for (const [at, text] of texts.entries()) vectors.set(keyOf(text), rounded(made[at] as number[]));
  }

  const vectorOf = (text: string) => vectors.get(keyOf(text)) as number[];
  const embedded = passages.map((passage) => ({ ...passage, vector: vectorOf(embeddedText(passage)) }));
  await writeIndex(assignment, embedded, {
    embedder: embedderOf(assignment, embedder),
    dimensions: embedded[0]?.vector.length ?? 0,
    sources: fingerprintsOf(files),
    queries: Object.fromEntries(queries.map((text) => [keyOf(text), vectorOf(text)])),
  }).catch((error) => {
    throw new GraderFault(`The textbook's index cannot be saved beside the rubric (${messageOf(error)}).`);
  });
  return { passages: passages.length, sources: files.length, embedded: newPassages.length };
}
