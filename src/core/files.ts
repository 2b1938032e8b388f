import { dirname, posix } from 'node:path';
import fs from 'fs-extra';
import writeFileAtomic from 'write-file-atomic';

/** File contents by relative path, with `/` between folders. */
export type Files<Content = string | Buffer> = ReadonlyMap<string, Content>;

export const isCSource = (path: string): boolean => path.endsWith('.c');
export const isCFile = (path: string): boolean => /\.[ch]$/.test(path);

export function staysInside(path: string): boolean {
  return path !== '' && !posix.isAbsolute(path) && !path.split('/').includes('..');
}

/** Orders `case2` before `case10`, whatever the machine's locale. */
export const naturalOrder = new Intl.Collator('en', { numeric: true }).compare;

/** A reader finds the old file or the new one, never a part. */
export async function writeAtomically(path: string, content: string | Buffer, mode?: number): Promise<void> {
  await fs.ensureDir(dirname(path));
  await writeFileAtomic(path, content, { mode, fsync: false });
}

export const writeJsonAtomically = (path: string, data: unknown): Promise<void> =>
  writeAtomically(path, `${JSON.stringify(data, null, 2)}\n`);
