/** The user's cache may be read-only, or not be a folder at all. A private folder among the temporary ones then stands in. */
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { GraderFault, messageOf } from './errors.js';
import { once } from './once.js';
import { makeScratch } from './scratch.js';

function canWriteIn(folder: string, mode?: number): boolean {
  try {
    fs.mkdirSync(folder, { recursive: true, mode });
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Programs are run from it, so one that another user made or could change is passed over for one that lasts a process. */
const standIn = once(async () => {
  const user = process.getuid?.();
  const folder = join(tmpdir(), `rubricate-cache-${user}`);
  if (canWriteIn(folder, 0o700)) {
    const found = fs.lstatSync(folder);
    if (found.isDirectory() && found.uid === user && !(found.mode & 0o077)) return folder;
  }
  return (await makeScratch()).path;
});

/** Where a file of the cache is, or else where it can be written. */
export async function placeInCache(cache: string, name: string): Promise<string> {
  const path = join(cache, name);
  if (fs.existsSync(path) || canWriteIn(dirname(path))) return path;
  const spare = await standIn().catch((error) => {
    throw new GraderFault(
      `Nothing can be saved in ${cache}, nor in a temporary folder (${messageOf(error)}). Set XDG_CACHE_HOME to a folder that you may write to.`,
    );
  });
  await fs.ensureDir(dirname(join(spare, name)));
  return join(spare, name);
}
