/** Runs under ThreadSanitizer, and reads its reports of races and of locks that are misused. */
import type { Files } from '../core/files.js';
import { wallSeconds } from '../core/limits.js';
import type { Job } from '../sandbox/run.js';
import type { Location } from '../toolchain/diagnostics.js';
import { afterFree, block, FAULT_STATUS, FAULTS, type Fault, firstOwnLocation, placeOf } from './fault.js';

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

export function withThreadSanitizer(job: Job): Job {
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

/** Where addresses are random, the sanitizer starts only if the libraries happen to land where it expects them. */
export function foundWrongLayout(stderr: string): boolean {
  return /^FATAL: ThreadSanitizer:? (unexpected memory mapping|can not mmap|memory layout)/.test(stderr);
}

const MISUSES: [RegExp, string][] = [
  [/^unlock of an unlocked mutex/, 'unlocked a mutex that this thread did not hold'],
  [/^double lock/, 'locked a mutex that this thread already held'],
  [/^destroy of a locked mutex/, 'destroyed a mutex that was still locked'],
  [/^use of an invalid mutex/, 'used a mutex that was never initialised, or was already destroyed'],
  [/^read (un)?lock of a write locked/, 'used a lock for reading while it was held for writing'],
];

export function readThreadReport(stderr: string, own: Files<Buffer>): Fault | undefined {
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
    return inversion(takings.flatMap((text) => firstOwnLocation(text, own) ?? []));
  }
  if (headline.startsWith('heap-use-after-free')) {
    return { ...afterFree('used', firstOwnLocation(section(/^ {2}Previous/), own)), at };
  }
  if (headline.startsWith('SEGV'))
    return { ...(/zero page/.test(report) ? FAULTS.nullPointer : FAULTS.badPointer), at };
  if (headline.startsWith('stack-overflow')) return { ...FAULTS.stackOverflow, at };
  if (headline.startsWith('FPE')) return { ...FAULTS.divisionByZero, at };
  return { what: MISUSES.find(([pattern]) => pattern.test(headline))?.[1] ?? 'misused a thread or a lock', at };
}

function race(access: string, previous: string, location: string, own: Files<Buffer>): Fault {
  const verb = (text: string) => (/^ {2}(previous )?(atomic )?write/i.test(text) ? 'wrote' : 'read');
  const [here, there] = [firstOwnLocation(access, own), firstOwnLocation(previous, own)];
  // gcc numbers a function's static variables.
  const name = /^ {2}Location is global '([A-Za-z_][^'.]*)/.exec(location)?.[1];
  const isHeap = location.includes('heap block');
  const target = name ? `\`${name}\`` : isHeap ? block(firstOwnLocation(location, own)) : 'a shared variable';
  const [mine, theirs] = here || !there ? [access, previous] : [previous, access];
  const other = here && there;
  return {
    what: `${verb(mine)} ${target} while another thread ${verb(theirs)} it${other ? ` at ${placeOf(other)}` : ''}. That is a data race: hold the same lock in both places, or join the thread first`,
    at: here ?? there,
    also: other ? [other] : [],
  };
}

function inversion([at, ...also]: Location[]): Fault {
  const others = [...new Set(also.map(placeOf))].join(' and ');
  return {
    what: `took a lock while it held another, and ${others ? `at ${others}` : 'elsewhere'} it took them in the opposite order. Threads that do so at the same moment wait for each other for ever, which is a deadlock. Take locks in one order everywhere`,
    at,
    also,
    doubt:
      'The locks were taken in both orders, but no deadlock occurred. Something else in the code may rule one out.',
  };
}
