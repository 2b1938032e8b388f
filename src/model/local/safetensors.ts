/** Reads a model's original weights from a hub, one tensor at a time, so that they never have to fit on the disk. */
import pRetry, { AbortError } from 'p-retry';
import * as z from 'zod';

const Index = z.object({ weight_map: z.record(z.string(), z.string()) });
const Entry = z.object({
  dtype: z.literal('BF16'),
  shape: z.array(z.number()),
  data_offsets: z.tuple([z.number(), z.number()]),
});

export interface StoredTensor {
  name: string;
  shape: number[];
  bytes: number;
  read(): Promise<Float32Array>;
}

const LONGEST_REQUEST_MS = 20 * 60_000;

/** `range` is from a byte up to, and without, another. */
function download(url: string, signal: AbortSignal, range?: [number, number]): Promise<ArrayBuffer> {
  const once = async () => {
    const response = await fetch(url, {
      headers: range && { range: `bytes=${range[0]}-${range[1] - 1}` },
      signal: AbortSignal.any([signal, AbortSignal.timeout(LONGEST_REQUEST_MS)]),
    });
    if (response.status === (range ? 206 : 200)) return response.arrayBuffer();
    await response.body?.cancel();
    const problem = `HTTP ${response.status}`;
    throw response.status >= 500 || response.status === 429 ? new Error(problem) : new AbortError(problem);
  };
  return pRetry(once, { retries: 3, signal });
}

export async function downloadJson(url: string, signal: AbortSignal, range?: [number, number]): Promise<unknown> {
  return JSON.parse(Buffer.from(await download(url, signal, range)).toString());
}

export async function listTensors(folderUrl: string, signal: AbortSignal): Promise<StoredTensor[]> {
  const index = Index.parse(await downloadJson(`${folderUrl}/model.safetensors.index.json`, signal));
  const files = [...new Set(Object.values(index.weight_map))];
  return (await Promise.all(files.map((file) => tensorsIn(`${folderUrl}/${file}`, signal)))).flat();
}

async function tensorsIn(url: string, signal: AbortSignal): Promise<StoredTensor[]> {
  const start = 8 + Number(new DataView(await download(url, signal, [0, 8])).getBigUint64(0, true));
  const { __metadata__, ...entries } = z.looseObject({}).parse(await downloadJson(url, signal, [8, start]));
  return Object.entries(entries).map(([name, entry]) => {
    const { shape, data_offsets: offsets } = Entry.parse(entry);
    const read = async () =>
      widen(new Uint16Array(await download(url, signal, [start + offsets[0], start + offsets[1]])));
    return { name, shape, bytes: offsets[1] - offsets[0], read };
  });
}

/** A bfloat16 is the upper half of a float32. */
function widen(halves: Uint16Array): Float32Array {
  const whole = new Uint32Array(halves.length);
  for (let index = 0; index < halves.length; index++) whole[index] = (halves[index] as number) << 16;
  return new Float32Array(whole.buffer);
}
