import fs from 'fs-extra';
import { placeInCache } from '../core/cache.js';
import { GraderFault, rootMessageOf } from '../core/errors.js';
import { writeAtomically } from '../core/files.js';
import { MEGABYTE } from '../core/limits.js';
import type { Bar, Progress } from '../core/progress.js';

export interface HubOptions {
  /** A local model is kept in a folder of its name, under this one. */
  modelsFolder: string;
  /** Where a local model is downloaded from, when it is absent. */
  hubUrl: string;
  signal: AbortSignal;
  progress: Progress;
}

export type OnBytes = (received: number, total: number) => void;

/** The bar appears once the size is known. */
export function withDownloadBar<Value>(model: string, progress: Progress, work: (show: OnBytes) => Promise<Value>) {
  let bar: Bar | undefined;
  return work((received, total) => {
    if (total > 0) bar ??= progress.bar(`Downloading ${model}`, Math.ceil(total / MEGABYTE), 'MB');
    bar?.update(Math.ceil(received / MEGABYTE));
  }).finally(() => bar?.stop());
}

const STALL_SECONDS = 30;

/** Resolves to the file's path. It appears whole or not at all, so one that is there is trusted. */
export async function ensureModelFile(model: string, file: string, options: HubOptions): Promise<string> {
  const { signal, progress } = options;
  const path = await placeInCache(options.modelsFolder, `${model}/${file}`);
  if (await fs.pathExists(path)) return path;
  const url = `${options.hubUrl}/${model}/resolve/main/${file}`;
  try {
    await writeAtomically(path, await withDownloadBar(model, progress, (show) => download(url, signal, show)));
    return path;
  } catch (error) {
    signal.throwIfAborted();
    throw new GraderFault(
      `The model ${model} could not be downloaded from ${url} (${rootMessageOf(error)}). Check the connection, or save that file as ${path}.`,
    );
  }
}

async function download(url: string, signal: AbortSignal, show: OnBytes): Promise<Buffer> {
  const stall = new AbortController();
  const timer = setTimeout(() => stall.abort(new Error(`nothing came for ${STALL_SECONDS} s`)), STALL_SECONDS * 1000);
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, stall.signal]) });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    // A log-in page, once saved, would pass for the model from then on.
    if (response.headers.get('content-type')?.startsWith('text/html')) throw new Error('a web page came instead');
    const total = Number(response.headers.get('content-length'));
    const parts: Uint8Array[] = [];
    let received = 0;
    for await (const bytes of response.body) {
      timer.refresh();
      parts.push(bytes);
      received += bytes.length;
      if (total > MEGABYTE) show(received, total);
    }
    return Buffer.concat(parts);
  } finally {
    clearTimeout(timer);
  }
}
