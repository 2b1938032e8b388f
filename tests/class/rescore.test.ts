import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { course, EXPORT, ITEMS, SETTINGS, work } from '../support/class.js';
import { rubricate, rubricOf, write } from '../support/cli.js';
import { verdict } from '../support/endpoint.js';
import { deploy } from '../support/gradescope.js';
import { code, NAMES, RUNS, semester } from '../support/semester.js';

test('rescore needs no model, no compiler and no class, and never counts a result of another test', async () => {
  const { folder, regrade, rows } = await course(3);
  await regrade();
  await fs.remove(join(folder, 'class'));
  const rescore = async (items) => {
    await write(folder, { 'rubric.yaml': rubricOf(items, SETTINGS) });
    const { stdout } = await rubricate(['rescore', 'run'], { cwd: folder, env: { PATH: '' } });
    return [stdout, ...(await rows()).map(({ total, status }) => `${total} ${status}`)];
  };
  const [runs, names] = ITEMS;
  expect(
    await rescore([
      { ...runs, weight: 3 },
      { ...names, requires: ['runs'] },
    ]),
  ).toEqual([
    expect.stringContaining('Rescored 3 submissions, and 2 scores changed.'),
    '7.5 graded',
    '0 graded',
    '10 graded',
  ]);
  expect(await rescore([{ ...runs, cases: [{ stdout: 'no' }] }, names])).toEqual([
    expect.stringMatching(/today's "runs".*Run regrade/),
    '0 provisional',
    '5 provisional',
    '5 provisional',
  ]);
  expect((await rescore(ITEMS)).slice(1)).toEqual(['5 graded', '5 graded', '10 graded']);
});

test("rescore refuses a folder that is no run, and another assignment's rubric", async () => {
  const { folder, regrade, run } = await course(1);
  await regrade();
  expect((await run('rescore', 'class')).stderr).toContain('class holds no grades');
  await write(folder, { 'rubric.yaml': rubricOf([{ id: 'other', kind: 'compile' }]) });
  expect((await run('rescore', 'run')).stderr).toContain('has none of the items');
});

test('a regrade starts from the verdicts on Gradescope, hidden ones too, though the model has changed its mind', async () => {
  const script = (_, count) => verdict(count <= 2 ? 'unmet' : 'met');
  const term = await semester(rubricOf([RUNS, NAMES, { ...NAMES, id: 'unseen', visibility: 'hidden' }]), { script });
  const { score } = await term.upload('a', 1, code('hi'), await term.pack());
  await term.exportClass();
  await term.run('regrade', 'export', '--out', 'run');
  expect([await term.totals(), term.server.requests.length, term.server.summaries.length]).toEqual([
    { a: score },
    2,
    1,
  ]);
  await term.run('regrade', 'export', '--out', 'run', '--no-cache');
  expect(await term.totals()).toEqual({ a: 10 });
});

test('pack --grades gives the reviewed grades without a call, and grades newer work as usual', async () => {
  const { folder, regrade, rows, server, run } = await course(EXPORT);
  await regrade('--model', 'larger');
  await write(folder, { 'overrides.yaml': [{ submission: 3, item: 'names', credit: 0.5, note: 'Fair.' }] });
  const { submit } = await deploy(folder, { env: server.env, args: ['--grades', 'run'] });
  const { results } = await submit({ 'main.c': EXPORT['submission_3/main.c'] }, { metadata: { id: 3 } });
  expect(results.tests).toEqual((await fs.readJson(join(folder, 'run/submission_3/results.json'))).tests);
  expect([results.score, (await rows())[2].total, server.requests.length]).toEqual([2.5, '2.5', 2]);
  const newer = await submit({ 'main.c': work(4) }, { metadata: { id: 8 } });
  expect([newer.results.score, server.requests.length]).toEqual([10, 3]);

  await write(folder, { 'rubric.yaml': rubricOf([ITEMS[0], { ...ITEMS[1], ask: 'Names are short.' }]) });
  expect((await run('pack', '--grades', 'run')).stderr).toContain('have changed since');
});

test("another compiler's test results are run again, and its verdicts stand", async () => {
  const { folder, regrade, server } = await course({ 's/main.c': work(2) });
  await regrade();
  const path = join(folder, 'run/s/audit.json');
  const audit = await fs.readJson(path);
  expect(audit.toolchain.compiler).toMatch(/^gcc \d+\.\d+/);
  // What a run under another compiler leaves: another key, and here another result.
  audit.toolchain.compiler = 'gcc 99.1.0';
  Object.assign(audit.findings[0], { key: 'other', fraction: 0, cases: [0] });
  await fs.writeJson(path, audit);

  const { submit } = await deploy(folder, { env: server.env, args: ['--grades', 'run'] });
  const { results, stdout } = await submit({ 'main.c': work(2) });
  expect([results.score, server.requests.length]).toEqual([10, 1]);
  expect(stdout).toMatch(/runs: It earns 100% here, with gcc .*0% in the reviewed run, with gcc 99.1.0/);
});
