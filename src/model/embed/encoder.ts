/** Runs a sentence-transformers model, exported to ONNX, in this process. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { blend, type Weighted } from './vectors.js';

export const MODEL_FILES = {
  tokenizer: 'tokenizer.json',
  tokenizerConfig: 'tokenizer_config.json',
  weights: 'onnx/model_quantized.onnx',
};

/** What all-MiniLM-L6-v2 is meant to read at once, the marks at either end included. */
const WINDOW_TOKENS = 256;

/** The part that we use: the package's own declarations do not resolve under Node's rules. */
interface Tokenizing {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
}

export async function loadEncoder(folder: string): Promise<(text: string) => Promise<number[]>> {
  // The runtime has no other switch for this, and reads it as it loads.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  const { InferenceSession, Tensor } = await import('onnxruntime-node');
  const { Tokenizer } = await import('@huggingface/tokenizers');
  const tokenizer: Tokenizing = new Tokenizer(
    await fs.readJson(join(folder, MODEL_FILES.tokenizer)),
    await fs.readJson(join(folder, MODEL_FILES.tokenizerConfig)),
  );
  // By default there is a spinning thread for each of the host's cores, which starves a container with half of one.
  const session = await InferenceSession.create(join(folder, MODEL_FILES.weights), {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
  });
  const marks = tokenizer.encode('').ids;

  // Never in a batch: a quantised model scales a batch as a whole, so a text's vector would depend on its company.
  async function encodeWindow(window: number[]): Promise<number[]> {
    const ids = [...marks.slice(0, 1), ...window, ...marks.slice(1)];
    const inputs = { input_ids: ids, attention_mask: ids.map(() => 1), token_type_ids: ids.map(() => 0) };
    const feeds = Object.entries(inputs)
      .filter(([input]) => session.inputNames.includes(input))
      .map(([input, values]) => [input, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])]);
    const { last_hidden_state: states } = await session.run(Object.fromEntries(feeds));
    if (!states) throw new Error('it has no output named last_hidden_state');
    const width = states.size / ids.length;
    const sum = new Array<number>(width).fill(0);
    (states.data as Float32Array).forEach((value, at) => {
      sum[at % width] = (sum[at % width] ?? 0) + value;
    });
    return sum;
  }

  return async (text) => {
    const { ids } = tokenizer.encode(text, { add_special_tokens: false });
    const windows = Math.ceil(ids.length / (WINDOW_TOKENS - marks.length)) || 1;
    const edge = (window: number) => Math.round((window * ids.length) / windows);
    const parts: Weighted[] = [];
    for (let window = 0; window < windows; window++) {
      parts.push([await encodeWindow(ids.slice(edge(window), edge(window + 1))), 1]);
    }
    return blend(parts);
  };
}
