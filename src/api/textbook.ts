import { join } from 'node:path';
import { once } from '../core/once.js';
import type { Models } from '../textbook/indexing.js';
import type { Setup } from './settings.js';

export { needsTextbook } from '../textbook/queries.js';

/** Nothing of the textbook's is loaded until it is needed. */
export function textbookFor({ assignment, settings, progress }: Setup, signal: AbortSignal) {
  const models = once(async (): Promise<Models> => {
    const { openEmbedder } = await import('../model/embedder.js');
    const { openReranker } = await import('../model/embed/reranker.js');
    const { provider = 'local', name, base_url: baseUrl } = assignment.textbook?.embedder ?? {};
    const hub = { modelsFolder: join(settings.cacheFolder, 'models'), hubUrl: settings.hubUrl, signal, progress };
    return {
      embedder: openEmbedder({ provider, name, baseUrl, apiKey: settings.embedderKey, ...hub }),
      reranker: assignment.textbook?.rerank ? openReranker(hub) : async () => undefined,
    };
  });
  const index = once(async () => {
    return (await import('../textbook/indexing.js')).ensureIndex(assignment, await models(), progress);
  });
  const retriever = once(async () => {
    // A zip's index is as it was packed, so nothing that builds one is loaded.
    if (!assignment.packed) await index();
    return (await import('../textbook/retriever.js')).openRetriever(assignment, models);
  });
  return { index, retriever };
}
