import { type Limits, wallSeconds } from '../core/limits.js';
import type { Run } from '../sandbox/run.js';

/** How a run ended, with the limit that ended it. */
export type RunEnd =
  | { kind: 'exited'; status: number }
  | { kind: 'crashed'; signal: string }
  | { kind: 'still-waiting-for-input' }
  | { kind: 'timed-out'; seconds: number; wasWaiting: boolean }
  | { kind: 'used-too-much-memory' | 'printed-too-much'; megabytes: number };

export function runEnd({ ending }: Run, limits: Limits): RunEnd {
  switch (ending.kind) {
    case 'exit':
      return { kind: 'exited', status: ending.status };
    case 'signal':
      return { kind: 'crashed', signal: ending.signal };
    case 'waiting':
      return { kind: 'still-waiting-for-input' };
    case 'cpu':
      return { kind: 'timed-out', seconds: limits.time, wasWaiting: false };
    case 'wall':
      return { kind: 'timed-out', seconds: wallSeconds(limits), wasWaiting: true };
    case 'memory':
      return { kind: 'used-too-much-memory', megabytes: limits.memory };
    case 'output':
      return { kind: 'printed-too-much', megabytes: limits.output };
  }
}

/** For staff, of one of the course's own programs. It continues "The script ...". */
export function endingForStaff(run: Run, limits: Limits): string {
  const end = runEnd(run, limits);
  if (end.kind === 'exited') return `ended with exit status ${end.status}`;
  if (end.kind === 'crashed') return `crashed (${end.signal})`;
  if (end.kind === 'timed-out') return `timed out after ${end.seconds} s`;
  return 'megabytes' in end ? `passed the ${run.ending.kind} limit of ${end.megabytes} MB` : 'still waited for input';
}
