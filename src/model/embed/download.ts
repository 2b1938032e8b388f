import { randomUUID } from 'node:crypto';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import fs from 'fs-extra';
import { GraderFault, messageOf } from '../../core/errors.js';
import { MEGABYTE } from '../../core/limits.js';
import type { EmbedderOptions } from '../embedder.js';

const STALL_SECONDS = 30;

/** Resolves to the file's path. It appears whole or not at all, so one that is there is trusted. */
export async function ensureModelFile(model: string, file: string, options: EmbedderOptions): Promise<string> {
  const path = join(options.modelsFolder, model, file);
  if (await fs.pathExists(path)) return path;
  const url = `${options.hubUrl.replace(/\/+$/, '')}/${model}/resolve/main/${file}`;
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await download(url, draft, `Downloading ${model}`, options);
    await fs.rename(draft, path);
    return path;
  } catch (error) {
    options.signal.throwIfAborted();
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new GraderFault(
      `The embedding model ${model} could not be downloaded from ${url} (${cause}). Check its name and the ` +
        `connection, or save that file as ${path}, or choose a remote textbook.embedder in the rubric.`,
    );
  } finally {
    await fs.remove(draft).catch(() => {});
  }
}

async function download(url: string, path: string, label: string, options: EmbedderOptions): Promise<void> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error(`nothing came for ${STALL_SECONDS} s`)), STALL_SECONDS * 1000);
  try {
    const response = await fetch(url, { signal: AbortSignal.any([options.signal, stall.signal]) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    // A log-in page, once saved, would pass for the model from then on.
    if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('a web page came instead');
    const megabytes = Math.round(Number(response.headers.get('content-length')) / MEGABYTE);
    const bar = megabytes > 1 ? options.progress.bar(label, megabytes, 'MB') : undefined;
    async function* watch(body: AsyncIterable<Uint8Array>) {
      let received = 0;
      for await (const bytes of body) {
        timer.refresh();
        received += bytes.length;
        bar?.update(Math.round(received / MEGABYTE));
        yield bytes;
      }
    }
    try {
      await fs.ensureDir(dirname(path));
      await pipeline(watch(response.body), fs.createWriteStream(path));
    } finally {
      bar?.stop();
    }
  } finally {
    clearTimeout(timer);
  }
}
