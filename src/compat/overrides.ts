import { join } from 'node:path';
import fs from 'fs-extra';
import type { Override } from '../assignment/overrides.js';
import { hashOf } from '../core/hash.js';

/** Release 0.1 kept the hash of each override's work in a file of its own. */
export async function workBoundBy01(folder: string, { submission, note, item, credit }: Override) {
  const path = join(folder, '.rubricate/overrides', `${hashOf({ submission, note, item, credit })}.json`);
  const { work }: { work?: string } = await fs.readJson(path).catch(() => ({}));
  return work;
}
