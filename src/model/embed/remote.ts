/** Embeddings from an OpenAI-style endpoint. */
import * as z from 'zod';
import { deadlineIn } from '../../core/deadline.js';
import { GraderFault } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { PROVIDERS } from '../../core/providers.js';
import { plural } from '../../core/text.js';
import type { Embedder, EmbedderOptions } from '../embedder.js';
import { openEndpoint } from '../endpoint.js';
import { toUnitLength } from './vectors.js';

/** The most that Hugging Face's embedding server takes by default; others take more. */
const BATCH = 32;
const SECONDS_FOR_A_BATCH = 300;
const CURE = 'Check that textbook.embedder names an OpenAI-style embeddings endpoint.';
const CURES = {
  unreachable: 'Check textbook.embedder.base_url, and that the server is up.',
  'no-model': 'Check textbook.embedder.name, and that base_url ends as the server expects (often in /v1).',
  forbidden: 'Check that the key may use this model.',
  filtered: "The provider's content filter blocked a part of the textbook. Use the local embedder.",
  rejected: 'Check textbook.embedder in the rubric.',
};

const Reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

export function openRemoteEmbedder(name: string, options: EmbedderOptions): Embedder {
  const { provider, apiKey, signal, baseUrl = PROVIDERS[provider].baseUrl } = options;
  const fault = (problem: string) => new GraderFault(`The embedding model ${name} at ${baseUrl} ${problem}. ${CURE}`);

  const connect = once(async () => {
    if (!baseUrl) throw new GraderFault('A compatible embedder needs textbook.embedder.base_url in the rubric.');
    if (provider === 'openai' && !apiKey) {
      throw new GraderFault(`The embedding model ${name} needs a key. Set OPENAI_API_KEY, or use the local embedder.`);
    }
    return openEndpoint('/embeddings', { ...options, name, baseUrl, concurrency: 1, mostTries: 4, cures: CURES });
  });

  async function embedBatch(input: string[]): Promise<number[][]> {
    const { post } = await connect();
    const deadline = deadlineIn(SECONDS_FOR_A_BATCH, signal);
    const body = () => ({ model: name, input, encoding_format: 'float' });
    const entries = await post({ body, read: (answer) => Reply.safeParse(answer).data?.data, deadline })
      .catch((error) => {
        signal.throwIfAborted();
        throw deadline.signal.aborted ? fault('gave no answer in time') : error;
      })
      .finally(deadline.release);
    if (!entries) throw fault('answered with something other than vectors');
    if (entries.length !== input.length)
      throw fault(`gave ${plural(entries.length, 'vector')} for ${plural(input.length, 'text')}`);
    if (entries.some(({ embedding }) => embedding.every((value) => value === 0))) throw fault('gave a vector of zeros');
    return entries.toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0)).map(({ embedding }) => toUnitLength(embedding));
  }

  return {
    id: `${provider}:${name}`,
    download: async () => {},
    async embed(texts, onDone) {
      const vectors: number[][] = [];
      while (vectors.length < texts.length) {
        vectors.push(...(await embedBatch(texts.slice(vectors.length, vectors.length + BATCH))));
        const sizes = new Set(vectors.map((vector) => vector.length));
        if (sizes.size > 1) throw fault(`gave vectors of ${[...sizes].join(' and ')} dimensions`);
        onDone?.(vectors.length);
      }
      return vectors;
    },
  };
}
