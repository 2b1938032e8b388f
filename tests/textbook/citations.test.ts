import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, it } from 'vitest';
import { loadAssignment } from '../../src/assignment/load.js';
import { SILENT } from '../../src/core/progress.js';
import { ensureIndex } from '../../src/textbook/indexing.js';
import { openRetriever } from '../../src/textbook/retriever.js';
import { REPOSITORY, rubricate, rubricOf, workspace } from '../support/cli.js';
import { endpoint } from '../support/endpoint.js';
import { deploy } from '../support/gradescope.js';
import { embeddingServer, wordCounts } from './course.js';

const NOTES = `# Leaks\n\nA memory leak is memory from malloc that is never released with free.
\n# Printing\n\nEnd each line.\n\n# Recursion\n\nStop somewhere.\n`;
const LEAKY =
  '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { for (int i = 0; i < 9; i++) printf("%d", malloc(8) != 0); }\n';

async function course(items, keys = {}) {
  const server = await embeddingServer();
  const textbook = {
    sources: ['notes.md'],
    rerank: false,
    embedder: { provider: 'compatible', base_url: server.baseUrl },
  };
  const cwd = await workspace({
    'rubric.yaml': rubricOf(items, { textbook, ...keys }),
    'notes.md': NOTES,
    'class/ann/main.c': LEAKY,
  });
  return { cwd, server, run: (...args) => rubricate(args, { cwd }) };
}

const ITEMS = [
  { id: 'right', kind: 'io', cases: [{ stdout: '111111111' }], read: 'Recursion' },
  { id: 'wrong', kind: 'io', cases: [{ stdout: 'other' }], read: 'Printing' },
  { id: 'memory', kind: 'memory', of: 'right' },
  { id: 'silent', kind: 'memory', of: 'right', read: [] },
];
const citationsIn = ({ tests }) => tests.map(({ output }) => output.match(/In the textbook: .*/g)?.join() ?? '');
const CITED = ['', 'In the textbook: “Printing (notes.md)”.', 'In the textbook: “Leaks (notes.md)”.', ''];

it('a zip cites the fault or the pin, and shows a model its pins, without an embedder', async () => {
  const judged = [
    { id: 'pinned', kind: 'judge', ask: 'No memory leak.', read: 'Recursion' },
    { id: 'bare', kind: 'judge', ask: 'No memory leak at all.', read: [] },
  ];
  const { cwd, server } = await course([...ITEMS, ...judged]);
  const chat = await endpoint();
  const { submit, files } = await deploy(cwd, { env: chat.env });
  server.requests.length = 0;
  const { results } = await submit({ 'main.c': LEAKY });
  expect(citationsIn(results).slice(0, 4)).toEqual(CITED);
  expect(chat.requests.map(({ prompt }) => /<passage .*\n(.*)/.exec(prompt)?.[1]).sort()).toEqual([
    'Recursion',
    undefined,
  ]);
  expect([server.requests, Object.keys(files).filter((name) => /pieces|onnx/.test(name))]).toEqual([[], []]);
});

it('a finding that is reused cites once, and cites the textbook as it is now', async () => {
  const { cwd, run } = await course(ITEMS);
  const regrade = async () => {
    await run('regrade', 'class', '--out', 'run');
    return citationsIn(await fs.readJson(join(cwd, 'run/ann/results.json')));
  };
  expect(await regrade()).toEqual(CITED);
  await fs.writeFile(join(cwd, 'notes.md'), NOTES.replace('Leaks', 'Lost blocks'));
  expect(await regrade()).toEqual(CITED.map((line) => line.replace('Leaks', 'Lost blocks')));
});

it('check shows what each item will cite, and search gives [] for what is not covered', async () => {
  const { run } = await course([
    ITEMS[1],
    { id: 'builds', kind: 'compile' },
    { id: 'sieve', kind: 'judge', ask: 'Uses sieves.' },
  ]);
  expect((await run('check')).stdout).toMatch(
    /"wrong" cites “Printing \(notes\.md\)”[\s\S]*"sieve" cites nothing[\s\S]*leak: Leaks \(notes\.md\)/,
  );
  expect(await run('search', 'sieves', '--json')).toMatchObject({ exitCode: 0, stdout: '[]' });
});

it.each([
  ['a section number without quotes', { read: 5.1 }, {}, /needs quotes/],
  ['a heading that the book lacks', { read: 'Printng' }, {}, /nearest heading is "Printing"/],
  ['a pin without a textbook', { read: 'Printing' }, { textbook: undefined }, /names no textbook/],
])('check refuses %s', async (_, keys, rubric, message) => {
  const { exitCode, stdout, stderr } = await (await course([{ ...ITEMS[1], ...keys }], rubric)).run('check');
  expect([exitCode > 0, stdout + stderr]).toEqual([true, expect.stringMatching(message)]);
});

it('an index of version 1 is built again, and keeps the hash that its verdicts were stored under', async () => {
  const folder = await workspace();
  await fs.copy(join(REPOSITORY, 'tests/fixtures/v1'), folder);
  const { embedder } = await fs.readJson(join(folder, '.rubricate/index/manifest.json'));
  const { hashes } = await fs.readJson(join(folder, 'graded/audit.json'));
  const assignment = await loadAssignment(join(folder, 'rubric.yaml'));
  const embed = async (texts) => texts.map((text) => wordCounts(text, 64));
  const models = { embedder: { id: embedder.split('@')[0], embed, download() {} }, reranker: async () => undefined };
  await ensureIndex(assignment, models, SILENT);
  const { formerHash, search } = await openRetriever(assignment, async () => models);
  expect(formerHash).toBe(hashes.index);
  expect(await search('loop', 1)).toMatchObject([{ heading: 'Loops' }]);
});
