/**
 * ThreadSanitizer cannot see how gcc's OpenMP library orders its threads, and takes all that they share for a race.
 * LLVM's library runs the same program, and its tool Archer tells the sanitizer about each barrier, lock and task.
 */
import fs from 'fs-extra';
import { GraderFault } from '../core/errors.js';
import { once } from '../core/once.js';
import { mentions } from '../sandbox/mentions.js';
import type { Job } from '../sandbox/run.js';

const LLVM = { parent: '/usr/lib', library: 'libomp.so.5', tool: 'libarcher.so' };
/** With the one thread that a small machine would give it, no program has a race. */
const THREADS = '4';

const archersFolder = once(() =>
  fs
    .readdirSync(LLVM.parent)
    .filter((name) => /^llvm-\d+$/.test(name))
    .map((name) => `${LLVM.parent}/${name}/lib`)
    .findLast((folder) => [LLVM.library, LLVM.tool].every((name) => fs.existsSync(`${folder}/${name}`))),
);

export const usesOpenMp = (job: Job): boolean => mentions(job.files, 'libgomp.so');

export function withArcher(env: Record<string, string>): Job['env'] {
  const folder = archersFolder();
  if (!folder) {
    throw new GraderFault(
      'ThreadSanitizer cannot follow OpenMP without the package libomp-dev. Install it, and name it in "packages".',
    );
  }
  return {
    OMP_NUM_THREADS: THREADS,
    // Threads that wait would otherwise spin, so that a deadlock would look like work.
    OMP_WAIT_POLICY: 'passive',
    KMP_LOCK_KIND: 'futex',
    // The sanitizer enlarges every frame.
    OMP_STACKSIZE: '64M',
    ...env,
    LD_PRELOAD: [`${folder}/${LLVM.library}`, env.LD_PRELOAD ?? []].flat().join(':'),
    // Archer needs this. Its price is that a race inside a library's function, such as memcpy, goes unseen.
    TSAN_OPTIONS: `${env.TSAN_OPTIONS}:ignore_noninstrumented_modules=1`,
    OMP_TOOL_LIBRARIES: `${folder}/${LLVM.tool}`,
  };
}
