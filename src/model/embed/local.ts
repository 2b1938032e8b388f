import { join } from 'node:path';
import { GraderFault, messageOf } from '../../core/errors.js';
import { staysInside } from '../../core/files.js';
import { once } from '../../core/once.js';
import type { Embedder, EmbedderOptions } from '../embedder.js';
import { ensureModelFile } from './download.js';
import { loadEncoder, MODEL_FILES } from './encoder.js';

export function openLocalEmbedder(name: string, options: EmbedderOptions): Embedder {
  const folder = join(options.modelsFolder, name);

  const files = once(async () => {
    if (!staysInside(name)) {
      throw new GraderFault(`textbook.embedder.name must look like Xenova/all-MiniLM-L6-v2, and is "${name}".`);
    }
    const paths = new Map<string, string>();
    for (const file of Object.values(MODEL_FILES)) {
      paths.set(`${name}/${file}`, await ensureModelFile(name, file, options));
    }
    return paths;
  });
  const encoder = once(() => loadEncoder(folder));

  return {
    id: `local:${name}`,
    files,
    async embed(texts, onDone) {
      const vectors: number[][] = [];
      for (const text of texts) {
        options.signal.throwIfAborted();
        await files();
        try {
          vectors.push(await (await encoder())(text));
        } catch (error) {
          throw new GraderFault(
            `The embedding model ${name} does not run (${messageOf(error)}). Delete ${folder} to download it ` +
              'again, or choose another textbook.embedder in the rubric.',
          );
        }
        onDone?.(vectors.length);
      }
      return vectors;
    },
  };
}
