import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import fs from 'fs-extra';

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
export async function writeJsonAtomically(path: string, data: unknown): Promise<void> {
  const draft = `${path}.${randomUUID()}.tmp`;
  await fs.outputJson(draft, data, { spaces: 2 });
  await fs.rename(draft, path);
}
