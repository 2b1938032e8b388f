/** Says where the threads of a stuck program wait, from the stacks that native/preload printed. */
import type { Project } from '../toolchain/project.js';
import type { JobRun } from '../toolchain/run-case.js';
import { firstOwnLocation, type RunFault, type Wait } from './fault.js';

const LIMITS = { time: 10, memory: 512, output: 1 };
const MOST_THREADS = 64;

/** By how much each tells: a thread that waits for another to end is seldom the cause. */
const WAITS: [RegExp, Wait][] = [
  [/mutex_lock|mtx_lock|rwlock_\w*lock|spin_lock/, 'lock'],
  [/cond_wait|cnd_wait|condition_variable/, 'condition'],
  [/sem_wait/, 'semaphore'],
  [/barrier_wait/, 'barrier'],
  [/_join|thread4join/, 'thread'],
];

export async function findDeadlock(project: Project, { job, run }: JobRun): Promise<RunFault | undefined> {
  const stacks = [...run.stderr.toString().matchAll(/^Rubricate: a thread is at (.*)/gm)].slice(0, MOST_THREADS);
  const located = stacks.map(async ([, stack = '']) => {
    const addresses = stack.match(/\b0x[0-9a-f]+\b/g) ?? [];
    if (addresses.length === 0) return [];
    const command = ['addr2line', '--inlines', '-e', job.command[0] ?? '', ...addresses];
    const { stdout } = await project.sandbox.run({ command, files: job.files, limits: LIMITS, tool: true });
    const at = firstOwnLocation(stdout.toString(), project.own);
    return at ? [{ at, wait: WAITS.findIndex(([call]) => call.test(stack)) }] : [];
  });
  const waiters = (await Promise.all(located)).flat();
  // A thread that sleeps or reads might yet have woken the others.
  const deadlock = waiters.every(({ wait }) => wait >= 0);
  waiters.sort((a, b) => a.wait - b.wait || a.at.line - b.at.line);
  const [waitsFor, ...othersWaitFor] = waiters.map(({ wait }) => WAITS[wait]?.[1] ?? 'call');
  const [at, ...also] = waiters.map(({ at }) => at);
  return waitsFor && { kind: 'stuck', waitsFor, othersWaitFor, deadlock, at, also };
}
