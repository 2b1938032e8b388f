/** Runs a BERT-like model, exported to ONNX, in this process. */
import { dirname } from 'node:path';
import fs from 'fs-extra';
import { GraderFault, messageOf } from '../../core/errors.js';
import { once } from '../../core/once.js';
import { ensureModelFile, type HubOptions } from '../download.js';

/** The part that we use: the package's own declarations do not resolve under Node's rules. */
interface Tokenizing {
  encode(text: string, options?: { add_special_tokens: boolean }): { ids: number[] };
}

export interface Network {
  tokenize(text: string): number[];
  /** Of one text or a pair. Never a batch: a quantised model scales it as a whole, so results would depend on it. */
  run(output: string, first: number[], second?: number[]): Promise<Float32Array>;
}

export function openNetwork(name: string, weightsFile: string, options: HubOptions) {
  const download = once(async () => ({
    tokenizer: await ensureModelFile(name, 'tokenizer.json', options),
    config: await ensureModelFile(name, 'tokenizer_config.json', options),
    weights: await ensureModelFile(name, weightsFile, options),
  }));

  async function explain(error: unknown): Promise<never> {
    // A failed download rejects here with its own cause.
    const folder = dirname((await download()).tokenizer);
    throw new GraderFault(
      `The model ${name} does not run (${messageOf(error)}). Delete ${folder} to download it again.`,
    );
  }

  async function load(): Promise<Network> {
    const paths = await download();
    const { InferenceSession, Tensor } = await import('onnxruntime-node');
    const { Tokenizer } = await import('@huggingface/tokenizers');
    const tokenizer: Tokenizing = new Tokenizer(await fs.readJson(paths.tokenizer), await fs.readJson(paths.config));
    // By default there is a spinning thread for each of the host's cores, which starves a small container.
    const session = await InferenceSession.create(paths.weights, {
      intraOpNumThreads: 1,
      interOpNumThreads: 1,
      logSeverityLevel: 3,
    });
    const marks = tokenizer.encode('').ids;
    const [start, end] = [marks.slice(0, 1), marks.slice(1)];
    return {
      tokenize: (text) => tokenizer.encode(text, { add_special_tokens: false }).ids,
      async run(output, first, second) {
        options.signal.throwIfAborted();
        const lead = [...start, ...first, ...end];
        const ids = second ? [...lead, ...second, ...end] : lead;
        const inputs = {
          input_ids: ids,
          attention_mask: ids.map(() => 1),
          token_type_ids: ids.map((_, at) => Number(at >= lead.length)),
        };
        const feeds = Object.entries(inputs)
          .filter(([input]) => session.inputNames.includes(input))
          .map(([input, values]) => [input, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])]);
        const result = (await session.run(Object.fromEntries(feeds)).catch(explain))[output];
        return result ? (result.data as Float32Array) : explain(`it has no output named ${output}`);
      },
    };
  }

  return { download, load: once(() => load().catch(explain)) };
}
