/** Finds a local model's file, and downloads it the first time. */
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { placeInCache } from '../../core/cache.js';
import { GraderFault, rootMessageOf } from '../../core/errors.js';
import { GRANITE_WEIGHTS, LOCAL_MODELS } from '../../core/providers.js';
import { makeScratch } from '../../core/scratch.js';
import { shorten } from '../../core/text.js';
import { type OnBytes, withDownloadBar } from '../download.js';
import type { ChatOptions } from '../open-chat.js';
import { convertGranite } from './granite.js';
import { loadRuntime } from './runtime.js';

const CURE = 'Set GRADER_MODEL to a GGUF file, or to a name on Hugging Face such as OWNER/REPOSITORY:Q4_K_M.';

/** The name is that of the model in the file. Where the user named none, it is the first of our list that can be had. */
export async function findModel(options: ChatOptions): Promise<{ name: string; path: string }> {
  const { name, mayFallBack, progress } = options;
  await loadRuntime();
  if (await fs.pathExists(name)) return { name, path: name };
  if (!/^(hf:)?[\w][\w.-]*\/[\w.-]+([:/].+)?$/.test(name)) throw new GraderFault(`There is no file ${name}. ${CURE}`);

  const names = mayFallBack ? LOCAL_MODELS : [name];
  const models = names.map((each) => ({ name: each, ...(each === GRANITE_WEIGHTS ? converted : gguf)(each, options) }));
  // Keeping to the one that is here needs no network, and keeps its verdicts.
  for (const model of models) {
    const path = await model.find();
    if (path) return { name: model.name, path };
  }
  const failures: string[] = [];
  for (const model of models) {
    if (failures.length > 0) progress.note(`${failures.at(-1)} Taking the next on the list, ${model.name}.`);
    try {
      return { name: model.name, path: await withDownloadBar(model.name, progress, model.download) };
    } catch (error) {
      failures.push(`The local model ${model.name} could not be downloaded (${shorten(rootMessageOf(error), 200)}).`);
    }
  }
  throw new GraderFault(`${failures.join(' ')} ${CURE}`);
}

/** The runtime names the file, so only its folder can be chosen. */
function gguf(name: string, { modelsFolder, hubUrl }: ChatOptions) {
  const writableFolder = async () => dirname(await placeInCache(modelsFolder, 'new.gguf'));
  const resolveIn = async (directory: string, show?: OnBytes) =>
    (await loadRuntime()).resolveModelFile(`hf:${name.replace(/^hf:/, '')}`, {
      directory,
      endpoints: { huggingFace: hubUrl },
      cli: false,
      download: show ? 'auto' : false,
      onProgress: ({ downloadedSize, totalSize }) => show?.(downloadedSize, totalSize),
    });
  return {
    find: () =>
      resolveIn(modelsFolder)
        .catch(async () => resolveIn(await writableFolder()))
        .catch(() => undefined),
    download: async (show: OnBytes) => resolveIn(await writableFolder(), show),
  };
}

/** The file appears whole or not at all. */
function converted(name: string, { modelsFolder, hubUrl }: ChatOptions) {
  const place = () => placeInCache(modelsFolder, `${name}/Q4_0.gguf`);
  return {
    find: () => place().then((path) => (fs.existsSync(path) ? path : undefined)),
    async download(show: OnBytes) {
      const path = await place();
      const scratch = await makeScratch(dirname(path));
      const draft = join(scratch.path, 'draft');
      await convertGranite(`${hubUrl}/${name}/resolve/main`, draft, show)
        .then(() => fs.rename(draft, path))
        .finally(scratch.remove);
      return path;
    },
  };
}
