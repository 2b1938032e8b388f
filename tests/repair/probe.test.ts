import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { course as classOf } from '../support/class.js';
import { grade, REPOSITORY, rubricate, rubricOf, workspace } from '../support/cli.js';
import { endpoint, verdict } from '../support/endpoint.js';
import { deploy } from '../support/gradescope.js';
import { cases, main, regraded } from './course.js';

/** Prints the largest of n numbers. */
const largest = (start = 'if (i == 0 || x > best)', extra = '') =>
  main(
    'int n, i, x, best = 0;',
    'scanf("%d", &n);',
    'for (i = 0; i < n; i++) {',
    'scanf("%d", &x);',
    `${start} best = x;`,
    '}',
    extra,
    'printf("%d\\n", best);',
  );

const GENERATOR = `#include <stdio.h>\n#include <stdlib.h>\nint main(int argc, char **argv) {
  int seed = atoi(argv[1]), n = 3 + seed % 3;
  printf("%d\\n", n);
  for (int i = 0; i < n; i++) printf("%d%c", (seed * 37 + i * 53) % 90 - (seed % 4 ? 20 : 95), i + 1 < n ? ' ' : '\\n');
}\n`;
const VALID = main(
  'int n, x, count = 0;',
  'if (scanf("%d", &n) != 1 || n < 1) return 1;',
  'while (scanf("%d", &x) == 1) count++;',
  'if (count != n || !feof(stdin)) return 1;',
);
const files = { 'gen.c': GENERATOR, 'valid.c': VALID, 'solution/main.c': largest() };
const rubric = { solution: 'solution', repair: undefined };
const SAMPLES = { id: 'samples', kind: 'io', cases: cases({ '3\n1 5 2\n': 5, '2\n4 3\n': 4 }) };
const PROBE = { id: 'any', kind: 'probe', generator: 'gen.c', valid: 'valid.c', tries: 12 };
const inputIn = ({ audit }) => audit.findings.find(({ id }) => id === 'any').counterexample;

test('shows the smallest valid input that fails, and offers it as a case', async () => {
  const students = {
    right: largest('if (!i || best < x)'),
    zero: largest('if (x > best)'),
    also: largest('if (x >= best)'),
    crashes: largest(undefined, 'if (n > 3) *(volatile int *) 0 = 1;'),
    broken: 'int main(',
  };
  const course = await regraded([SAMPLES, PROBE], students, { rubric, files });
  const zero = await course.of('zero');
  expect([inputIn(zero), zero.items.any.score]).toEqual(['1\n-1\n', 0]);
  expect(zero.items.any.output).toMatch(/goes wrong[\s\S]*Input:\s+1\s+-1\s/);
  expect(inputIn(await course.of('crashes'))).toBe('4\n0 0 0 0\n');
  expect((await course.of('right')).results.score).toBe(10);
  expect((await course.of('broken')).items.any).toMatchObject({ state: 'graded', score: 0 });

  expect(course.printed).toContain('any-1.in catches 2 submissions, and your tests miss 2 of those.');
  const offered = (name) => fs.readFile(join(course.folder, 'run/suggested-cases', name), 'utf8');
  expect([await offered('any-1.in'), await offered('any-1.out')]).toEqual(['1\n-1\n', '-1\n']);
  expect(await course.regrade()).toContain('any-2.in catches 1 submission');
});

test('a regrade of a finished run starts no compiler, and asks nothing', async () => {
  const items = [
    SAMPLES,
    PROBE,
    { id: 'memory', kind: 'memory', of: 'samples' },
    { id: 'loops', kind: 'rule', forbid_constructs: 'goto' },
    { id: 'names', kind: 'judge', ask: 'Names are good.' },
  ];
  const { folder, server, rows } = await classOf(
    { 'zero/main.c': largest('if (x > best)'), 'slip/main.c': largest('if (i == 0 || x < best)') },
    {
      script: () => verdict('met'),
      files: { ...files, 'rubric.yaml': rubricOf(items, { solution: 'solution', repair: { credit: 0.5 } }) },
    },
  );
  const env = { ...server.env, NODE_OPTIONS: `--require "${join(REPOSITORY, 'bench/count-compilations.cjs')}"` };
  async function regrade() {
    const { stdout } = await rubricate(['regrade', 'class', '--out', 'run'], { cwd: folder, env });
    expect(stdout).toMatch(/ 0 provisional[\s\S]*any-1.in catches/);
    return {
      compilations: await fs.readJson(join(folder, 'compilations')),
      requests: server.requests.length,
      rows: await rows(),
    };
  }
  const first = await regrade();
  expect(first.compilations).toBeGreaterThan(2);
  expect((await fs.readJson(join(folder, 'run/slip/audit.json'))).repair.edits).toHaveLength(1);
  expect(await regrade()).toEqual({ ...first, compilations: 0 });
});

test('counts no input that the solution mishandles, and is pending where none counts', async () => {
  const overflows = largest(undefined, '{ int a[4] = {0}; volatile int y = a[n - 1]; (void) y; }');
  const student = largest(undefined, 'if (n > 4) best = 1234;');
  const items = [PROBE, { ...PROBE, id: 'none', valid: 'never.sh' }, { ...PROBE, id: 'fails', generator: 'never.sh' }];
  const outcome = await grade(items, student, {
    rubric,
    files: { ...files, 'solution/main.c': overflows, 'never.sh': '#!/bin/sh\nexit 1\n' },
  });
  expect(outcome.results.tests.map(({ status, extra_data }) => `${status} ${extra_data.state}`)).toEqual([
    'passed graded',
    'failed pending',
    'failed pending',
  ]);
});

test("runs the model's inputs before they count, and asks only once", async () => {
  const server = await endpoint(() => ({ inputs: ['0', '2\n7', '2\n1 2', '3\n5 12345 7'] }));
  const students = {
    rare: largest(undefined, 'if (best == 12345) best = 0;'),
    right: largest('if (!i || best < x)'),
    zero: largest('if (x > best)'),
  };
  const course = await regraded([{ ...PROBE, model: true }], students, { rubric, files, env: server.env });
  expect(inputIn(await course.of('rare'))).toBe('1\n12345\n');
  expect((await course.of('right')).results.score).toBe(10);
  await course.regrade();
  expect(server.requests).toHaveLength(2);
  for (const { prompt } of server.requests.filter(({ prompt }) => !prompt.includes('12345')))
    expect(prompt).not.toContain('i == 0');
});

test("packs the solution only for a probe, and out of the student's reach", async () => {
  const packed = async (items) =>
    deploy(await workspace({ 'rubric.yaml': rubricOf(items, rubric), ...files }), { args: ['--no-check'] });
  const holdsSolution = ({ root }) => fs.pathExists(join(root, 'source/solution/main.c'));
  expect(await holdsSolution(await packed([SAMPLES]))).toBe(false);
  const zip = await packed([PROBE]);
  expect(await holdsSolution(zip)).toBe(true);
  const scoreOf = async (code) => (await zip.submit({ 'main.c': code })).results.score;
  expect(await scoreOf(largest('if (!i || best < x)'))).toBe(10);
  expect(await scoreOf(`#include "${join(zip.root, 'source/solution/main.c')}"\n`)).toBe(0);
});

test('check --mutants lists the faulty solutions that the tests miss, with an input for each', async () => {
  const check = async (items) => {
    const cwd = await workspace({ 'rubric.yaml': rubricOf(items, rubric), ...files });
    return (await rubricate(['check', '--mutants'], { cwd })).stdout;
  };
  const report = await check([SAMPLES, PROBE]);
  const [faulty, doubtful] = report.split('Warning:').slice(1);
  expect(faulty).toMatch(/main.c:7: if \(x > best\) best = x;.*\n.*Caught by the input "1\\n-1\\n"/);
  expect(doubtful).toContain('x >= best');
  expect(report).not.toContain('x < best');

  const stronger = await check([{ ...SAMPLES, cases: [...SAMPLES.cases, ...cases({ '1\n-1\n': -1 })] }]);
  expect(stronger).toContain('x >= best');
  expect(stronger).not.toContain('if (x > best)');
});

test("another program's solution in the same folder is left out", async () => {
  const solutions = { ...files, 'solution/other.c': main('puts("other");') };
  const { items } = await grade([{ ...PROBE, tries: 3 }], largest(), {
    rubric: { ...rubric, files: ['main.c'] },
    files: solutions,
  });
  expect(items.any.score).toBe(10);
});
