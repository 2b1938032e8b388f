import type { Files } from '../core/files.js';
import type { FaultKind } from '../core/finding.js';
import type { Location } from '../core/measurement.js';
import { ownPath } from '../toolchain/diagnostics.js';

/** `reached` and `used`, where the instrument does not say which. */
export type Access = 'read' | 'wrote' | 'reached' | 'used';

/** A variable, a block on the heap, or neither where the instrument cannot tell. */
export interface Memory {
  variable?: string;
  onHeap?: boolean;
  allocatedAt?: Location;
}

export type Wait = 'lock' | 'condition' | 'semaphore' | 'barrier' | 'thread' | 'call';
export type LockMisuse = 'unlock-not-held' | 'lock-held' | 'destroy-held' | 'invalid' | 'read-while-written' | 'other';

/** A memory error, undefined behaviour or a fault between threads, whichever instrument found it. */
export type RunFault = {
  /** In the student's own files. */
  at?: Location;
  /** Other lines that take part. */
  also?: Location[];
} & (
  | { kind: 'null-pointer' | 'bad-pointer' | 'stack-overflow' | 'division-by-zero' | 'missing-return' }
  | { kind: 'double-free' | 'bad-free' | 'mismatched-free' | 'overlapping-copy' | 'uninitialised' }
  | { kind: 'aborted' | 'terminated' | 'unexplained-crash' | 'lock-order-inversion' }
  | { kind: 'leak'; bytes?: number }
  | { kind: 'use-after-free'; access: Access; freedAt?: Location }
  | { kind: 'use-after-return' | 'use-after-scope'; access: Access; variable?: string }
  | ({ kind: 'out-of-bounds'; access: Access; side: 'before' | 'past'; bytes?: number } & Memory)
  | { kind: 'index-out-of-bounds'; access: Access; variable?: string; index: number; length: number }
  | { kind: 'overflow'; expression: string; type: string }
  | { kind: 'bad-array-size'; size: string }
  | { kind: 'uncaught-exception'; type: string; message?: string }
  | { kind: 'undefined-behaviour' | 'memory-misuse'; message: string }
  | ({ kind: 'data-race'; access: Access; otherAccess: Access } & Memory)
  | { kind: 'lock-misuse'; misuse: LockMisuse }
  /** The other threads wait at `also`, in the same order. */
  | { kind: 'stuck'; waitsFor: Wait; othersWaitFor: Wait[]; deadlock: boolean }
);

/** What to look up in a textbook. */
export const TOPICS: Partial<Record<string, FaultKind>> = {
  'null-pointer': 'null-pointer',
  'division-by-zero': 'division-by-zero',
  'missing-return': 'missing-return',
  'double-free': 'bad-free',
  'bad-free': 'bad-free',
  'mismatched-free': 'bad-free',
  uninitialised: 'uninitialised',
  leak: 'leak',
  'use-after-free': 'use-after-free',
  'out-of-bounds': 'out-of-bounds',
  'index-out-of-bounds': 'out-of-bounds',
  overflow: 'overflow',
} satisfies Partial<Record<RunFault['kind'], FaultKind>>;

/** In megabytes: room for what fits the usual 8, once an instrument has enlarged every frame. */
export const ROOMY_STACK = 128;

/** The first place in a stack trace that the student wrote. valgrind gives names without their folders. */
export function firstOwnLocation(trace: string, own: Files<Buffer>): Location | undefined {
  for (const [, path = '', line] of trace.matchAll(/(?:^|[\s(])([^\s():]+\.\w{1,3}):(\d+)/gm)) {
    // A compiler in a build folder knows the sources as ../src/main.c.
    const fromTop = ownPath(path).replace(/^(\.\.\/)+/, '');
    const file = own.has(fromTop) ? fromTop : [...own.keys()].find((name) => name.endsWith(`/${path}`));
    if (file) return { file, line: Number(line) };
  }
  return undefined;
}

/** A count in a report, which may have commas. */
export const countIn = (text?: string): number | undefined => (text ? Number(text.replaceAll(',', '')) : undefined);
