import { plural } from '../../core/text.js';
import type { RunEnd } from '../../toolchain/endings.js';

const SIGNALS: Record<string, [what: string, causes: string]> = {
  SIGSEGV: [
    'crashed with a segmentation fault',
    'Usual causes: an index outside an array, a NULL or uninitialised pointer, a missing & in scanf, or endless recursion.',
  ],
  SIGBUS: ['crashed with a bus error', 'The usual cause is a pointer that does not point at valid memory.'],
  SIGFPE: ['crashed with an arithmetic error', 'The usual cause is an integer division, or %, by zero.'],
  SIGABRT: ['aborted', 'Usual causes: a failed assert, freeing memory twice, or writing past the end of an array.'],
  SIGKILL: ['was killed', 'The usual cause is that the machine ran out of memory.'],
};

/** `what` continues "The program ...". */
export function describeEnd(end: RunEnd): { what: string; causes?: string } {
  switch (end.kind) {
    case 'exited':
      return { what: `ended with exit status ${end.status}` };
    case 'crashed': {
      const [what, causes] = SIGNALS[end.signal] ?? ['was stopped by a signal'];
      return { what: `${what} (${end.signal})`, causes };
    }
    case 'still-waiting-for-input':
      return { what: 'was still waiting for input when it should have ended' };
    case 'timed-out':
      return {
        what: `timed out: it was still ${end.wasWaiting ? 'waiting' : 'running'} after the time limit of ${plural(end.seconds, 'second')}`,
        causes: end.wasWaiting
          ? 'Usual causes: a call to sleep, or waiting for a process, pipe or lock that never becomes ready.'
          : 'Usual causes: a loop whose condition never becomes false, still reading after the input has ended (check what scanf or getchar returns), or an approach that is too slow for this input.',
      };
    case 'used-too-much-memory':
      return {
        what: `used more than the memory limit of ${end.megabytes} MB`,
        causes:
          'Usual causes: allocating in a loop that never ends or never frees, or an array far larger than needed.',
      };
    case 'printed-too-much':
      return {
        what: `wrote more than the output limit of ${end.megabytes} MB`,
        causes: 'The usual cause is printing inside a loop that never ends.',
      };
  }
}
