/** Embeddings from a sentence-transformers model that runs in this process. */
import { GraderFault, messageOf } from '../../core/errors.js';
import { staysInside } from '../../core/files.js';
import type { Embedder, EmbedderOptions } from '../embedder.js';
import { type Network, openNetwork } from './onnx.js';
import { meanDirection } from './vectors.js';

/** What all-MiniLM-L6-v2 is meant to read at once, less the marks at either end. */
const WINDOW_TOKENS = 254;

async function encode(loading: Promise<Network>, text: string): Promise<number[]> {
  const network = await loading;
  const ids = network.tokenize(text);
  const windows = Math.ceil(ids.length / WINDOW_TOKENS) || 1;
  const edge = (window: number) => Math.round((window * ids.length) / windows);
  const sums: number[][] = [];
  for (let window = 0; window < windows; window++) {
    const tokens = ids.slice(edge(window), edge(window + 1));
    const states = await network.run('last_hidden_state', tokens);
    const width = states.length / (tokens.length + 2);
    const sum = new Array<number>(width).fill(0);
    states.forEach((value, at) => {
      sum[at % width] = (sum[at % width] ?? 0) + value;
    });
    sums.push(sum);
  }
  return meanDirection(sums);
}

export function openLocalEmbedder(name: string, options: EmbedderOptions): Embedder {
  if (!staysInside(name)) {
    throw new GraderFault(`textbook.embedder.name must look like Xenova/all-MiniLM-L6-v2, and is "${name}".`);
  }
  const network = openNetwork(name, 'onnx/model_quantized.onnx', options);
  const offerAnother = (error: unknown): never => {
    options.signal.throwIfAborted();
    throw new GraderFault(`${messageOf(error)} You can also choose another textbook.embedder in the rubric.`);
  };
  return {
    id: `local:${name}`,
    download: () => network.download().catch(offerAnother),
    async embed(texts, onDone) {
      const vectors: number[][] = [];
      for (const text of texts) {
        vectors.push(await encode(network.load(), text).catch(offerAnother));
        onDone?.(vectors.length);
      }
      return vectors;
    },
  };
}
