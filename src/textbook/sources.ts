/** Finds the files that `textbook.sources` means. */
import { join, relative, resolve, sep } from 'node:path';
import fs from 'fs-extra';
import { glob, isDynamicPattern } from 'tinyglobby';
import type { Assignment } from '../assignment/assignment.js';
import { messageOf, UsageError } from '../core/errors.js';
import { naturalOrder } from '../core/files.js';
import { sha256 } from '../core/hash.js';
import { hasKnownFormat } from '../documents/read.js';
import { refuseSecrets } from './secrets.js';

export interface SourceFile {
  /** From the textbook's folder, with `/` between folders. */
  name: string;
  path: string;
  hash: string;
}

export const fingerprintsOf = (files: SourceFile[]) => files.map(({ name, hash }) => ({ name, hash }));

/** Word's lock files have the endings of real documents. */
const LITTER = ['**/~$*', '**/__MACOSX/**', '**/node_modules/**'];

async function expand(written: string, folder: string): Promise<{ paths: string[]; named: boolean }> {
  const path = resolve(folder, written);
  const info = await fs.stat(path).catch(() => undefined);
  if (info?.isFile()) return { paths: [path], named: true };
  if (!info && !isDynamicPattern(written)) {
    throw new UsageError(`textbook.sources: there is no file or folder "${written}" in ${folder}.`);
  }
  const [pattern, cwd] = info ? ['**', path] : [written, folder];
  return { paths: await glob(pattern, { cwd, ignore: LITTER, absolute: true }), named: false };
}

export async function readSource({ name, path }: Omit<SourceFile, 'hash'>): Promise<Buffer> {
  return fs.readFile(path).catch((error) => {
    throw new UsageError(`textbook.sources: ${name} cannot be read (${messageOf(error)}).`);
  });
}

export interface Sources {
  files: SourceFile[];
  /** The files, found in a folder or by a glob, whose format we do not read. */
  skipped: string[];
}

export async function findSources(assignment: Assignment): Promise<Sources> {
  const folder = assignment.textbookFolder;
  const nameOf = (path: string) => relative(folder, path).split(sep).join('/');
  const found = new Set<string>();
  const wanted = new Set<string>();
  let barren: string | undefined;
  for (const written of assignment.textbook?.sources ?? []) {
    const { paths, named } = await expand(written, folder);
    const readable = paths.filter((path) => named || hasKnownFormat(path));
    if (readable.length === 0) barren ??= written;
    for (const path of paths) found.add(nameOf(path));
    for (const path of readable) wanted.add(nameOf(path));
  }

  const files: SourceFile[] = [];
  for (const name of [...wanted].sort(naturalOrder)) {
    const path = join(folder, name);
    files.push({ name, path, hash: sha256(await readSource({ name, path })) });
  }
  const skipped = [...found].filter((name) => !wanted.has(name)).sort(naturalOrder);
  await refuseSecrets(assignment, files, skipped);
  if (barren !== undefined) {
    throw new UsageError(`textbook.sources: "${barren}" has no PDF, docx, pptx, HTML, Markdown or text file.`);
  }
  return { files, skipped };
}
