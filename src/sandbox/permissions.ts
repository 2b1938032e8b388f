/** Where root has no Landlock, ordinary file permissions are all that stands between a run and the disk. */
import { tmpdir } from 'node:os';
import { dirname, sep } from 'node:path';
import fs from 'fs-extra';

const OTHERS = 0o007;
const OTHERS_ENTER = 0o001;
const STICKY = 0o1000;
const SYSTEM_FOLDER = /^\/(usr(\/local)?(\/(bin|include|lib\w*|share))?|bin|dev|etc|home|lib\w*|opt|var)?$/;

/** Root's own temporary folder may be closed to the users that its runs become. */
export async function reachableTemporaryFolder(): Promise<string> {
  const own = await fs.realpath(tmpdir());
  for (let folder = own; process.getuid?.() === 0 && folder !== sep; folder = dirname(folder)) {
    if (!((await fs.stat(folder)).mode & OTHERS_ENTER)) return '/tmp';
  }
  return own;
}

/** Takes away other users' access, for good: restoring it would expose the files to another grader's runs. */
export async function closeToOthers(paths: readonly string[], runsFolder: string): Promise<void> {
  for (const path of paths) {
    if (!(await fs.pathExists(path))) continue;
    const real = await fs.realpath(path);
    const { mode } = await fs.stat(real);
    const isCommonGround = SYSTEM_FOLDER.test(real) || mode & STICKY || runsFolder.startsWith(real + sep);
    if (mode & OTHERS && !isCommonGround) await fs.chmod(real, mode & 0o7777 & ~OTHERS);
  }
}
