import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import type { Files } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import type { Job } from './run.js';

/** One run's place on disk. The run owns `work`, and can neither list nor change the folder around it. */
export interface Box {
  work: string;
  stdin: string;
}

/** Other users may pass through the folder, and not list it. */
export const PASSAGE_MODE = 0o711;

export async function inFreshBox<Result>(parent: string, job: Job, use: (box: Box) => Promise<Result>) {
  const folder = await fs.mkdtemp(join(parent, 'run-'));
  try {
    fs.chmodSync(folder, PASSAGE_MODE);
    const box = { work: join(folder, 'work'), stdin: join(folder, 'stdin') };
    fs.mkdirSync(box.work, { mode: 0o700 });
    fs.writeFileSync(box.stdin, job.stdin ?? '', { mode: 0o400 });
    // Synchronously: a process forked meanwhile would hold the file open, and the kernel then refuses to execute it.
    for (const [path, content] of job.files) fs.outputFileSync(join(box.work, path), content, { mode: 0o700 });
    return await use(box);
  } finally {
    await fs.remove(folder).catch(() => removeStubborn(folder));
  }
}

/** A program can leave folders that are unreadable, or deeper than a path can spell. */
async function removeStubborn(folder: string): Promise<void> {
  await execa('chmod', ['-R', 'u+rwx', folder], { reject: false });
  await execa('rm', ['-rf', folder]);
}

/** The grader may be root, so it follows no link that the run made, and opens no pipe or device. */
export async function collectFiles(box: Box, job: Job): Promise<Files<Buffer>> {
  const files = new Map<string, Buffer>();
  for (const name of job.collect ?? []) {
    const path = join(box.work, name);
    const info = await fs.lstat(path).catch(() => undefined);
    if (!info?.isFile() || info.nlink > 1 || info.size > job.limits.output * MEGABYTE) continue;
    if ((await fs.realpath(path)) !== path) continue;
    await fs.chmod(path, 0o600);
    files.set(name, await fs.readFile(path));
  }
  return files;
}
