/** Builds the services that grading is handed. */
import { dirname, join, resolve } from 'node:path';
import { type Assignment, isJudged, itemsOf } from '../assignment/assignment.js';
import { PACKED_MODELS } from '../assignment/load.js';
import { once } from '../core/once.js';
import type { Progress } from '../core/progress.js';
import type { Chat } from '../model/chat.js';
import { openChat } from '../model/open-chat.js';
import { type OpenSandbox, openSandbox } from '../sandbox/sandbox.js';
import type { Settings } from './settings.js';

const DEFAULT_CONCURRENCY = 16;

export interface Setup {
  assignment: Assignment;
  settings: Settings;
  progress: Progress;
}

export const searchesTextbook = (assignment: Assignment): boolean =>
  assignment.textbook !== undefined && itemsOf(assignment).some(isJudged);

export function chatFor(
  { settings, progress }: Omit<Setup, 'assignment'>,
  model: Partial<Assignment['model']> = {},
): Chat {
  const { params = {}, rate, concurrency = DEFAULT_CONCURRENCY } = model;
  return openChat({
    ...settings.model,
    params,
    concurrency,
    rate,
    modelsFolder: join(settings.cacheFolder, 'models'),
    hubUrl: settings.hubUrl,
    progress,
  });
}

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

/** Nothing of the textbook's is loaded until it is needed. */
export function textbookFor(
  { assignment, settings, progress }: Setup,
  signal: AbortSignal,
  { isGrading = false } = {},
) {
  const embedder = once(async () => {
    const { openEmbedder } = await import('../model/embedder.js');
    const { provider = 'local', name, base_url: baseUrl } = assignment.textbook?.embedder ?? {};
    const modelsFolder = assignment.packed
      ? join(assignment.folder, PACKED_MODELS)
      : join(settings.cacheFolder, 'models');
    return openEmbedder({
      provider,
      name,
      baseUrl,
      apiKey: settings.embedderKey,
      modelsFolder,
      hubUrl: settings.hubUrl,
      signal,
      progress,
    });
  });
  const index = once(async () =>
    (await import('../textbook/indexing.js')).ensureIndex(assignment, await embedder(), progress, { isGrading }),
  );
  const retriever = once(async () => {
    await index();
    return (await import('../textbook/retriever.js')).openRetriever(assignment, await embedder());
  });
  return { embedder, index, retriever };
}
