import { join } from 'node:path';
import { type Assignment, isJudged, itemsOf } from '../assignment/assignment.js';
import { PACKED_MODELS } from '../assignment/load.js';
import { once } from '../core/once.js';
import type { Setup } from './setup.js';

export const searchesTextbook = (assignment: Assignment): boolean =>
  assignment.textbook !== undefined && itemsOf(assignment).some(isJudged);

/** Nothing of the textbook's is loaded until it is needed. */
export function textbookFor(
  { assignment, settings, progress }: Setup,
  signal: AbortSignal,
  _unused?: { isGrading?: boolean },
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
    (await import('../textbook/indexing.js')).ensureIndex(assignment, await embedder(), progress),
  );
  const retriever = once(async () => {
    await index();
    return (await import('../textbook/retriever.js')).openRetriever(assignment, await embedder());
  });
  return { embedder, index, retriever };
}
