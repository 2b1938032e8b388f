/** The documents and pictures of an upload, kept in its folder of the run so that staff see them as the student did. */
import { join, posix } from 'node:path';
import { finished } from 'node:stream/promises';
import fs from 'fs-extra';
import { fromBufferPromise } from 'yauzl';
import { messageOf, UsageError } from '../core/errors.js';
import { isOriginal, writeAtomically } from '../core/files.js';
import { sha256 } from '../core/hash.js';
import { MEGABYTE } from '../core/limits.js';
import { picturesInside } from '../report/class/originals.js';
import type { Original } from '../report/class/student.js';
import { readUpload } from '../submission/upload.js';

const FOLDER = 'originals';
/** A copy is named by its contents, so nothing that a student chose is part of a path. */
export const COPY = /^originals\/[0-9a-f]{32}\.[a-z]+$/;
/** The browser unpacks and lays out a Word file in one go, and answers no key meanwhile. */
const WORD_MEGABYTES = { markup: 8, whole: 100 };

/** `sources` are the texts that were graded. An upload that cannot be read has no originals, and its findings say why. */
export async function keepOriginals(folder: string, upload: string, sources: Map<string, string>): Promise<Original[]> {
  const originals: Original[] = [];
  async function keep(path: string, bytes?: Buffer): Promise<void> {
    const copy = bytes && `${FOLDER}/${sha256(bytes).slice(0, 32)}${path.slice(path.lastIndexOf('.')).toLowerCase()}`;
    if (copy && !fs.existsSync(join(folder, copy))) await writeAtomically(join(folder, copy), bytes);
    originals.push({ path, copy });
  }
  const { files } = await readUpload(upload).catch(() => ({ files: [] }));
  for (const { path, readOriginal } of files.filter((file) => isOriginal(file.path)))
    await keep(path, await readOriginal().catch(() => undefined));
  for (const [path, text] of [...sources].filter(([name]) => /md$/i.test(name))) {
    for (const picture of picturesInside(path, text)) await keep(picture.path, Buffer.from(picture.base64, 'base64'));
  }

  const stored = await fs.readdir(join(folder, FOLDER)).catch(() => []);
  for (const each of stored.map((name) => posix.join(FOLDER, name)))
    if (COPY.test(each) && !originals.some(({ copy }) => copy === each)) await fs.remove(join(folder, each));
  return originals;
}

/** The bytes of a copy, for the page to show. */
export async function readOriginal(folder: string, copy: string): Promise<Buffer> {
  try {
    const bytes = await fs.readFile(join(folder, copy));
    if (copy.endsWith('.docx')) await refuseHugeWordFile(bytes);
    return bytes;
  } catch (error) {
    const isGone = Object(error).code === 'ENOENT';
    throw new UsageError(isGone ? 'Its copy is gone from the run, and `regrade` makes a new one' : messageOf(error));
  }
}

async function refuseHugeWordFile(bytes: Buffer): Promise<void> {
  const zip = await fromBufferPromise(bytes);
  const sizes = { markup: 0, whole: 0 };
  for await (const entry of zip.eachEntry()) {
    sizes.whole += entry.uncompressedSize / MEGABYTE;
    if (/\.(xml|rels)$/i.test(entry.fileName)) sizes.markup += entry.uncompressedSize / MEGABYTE;
    if (sizes.whole > WORD_MEGABYTES.whole || sizes.markup > WORD_MEGABYTES.markup) throw new Error('It is too large');
    // This fails where a part is larger than it claims.
    await finished((await zip.openReadStreamPromise(entry)).resume());
  }
}
