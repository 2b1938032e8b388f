import { dirname, join, resolve } from 'node:path';
import { type OpenSandbox, openSandbox } from '../sandbox/sandbox.js';
import type { Setup } from './setup.js';

/** `paths` are a submission's own: its files, its metadata and its results. */
export function sandboxFor(
  { assignment, settings }: Setup,
  paths: readonly string[],
  unconfined: boolean,
  signal: AbortSignal,
): OpenSandbox {
  const sources = [...assignment.sources.values()].map(({ path }) => path);
  // Other students' work lies beside this one's.
  const neighbours = paths.map((path) => dirname(resolve(path)));
  return openSandbox({
    cache: assignment.packed ? join(assignment.folder, '.rubricate/bin') : join(settings.cacheFolder, 'bin'),
    secrets: [assignment.folder, ...sources, assignment.solutionPath ?? [], ...paths, ...neighbours].flat(),
    unconfined,
    signal,
  });
}
