/** Embeddings from an OpenAI-style endpoint. */
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import * as z from 'zod';
import { GraderFault } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { PROVIDERS } from '../../core/providers.js';
import { plural } from '../../core/text.js';
import type { Embedder, EmbedderOptions } from '../embedder.js';
import { diagnose } from './failures.js';
import { toUnitLength } from './vectors.js';

/** The most that Hugging Face's embedding server takes by default; others take more. */
const BATCH = 32;
const RETRIES = 3;
const REQUEST_SECONDS = 60;
const FIRST_WAIT_MS = 300;
const CURE = 'Check that textbook.embedder names an OpenAI-style embeddings endpoint.';

const Reply = z.object({
  data: z.array(z.object({ index: z.int().optional(), embedding: z.array(z.number()).min(1) })),
});

export function openRemoteEmbedder(name: string, options: EmbedderOptions): Embedder {
  const { provider, apiKey, signal } = options;
  const baseURL = options.baseUrl ?? PROVIDERS[provider].baseUrl;
  const fault = (problem: string) => new GraderFault(`The embedding model ${name} at ${baseURL} ${problem}`);

  const connect = once(async () => {
    if (!baseURL) throw new GraderFault('A compatible embedder needs textbook.embedder.base_url in the rubric.');
    if (provider === 'openai' && !apiKey) {
      throw new GraderFault(`The embedding model ${name} needs a key. Set OPENAI_API_KEY, or use the local embedder.`);
    }
    const { OpenAI } = await import('openai');
    const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
    return new OpenAI({
      baseURL,
      apiKey: apiKey || 'none',
      maxRetries: 0,
      logLevel: 'off',
      // The SDK adds headers from the environment, which may be meant for another host.
      fetch: (url, request) => fetch(url, { ...request, headers }),
    });
  });

  async function request(input: string[]): Promise<unknown> {
    const client = await connect();
    const attempt = () => {
      // The SDK's own time-out misses a body that stalls.
      const timeout = AbortSignal.timeout(REQUEST_SECONDS * 1000);
      return client.embeddings
        .create({ model: name, input, encoding_format: 'float' }, { signal: AbortSignal.any([signal, timeout]) })
        .catch((error) =>
          Promise.reject(new Error('No vectors.', { cause: timeout.aborted ? timeout.reason : error })),
        );
    };
    return pRetry(attempt, {
      retries: RETRIES,
      minTimeout: FIRST_WAIT_MS,
      randomize: true,
      signal,
      async onFailedAttempt({ error, retriesLeft }) {
        signal.throwIfAborted();
        const { problem, passing, waitSeconds = 0 } = await diagnose(error.cause);
        // Some servers repeat a key that they refuse.
        if (!passing || retriesLeft === 0) throw fault(apiKey ? problem.replaceAll(apiKey, '[key]') : problem);
        await sleep(waitSeconds * 1000, undefined, { signal }).catch(() => signal.throwIfAborted());
      },
    });
  }

  async function embedBatch(texts: string[]): Promise<number[][]> {
    const entries = Reply.safeParse(await request(texts)).data?.data;
    if (!entries) throw fault(`answered with something other than vectors. ${CURE}`);
    if (entries.length !== texts.length)
      throw fault(`gave ${plural(entries.length, 'vector')} for ${plural(texts.length, 'text')}. ${CURE}`);
    return entries
      .toSorted((a, b) => (a.index ?? 0) - (b.index ?? 0))
      .map(({ embedding }) => {
        if (embedding.every((value) => value === 0)) throw fault(`gave a vector of zeros. ${CURE}`);
        return toUnitLength(embedding);
      });
  }

  return {
    id: `${provider}:${name}`,
    download: async () => {},
    async embed(texts, onDone) {
      const vectors: number[][] = [];
      while (vectors.length < texts.length) {
        vectors.push(...(await embedBatch(texts.slice(vectors.length, vectors.length + BATCH))));
        const sizes = new Set(vectors.map((vector) => vector.length));
        if (sizes.size > 1) throw fault(`gave vectors of ${[...sizes].join(' and ')} dimensions. ${CURE}`);
        onDone?.(vectors.length);
      }
      return vectors;
    },
  };
}
