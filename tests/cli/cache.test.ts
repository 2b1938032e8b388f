import { join } from 'node:path';
import fs from 'fs-extra';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { runOn } from '../sandbox/machines.js';
import { gradeIn, program, readOutcome, rubricate, rubricOf, workspace } from '../support/cli.js';
import { serve } from '../textbook/course.js';

const STAND_IN = `rubricate-cache-${process.getuid()}`;

/** Not even root can make a folder under a file. */
async function withFileForHome(items = [{ id: 'builds', kind: 'compile' }], files = {}, rubric = {}) {
  const cwd = await workspace({ 'rubric.yaml': rubricOf(items, rubric), 'submission/main.c': program(''), ...files });
  const temporary = await workspace();
  await fs.chmod(temporary, 0o711);
  const env = { HOME: join(cwd, 'rubric.yaml'), XDG_CACHE_HOME: '', TMPDIR: temporary };
  return { cwd, temporary, env, kept: (pattern = '**') => globSync(pattern, { cwd: join(temporary, STAND_IN) }) };
}

test('with a file for a home folder, or none, it grades, and compiles the launcher and a runner once', async () => {
  const tests = '#include <gtest/gtest.h>\nTEST(Sum, adds) { EXPECT_EQ(1 + 1, 2); }\n';
  const { cwd, temporary, env, kept } = await withFileForHome([{ id: 'sums', kind: 'unit', tests: 't.cpp' }], {
    't.cpp': tests,
  });
  const stamps = () => kept().map((name) => [name, fs.statSync(join(temporary, STAND_IN, name)).mtimeMs]);
  expect((await gradeIn(cwd, { env })).results.score).toBe(10);
  expect([kept('launcher-*').length, kept('objects/*.o').length]).toEqual([1, 1]);
  expect(fs.statSync(join(temporary, STAND_IN)).mode & 0o777).toBe(0o700);

  const before = stamps();
  expect((await gradeIn(cwd, { env: { ...env, HOME: '' } })).results.score).toBe(10);
  expect([stamps(), fs.existsSync(join(cwd, '.cache'))]).toEqual([before, false]);
});

test('an ordinary user grades with a read-only home folder', async () => {
  const { cwd, temporary } = await withFileForHome();
  const home = await workspace();
  await Promise.all([fs.chmod(home, 0o555), fs.chmod(temporary, 0o1777)]);
  const run = await runOn({}, cwd, ['grade', 'submission', '--out', 'out'], { HOME: home, TMPDIR: temporary });
  expect([run.exitCode, fs.readdirSync(home)]).toEqual([0, []]);
  expect((await readOutcome(join(cwd, 'out'))).results.score).toBe(10);
});

test('a stand-in that others could write to is not used', async () => {
  const { cwd, temporary, env, kept } = await withFileForHome();
  await fs.mkdir(join(temporary, STAND_IN));
  await fs.chmod(join(temporary, STAND_IN), 0o777);
  expect((await gradeIn(cwd, { env })).results.score).toBe(10);
  expect([kept(), fs.readdirSync(temporary)]).toEqual([[], [STAND_IN]]);
});

test('with no temporary folder either, items are pending, with the cure', async () => {
  const { cwd, env } = await withFileForHome();
  const { items, audit } = await gradeIn(cwd, { env: { ...env, TMPDIR: env.HOME } });
  expect([items.builds.state, audit.review[0].reason]).toEqual([
    'pending',
    expect.stringMatching(/Set (TMPDIR|XDG_CACHE_HOME) to/),
  ]);
});

test('models are downloaded into the stand-in, once', async () => {
  let requests = 0;
  const hub = await serve((request, response) => {
    requests += 1;
    response.writeHead(200, { 'content-length': 11 }).end(request.method === 'HEAD' ? undefined : 'not a model');
  });
  const items = [{ id: 'names', kind: 'judge', ask: 'Names fit.' }];
  const chat = await withFileForHome(items);
  const book = await withFileForHome(items, { 'a.md': 'Names.' }, { textbook: { sources: ['a.md'], rerank: false } });
  const local = { GRADER_PROVIDER: 'local', GRADER_MODEL: 'owner/small-GGUF/small.gguf' };
  const useBoth = async () => {
    await gradeIn(chat.cwd, { env: { ...chat.env, ...local, HF_ENDPOINT: hub } });
    await rubricate(['index'], { cwd: book.cwd, env: { ...book.env, HF_ENDPOINT: hub } });
  };
  await useBoth();
  expect([chat.kept('*.gguf').length, book.kept().length]).toEqual([1, 3]);
  requests = 0;
  await useBoth();
  expect(requests).toBe(0);
});
