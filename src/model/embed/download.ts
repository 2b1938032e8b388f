import { join } from 'node:path';
import fs from 'fs-extra';
import { GraderFault, messageOf } from '../../core/errors.js';
import { writeAtomically } from '../../core/files.js';
import { MEGABYTE } from '../../core/limits.js';
import type { Progress } from '../../core/progress.js';

export interface HubOptions {
  /** A local model is kept in a folder of its name, under this one. */
  modelsFolder: string;
  /** Where a local model is downloaded from, when it is absent. */
  hubUrl: string;
  signal: AbortSignal;
  progress: Progress;
}

const STALL_SECONDS = 30;

/** Resolves to the file's path. It appears whole or not at all, so one that is there is trusted. */
export async function ensureModelFile(model: string, file: string, options: HubOptions): Promise<string> {
  const path = join(options.modelsFolder, model, file);
  if (await fs.pathExists(path)) return path;
  const url = `${options.hubUrl.replace(/\/+$/, '')}/${model}/resolve/main/${file}`;
  try {
    await writeAtomically(path, await download(url, `Downloading ${model}`, options));
    return path;
  } catch (error) {
    options.signal.throwIfAborted();
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error);
    throw new GraderFault(
      `The model ${model} could not be downloaded from ${url} (${cause}). Check the connection, or save that file as ${path}.`,
    );
  }
}

async function download(url: string, label: string, options: HubOptions): Promise<Buffer> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error(`nothing came for ${STALL_SECONDS} s`)), STALL_SECONDS * 1000);
  try {
    const response = await fetch(url, { signal: AbortSignal.any([options.signal, stall.signal]) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    // A log-in page, once saved, would pass for the model from then on.
    if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('a web page came instead');
    const megabytes = Math.round(Number(response.headers.get('content-length')) / MEGABYTE);
    const bar = megabytes > 1 ? options.progress.bar(label, megabytes, 'MB') : undefined;
    const parts: Uint8Array[] = [];
    let received = 0;
    try {
      for await (const bytes of response.body) {
        timer.refresh();
        parts.push(bytes);
        received += bytes.length;
        bar?.update(Math.round(received / MEGABYTE));
      }
      return Buffer.concat(parts);
    } finally {
      bar?.stop();
    }
  } finally {
    clearTimeout(timer);
  }
}
