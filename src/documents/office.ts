import { buffer } from 'node:stream/consumers';
import { type Entry, fromBufferPromise } from 'yauzl';
import { MEGABYTE } from '../core/limits.js';
import { decodeText } from './decode.js';

/** A small zip can hold a vast text. Pictures do not count, as they are never unpacked. */
const MOST_MARKUP_MEGABYTES = 100;

/** Opens a docx or a pptx, and resolves to a reader of its XML parts. */
export async function openOfficeFile(bytes: Buffer): Promise<(path: string) => Promise<string>> {
  const zip = await fromBufferPromise(bytes);
  const entries = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) {
    if (/\.(xml|rels)$/.test(entry.fileName)) entries.set(entry.fileName, entry);
  }
  const size = [...entries.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (size > MOST_MARKUP_MEGABYTES * MEGABYTE) throw new Error(`its text is over ${MOST_MARKUP_MEGABYTES} MB`);
  return async (path) => {
    const entry = entries.get(path);
    if (!entry) throw new Error(`it lacks ${path}`);
    return decodeText(await buffer(await zip.openReadStreamPromise(entry)));
  };
}
