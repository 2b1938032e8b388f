import { join } from 'node:path';
import fs from 'fs-extra';
import { describe, expect, it } from 'vitest';
import { GraderFault } from '../../src/core/errors.js';
import { SILENT } from '../../src/core/progress.js';
import { openReranker } from '../../src/model/embed/reranker.js';
import { INDEX_FOLDER } from '../../src/textbook/store.js';
import { asking, course, embedderWith, NOTES, reply, section, serve } from './course.js';

function indexFiles(folder: string): Record<string, string> {
  const path = join(folder, INDEX_FOLDER);
  return Object.fromEntries(fs.readdirSync(path).map((name) => [name, fs.readFileSync(join(path, name), 'utf8')]));
}

const LONGER_STYLE = NOTES['notes/style.md'] + section('Layout', 'Indent each block by the same amount.');

describe('the index', () => {
  it('is built once', async () => {
    const { index, server } = await course();
    expect(await index()).toEqual({ passages: 4, sources: 2, embedded: 4 });
    expect(await index()).toEqual({ passages: 4, sources: 2, embedded: 0 });
    expect(server.requests).toHaveLength(1);
  });

  it('embeds only what changed, and ends as a fresh build elsewhere does, byte for byte', async () => {
    const edited = await course();
    await edited.index();
    await edited.write('notes/style.md', LONGER_STYLE);
    expect(await edited.index()).toEqual({ passages: 5, sources: 2, embedded: 1 });
    expect(edited.server.requests[1]?.body.input.filter((text) => !text.includes('Indent each block'))).toEqual([]);

    const fresh = await course({ ...NOTES, 'notes/style.md': LONGER_STYLE });
    await fresh.index();
    expect(indexFiles(edited.folder)).toEqual(indexFiles(fresh.folder));
  });

  it('forgets a source that is removed', async () => {
    const { index, folder } = await course();
    await index();
    await fs.remove(join(folder, 'notes/style.md'));
    expect(await index()).toEqual({ passages: 2, sources: 1, embedded: 0 });
  });

  it('embeds a new item and nothing else', async () => {
    const { index, server, setRubric } = await course();
    await index();
    await setRubric(asking('Count the words.'));
    await index();
    expect(server.requests[1]?.body.input).toEqual(['Count the words.']);
  });

  it('does without a reranker that cannot be had, says so, and takes it up later', async () => {
    const { index, headings, folder } = await course(NOTES, { textbook: { sources: ['notes'] } });
    const said = [];
    const hub = {
      modelsFolder: join(folder, 'models'),
      hubUrl: await serve((_, response) => response.writeHead(404).end()),
      signal: new AbortController().signal,
      progress: { ...SILENT, note: (message) => said.push(message) },
    };
    expect(await headings({ reranker: openReranker(hub) })).toEqual([['Leaks']]);
    expect(said).toEqual([expect.stringMatching(/could not be downloaded.*without reranking/)]);
    const dismissive = { reranker: async () => async () => -10 };
    expect(await index(dismissive)).toMatchObject({ embedded: 0 });
    expect(await headings(dismissive)).toEqual([[]]);
  });

  it('starts again for another embedder, or for other dimensions under the same name', async () => {
    const { index, server, write } = await course();
    await index();
    server.dimensions = 64;
    await write('notes/style.md', LONGER_STYLE);
    expect(await index()).toMatchObject({ embedded: 5 });
    expect(await index({ embedder: embedderWith({ baseUrl: server.baseUrl, name: 'other' }) })).toMatchObject({
      embedded: 5,
    });
  });

  it('is sound after several builds at once', async () => {
    const { index, folder } = await course();
    await Promise.all([index(), index(), index()]);
    expect(await index()).toMatchObject({ passages: 4, embedded: 0 });
    expect(await fs.readdir(join(folder, '.rubricate'))).toEqual(['index']);
  });

  it.each([
    ['index.json', (text: string) => text.slice(0, 100)],
    ['pieces.json', () => ''],
    ['manifest.json', () => ''],
    ['manifest.json', (text: string) => text.replace('"version":2', '"version":0')],
  ])('is built again when %s is damaged or of another version', async (name, damage) => {
    const { index, folder, write } = await course();
    await index();
    const sound = indexFiles(folder);
    await write(`${INDEX_FOLDER}/${name}`, damage(sound[name] ?? ''));
    await index();
    expect(indexFiles(folder)).toEqual(sound);
  });

  it('is left as it was when the embedder fails', async () => {
    const { index, folder, server, write } = await course();
    await index();
    const before = indexFiles(folder);
    await write('notes/style.md', LONGER_STYLE);
    server.script.push((response) => reply(response, 401, { error: { message: 'no' } }));
    await expect(index()).rejects.toThrow(GraderFault);
    expect(indexFiles(folder)).toEqual(before);
  });

  it('is only checked in a zip, which has no sources', async () => {
    const { index, folder, write } = await course();
    await index();
    await fs.remove(join(folder, 'notes'));
    await write('.rubricate/pack.json', JSON.stringify({ version: 1, moved: {} }));
    expect(await index()).toEqual({ passages: 4, sources: 2, embedded: 0 });
    await fs.remove(join(folder, INDEX_FOLDER));
    await expect(index()).rejects.toThrow(GraderFault);
  });
});
