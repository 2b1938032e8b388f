/** Runs under ThreadSanitizer, and reads its reports of races and of locks that are misused. */
import type { Files } from '../core/files.js';
import { wallSeconds } from '../core/limits.js';
import type { Job } from '../sandbox/run.js';
import { FAULT_STATUS, type Instrument } from '../toolchain/run-case.js';
import { firstOwnLocation, type LockMisuse, type RunFault } from './fault.js';

const OPTIONS = [
  `exitcode=${FAULT_STATUS}`,
  'halt_on_error=1',
  'second_deadlock_stack=1',
  'allocator_may_return_null=1',
  // Neither a race nor a deadlock.
  'report_thread_leaks=0',
  'report_signal_unsafe=0',
  // Time for threads that are still running to meet what main destroys.
  'atexit_sleep_ms=50',
];

export const THREAD_SANITIZER: Instrument = { variant: 'threads', apply: withThreadSanitizer };

function withThreadSanitizer(job: Job): Job {
  const { time, memory, output } = job.limits;
  const wall = wallSeconds(job.limits);
  return {
    ...job,
    env: { ...job.env, TSAN_OPTIONS: OPTIONS.join(':') },
    limits: { ...job.limits, time: time * 10 + 1, wall: wall * 10 + 3, memory: memory * 5 + 256, output: output + 1 },
    // The sanitizer slows work and not waiting, so a deadlock need not use up the longer limit.
    stuckAfter: wall,
    alone: true,
  };
}

const MISUSES: [RegExp, LockMisuse][] = [
  [/^unlock of an unlocked mutex/, 'unlock-not-held'],
  [/^double lock/, 'lock-held'],
  [/^destroy of a locked mutex/, 'destroy-held'],
  [/^use of an invalid mutex/, 'invalid'],
  [/^read (un)?lock of a write locked/, 'read-while-written'],
];

export function readThreadReport(stderr: string, own: Files<Buffer>): RunFault | undefined {
  const found = /(?:WARNING|ERROR): ThreadSanitizer: (.*)/.exec(stderr);
  if (!found) return undefined;
  const headline = found[1] ?? '';
  const report = stderr.slice(found.index, found.index + 50_000);
  const sections = report.split(/\n(?= {2}\S)/);
  const section = (start: RegExp) => sections.find((text) => start.test(text)) ?? '';
  const at = firstOwnLocation(report, own);

  if (headline.startsWith('data race')) {
    return race(section(/^ {2}(Atomic )?(read|write)/i), section(/^ {2}Previous/), section(/^ {2}Location/), own);
  }
  if (headline.startsWith('lock-order-inversion')) {
    const takings = sections.filter((text) => /acquired here while holding/.test(text));
    const [first, ...also] = takings.flatMap((text) => firstOwnLocation(text, own) ?? []);
    return { kind: 'lock-order-inversion', at: first, also };
  }
  if (headline.startsWith('heap-use-after-free'))
    return { kind: 'use-after-free', access: 'used', freedAt: firstOwnLocation(section(/^ {2}Previous/), own), at };
  if (headline.startsWith('SEGV')) return { kind: /zero page/.test(report) ? 'null-pointer' : 'bad-pointer', at };
  if (headline.startsWith('stack-overflow')) return { kind: 'stack-overflow', at };
  if (headline.startsWith('FPE')) return { kind: 'division-by-zero', at };
  return { kind: 'lock-misuse', misuse: MISUSES.find(([pattern]) => pattern.test(headline))?.[1] ?? 'other', at };
}

function race(access: string, previous: string, location: string, own: Files<Buffer>): RunFault {
  const verb = (text: string) => (/^ {2}(previous )?(atomic )?write/i.test(text) ? 'wrote' : 'read');
  const [here, there] = [firstOwnLocation(access, own), firstOwnLocation(previous, own)];
  // gcc numbers a function's static variables.
  const variable = /^ {2}Location is global '([A-Za-z_][^'.]*)/.exec(location)?.[1];
  const onHeap = !variable && location.includes('heap block');
  const memory = onHeap ? { onHeap, allocatedAt: firstOwnLocation(location, own) } : { variable };
  const [mine, theirs] = here || !there ? [access, previous] : [previous, access];
  const also = here && there ? [there] : [];
  return { kind: 'data-race', access: verb(mine), otherAccess: verb(theirs), ...memory, at: here ?? there, also };
}
