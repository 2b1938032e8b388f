import type { RequestListener } from 'node:http';
import fs from 'fs-extra';
import { glob } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { GraderFault } from '../../src/core/errors.js';
import { SILENT } from '../../src/core/progress.js';
import { isHubOutOfReach } from '../support/hub.js';
import { embedderWith, REAL, serve, temporaryFolder } from './course.js';

const real = REAL.embedder;
const isOutOfReach = await isHubOutOfReach();

const cosine = (a: number[] = [], b: number[] = []) => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);

describe.skipIf(isOutOfReach)('all-MiniLM-L6-v2 (needs a download)', { timeout: 60_000 }, () => {
  it('puts like meanings together, whatever else it is given', async () => {
    const leak = 'The program never frees the memory.';
    const [first, like, unlike] = await real.embed([leak, 'Heap blocks are leaked.', 'Indent with four spaces.']);
    expect(first).toHaveLength(384);
    expect(cosine(first, first)).toBeCloseTo(1);
    expect(cosine(first, like)).toBeGreaterThan(cosine(first, unlike) + 0.2);
    expect(await real.embed([leak])).toEqual([first]);
  });

  it('embeds the end of a long text too', async () => {
    const start = 'Indent each block by four spaces. '.repeat(45);
    const end = 'Bake the bread in a hot oven. '.repeat(20);
    const [query, without, within] = await real.embed(['baking bread', start, start + end]);
    expect(cosine(query, within)).toBeGreaterThan(cosine(query, without) + 0.2);
  });
});

describe('a download', () => {
  async function fromHub(listener: RequestListener) {
    const modelsFolder = await temporaryFolder();
    const hubUrl = await serve(listener);
    const done: number[] = [];
    const progress = { ...SILENT, bar: () => ({ update: (count: number) => done.push(count), stop() {} }) };
    const open = () => embedderWith({ provider: 'local', name: 'us/tiny', modelsFolder, hubUrl, progress });
    return { open, modelsFolder, done };
  }

  it('happens on first use, once, with progress', async () => {
    const asked: unknown[] = [];
    const { open, modelsFolder, done } = await fromHub((request, response) => {
      asked.push(request.url);
      response.end(Buffer.alloc(3 * 1024 * 1024));
    });
    const embedder = open();
    expect(await fs.readdir(modelsFolder)).toEqual([]);
    await embedder.download();
    await open().download();
    expect(await glob('**', { cwd: modelsFolder })).toHaveLength(3);
    expect(asked).toHaveLength(3);
    expect(asked).toContain('/us/tiny/resolve/main/onnx/model_quantized.onnx');
    expect(done.at(-1)).toBe(3);
  });

  it.each<[string, RequestListener]>([
    ['is refused', (_, response) => response.writeHead(404).end()],
    ['is a log-in page', (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('Log in')],
    [
      'breaks off',
      (_, response) => response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()),
    ],
  ])('that %s leaves nothing, and says what to do', async (_, listener) => {
    const { open, modelsFolder } = await fromHub(listener);
    const embedding = open().embed(['a']);
    await expect(embedding).rejects.toThrow(GraderFault);
    await expect(embedding).rejects.toThrow(/us\/tiny could not be downloaded.*save that file as/);
    expect(await glob('**', { cwd: modelsFolder })).toEqual([]);
  });

  it('that is not a model is named as the cause', async () => {
    const { open } = await fromHub((_, response) => response.end('nonsense'));
    await expect(open().embed(['a'])).rejects.toThrow(/does not run.*Delete/);
  });
});
