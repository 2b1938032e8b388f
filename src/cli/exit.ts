import { GraderFault, UsageError } from '../core/errors.js';
import { printable } from '../report/render.js';

/** Aborts at the first Ctrl-C or SIGTERM, so that runs are ended and their folders removed. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

/** Ends the process when the work is done, even where a native library still has threads or sockets open. */
export async function runAndExit(work: () => Promise<unknown>): Promise<never> {
  // The reader, such as `head`, has seen enough.
  process.stdout.on('error', () => undefined);
  try {
    await work();
  } catch (error) {
    const isExplained =
      error instanceof UsageError || error instanceof GraderFault || (error instanceof Error && 'syscall' in error);
    console.error(isExplained ? printable(error.message) : error);
    process.exitCode = 2;
  }
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}
