/**
 * ThreadSanitizer cannot see how gcc's OpenMP library orders its threads, and takes much that they share for a race.
 * LLVM's library runs the same program, and its tool Archer tells the sanitizer about each barrier, lock and task.
 */
import fs from 'fs-extra';
import { once } from '../core/once.js';
import { mentions } from '../sandbox/mentions.js';
import type { Job } from '../sandbox/run.js';
import type { Instrument } from '../toolchain/run-case.js';
import { THREAD_SANITIZER } from './threads.js';

const LLVM = { parent: '/usr/lib', library: 'libomp.so.5', tool: 'libarcher.so' };

const DEFAULTS = {
  // With the one thread that a small machine would give it, no program has a race.
  OMP_NUM_THREADS: '4',
  // The sanitizer enlarges every frame.
  OMP_STACKSIZE: '64M',
  // Threads that wait would otherwise spin, so that a deadlock would look like work.
  OMP_WAIT_POLICY: 'passive',
  KMP_LOCK_KIND: 'futex',
};

export const usesOpenMp = (job: Job): boolean => mentions(job.files, 'GOMP_parallel');

/** A run that is clean with it has passed, but its faults prove nothing. */
export const WITH_GCCS_LIBRARY: Instrument = {
  ...THREAD_SANITIZER,
  apply: (job) => THREAD_SANITIZER.apply({ ...job, env: { ...DEFAULTS, ...job.env } }),
};

/** Nothing, where it is not installed. */
export const archer = once((): Instrument | undefined => {
  const folder = fs
    .readdirSync(LLVM.parent)
    .filter((name) => /^llvm-\d+$/.test(name))
    .map((name) => `${LLVM.parent}/${name}/lib`)
    .findLast((each) => [LLVM.library, LLVM.tool].every((name) => fs.existsSync(`${each}/${name}`)));
  return folder ? { ...THREAD_SANITIZER, apply: (job) => withArcher(WITH_GCCS_LIBRARY.apply(job), folder) } : undefined;
});

function withArcher(job: Job, folder: string): Job {
  const env = {
    ...job.env,
    LD_PRELOAD: [`${folder}/${LLVM.library}`, job.env?.LD_PRELOAD ?? []].flat().join(':'),
    OMP_TOOL_LIBRARIES: `${folder}/${LLVM.tool}`,
    // Archer needs this. Its price is that a race inside a library's function, such as memcpy, goes unseen.
    TSAN_OPTIONS: `${job.env?.TSAN_OPTIONS}:ignore_noninstrumented_modules=1`,
  };
  return { ...job, env };
}
