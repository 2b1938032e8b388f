import type { Files } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import type { Job } from '../sandbox/run.js';
import { FAULT_STATUS, type Instrument } from '../toolchain/run-case.js';
import { countIn, firstOwnLocation, ROOMY_STACK, type RunFault } from './fault.js';

/** As with LeakSanitizer, memory that a pointer still reaches at the end is no leak. */
const OPTIONS = [
  '--quiet',
  '--command-line-only=yes',
  '--vgdb=no',
  // By default a local array of over 2 MB is taken for a switch to another stack, and each use of it for a fault.
  `--max-stackframe=${ROOMY_STACK * MEGABYTE}`,
  `--error-exitcode=${FAULT_STATUS}`,
  '--leak-check=full',
  '--show-leak-kinds=definite',
  '--errors-for-leak-kinds=definite',
];

export const VALGRIND: Instrument = { variant: 'debug', apply: (job) => withValgrind(job, []) };

/** The sanitizers see no uninitialised values, and a grade must not depend on which tool the machine could run. */
export const VALGRIND_AS_SANITIZER: Instrument = {
  variant: 'debug',
  apply: (job) => withValgrind(job, ['--undef-value-errors=no']),
};

function withValgrind(job: Job, further: readonly string[]): Job {
  const { time, wall, memory, output } = job.limits;
  return {
    ...job,
    command: [
      'valgrind',
      ...OPTIONS,
      ...further,
      ...(job.stack ? [`--main-stacksize=${job.stack * MEGABYTE}`] : []),
      ...job.command,
    ],
    limits: {
      ...job.limits,
      time: time * 20 + 5,
      wall: wall && wall * 20 + 10,
      memory: memory * 3 + 256,
      output: output + 1,
    },
    alone: true,
  };
}

export function valgrindFailed(stderr: string): boolean {
  return /^valgrind: {1,2}(Fatal error|failed to start|.*Giving up)/im.test(stderr);
}

export const lacks32BitSymbols = (stderr: string): boolean =>
  /^valgrind: .*soname matching: +ld-linux\.so\.2$/m.test(stderr);

const HEADLINE =
  /==\d+== (Invalid (read|write|free)|Mismatched free|Conditional jump|Use of uninitialised|Syscall param|Source and destination|Stack overflow|Process terminating|[\d,]+ .*definitely lost)/;

export function readValgrindReport(stderr: string, own: Files<Buffer>): RunFault | undefined {
  const start = stderr.search(HEADLINE);
  if (start < 0) return undefined;
  if (/==\d+== Stack overflow in thread/.test(stderr)) {
    return { kind: 'stack-overflow', at: firstOwnLocation(stderr.slice(start, start + 20_000), own) };
  }
  const [report = ''] = stderr
    .slice(start, start + 20_000)
    .replace(/^==\d+== ?/gm, '')
    .split('\n\n');
  const [access = '', address = ''] = report.split(/^ Address /m);
  return { ...faultIn(access, address, own), at: firstOwnLocation(access, own) };
}

function faultIn(access: string, address: string, own: Files<Buffer>): RunFault {
  const wasFreed = /block of size [\d,]+ free'd/.test(address);
  const leaked = /^([\d,]+) .*definitely lost/.exec(access)?.[1];
  if (leaked) return { kind: 'leak', bytes: countIn(leaked) };
  if (access.startsWith('Invalid free')) return { kind: wasFreed ? 'double-free' : 'bad-free' };
  if (/uninitialised/.test(access)) return { kind: 'uninitialised' };
  if (access.startsWith('Mismatched')) return { kind: 'mismatched-free' };
  if (access.startsWith('Source and')) return { kind: 'overlapping-copy' };
  if (access.startsWith('Process terminating'))
    return { kind: /SIGFPE/.test(access) ? 'division-by-zero' : 'unexplained-crash' };

  const verb = access.startsWith('Invalid write') ? 'wrote' : 'read';
  const origin = firstOwnLocation(address, own);
  if (wasFreed) return { kind: 'use-after-free', access: verb, freedAt: origin };
  const [, where, size] = /bytes (after|before|inside) a block of size ([\d,]+)/.exec(address) ?? [];
  if (!size) return { kind: /^0x[0-9a-f]{1,3} /.test(address) ? 'null-pointer' : 'bad-pointer' };
  const side = where === 'before' ? 'before' : 'past';
  return { kind: 'out-of-bounds', access: verb, side, onHeap: true, allocatedAt: origin, bytes: countIn(size) };
}
