/**
 * A book that a shared file names is embedded once for the whole course. Each assignment has an index of its own, with
 * its own searches, and starts it from a copy of the one beside the shared file.
 */
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fs from 'fs-extra';
import type { Assignment } from '../assignment/assignment.js';
import { writeAtomically } from '../core/files.js';
import { INDEX_FILES, type Manifest, readManifest } from './store.js';

type Book = Pick<Manifest, 'embedder' | 'sources'>;

const isOf = (manifest: Manifest | undefined, { embedder, sources }: Book) =>
  manifest?.embedder === embedder && isDeepStrictEqual(manifest.sources, sources);

/** A copy that fails, or that another process crosses, does not match its hashes. That costs only the embedding. */
async function copyIndex(from: string, to: string): Promise<void> {
  try {
    for (const file of INDEX_FILES) await writeAtomically(join(to, file), await fs.readFile(join(from, file)));
  } catch {}
}

/** Brings whichever of the two indexes is not of this book up to the one that is. */
export async function shareIndex(assignment: Assignment, book: Book): Promise<void> {
  const { folder, textbookFolder } = assignment;
  if (folder === textbookFolder) return;
  const [own, shared] = await Promise.all(
    [folder, textbookFolder].map((each) => readManifest({ ...assignment, folder: each })),
  );
  if (isOf(own, book)) return isOf(shared, book) ? undefined : copyIndex(folder, textbookFolder);
  // Of an earlier edition, most of the vectors still hold.
  const isNearer = own?.embedder !== book.embedder && shared?.embedder === book.embedder;
  if (isOf(shared, book) || isNearer) await copyIndex(textbookFolder, folder);
}
