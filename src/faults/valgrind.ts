import type { Files } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import type { Job } from '../sandbox/run.js';
import {
  afterFree,
  block,
  FAULT_STATUS,
  FAULTS,
  type Fault,
  firstOwnLocation,
  leak,
  outside,
  ROOMY_STACK,
} from './fault.js';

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

export function withValgrind(job: Job): Job {
  const { time, wall, memory, output } = job.limits;
  return {
    ...job,
    command: [
      'valgrind',
      ...OPTIONS,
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

const HEADLINE =
  /==\d+== (Invalid (read|write|free)|Mismatched free|Conditional jump|Use of uninitialised|Syscall param|Source and destination|Stack overflow|Process terminating|[\d,]+ .*definitely lost)/;

export function readValgrindReport(stderr: string, own: Files<Buffer>): Fault | undefined {
  const start = stderr.search(HEADLINE);
  if (start < 0) return undefined;
  if (/==\d+== Stack overflow in thread/.test(stderr)) {
    return { ...FAULTS.stackOverflow, at: firstOwnLocation(stderr.slice(start, start + 20_000), own) };
  }
  const [report = ''] = stderr
    .slice(start, start + 20_000)
    .replace(/^==\d+== ?/gm, '')
    .split('\n\n');
  const [access = '', address = ''] = report.split(/^ Address /m);
  return { ...explain(access, address, own), at: firstOwnLocation(access, own) };
}

function explain(access: string, address: string, own: Files<Buffer>): Fault {
  const wasFreed = /block of size [\d,]+ free'd/.test(address);
  const leaked = /^([\d,]+) .*definitely lost/.exec(access)?.[1];
  if (leaked) return leak(leaked.replaceAll(',', ''));
  if (access.startsWith('Invalid free')) return wasFreed ? FAULTS.doubleFree : FAULTS.badFree;
  if (/uninitialised/.test(access)) return { what: 'used a value that was never initialised', kind: 'uninitialised' };
  if (access.startsWith('Mismatched')) return FAULTS.mismatchedFree;
  if (access.startsWith('Source and')) return FAULTS.overlap;
  if (access.startsWith('Process terminating'))
    return /SIGFPE/.test(access) ? FAULTS.divisionByZero : { what: 'crashed' };

  const verb = access.startsWith('Invalid write') ? 'wrote' : 'read';
  const origin = firstOwnLocation(address, own);
  if (wasFreed) return afterFree(verb, origin);
  const [, side, size] = /bytes (after|before|inside) a block of size ([\d,]+)/.exec(address) ?? [];
  if (!size) return /^0x[0-9a-f]{1,3} /.test(address) ? FAULTS.nullPointer : FAULTS.badPointer;
  return outside(verb, side === 'before', block(origin), size.replaceAll(',', ''));
}
