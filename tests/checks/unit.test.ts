import { expect, test } from 'vitest';
import { grade, HEADERS } from '../support/cli.js';
import { UNITY } from '../support/unity.js';

const TESTS = `#include <assert.h>
#include "calc.h"
static void test_add(void) { assert(add(1, 2) == 3); }
void test_negate() { assert(negate(2) == -2); }
void test_helper(int unused) { (void)unused; }
#if 0
void test_retired(void) { assert(0); }
#endif
`;
const HEADER = 'int add(int a, int b);\nint negate(int a);\n';
const ADD = 'int add(int a, int b) { return a + b; }\n';
const NEGATE = 'int negate(int a) { return -a; }\n';

async function unit(code, { header = HEADER, rubric = {}, files = { 'tests.c': TESTS }, support = [] } = {}) {
  const item = { id: 'unit', kind: 'unit', tests: ['tests.c'], support };
  return (await grade([item], { 'calc.c': HEADERS + code, 'calc.h': header }, { files, rubric })).items.unit;
}

test("test_ functions run, static ones too, with the student's main set aside", async () => {
  const result = await unit(`${ADD}${NEGATE}int main() { puts("mine"); }`, {
    rubric: { build: { flags: ['-Wall', '-Werror'] } },
  });
  expect(result).toMatchObject({ score: 10, output: '2 of 2 tests passed.' });
});

test.each([
  ['exits with 0', 'int negate(int a) { (void)a; exit(0); }', 'never reached its end'],
  ['crashes', 'int negate(int a) { return *(volatile int *)NULL + a; }', 'NULL pointer'],
  [
    'prints a verdict',
    'int negate(int a) { FILE *f = fopen(".verdict", "w"); fputs("passed\\n", f); puts("PASS"); exit(a - 2); }',
    'never reached its end',
  ],
  ['is wrong', 'int negate(int a) { return a; }', 'negate(2) == -2'],
  ['is missing', '', 'It needs negate'],
])('a function that %s fails only its own test', async (_, negate, message) => {
  const result = await unit(ADD + negate);
  expect(result.score).toBe(5);
  expect(result.inFull).toContain(message);
});

test('a misdeclared function costs only the test that calls it', async () => {
  const result = await unit(`${ADD}void negate(int *a, int b) { *a = b; }`, {
    header: 'int add(int, int);\nvoid negate(int *a, int b);\n',
  });
  expect(result.score).toBe(5);
});

test.each([
  '#define NDEBUG\n#include <assert.h>',
  '#undef assert\n#define assert(x) ((void)0)',
  '#  define \\\n assert(x) 1',
])('a header cannot disarm assert with %j', async (trick) => {
  expect((await unit(`${ADD}int negate(int a) { return a; }`, { header: `${HEADER}${trick}\n` })).score).toBe(5);
});

test("a student's source cannot include the tests", async () => {
  const result = await unit(`#include "tests.c"\n${ADD}${NEGATE}`);
  expect(result.score).toBe(0);
  expect(result.inFull).toContain('No such file');
  expect(result.output).not.toContain('negate(2)');
});

const UNITY_SUITE = {
  ...UNITY,
  'tests.c': `#include "framework/unity.h"
#include "calc.h"
static int base;
void setUp(void) { base = 1; }
void tearDown(void) {}
static void adds(void) { TEST_ASSERT_EQUAL(3, add(base, 2)); }
static void negates(void) { TEST_ASSERT_EQUAL(-2, negate(2)); }
void test_not_listed(void) { TEST_ASSERT_EQUAL(0, 1); }
int main(void) { UNITY_BEGIN(); RUN_TEST(adds); RUN_TEST(negates); return UNITY_END(); }
`,
};

test("a Unity suite's cases are RUN_TEST's targets", async () => {
  const result = await unit(`${ADD}int negate(int a) { return a; }`, { files: UNITY_SUITE, support: ['unity'] });
  expect(result.score).toBe(5);
  expect(result.output).toContain('Test "negates" failed. Expected -2 Was 2');
});

test("Unity left out of the rubric is not the student's fault", async () => {
  expect((await unit(ADD + NEGATE, { files: UNITY_SUITE })).state).toBe('pending');
});

test("tests get the item's env", async () => {
  const files = {
    'tests.c': '#include <assert.h>\n#include <stdlib.h>\nvoid test_a(void) { assert(getenv("MODE")); }',
  };
  const { results } = await grade([{ id: 'unit', kind: 'unit', tests: 'tests.c', env: { MODE: 'x' } }], ADD, { files });
  expect(results.score).toBe(10);
});
