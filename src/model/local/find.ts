/** Finds a local model's file, and downloads it the first time. */
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { GraderFault, messageOf } from '../../core/errors.js';
import { MEGABYTE } from '../../core/limits.js';
import type { Bar } from '../../core/progress.js';
import { GRANITE_WEIGHTS, LOCAL_MODELS } from '../../core/providers.js';
import { makeScratch } from '../../core/scratch.js';
import { shorten } from '../../core/text.js';
import type { ChatOptions } from '../open-chat.js';
import { convertGranite } from './granite.js';
import { loadRuntime } from './runtime.js';

type Options = Pick<ChatOptions, 'name' | 'mayFallBack' | 'modelsFolder' | 'hubUrl' | 'progress'>;

const CURE = 'Set GRADER_MODEL to a GGUF file, or to a name on Hugging Face such as OWNER/REPOSITORY:Q4_K_M.';

/** The name is that of the model in the file. Where the user named none, it is the first of our list that can be had. */
export async function findModel(options: Options): Promise<{ name: string; path: string }> {
  const { name, mayFallBack, progress } = options;
  await loadRuntime();
  if (await fs.pathExists(name)) return { name, path: name };
  if (!/^(hf:)?[\w][\w.-]*\/[\w.-]+([:/].+)?$/.test(name)) throw new GraderFault(`There is no file ${name}. ${CURE}`);

  const names = mayFallBack ? LOCAL_MODELS : [name];
  // Keeping to the one that is here needs no network, and keeps its verdicts.
  for (const each of names) {
    const path = await downloaded(each, options);
    if (path) return { name: each, path };
  }
  const failures: string[] = [];
  for (const each of names) {
    if (failures.length > 0) progress.note(`${failures.at(-1)} Taking the next on the list, ${each}.`);
    try {
      return { name: each, path: await (each === GRANITE_WEIGHTS ? convert : download)(each, options) };
    } catch (error) {
      const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
      failures.push(`The local model ${each} could not be downloaded (${shorten(cause, 200)}).`);
    }
  }
  throw new GraderFault(`${failures.join(' ')} ${CURE}`);
}

const addressOf = (name: string) => `hf:${name.replace(/^hf:/, '')}`;
const convertedPath = (name: string, { modelsFolder }: Options) => join(modelsFolder, name, 'Q4_0.gguf');

async function downloaded(name: string, options: Options): Promise<string | undefined> {
  if (name === GRANITE_WEIGHTS) {
    const path = convertedPath(name, options);
    return (await fs.pathExists(path)) ? path : undefined;
  }
  const { resolveModelFile } = await loadRuntime();
  const where = { directory: options.modelsFolder, endpoints: { huggingFace: options.hubUrl } };
  return resolveModelFile(addressOf(name), { ...where, download: false, cli: false }).catch(() => undefined);
}

async function download(name: string, { modelsFolder, hubUrl, progress }: Options): Promise<string> {
  const { resolveModelFile } = await loadRuntime();
  let bar: Bar | undefined;
  try {
    return await resolveModelFile(addressOf(name), {
      directory: modelsFolder,
      endpoints: { huggingFace: hubUrl },
      cli: false,
      onProgress({ totalSize, downloadedSize }) {
        if (totalSize > 0) bar ??= progress.bar(`Downloading ${name}`, Math.ceil(totalSize / MEGABYTE), 'MB');
        bar?.update(Math.ceil(downloadedSize / MEGABYTE));
      },
    });
  } finally {
    bar?.stop();
  }
}

/** The file appears whole or not at all. */
async function convert(name: string, options: Options): Promise<string> {
  const path = convertedPath(name, options);
  await fs.ensureDir(dirname(path));
  const scratch = await makeScratch(dirname(path));
  try {
    const draft = join(scratch.path, 'draft');
    await convertGranite(`${options.hubUrl}/${name}/resolve/main`, draft, `Downloading ${name}`, options.progress);
    await fs.rename(draft, path);
    return path;
  } finally {
    await scratch.remove();
  }
}
