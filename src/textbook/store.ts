/**
 * The index on disk: vectra's index.json, which holds the passages, and a manifest with that file's hash. Each is
 * written elsewhere and renamed into place, the manifest last. So no lock is needed: a writer that is killed leaves a
 * pair that does not match, which counts as stale, and two that work at once write the same bytes.
 */
import { join } from 'node:path';
import fs from 'fs-extra';
import type { LocalIndex } from 'vectra';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { writeAtomically } from '../core/files.js';
import { sha256 } from '../core/hash.js';
import { makeScratch } from '../core/scratch.js';
import type { Embedder } from '../model/embedder.js';
import type { Passage } from './passage.js';

export const INDEX_FOLDER = '.rubricate/index';
/** Raise it when the files' shape changes, and when the same source would give other passages. */
export const INDEX_VERSION = 1;
const PASSAGES = 'index.json';
const MANIFEST = 'manifest.json';

const Manifest = z.object({
  version: z.literal(INDEX_VERSION),
  embedder: z.string(),
  dimensions: z.int(),
  passages: z.int(),
  /** Of index.json. */
  hash: z.string(),
  sources: z.array(z.object({ name: z.string(), hash: z.string() })),
  /** The vectors of the items and statements, by `keyOf` their text. */
  queries: z.record(z.string(), z.array(z.number())),
});
export type Manifest = z.infer<typeof Manifest>;

export type StoredPassage = Omit<Passage, 'score'> & { topics: string; vector: number[] };
type Metadata = { source: string; heading: string; page?: number | string; topics: string; text: string };
export type Vectors = LocalIndex<Metadata>;

export interface Index {
  manifest: Manifest;
  vectors: Vectors;
  passages: StoredPassage[];
}

export const keyOf = (text: string): string => sha256(text).slice(0, 32);

/** Two servers may give one name to different models. The address is hashed, as it may hold a password. */
export function embedderOf(assignment: Assignment, embedder: Embedder): string {
  const address = assignment.textbook?.embedder.base_url;
  return address ? `${embedder.id}@${sha256(address).slice(0, 8)}` : embedder.id;
}

/** Cosines ignore length, and hardly change with rounding; small whole numbers take a sixth of the room. */
export function rounded(vector: readonly number[]): number[] {
  const scale = 127 / Math.max(...vector.map(Math.abs));
  return vector.map((value) => Math.round(value * scale) | 0);
}

/** Resolves to nothing where the index is missing, damaged or of another version. */
export async function readManifest(assignment: Assignment): Promise<Manifest | undefined> {
  const folder = join(assignment.folder, INDEX_FOLDER);
  try {
    const manifest = Manifest.parse(await fs.readJson(join(folder, MANIFEST)));
    return manifest.hash === sha256(await fs.readFile(join(folder, PASSAGES))) ? manifest : undefined;
  } catch {
    return undefined;
  }
}

async function vectorsIn(folder: string): Promise<Vectors> {
  const { LocalIndex } = await import('./vectra.js');
  return new LocalIndex<Metadata>(folder, PASSAGES);
}

/** Resolves to nothing unless there is a sound index from this embedder. */
export async function readIndex(assignment: Assignment, embedder: Embedder): Promise<Index | undefined> {
  const manifest = await readManifest(assignment);
  if (manifest?.embedder !== embedderOf(assignment, embedder)) return undefined;
  const vectors = await vectorsIn(join(assignment.folder, INDEX_FOLDER));
  const items = await vectors.listItems();
  // Another process may have replaced the passages meanwhile.
  if ((await readManifest(assignment))?.hash !== manifest.hash) return readIndex(assignment, embedder);
  const passages = items.map(({ id, vector, metadata }) => ({ id, page: null, ...metadata, vector }));
  return { manifest, vectors, passages };
}

export async function writeIndex(
  assignment: Assignment,
  passages: readonly StoredPassage[],
  facts: Pick<Manifest, 'embedder' | 'dimensions' | 'sources' | 'queries'>,
): Promise<void> {
  const folder = join(assignment.folder, INDEX_FOLDER);
  // vectra overwrites its file in place.
  const draft = await makeScratch();
  try {
    const vectors = await vectorsIn(draft.path);
    await vectors.createIndex();
    await vectors.batchInsertItems(
      passages.map(({ id, vector, source, heading, page, topics, text }) => ({
        id,
        vector,
        metadata: { source, heading, page: page ?? undefined, topics, text },
      })),
    );
    const content = await fs.readFile(join(draft.path, PASSAGES));
    const manifest: Manifest = { version: INDEX_VERSION, passages: passages.length, hash: sha256(content), ...facts };
    await writeAtomically(join(folder, PASSAGES), content);
    await writeAtomically(join(folder, MANIFEST), JSON.stringify(manifest));
  } finally {
    await draft.remove();
  }
}
