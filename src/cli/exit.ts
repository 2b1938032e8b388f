import { GraderFault, UsageError } from '../core/errors.js';
import { printable } from '../report/render.js';

const INTERRUPTED = 130;
/** For work that is slow to heed the signal. */
const PATIENCE_MS = 3000;

const controller = new AbortController();
let isHeeded = false;
let isServing = false;

/** Aborts at Ctrl-C or SIGTERM. A command that asks for it is given time to end its runs. */
export function interruption(): AbortSignal {
  isHeeded = true;
  return controller.signal;
}

/** The same, for a server, whose ordinary end that is. */
export function stopSignal(): AbortSignal {
  isServing = true;
  return controller.signal;
}

function interrupt(): void {
  if (controller.signal.aborted) process.exit(INTERRUPTED);
  controller.abort();
  if (isServing) return;
  console.error('\nRubricate was interrupted.');
  setTimeout(() => process.exit(INTERRUPTED), isHeeded ? PATIENCE_MS : 0);
}

/** Ends the process when the work is done, even where a native library still has threads or sockets open. */
export async function runAndExit(work: () => Promise<unknown>): Promise<never> {
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, interrupt);
  // The reader, such as `head`, has seen enough.
  process.stdout.on('error', () => undefined);
  try {
    await work();
  } catch (error) {
    const isExplained =
      error instanceof UsageError || error instanceof GraderFault || (error instanceof Error && 'syscall' in error);
    if (!controller.signal.aborted || isServing) console.error(isExplained ? printable(error.message) : error);
    process.exitCode = 2;
  }
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(controller.signal.aborted && !isServing ? INTERRUPTED : process.exitCode);
}
