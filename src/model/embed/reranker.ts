/** A cross-encoder. It reads a query and a text together, which is slower than comparing vectors, and surer. */
import { messageOf } from '../../core/errors.js';
import { once } from '../../core/once.js';
import type { HubOptions } from '../download.js';
import { openNetwork } from './onnx.js';

const NAME = 'cross-encoder/ms-marco-MiniLM-L6-v2';
/** Despite its name, it runs on any processor. */
const WEIGHTS = 'onnx/model_quint8_avx2.onnx';
const MOST_TOKENS = { query: 128, text: 380 };

/** From about -11, for a text on another subject, to about 11. */
export type Reranker = (query: string, text: string) => Promise<number>;

/** Loads it on the first call. Where it cannot be had, that is said, and the result is nothing. */
export function openReranker(options: HubOptions): () => Promise<Reranker | undefined> {
  return once(async () => {
    try {
      const { tokenize, run } = await openNetwork(NAME, WEIGHTS, options).load();
      return async (query: string, text: string) => {
        const [score = 0] = await run(
          'logits',
          tokenize(query).slice(0, MOST_TOKENS.query),
          tokenize(text).slice(0, MOST_TOKENS.text),
        );
        return score;
      };
    } catch (error) {
      options.signal.throwIfAborted();
      options.progress.note(
        `${messageOf(error)} Until then, passages are chosen without reranking. To keep it so, set textbook.rerank to false.`,
      );
      return undefined;
    }
  });
}
