import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { gradeIn, program, REPOSITORY, rubricate, rubricOf, workspace, write } from '../support/cli.js';
import { endpoint, failure, verdict } from '../support/endpoint.js';

async function starter() {
  const cwd = await workspace();
  await rubricate(['init'], { cwd });
  return { cwd, run: (args, env) => rubricate(args, { cwd, env }) };
}

const RUNS = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };
async function checked(items, solution = program('puts("hi");'), command = 'check') {
  const cwd = await workspace({ 'rubric.yaml': rubricOf(items, { solution: 'solution.c' }), 'solution.c': solution });
  return { ...(await rubricate([command], { cwd })), cwd };
}

test('init writes an assignment that passes check at once, and overwrites nothing', async () => {
  const { run } = await starter();
  const { exitCode, stdout } = await run(['check']);
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(
    /model was not tried[\s\S]*tokens, or \$0\.000\d[\s\S]*cannot carry a class[\s\S]*"Autograder Points" to 10/,
  );
  expect((await run(['init'])).stderr).toContain('wrote nothing');
});

test("the repository's schema is the one that init writes", async () => {
  const { cwd } = await starter();
  const schema = await fs.readJson(join(cwd, 'rubric.schema.json'));
  expect(schema.anyOf.map(({ required }) => required)).toEqual([['extends'], ['version', 'criteria']]);
  expect(
    await fs.readJson(join(REPOSITORY, 'rubric.schema.json')),
    'run: rubricate schema > rubric.schema.json',
  ).toEqual(schema);
});

test.each([
  [
    'agrees',
    ({ prompt }) =>
      verdict(
        prompt.includes('| #include <stdio.h>') && prompt.includes('long a') && !prompt.includes('total')
          ? 'unmet'
          : 'met',
      ),
    0,
    'agrees with 1 graded example',
  ],
  ['passes a bad example', () => verdict('met'), 1, 'You graded example 1 of "names" as "unmet"'],
  ['fails the solution', () => verdict('unmet'), 1, 'Your own work falls short on "names"'],
  ['refuses the key', () => failure(401, {}), 1, 'Check the key'],
])('check, where the model %s', async (_, script, exitCode, message) => {
  const server = await endpoint(script);
  const run = await (await starter()).run(['check'], server.env);
  expect([run.exitCode, run.stdout]).toEqual([exitCode, expect.stringContaining(message)]);
});

test.each([
  [[{ ...RUNS, cases: [{ stdout: 'bye' }] }], undefined, 1, 'The solution does not pass "runs"'],
  [[{ ...RUNS, cases: [{}] }], undefined, 1, 'An empty program earns full marks'],
  [
    [{ ...RUNS, limits: { time: 0.4 } }],
    `#include <time.h>\n${program('while (clock() < CLOCKS_PER_SEC / 4); puts("hi");')}`,
    1,
    'not safe on half a CPU',
  ],
  [[{ ...RUNS, limits: { time: 400 } }], undefined, 0, 'never ends'],
  [[{ ...RUNS, visibility: 'hidden' }], undefined, 0, 'hides the total'],
  [[RUNS, { id: 'docs', kind: 'judge', ask: 'Comments help.' }], undefined, 0, 'Add "comments: true"'],
])('check finds what is wrong: %#', async (items, solution, exitCode, message) => {
  const run = await checked(items, solution);
  expect([run.exitCode, run.stdout]).toEqual([exitCode, expect.stringContaining(message)]);
});

test('pack refuses an assignment that fails the check', async () => {
  const { exitCode, cwd } = await checked([RUNS], program(''), 'pack');
  expect([exitCode, await fs.pathExists(join(cwd, 'autograder.zip'))]).toEqual([1, false]);
});

test('--update writes outputs from the solution, and none from a broken one', async () => {
  const { cwd, run } = await starter();
  const read = (name) => fs.readFile(join(cwd, 'cases', name), 'utf8');
  await write(cwd, { 'cases/new.in': '20 22', 'cases/small.out': 'stale' });
  expect((await run(['check', '--update'])).exitCode).toBe(0);
  await write(cwd, { 'solution/sum.c': program('puts("0"); return getchar() == 49;') });
  expect((await run(['check', '--update'])).exitCode).toBe(2);
  expect([await read('new.out'), await read('small.out')]).toEqual(['42\n', '6\n']);
});

test('a draft loads, takes its outputs from the solution, and drops the rules that the solution breaks', async () => {
  const server = await endpoint(() => ({
    tests: [{ name: 'two', stdin: '010 2\n' }],
    rule: {
      forbid: ['scanf', 'gets', 'not a name'],
      require: [],
      forbid_constructs: ['loops', 'goto'],
      require_constructs: [],
    },
    judged: [
      {
        criterion: 'Readability',
        title: 'Names: clear?',
        ask: 'Names say "what": no more.',
        about_comments: false,
        why: 'It helps.\nkind: io',
      },
    ],
  }));
  const { cwd, run } = await starter();
  const before = await fs.readFile(join(cwd, 'rubric.yaml'), 'utf8');
  const { stdout } = await run(['draft'], server.env);
  expect(stdout).toContain('# It helps. kind: io');
  expect(parse(stdout).criteria.flatMap(({ items }) => items)).toMatchObject([
    { kind: 'compile' },
    { cases: [{ stdin: '010 2\n', stdout: '12\n' }] },
    { forbid: ['gets'], forbid_constructs: ['goto'] },
    { kind: 'judge', id: 'names-clear' },
  ]);
  await write(cwd, { 'draft.yaml': stdout });
  expect((await run(['check', '--rubric', 'draft.yaml'])).exitCode).toBe(0);
  expect((await run(['draft', '--out', 'rubric.yaml'], server.env)).exitCode).toBe(2);
  expect(await fs.readFile(join(cwd, 'rubric.yaml'), 'utf8')).toBe(before);
});

test('grade --html shows hidden items only once grades are published', async () => {
  const items = [
    RUNS,
    { ...RUNS, id: 'later', visibility: 'after_published' },
    { ...RUNS, id: 'never', visibility: 'hidden' },
  ];
  const folder = await workspace({
    'rubric.yaml': rubricOf(items),
    'submission/main.c': program('puts("<img src=x>");'),
  });
  await gradeIn(folder, { args: ['--html'] });
  const [before, after] = (await fs.readFile(join(folder, 'out/preview.html'), 'utf8'))
    .split('<body>')[1]
    .split('After grades are published');
  expect([before.includes('later'), after.includes('later')]).toEqual([false, true]);
  expect(before + after).not.toMatch(/never|<img/);
});
