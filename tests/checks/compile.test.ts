import { expect, test } from 'vitest';
import { grade, program } from '../support/cli.js';

const builds = { id: 'builds', kind: 'compile', warnings: 'deny' };
const runs = { id: 'runs', kind: 'io', cases: [{ stdout: 'hi' }] };

test('a warning fails the compile item alone', async () => {
  const { items } = await grade([builds, runs], program('int unused;\nputs("hi");'));
  expect([items.builds.score, items.runs.score]).toEqual([0, 5]);
  expect(items.builds.output).toMatch(/main\.c:5: warning: unused variable/);
});

test('errors lead with the first, at the path that the student knows', async () => {
  const { items } = await grade([builds, runs], program('int a = 1\nb = 2;\nc = 3;'));
  expect(items.builds.inFull).toMatch(/The first error:\n +main\.c:6: error: expected/);
  expect(items.builds.inFull).toContain('missing semicolon');
  expect(items.builds.output).not.toContain('/tmp');
  expect(items.runs).toMatchObject({ score: 0, state: 'graded', status: 'failed' });
});

test("a beginner's usual error is explained", async () => {
  const { items } = await grade([builds], 'int main(void) { }\n', {
    rubric: { build: { flags: ['-ansi', '-Wall', '-Werror'] } },
  });
  expect(items.builds.inFull).toContain('That goes for main too. This assignment treats warnings as errors.');
});

test('a pragma that silences warnings earns nothing', async () => {
  const { items } = await grade(
    [builds],
    `#pragma GCC diagnostic ignored "-Wunused-variable"\n${program('int unused;')}`,
  );
  expect(items.builds.score).toBe(0);
});

test('a flag that gcc does not know is our fault', async () => {
  const { items, audit } = await grade([builds], program(''), { rubric: { build: { flags: ['-Wnonsense'] } } });
  expect(items.builds.state).toBe('pending');
  expect(audit.review[0].reason).toContain('-Wnonsense');
});

test("several files are linked, and a provided header replaces the student's copy", async () => {
  const code = {
    'main.c': `#include "Limit.h"\nint twice(int);\n${program('printf("%d", twice(LIMIT));')}`,
    'lib/twice.c': 'int twice(int n) { return 2 * n; }',
    'limit.h': '#define LIMIT 1',
  };
  const { results } = await grade([builds, { ...runs, cases: [{ stdout: '42' }] }], code, {
    rubric: { build: { provide: ['course/limit.h'] } },
    files: { 'course/limit.h': '#define LIMIT 21\n' },
  });
  expect(results.score).toBe(10);
});

test('a missing program costs only its own criterion', async () => {
  const criterion = (name) => ({ name, points: 5, files: [`${name}.c`], items: [{ ...runs, id: name }] });
  const { items } = await grade(
    [],
    { 'first.c': program('puts("hi");') },
    { rubric: { criteria: [criterion('first'), criterion('second')] } },
  );
  expect([items.first.score, items.second.score, items.second.state]).toEqual([5, 0, 'skipped']);
  expect(items.second.output).toContain('second.c is missing');
});

test('a Makefile builds the program, for the memory check too', async () => {
  const code = {
    Makefile: 'app: main.c\n\tgcc -DWORD=\'"hi"\' -o app main.c\n',
    'main.c': program('char *p = malloc(9);\nputs(strcpy(p, WORD)); p = NULL;'),
  };
  const memory = { id: 'memory', kind: 'memory', of: ['runs'] };
  const { items } = await grade([runs, memory], code, { rubric: { build: { make: { program: 'app' } } } });
  expect([items.runs.score, items.memory.score]).toEqual([5, 0]);
  expect(items.memory.inFull).toMatch(/main\.c:5 .*never freed/);
});

test('a source that another includes is named as the cause', async () => {
  const { items } = await grade([builds], {
    'main.c': `#include "util.c"\n${program('')}`,
    'util.c': 'int twice(int n) { return 2 * n; }',
  });
  expect(items.builds.inFull).toContain('main.c has #include "util.c", so util.c is compiled twice');
});

test('the faults that warnings show are named, for the textbook', async () => {
  const { audit } = await grade([builds], program('int n; printf("%s", n); undeclared();'));
  expect(JSON.stringify(audit)).toMatch(/"faults":\["format","undeclared","uninitialised"\]/);
});
