import type { Progress } from '../core/progress.js';
import { openLocalEmbedder } from './embed/local.js';
import { openRemoteEmbedder } from './embed/remote.js';

export interface EmbedderOptions {
  provider: 'local' | 'openai' | 'compatible';
  name?: string;
  baseUrl?: string;
  apiKey?: string;
  /** A local model is kept in a folder of its name, under this one. */
  modelsFolder: string;
  /** Where a local model is downloaded from, when it is absent. */
  hubUrl: string;
  signal: AbortSignal;
  progress: Progress;
}

/** Turns text into vectors. Whatever goes wrong is a GraderFault, unless the signal ended the work. */
export interface Embedder {
  /** The provider and the model. Vectors from different ids cannot be compared. */
  id: string;
  /** One vector of length 1 for each text. `onDone` hears how many are finished. */
  embed(texts: readonly string[], onDone?: (count: number) => void): Promise<number[][]>;
  /** What `pack` must put in the zip: absolute paths, by path from `modelsFolder`. */
  files(): Promise<Map<string, string>>;
}

/** Nothing is read, fetched or loaded before the first use. */
export function openEmbedder(options: EmbedderOptions): Embedder {
  return options.provider === 'local'
    ? openLocalEmbedder(options.name ?? 'Xenova/all-MiniLM-L6-v2', options)
    : openRemoteEmbedder(options.name ?? 'text-embedding-3-small', options);
}
