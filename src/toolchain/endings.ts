import { type Limits, wallSeconds } from '../core/limits.js';
import { plural } from '../core/text.js';
import type { Ending } from '../sandbox/run.js';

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
export function describeEnding(ending: Ending, limits: Limits): { what: string; causes?: string } {
  switch (ending.kind) {
    case 'exit':
      return { what: `ended with exit status ${ending.status}` };
    case 'signal': {
      const [what, causes] = SIGNALS[ending.signal] ?? ['was stopped by a signal'];
      return { what: `${what} (${ending.signal})`, causes };
    }
    case 'waiting':
      return { what: 'was still waiting for input when it should have ended' };
    case 'cpu':
      return {
        what: `timed out: it was still running after the time limit of ${plural(limits.time, 'second')}`,
        causes:
          'Usual causes: a loop whose condition never becomes false, still reading after the input has ended (check what scanf or getchar returns), or an approach that is too slow for this input.',
      };
    case 'wall':
      return {
        what: `timed out: it was still waiting after the time limit of ${plural(wallSeconds(limits), 'second')}`,
        causes: 'Usual causes: a call to sleep, or waiting for a process, pipe or lock that never becomes ready.',
      };
    case 'memory':
      return {
        what: `used more than the memory limit of ${limits.memory} MB`,
        causes:
          'Usual causes: allocating in a loop that never ends or never frees, or an array far larger than needed.',
      };
    case 'output':
      return {
        what: `wrote more than the output limit of ${limits.output} MB`,
        causes: 'The usual cause is printing inside a loop that never ends.',
      };
  }
}
