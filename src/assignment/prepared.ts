/** An unpacked zip's assignment, loaded once as the image is built, and not again for each submission. */
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import fs from 'fs-extra';
import { writeAtomically } from '../core/files.js';
import type { Assignment } from './assignment.js';
import { OVERRIDES_FILE } from './overrides.js';

/** These lie beside the rubric only in an unpacked zip. The self-test writes the last two. */
export const PACK_RECORD = '.rubricate/pack.json';
export const SANITIZERS_FOUND = '.rubricate/sanitizers.txt';
const PREPARED = '.rubricate/assignment.bin';

interface Prepared {
  assignment: Assignment;
  /** The files that it was loaded from, and the folders that they lie in, where a new file would show. */
  paths: string[];
  stamp: string;
}

/** Every zip gives its files the same date, so its record, which has the rubric's hash, tells zips apart. */
function stampOf(folder: string, paths: readonly string[]): string {
  const marks = paths.map((path) => {
    const found = fs.statSync(path, { throwIfNoEntry: false });
    // An image's layers keep no fractions of a second, and a folder's date is that of its unpacking.
    return found?.isDirectory() ? fs.readdirSync(path).sort().join('/') : `${found?.size} ${found?.mtimeMs}`;
  });
  return [folder, fs.readFileSync(join(folder, PACK_RECORD)), ...marks].join('\n');
}

export async function writePrepared(assignment: Assignment): Promise<void> {
  const { folder, rubricPath, sources } = assignment;
  const named = [...sources.values()].flatMap(({ path, contents }) =>
    [...contents.keys()].flatMap((inner) =>
      inner.split('/').flatMap((_, index, steps) => [path, join(path, ...steps.slice(0, index + 1))]),
    ),
  );
  const paths = [...new Set([rubricPath, join(folder, OVERRIDES_FILE), ...named])];
  const prepared: Prepared = { assignment, paths, stamp: stampOf(folder, paths) };
  await writeAtomically(join(folder, PREPARED), serialize(prepared), 0o600);
}

/** Nothing, where there is none, or where any file that it came from has been edited since. */
export function readPrepared(rubricPath: string): Assignment | undefined {
  const folder = dirname(rubricPath);
  try {
    const { assignment, paths, stamp }: Prepared = deserialize(fs.readFileSync(join(folder, PREPARED)));
    return stamp === stampOf(folder, paths) ? assignment : undefined;
  } catch {
    return undefined;
  }
}
