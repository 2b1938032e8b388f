import { expect, test } from 'vitest';
import { grade, HEADERS, program } from '../support/cli.js';

async function broken(rules, code) {
  const { items } = await grade(
    Object.entries(rules).map(([id, rule]) => ({ id, kind: 'rule', ...rule })),
    code,
    { rubric: { build: { flags: ['-O2'] } } },
  );
  expect(Object.values(items).map(({ state }) => state)).not.toContain('pending');
  return Object.fromEntries(
    Object.entries(items).flatMap(([id, { status, output }]) => (status === 'failed' ? [[id, output]] : [])),
  );
}

test('calls are read from the object, as they were written', async () => {
  const code = `#define CALL(a, b) a##b\n${program('char s[] = "gets(s)"; /* qsort(s) */\nprintf("hi\\n"); int n; if (scanf("%d", &n)) CALL(str, tok)(s, " ");')}`;
  const result = await broken(
    {
      innocent: { forbid: ['gets', 'qsort', 'puts'] },
      macro: { forbid: ['strtok'] },
      renamed: { forbid: ['scanf'] },
      present: { require: ['printf', 'scanf'] },
      absent: { require: ['qsort'] },
    },
    code,
  );
  expect(Object.keys(result)).toEqual(['macro', 'renamed', 'absent']);
  expect(result.macro).toContain('main.c:7: strtok may not be used');
});

test('headers count where the student includes them', async () => {
  const result = await broken(
    { direct: { forbid_headers: ['string.h'] }, other: { forbid_headers: ['math.h', 'stddef.h'] } },
    `// #include <math.h>\n${program('')}`,
  );
  expect(Object.keys(result)).toEqual(['direct']);
});

const CONSTRUCTS = ['goto', 'globals', 'recursion', 'loops'];
const forbidEach = Object.fromEntries(CONSTRUCTS.map((name) => [name, { forbid_constructs: [name] }]));

test('each construct is found', async () => {
  const code = `${HEADERS}static int calls;\nint odd(int n);\nint even(int n) { return n ? odd(n - 1) : ++calls; }\nint odd(int n) { return n && even(n - 1); }\nint main(void) { while (getchar() > 0) goto end;\nend: return 0; }`;
  expect(Object.keys(await broken(forbidEach, code))).toEqual(CONSTRUCTS);
});

test('what only looks like one is not', async () => {
  const code = `#include <assert.h>\n#define ONCE(x) do { x; } while (0)\nconst int limit = 3;\nstruct point { int x; };\nenum { A };\ntypedef int number;\nint f(void);\n${program('static int local; assert(!local); ONCE(puts("goto for"));')}`;
  expect(await broken({ ...forbidEach, wanted: { require_constructs: ['recursion'] } }, code)).toEqual({
    wanted: expect.stringContaining('requires recursion'),
  });
});

test('length counts lines of code, and an else-if does not nest', async () => {
  const code =
    'int main(int n, char **v) {\n/* note */\n\nif (n == 1) return 1;\nelse if (n == 2) {\nwhile (*v) v++;\n}\nreturn 0;\n}\n';
  const result = await broken(
    {
      seven: { max_function_lines: 7 },
      six: { max_function_lines: 6 },
      two: { max_nesting: 2 },
      one: { max_nesting: 1 },
    },
    code,
  );
  expect(Object.keys(result)).toEqual(['six', 'one']);
});
