/** From a source file to its passages. */
import { UsageError } from '../core/errors.js';
import { hashOf } from '../core/hash.js';
import { readDocument, UnreadableDocument } from '../documents/read.js';
import { chunksOf } from './chunks.js';
import { readSource, type SourceFile } from './sources.js';
import type { StoredPassage } from './store.js';

export type UnembeddedPassage = Omit<StoredPassage, 'vector'>;

export async function passagesOf(file: SourceFile): Promise<UnembeddedPassage[]> {
  const parts = await readDocument(file.name, await readSource(file)).catch((error) => {
    throw error instanceof UnreadableDocument ? new UsageError(`textbook.sources: ${error.message}`) : error;
  });
  const passages = new Map<string, UnembeddedPassage>();
  for (const { text, heading, page, topics } of chunksOf(parts)) {
    // Short, because a model has to copy it. A passage that a file repeats is kept once.
    const id = `p${hashOf([file.name, text]).slice(0, 10)}`;
    if (!passages.has(id)) passages.set(id, { id, source: file.name, heading, page, topics: topics.join('; '), text });
  }
  return [...passages.values()];
}
