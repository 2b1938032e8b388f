/** A course that builds with -fsanitize itself, under each kind of item that runs a case. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { grade, HEADERS, program, rubricate, rubricOf, workspace } from '../support/cli.js';

const build = { flags: ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'] };

const LIBRARY = `${HEADERS}int right(int n) { return n; }
int overflow(int n) { int *p = malloc(n * sizeof *p); p[n] = 1; free(p); return n; }
int leak(int n) { for (int i = 0; i < 9; i++) strdup("kept")[0] = 0; return n; }
int too_big(int n) { return 2147483647 + n; }
int quit(int n) { exit(n); }\n`;
const suite = (name, expected = 1) =>
  `#include <assert.h>\nint ${name}(int);\nvoid test_it(void) { assert(${name}(1) == ${expected}); }\n`;

test('a unit test that the sanitizer stops names the fault', async () => {
  const names = ['right', 'overflow', 'leak', 'too_big', 'quit'];
  const files = { ...Object.fromEntries(names.map((name) => [`${name}.c`, suite(name)])), 'both.c': suite('leak', 2) };
  const units = [...names, 'both'].map((name) => ({ id: name.replace('_', '-'), kind: 'unit', tests: `${name}.c` }));
  const { items } = await grade(units, { 'lib.c': LIBRARY }, { files, rubric: { build } });

  expect(Object.keys(items).filter((id) => items[id].score > 0)).toEqual(['right']);
  expect(items.overflow.output).toContain('The test was stopped by the sanitizer');
  expect(items.overflow.inFull).toContain('At lib.c:5 your code wrote past the end of the block allocated at lib.c:5');
  expect(items.leak.inFull).toContain('code allocated memory that is never freed');
  expect(items['too-big'].inFull).toContain('At lib.c:7 your code computed');
  expect(items.both.output).toContain('This check was false');
  const blamed = Object.keys(items).filter((id) => items[id].output.includes('ended the whole program'));
  expect(blamed).toEqual(['quit']);
});

test("a student's test that the sanitizer stops on correct code is told so, and a stopped mutant is caught", async () => {
  const count = (last) => `${HEADERS}int count(int n) { char *p = malloc(n); p[${last}] = 1; free(p); return n; }\n`;
  const files = { 'solution/count.c': count('n - 1'), 'bugs/count.c': count('n') };
  const tests = (body) => `${HEADERS}#include <assert.h>\nint count(int);\nvoid test_it(void) { ${body} }\n`;
  const { items } = await grade(
    ['good', 'leaky'].map((id) => ({ id, kind: 'mutants', tests: `${id}.c`, against: ['bugs/count.c'] })),
    {
      'count.c': count('0'),
      'good.c': tests('assert(count(2) == 2);'),
      'leaky.c': tests('for (int i = 0; i < 9; i++) assert(strdup("kept"));'),
    },
    { files, rubric: { build, solution: 'solution' } },
  );
  expect(items.good.output).toContain('catch 1 of 1');
  expect(items.leaky.score).toBe(0);
  expect(items.leaky.output).toMatch(/test_it did not\. The sanitizer/);
});

const OVERFLOWS = program('puts("early"); fflush(stdout); int *p = malloc(4); p[argc] = 1; free(p); return 1;');

test("a sanitizer's stop never counts as the exit status that a case expects", async () => {
  const cases = [1, 86].map((exit) => ({ exit }));
  const { items } = await grade([{ id: 'run', kind: 'io', cases }], OVERFLOWS, { rubric: { build } });
  expect(items.run.output).toContain('0 of 2 cases passed');
});

test('check --update takes no output from a solution that the sanitizer stops', async () => {
  const item = { id: 'run', kind: 'io', cases: [{ name: 'fails', exit: 1, stdout: { file: 'fails.out' } }] };
  const cwd = await workspace({
    'rubric.yaml': rubricOf([item], { build, solution: 'solution' }),
    'solution/main.c': OVERFLOWS,
    'fails.out': 'as it was',
  });
  const { exitCode, stderr } = await rubricate(['check', '--update'], { cwd });
  expect(stderr).toMatch(/On "fails" the solution was stopped by the sanitizer:[\s\S]*heap-buffer-overflow/);
  expect([exitCode, await fs.readFile(join(cwd, 'fails.out'), 'utf8')]).toEqual([2, 'as it was']);
});
