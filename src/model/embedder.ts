import type { HubOptions } from './download.js';
import { openLocalEmbedder } from './embed/local.js';
import { openRemoteEmbedder } from './embed/remote.js';

export interface EmbedderOptions extends HubOptions {
  provider: 'local' | 'openai' | 'compatible';
  name?: string;
  baseUrl?: string;
  apiKey?: string;
}

/** Turns text into vectors. Whatever goes wrong is a GraderFault, unless the signal ended the work. */
export interface Embedder {
  /** The provider and the model. Vectors from different ids cannot be compared. */
  id: string;
  /** One vector of length 1 for each text. `onDone` hears how many are finished. */
  embed(texts: readonly string[], onDone?: (count: number) => void): Promise<number[][]>;
  /** Fetches a local model now, where `embed` would on its first use. */
  download(): Promise<unknown>;
}

const DEFAULT_LOCAL = 'Xenova/all-MiniLM-L6-v2';
export const DEFAULT_EMBEDDER = `local:${DEFAULT_LOCAL}`;

/** Nothing is read, fetched or loaded before the first use. */
export function openEmbedder(options: EmbedderOptions): Embedder {
  return options.provider === 'local'
    ? openLocalEmbedder(options.name ?? DEFAULT_LOCAL, options)
    : openRemoteEmbedder(options.name ?? 'text-embedding-3-small', options);
}
