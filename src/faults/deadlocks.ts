/** Says where the threads of a stuck program wait, from the stacks that native/preload printed. */
import { listOf, plural } from '../core/text.js';
import type { Job, Run } from '../sandbox/run.js';
import type { Location } from '../toolchain/diagnostics.js';
import type { Project } from '../toolchain/project.js';
import { type Fault, firstOwnLocation, placeOf } from './fault.js';

const LIMITS = { time: 10, memory: 512, output: 1 };
const MOST_THREADS = 64;

/** By how much each tells: a thread that waits for another to end is seldom the cause. */
const WAITS: [RegExp, string][] = [
  [/mutex_lock|mtx_lock|rwlock_\w*lock|spin_lock/, 'for a lock'],
  [/cond_wait|cnd_wait|condition_variable/, 'on a condition variable'],
  [/sem_wait/, 'on a semaphore'],
  [/barrier_wait/, 'at a barrier'],
  [/_join|thread4join/, 'for another thread to end'],
];

interface Waiter {
  at: Location;
  /** An index into WAITS, or -1. */
  wait: number;
}

export async function findDeadlock(project: Project, job: Job, run: Run): Promise<Fault | undefined> {
  const stacks = [...run.stderr.toString().matchAll(/^Rubricate: a thread is at (.*)/gm)].slice(0, MOST_THREADS);
  const located = stacks.map(async ([, stack = '']): Promise<Waiter[]> => {
    const addresses = stack.match(/\b0x[0-9a-f]+\b/g) ?? [];
    if (addresses.length === 0) return [];
    const command = ['addr2line', '--inlines', '-e', job.command[0] ?? '', ...addresses];
    const { stdout } = await project.sandbox.run({ command, files: job.files, limits: LIMITS, tool: true });
    const at = firstOwnLocation(stdout.toString(), project.own);
    return at ? [{ at, wait: WAITS.findIndex(([call]) => call.test(stack)) }] : [];
  });
  const waiters = (await Promise.all(located)).flat();
  // A thread that sleeps or reads might yet have woken the others.
  const isDeadlock = waiters.every(({ wait }) => wait >= 0);
  waiters.sort((a, b) => a.wait - b.wait || a.at.line - b.at.line);
  const [first, ...rest] = waiters;
  if (!first) return undefined;

  const describe = ({ at, wait }: Waiter) => `${WAITS[wait]?.[1] ?? 'in a call'} at ${placeOf(at)}`;
  const others =
    rest.length > 0
      ? ` ${plural(rest.length, 'other thread')} waited too, ${listOf([...new Set(rest.map(describe))], 4)}.`
      : '';
  const verdict = isDeadlock ? 'No thread could go on, which is a deadlock' : 'The time ran out';
  return {
    what: `waited ${WAITS[first.wait]?.[1] ?? 'in a call'} and never went on.${others} ${verdict}`,
    at: first.at,
    also: rest.map(({ at }) => at),
  };
}
