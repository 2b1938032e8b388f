/**
 * The index on disk: two vectra files, of the sections and of their pieces, and a manifest with their hashes. Each is
 * written atomically, the manifest last. So no lock is needed: a writer that is killed leaves files that do not match,
 * which count as stale, and two that work at once write the same bytes.
 */
import { join } from 'node:path';
import fs from 'fs-extra';
import type { LocalIndex } from 'vectra';
import * as z from 'zod';
import type { Assignment } from '../assignment/assignment.js';
import { FormerPassages, formerHashOf } from '../compat/index-hash.js';
import { GraderFault, messageOf } from '../core/errors.js';
import { writeAtomically } from '../core/files.js';
import { sha256 } from '../core/hash.js';
import { makeScratch } from '../core/scratch.js';
import type { DocumentPart } from '../documents/document.js';
import type { Embedder } from '../model/embedder.js';
import type { Section } from './section.js';

export const INDEX_FOLDER = '.rubricate/index';
/** Raise it when the files' shape changes, and when the same source would give other sections or matches. */
export const INDEX_VERSION = 2;
const SECTIONS = 'index.json';
const PIECES = 'pieces.json';
const MANIFEST = 'manifest.json';
/** In the order in which they are written. */
export const INDEX_FILES = [SECTIONS, PIECES, MANIFEST].map((file) => `${INDEX_FOLDER}/${file}`);
/** All that grading reads. */
export const PACKED_INDEX = [SECTIONS, MANIFEST].map((file) => `${INDEX_FOLDER}/${file}`);

const Match = z.object({
  /** Of the section. */
  id: z.string(),
  /** The one of its pieces that matched best. */
  piece: z.int(),
  /** What its pieces, its words and the reranker add to its score. */
  support: z.number(),
});
export type Match = z.infer<typeof Match>;

const Search = z.object({ vector: z.array(z.number()), matches: z.array(Match) });
export type Search = z.infer<typeof Search>;

const Manifest = z.object({
  version: z.literal(INDEX_VERSION),
  embedder: z.string(),
  reranked: z.boolean(),
  dimensions: z.int(),
  passages: z.int(),
  hashes: z.object({ sections: z.string(), pieces: z.string() }),
  sources: z.array(z.object({ name: z.string(), hash: z.string() })),
  former: FormerPassages,
  /** By `keyOf` the query. */
  searches: z.record(z.string(), Search),
  /** An item's query, and what was searched for in its place. */
  restated: z.array(z.tuple([z.string(), z.string()])).default([]),
  /** By `keyOf` the entry of `read`. */
  pinned: z.record(
    z.string(),
    z.object({
      id: z.string(),
      source: z.string(),
      heading: z.string(),
      page: z.union([z.number(), z.string(), z.null()]),
      text: z.string(),
      score: z.number(),
    }),
  ),
});
export type Manifest = z.infer<typeof Manifest>;

/** vectra's metadata is flat, so a section is kept as JSON. */
export type Vectors = LocalIndex<{ section?: string }>;

export interface Index {
  manifest: Manifest;
  /** The hash that release 0.1 gave this index. */
  formerHash: string;
  sections: Section[];
  /** A file is read when it is first queried. */
  vectors: { sections: Vectors; pieces: Vectors };
}

export const keyOf = (text: string): string => sha256(text).slice(0, 32);
export const pieceId = ({ id }: Section, piece: number): string => `${id}.${piece}`;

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

export async function cosinesIn(vectors: Vectors, vector: number[]): Promise<Map<string, number>> {
  const nearest = await vectors.queryItems(vector, '', Number.POSITIVE_INFINITY);
  return new Map(nearest.map(({ item, score }) => [item.id, score]));
}

/** Resolves to nothing where the index is missing, damaged or of another version. */
export async function readManifest(assignment: Assignment): Promise<Manifest | undefined> {
  const folder = join(assignment.folder, INDEX_FOLDER);
  const hasHash = async (file: string, hash: string) => hash === sha256(await fs.readFile(join(folder, file)));
  try {
    const manifest = Manifest.parse(await fs.readJson(join(folder, MANIFEST)));
    const { sections, pieces } = manifest.hashes;
    const isSound = (await hasHash(SECTIONS, sections)) && (assignment.packed || (await hasHash(PIECES, pieces)));
    return isSound ? manifest : undefined;
  } catch {
    return undefined;
  }
}

async function vectorsIn(folder: string): Promise<Index['vectors']> {
  const { LocalIndex } = await import('./vectra.js');
  return { sections: new LocalIndex(folder, SECTIONS), pieces: new LocalIndex(folder, PIECES) };
}

/** Resolves to nothing unless there is a sound index. */
export async function readIndex(assignment: Assignment): Promise<Index | undefined> {
  const manifest = await readManifest(assignment);
  if (!manifest) return undefined;
  const vectors = await vectorsIn(join(assignment.folder, INDEX_FOLDER));
  const items = await vectors.sections.listItems();
  // Another process may have replaced the sections meanwhile. None does so in a zip.
  if (!assignment.packed && (await readManifest(assignment))?.hashes.sections !== manifest.hashes.sections) {
    return readIndex(assignment);
  }
  const sections = items.map(({ metadata }) => JSON.parse(metadata.section ?? ''));
  return { manifest, formerHash: formerHashOf(manifest), vectors, sections };
}

/** Vectors that can be searched before they replace the old. vectra would overwrite a file in place. */
export async function draftVectors(items: Record<keyof Index['vectors'], Parameters<Vectors['batchInsertItems']>[0]>) {
  const scratch = await makeScratch();
  const vectors = await vectorsIn(scratch.path);
  async function fill(part: keyof typeof vectors): Promise<Buffer> {
    await vectors[part].createIndex();
    await vectors[part].batchInsertItems(items[part]);
    return fs.readFile(join(scratch.path, vectors[part].indexName));
  }
  // vectra keeps in memory what it has written.
  const [sections, pieces] = await Promise.all([fill('sections'), fill('pieces')]).finally(scratch.remove);
  const hashes = { sections: sha256(sections), pieces: sha256(pieces) };
  return { vectors, hashes, files: { [SECTIONS]: sections, [PIECES]: pieces } };
}

/** `documents` holds the sources that were read anew, by name. The others are as `earlier` has them. */
export async function writeIndex(
  assignment: Assignment,
  files: Record<string, Buffer>,
  facts: Omit<Manifest, 'version' | 'former'>,
  documents: ReadonlyMap<string, DocumentPart[]>,
  earlier: Manifest | undefined,
): Promise<void> {
  // It needs a tokenizer, which a zip lacks.
  const { formerPassagesOf } = await import('../compat/index-passages.js');
  const former = facts.sources.map(({ name }) => {
    const parts = documents.get(name);
    return parts
      ? formerPassagesOf(name, parts)
      : earlier?.former[earlier.sources.findIndex((old) => old.name === name)];
  });
  const manifest = JSON.stringify({ version: INDEX_VERSION, ...facts, former });
  for (const [file, content] of Object.entries({ ...files, [MANIFEST]: manifest })) {
    await writeAtomically(join(assignment.folder, INDEX_FOLDER, file), content).catch((error) => {
      throw new GraderFault(`The textbook's index cannot be saved beside the rubric (${messageOf(error)}).`);
    });
  }
}
