/** Lists what a student handed in, a folder, a zip or one file, without reading more than is needed. */

import { basename, join, parse, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fs from 'fs-extra';
import { fromBufferPromise } from 'yauzl';
import { messageOf, UsageError } from '../core/errors.js';
import { isDocument, naturalOrder, staysInside } from '../core/files.js';
import { hashOf, sha256 } from '../core/hash.js';
import { MEGABYTE } from '../core/limits.js';
import type { UploadNotice } from '../core/notice.js';
import { once } from '../core/once.js';
import { withoutEditorMarks } from '../documents/decode.js';

export const UPLOAD_LIMITS = { files: 5000, megabytes: 200, fileMegabytes: 5, documentMegabytes: 50, zipDepth: 3 };

export interface UploadedFile {
  /** A zip counts as a folder. */
  path: string;
  read(): Promise<Buffer>;
  /** For staff to look at: a photo may be as large as a document. It keeps nothing in memory. */
  readOriginal(): Promise<Buffer>;
  /** Of the contents, however an editor saved them. It keeps nothing in memory. */
  hash(): Promise<string>;
}

export interface Upload {
  files: UploadedFile[];
  /** Also those that are empty, or hold only hidden files such as .gitkeep. */
  folders: string[];
  /** What could not be opened. */
  notices: UploadNotice[];
  /** Staff named one file, and not a folder, so its name is no guide to what it is. */
  isLoneFile: boolean;
}

/** The upload is past a limit, or cannot be read. */
export class UploadRefused extends Error {
  constructor(readonly notice: UploadNotice) {
    super(notice.kind);
  }
}

/** A practice zip unpacks to this, beside the student's work, and is often handed in with it. */
export const PRACTICE_FOLDER = 'rubricate-practice';
const LITTER =
  /(^|\/)(__MACOSX|~\$[^/]*|\.[^/]+|Thumbs\.db|desktop\.ini|rubricate-practice[^/.]*|CMakeFiles|cmake-build-[^/]*|[^/]*\.dSYM)(\/|$)/i;
const OTHER_ARCHIVE = /\.(rar|7z|tar|tgz|gz|xz|bz2)$/i;
const FILE_TYPE = { mask: 0o170000, link: 0o120000 };

export async function readUpload(path: string): Promise<Upload> {
  const info = await fs.stat(path).catch(() => {
    throw new UsageError(`There is no submission at ${path}.`);
  });
  const lister = new Lister();
  if (info.isDirectory()) await lister.addFolder(path, '');
  else await lister.addFile(basename(path), info.size, () => fs.readFile(path), 0);
  return {
    files: lister.files.sort((a, b) => naturalOrder(a.path, b.path)),
    folders: [...lister.folders].sort(naturalOrder),
    notices: lister.notices,
    isLoneFile: lister.files[0]?.path === basename(path) && !info.isDirectory(),
  };
}

/** A folder or a zip around the files changes nothing. */
export async function hashUpload({ files }: Upload): Promise<string> {
  const hashes: string[] = [];
  for (const file of files) hashes.push(hashOf([basename(file.path), await file.hash()]));
  return hashOf(hashes.sort());
}

/** The name by which staff know a submission: a folder's own, or a file's without its extension. */
export function submissionName(path: string): string {
  return fs.statSync(path, { throwIfNoEntry: false })?.isFile() ? parse(path).name : basename(resolve(path));
}

class Lister {
  readonly files: UploadedFile[] = [];
  readonly folders = new Set<string>();
  readonly notices: UploadNotice[] = [];
  private entries = 0;
  private bytes = 0;

  async addFolder(folder: string, prefix: string): Promise<void> {
    for (const entry of await fs.readdir(folder, { withFileTypes: true })) {
      if (LITTER.test(entry.name)) continue;
      const path = join(folder, entry.name);
      const name = prefix + entry.name;
      // A name that is not valid UTF-8 cannot be found again.
      const info = await fs.lstat(path).catch(() => undefined);
      if (info?.isFile()) await this.addFile(name, info.size, () => fs.readFile(path), 0);
      else this.count(0);
      if (info?.isDirectory()) this.folders.add(name);
      if (info?.isDirectory()) await this.addFolder(path, `${name}/`);
      if (info?.isSymbolicLink()) this.notices.push({ kind: 'link', path: name });
    }
  }

  async addFile(path: string, size: number, read: () => Promise<Buffer>, zipDepth: number): Promise<void> {
    this.count(size);
    if (/\.zip$/i.test(path) && zipDepth < UPLOAD_LIMITS.zipDepth) return this.addZip(path, read, zipDepth + 1);
    if (OTHER_ARCHIVE.test(path)) this.notices.push({ kind: 'other-archive', path });
    const limit = isDocument(path) ? UPLOAD_LIMITS.documentMegabytes : UPLOAD_LIMITS.fileMegabytes;
    const readWithin = async (most: number) => {
      if (size > most * MEGABYTE) throw new UploadRefused({ kind: 'file-too-large', path, most });
      return read().catch((error) => {
        throw zipDepth > 0 ? new UploadRefused({ kind: 'bad-zip-entry', path, error: messageOf(error) }) : error;
      });
    };
    const hash = () =>
      readWithin(limit).then(
        (bytes) => sha256(withoutEditorMarks(bytes)),
        () => `${size} bytes`,
      );
    const readOriginal = () => readWithin(UPLOAD_LIMITS.documentMegabytes);
    this.files.push({ path, read: once(() => readWithin(limit)), readOriginal, hash });
  }

  private async addZip(path: string, read: () => Promise<Buffer>, zipDepth: number): Promise<void> {
    try {
      const zip = await fromBufferPromise(await read());
      for await (const entry of zip.eachEntry()) {
        const name = entry.fileName.replace(/^(\.\/)+/, '');
        const isLink = ((entry.externalFileAttributes >>> 16) & FILE_TYPE.mask) === FILE_TYPE.link;
        const folder = name.slice(0, name.lastIndexOf('/') + 1).slice(0, -1);
        const hasRoom = this.folders.size < UPLOAD_LIMITS.files;
        if (hasRoom && staysInside(folder) && !LITTER.test(folder) && !folder.includes('\0'))
          this.folders.add(`${path}/${folder}`);
        if (name.endsWith('/') || isLink || LITTER.test(name) || !staysInside(name) || name.includes('\0')) continue;
        const readEntry = async () => buffer(await zip.openReadStreamPromise(entry));
        await this.addFile(`${path}/${name}`, entry.uncompressedSize, readEntry, zipDepth);
      }
    } catch (error) {
      if (error instanceof UploadRefused) throw error;
      this.notices.push({ kind: 'bad-zip', path, error: messageOf(error) });
    }
  }

  private count(size: number): void {
    this.entries += 1;
    this.bytes += size;
    const { files, megabytes } = UPLOAD_LIMITS;
    if (this.entries > files) throw new UploadRefused({ kind: 'upload-too-large', most: files, unit: 'files' });
    if (this.bytes > megabytes * MEGABYTE)
      throw new UploadRefused({ kind: 'upload-too-large', most: megabytes, unit: 'MB' });
  }
}
