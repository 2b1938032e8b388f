import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import * as library from '../dist/index.js';
import { gradeIn, rubricate, write } from './support/cli.js';
import { fixture } from './support/fixture.js';
import { deploy } from './support/gradescope.js';

const SHEET = ['9 ', '6 ', '8 lapsed'];

async function firstRelease() {
  const release = await fixture('v1');
  const sheet = async (out) =>
    (await release.rows(out)).map(({ total, review }) => `${total} ${/lapsed/.exec(review) ?? review}`);
  return { ...release, sheet };
}

test('its audit record explains itself, and its index is searched', async () => {
  const { run } = await firstRelease();
  expect((await run('explain', 'graded/audit.json', 'names')).stdout).toMatch(
    /Sums: 9 \/ 10[\s\S]*1 day late[\s\S]*A scripted reason[\s\S]*System prompt/,
  );
  const [passage] = JSON.parse((await run('search', 'name', '--json')).stdout);
  expect(passage.text).toContain('A good name saves a comment.');
});

test('its run is rescored, compared, regraded and packed, with its overrides and without a question', async () => {
  const { folder, server, env, run, sheet, remove } = await firstRelease();
  await remove('.rubricate/answers');
  expect((await run('compare', 'run', '--json')).stdout).toContain('"n": 3');
  expect((await run('rescore', 'run')).stdout).toContain('0 scores changed');
  expect(await sheet()).toEqual(SHEET);

  await remove('.rubricate/overrides');
  const { submit } = await deploy(folder, { env, args: ['--grades', 'run', '--no-check'] });
  const read = (name) => [name, fs.readFileSync(join(folder, 'export/submission_2', name))];
  const { results } = await submit(Object.fromEntries(['main.c', 'answer.md'].map(read)), { env, metadata: { id: 2 } });
  await run('regrade', 'export', '--out', 'run');
  expect([results.score, await sheet(), server.requests]).toEqual([6, SHEET, []]);
});

test('its answer cache answers, and its overrides hold in a rubric that has gained a program', async () => {
  const { folder, server, run, sheet } = await firstRelease();
  const more = '  - { name: More, points: 0, build: { flags: [-O2] }, items: [{ id: fast, kind: compile }] }\n';
  await fs.appendFile(join(folder, 'rubric.yaml'), more);
  await run('regrade', 'export', '--out', 'new');
  expect([await sheet('new'), server.requests]).toEqual([SHEET, []]);
});

test('its results carry their verdicts and their cap to the next submission', async () => {
  const { folder, server, env, remove } = await firstRelease();
  await remove('.rubricate/answers');
  const previous_submissions = [
    { submission_time: '2026-03-01T06:00:00Z', results: await fs.readJson(join(folder, 'graded/results.json')) },
  ];
  const submit = async (path, created_at) => {
    await write(folder, { 'next.json': { id: 9, created_at, previous_submissions } });
    return (await gradeIn(folder, { env, path, args: ['--metadata', 'next.json'] })).results.score;
  };
  expect(await submit('export/submission_2', '2026-03-01T07:00:00Z')).toBe(9);
  expect([await submit('export/submission_1', '2026-03-09T07:00:00Z'), server.requests]).toEqual([10, []]);
});

const MODEL = 'rubric provider model base-url';
test.each([
  ['init', 'rubric'],
  ['schema', 'rubric'],
  ['draft', `${MODEL} statement solution out no-sandbox`],
  ['index', 'rubric'],
  ['search', 'rubric top json'],
  ['check', `${MODEL} update no-sandbox`],
  ['grade', `${MODEL} out metadata html no-cache no-sandbox`],
  ['explain', 'rubric'],
  ['pack', `${MODEL} out with-key grades no-check no-sandbox`],
  ['regrade', `${MODEL} jobs max-cost no-sandbox out shard dry-run no-cache`],
  ['compare', 'rubric human out json'],
  ['calibrate', `${MODEL} jobs max-cost no-sandbox human out repeats`],
])('its command %s keeps its flags', async (command, flags) => {
  const { stdout } = await rubricate([command, '--help']);
  expect(stdout.match(/(?<=^ {2}--)[\w-]+/gm)).toEqual(expect.arrayContaining(flags.split(' ')));
});

test('its library keeps its functions', () => {
  const names = ['gradeSubmission', 'validateText', 'readStudentText', 'splitStudentText', 'UsageError'];
  expect(Object.keys(library)).toEqual(expect.arrayContaining(names));
});
