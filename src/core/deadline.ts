import { setMaxListeners } from 'node:events';

/** The time that one submission may take. */
export interface Deadline {
  signal: AbortSignal;
  remainingMs(): number;
  /** Lets go of all that listens to the signal, which matters over a whole class. */
  release(): void;
}

/** A timer takes no more than this. */
const LONGEST_MS = 2 ** 31 - 1;

export function deadlineIn(seconds: number, cancel?: AbortSignal): Deadline {
  const milliseconds = Math.min(Math.max(0, Math.round(seconds * 1000)), LONGEST_MS);
  const end = performance.now() + milliseconds;
  const controller = new AbortController();
  // Every run and request listens.
  setMaxListeners(0, controller.signal);
  const abort = () => controller.abort();
  const timer = setTimeout(abort, milliseconds).unref();
  if (cancel?.aborted) abort();
  cancel?.addEventListener('abort', abort);
  return {
    signal: controller.signal,
    remainingMs: () => Math.max(0, end - performance.now()),
    release() {
      clearTimeout(timer);
      cancel?.removeEventListener('abort', abort);
    },
  };
}

/** For work that may not heed the signal itself. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
