import { dirname, join, resolve } from 'node:path';
import { programsOf } from '../assignment/assignment.js';
import { deadlineIn } from '../core/deadline.js';
import { GraderFault } from '../core/errors.js';
import type { Services } from '../pipeline/assessment.js';
import { type OpenSandbox, openSandbox } from '../sandbox/sandbox.js';
import type { Setup } from './settings.js';
import { needsTextbook, textbookFor } from './textbook.js';

interface Options {
  /** Paths that student code must not reach, besides the assignment's: a submission's files, metadata and results. */
  secrets?: readonly string[];
  sandbox: boolean;
  /** Rejects at once for a mistake in the set-up, and builds the index before any deadline starts. */
  checkFirst?: boolean;
  signal?: AbortSignal;
}

export interface OpenServices extends Pick<Services, 'retriever' | 'usesDebugger'> {
  sandbox: OpenSandbox;
  signal: AbortSignal;
}

/** Opens the sandbox and the textbook, and afterwards ends whatever still runs. It rejects if `signal` aborts. */
export async function withServices<Result>(
  setup: Setup,
  options: Options,
  work: (services: OpenServices) => Promise<Result>,
): Promise<Result> {
  options.signal?.throwIfAborted();
  const ending = new AbortController();
  const end = () => ending.abort();
  options.signal?.addEventListener('abort', end);
  const { signal } = deadlineIn(Number.POSITIVE_INFINITY, ending.signal);
  const sandbox = sandboxFor(setup, options, signal);
  const { index, retriever } = textbookFor(setup, signal);
  try {
    if (options.checkFirst && programsOf(setup.assignment).length > 0)
      await sandbox.containment().catch(ignoreOurFault);
    if (options.checkFirst && needsTextbook(setup.assignment)) await index().catch(ignoreOurFault);
    return await work({ sandbox, retriever, signal, usesDebugger: setup.settings.usesDebugger });
  } finally {
    end();
    options.signal?.removeEventListener('abort', end);
    await sandbox.close();
    options.signal?.throwIfAborted();
  }
}

function sandboxFor({ assignment, settings }: Setup, { secrets = [], sandbox }: Options, signal: AbortSignal) {
  const sources = [...assignment.sources.values(), ...assignment.mistakes].flatMap(({ path }) => path ?? []);
  // Other students' work lies beside this one's.
  const neighbours = secrets.map((path) => dirname(resolve(path)));
  return openSandbox({
    cache: assignment.packed ? join(assignment.folder, '.rubricate/bin') : join(settings.cacheFolder, 'bin'),
    secrets: [
      assignment.folder,
      ...assignment.sharedFiles,
      ...sources,
      assignment.solutionPath ?? [],
      ...secrets,
      ...neighbours,
    ].flat(),
    unconfined: !sandbox,
    signal,
  });
}

/** The items that need it will meet the same fault, and be pending. */
function ignoreOurFault(error: unknown): void {
  if (!(error instanceof GraderFault)) throw error;
}
