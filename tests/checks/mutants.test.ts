import { expect, test } from 'vitest';
import { grade, HEADERS } from '../support/cli.js';

const library = (limit, release) =>
  `${HEADERS}/* SECRET */\nint count(const char *text) { char *copy = strdup(text); int n = strlen(copy); ${release}; return n ${limit}; }\n`;
const COURSE = {
  'solution/count.c': library('', 'free(copy)'),
  'solution/count.h': 'int count(const char *text);\n',
  'solution/main.c': 'int main(void) { return 0; }\n',
  'bugs/off_by_one.c': library('+ 1', 'free(copy)'),
  'bugs/leak.c': library('', 'copy = NULL'),
  'bugs/long_text.c': library('% 5', 'free(copy)'),
};
const ITEMS = [
  { id: 'builds', kind: 'compile' },
  {
    id: 'tests',
    kind: 'mutants',
    tests: 'my_test.c',
    against: ['bugs/off_by_one.c', 'bugs/leak.c', 'bugs/long_text.c'],
  },
];

async function gradeTests(tests, files = {}) {
  const work = {
    'main.c': COURSE['solution/main.c'],
    ...(tests && { 'my_test.c': `#include <assert.h>\n#include "count.h"\n${tests}\n` }),
  };
  const { items, results } = await grade(ITEMS, work, {
    files: { ...COURSE, ...files },
    rubric: { solution: 'solution' },
  });
  expect(items.builds.score).toBe(5);
  expect(results.output + items.tests.output).not.toContain('SECRET');
  return items.tests;
}

test.each([
  ['void test_short(void) { assert(count("ab") == 2); }', 3.33, 'They miss long_text.'],
  ['int main(void) { assert(count("abcdef") == 6); }', 5, 'catch 3 of 3'],
  [
    'const char *text;\nvoid test_a(void) { assert(count(text) == 2); }\nint main(void) { text = "ab"; test_a(); assert(count("abcdef") == 6); }',
    5,
    'catch 3 of 3',
  ],
  ['void test_a(void) { assert(count("") == 0); }\nint main(void) { test_a(); assert(0); }', 0, 'my_test.c did not'],
  ['void test_a(void) { assert(count("") == 0); }\nvoid test_b(void) { assert(0); }', 0, 'and test_b did not'],
  ['#include "count.c"\nvoid test_a(void) { assert(count("") == 0); }', 0, 'count.c: No such file'],
  ['int unused;', 0, 'holds no test'],
  ['', 0, 'my_test.c is missing'],
])('the tests %j earn %d', async (tests, score, message) => {
  expect(await gradeTests(tests)).toMatchObject({
    score: expect.closeTo(score, 1),
    inFull: expect.stringContaining(message),
  });
});

test('a faulty version that does not compile is our fault, and is not caught', async () => {
  const result = await gradeTests('void test_a(void) { assert(count("") == 0); }', {
    'bugs/leak.c': 'int count(const char *text) { oops }',
  });
  expect(result.state).toBe('pending');
});
