/** A small course in a temporary folder, and a loopback server that embeds by counting words. */
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import fs from 'fs-extra';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { itemsOf } from '../../src/assignment/assignment.js';
import { loadAssignment } from '../../src/assignment/load.js';
import { sha256 } from '../../src/core/hash.js';
import { SILENT } from '../../src/core/progress.js';
import { openReranker } from '../../src/model/embed/reranker.js';
import { type EmbedderOptions, openEmbedder } from '../../src/model/embedder.js';
import { ensureIndex } from '../../src/textbook/indexing.js';
import { openRetriever } from '../../src/textbook/retriever.js';

export async function temporaryFolder(): Promise<string> {
  const folder = await fs.mkdtemp(join(tmpdir(), 'textbook-'));
  onTestFinished(() => fs.remove(folder));
  return folder;
}

export async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export function wordCounts(text: string, dimensions: number): number[] {
  const vector = new Array<number>(dimensions).fill(0.001);
  for (const word of text.toLowerCase().match(/\w{4,}/g) ?? []) {
    const axis = Number.parseInt(sha256(word).slice(0, 6), 16) % dimensions;
    vector[axis] = (vector[axis] ?? 0) + 1;
  }
  return vector;
}

export function reply(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '0' }).end(JSON.stringify(body));
}

export async function embeddingServer() {
  const state = {
    dimensions: 256,
    requests: [] as { headers: IncomingHttpHeaders; body: { input: string[] } }[],
    /** Each answers one request in place of the server. */
    script: [] as ((response: ServerResponse) => void)[],
    texts: () => state.requests.flatMap((request) => request.body.input),
  };
  const address = await serve(async (request, response) => {
    const body = (await json(request)) as { input: string[] };
    state.requests.push({ headers: request.headers, body });
    const scripted = state.script.shift();
    if (scripted) return scripted(response);
    const data = body.input.map((text, index) => ({ index, embedding: wordCounts(text, state.dimensions) }));
    reply(response, 200, { data: data.reverse() });
  });
  return Object.assign(state, { baseUrl: `${address}/v1` });
}

export function embedderWith(options: Partial<EmbedderOptions>) {
  const defaults = { modelsFolder: '', hubUrl: '', signal: new AbortController().signal, progress: SILENT };
  return openEmbedder({ provider: 'compatible', ...defaults, ...options });
}

const HUB = {
  modelsFolder: join(homedir(), '.cache/rubricate/models'),
  hubUrl: 'https://huggingface.co',
  signal: new AbortController().signal,
  progress: SILENT,
};
export const REAL = { embedder: openEmbedder({ provider: 'local', ...HUB }), reranker: openReranker(HUB) };

/** A section of a few pieces. */
export const section = (title: string, sentence: string): string =>
  `## ${title}\n\n${`${sentence} `.repeat(Math.ceil(320 / sentence.split(' ').length / 1.15))}\n\n`;

export const NOTES = {
  'notes/memory.md':
    section('Leaks', 'Release every block that you take from the heap.') +
    section('Dangling pointers', 'Never follow an address after its object has gone.'),
  'notes/style.md':
    section('Names', 'Choose names that tell the reader their purpose.') +
    section('Comments', 'Write remarks that explain intent rather than mechanics.'),
};

export const asking = (...asks) => ({
  criteria: [
    {
      name: 'All',
      points: 1,
      items: asks.map((ask, at) => ({
        id: `q${at}`,
        kind: 'judge',
        ...(typeof ask === 'string' ? { ask } : { ask: 'Any.', ...ask }),
      })),
    },
  ],
});

export async function course(files: Record<string, string | Buffer> = NOTES, keys: object = {}) {
  const folder = await temporaryFolder();
  const server = await embeddingServer();
  const embedder = embedderWith({ baseUrl: server.baseUrl });
  const notes: string[] = [];
  const write = (name: string, content: string | Buffer) => fs.outputFile(join(folder, name), content);
  const setRubric = (changes: object) => {
    const items = [{ id: 'leaks', kind: 'judge', ask: 'The program will release every heap block.' }];
    const rubric = {
      version: 1,
      textbook: { sources: ['notes'], rerank: false },
      criteria: [{ name: 'All', points: 1, items }],
    };
    return write('rubric.yaml', stringify({ ...rubric, ...changes }));
  };
  for (const [name, content] of Object.entries(files)) await write(name, content);
  await setRubric(keys);
  const load = () => loadAssignment(join(folder, 'rubric.yaml'));
  const models = { embedder, reranker: async () => undefined };
  const index = async (using = {}) =>
    ensureIndex(await load(), { ...models, ...using }, { ...SILENT, note: (message) => notes.push(message) });
  async function retriever(using = {}) {
    await index(using);
    return openRetriever(await load(), async () => ({ ...models, ...using }));
  }
  /** The headings that each item gets. */
  async function headings(using = {}) {
    const { forItem } = await retriever(using);
    const found = await Promise.all(itemsOf(await load()).map(forItem));
    return found.map((passages) => passages.map(({ heading }) => heading));
  }
  return { folder, server, embedder, notes, write, setRubric, load, index, retriever, headings };
}
