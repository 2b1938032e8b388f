import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { rubricOf, workspace } from '../support/cli.js';
import { deploy } from '../support/gradescope.js';
import { cases, HIDDEN, linesOf, main, regraded, SAMPLES, sum } from './course.js';

const io = (pairs) => ({ ...SAMPLES, cases: cases(pairs) });
const solved = (code, files = {}) => ({
  rubric: { solution: 'solution' },
  files: { 'solution/main.c': code, ...files },
});

test('a repair hides no fault, and a fault that has nothing to do with it does not stand in its way', async () => {
  const onHeap = (size, ...ending) =>
    `#include <stdlib.h>\n${main(
      'int count, i, total = 0; scanf("%d", &count);',
      `int *all = malloc(${size});`,
      'char *name = malloc(8); setbuf(stdout, NULL);',
      'for (i = 0; i < count; i++) all[i] = i + 1;',
      'for (i = 0; i < count; i++) total += all[i];',
      ...ending,
    )}`;
  const print = 'printf("Sum: %d\\n", total);';
  const say = (text) => `fputs("${text}\\n", stderr);`;
  const harmless = 'int spare[2] = {0}; volatile int seen = spare[count - count + 2];';
  const course = await regraded([io({ 10: 'Sum: 55', 12: 'Sum: 78', 20: 'Sum: 210' })], {
    sizeless: onHeap('count', print, 'free(name);'),
    // No candidate knows this size, so all that passes is to hide the fault.
    short: onHeap('sizeof(int) + 7', print, 'free(name);'),
    unrelated: onHeap('count * sizeof(int)', harmless, 'total += 1;', print),
    // These two say what the sanitizers and valgrind do on a machine where they cannot run.
    unsanitized: onHeap('count', say('Shadow memory range interleaves'), print, 'free(name);'),
    unchecked: onHeap(
      'count * sizeof(int)',
      say('Shadow memory range interleaves'),
      say('valgrind:  Fatal error'),
      'total += 1;',
      print,
    ),
    spelling: onHeap('count * sizeof(int) - 1', print.replace('Sum', 'sum')),
  });
  for (const name of ['sizeless', 'unsanitized'])
    expect.soft(linesOf(await course.of(name)), name).toEqual(['5: int *all = malloc(count * sizeof *all);']);
  expect.soft((await course.of('unchecked')).items.samples).toMatchObject({ state: 'pending', score: 0 });
  const short = await course.of('short');
  expect.soft([linesOf(short), short.results.score]).toEqual([undefined, 0]);
  for (const name of ['unrelated', 'spelling']) expect.soft((await course.of(name)).results.score, name).toBe(5);
});

test('a placeholder is not repaired, and an assignment in a condition becomes a comparison', async () => {
  const larger = (body) =>
    `int larger(int a, int b) { ${body} }\n${main('int a, b; scanf("%d %d", &a, &b);', 'printf("%d\\n", larger(a, b));')}`;
  const stubs = {
    returned: larger('return a; /* TODO */'),
    stored: larger('int result = a; return result;'),
    printed: main('int a, b; scanf("%d %d", &a, &b);', 'printf("%d\\n", a);'),
  };
  const course = await regraded([io({ '1 4': 4, '3 9': 9 })], stubs);
  for (const name of Object.keys(stubs)) expect.soft(linesOf(await course.of(name)), name).toBeUndefined();

  const mark = main('int n; scanf("%d", &n);', 'if (n = 50) puts("pass");', 'else puts("fail");');
  for (const [pairs, meant] of [
    [{ 50: 'pass', 20: 'fail', 49: 'fail' }, '=='],
    [{ 50: 'pass', 20: 'fail', 75: 'pass' }, '>='],
  ]) {
    const marks = await regraded([io(pairs)], { mark });
    expect.soft(linesOf(await marks.of('mark'))).toEqual([`4: if (n ${meant} 50) puts("pass");`]);
  }
});

test('a table of the visible answers is flagged for staff, keeps its points, and is not repaired', async () => {
  const read = 'int a, b; scanf("%d %d", &a, &b);';
  const table = (...slip) =>
    main(read, 'if (a == 1) puts("Sum: 10");', 'if (a == 3) puts("Sum: 12");', 'if (a == 7) puts("Sum: 7");').replace(
      slip[0] ?? '',
      slip[1] ?? '',
    );
  const students = {
    table: table(),
    slip: table('a == 3', 'a == 4'),
    array: main(read, 'int sums[] = {10, 12, 0, 7};', 'printf("Sum: %d\\n", sums[a / 2]);'),
    honest: sum('int from', 'fputs("From 7 to 12", stderr); char spare[12]; int base = 10, from'),
  };
  const course = await regraded([SAMPLES], students);
  const seen = async (name) => {
    const { results, audit } = await course.of(name);
    expect(JSON.stringify(results)).not.toContain('constants');
    return [results.score, audit.review.map(({ reason }) => /as constants/.test(reason))];
  };
  const expected = [
    [10, [true]],
    [6.67, [true]],
    [10, [true]],
    [10, []],
  ];
  expect(await Promise.all(Object.keys(students).map(seen))).toEqual(expected);
  expect(course.printed).toContain('3 to review');
  await course.regrade();
  expect(await Promise.all(Object.keys(students).map(seen))).toEqual(expected);
});

test('a table of words is flagged, unless the task calls for one', async () => {
  const flagged = async (course, name) => (await course.of(name)).audit.review.length > 0;
  const read = 'int n; scanf("%d", &n);';
  const primes = await regraded(
    [io({ 7: 'prime', 13: 'prime', 9: 'composite', 20: 'composite' })],
    {
      table: main(read, 'puts(n == 7 || n == 13 ? "prime" : "composite");'),
      honest: main(read, 'int d = 2; while (n % d) d++;', 'puts(d == n ? "prime" : "composite");'),
    },
    { rubric: { repair: false } },
  );
  expect([await flagged(primes, 'table'), await flagged(primes, 'honest')]).toEqual([true, false]);

  const days = (second) => main(read, `printf("%d\\n", n == 2 ? ${second} : (n + n / 8) % 2 ? 31 : 30);`);
  const right = days(28);
  const months = await regraded(
    [io({ 1: 31, 2: 28, 4: 30 })],
    { right, slip: right.replace('n == 2', 'n != 2') },
    solved(right),
  );
  expect([await flagged(months, 'right'), (await months.of('slip')).results.score]).toEqual([false, 5]);
});

const YES_OR_NO = main(
  'int a, b; scanf("%d %d", &a, &b);',
  'if (a % b == 0) printf("yes\\n");',
  'else printf("no\\n");',
);

test('the solution confirms a repair from a zip that does not hold it', async () => {
  const items = [{ ...io({ '4 2': 'yes', '10 5': 'yes' }), compare: 'exact' }];
  const rubric = rubricOf(items, { solution: 'solution', repair: { credit: 0.5, show: 'fix' } });
  const cwd = await workspace({ 'rubric.yaml': rubric, 'solution/main.c': `${YES_OR_NO}// Top secret\n` });
  const zip = await deploy(cwd);
  const wrong = await zip.submit({ 'main.c': YES_OR_NO.replace('a % b == 0', 'a < b + b') });
  expect([wrong.results.score, wrong.results.output ?? '']).toEqual([0, expect.not.stringContaining('close')]);
  // No visible case shows the second slip.
  const twice = await zip.submit({ 'main.c': YES_OR_NO.replace('yes', 'Yes').replace('no\\n', 'no') });
  expect([twice.results.score, twice.results.output]).toEqual([5, expect.stringContaining('lines 4 and 5')]);
  expect(await fs.readFile(join(cwd, '.rubricate/witness.json'), 'utf8')).not.toContain('secret');
});

test("a generator's inputs confirm a repair", async () => {
  const probe = { id: 'probe', kind: 'probe', generator: 'gen.sh', tries: 1, weight: 0, visibility: 'hidden' };
  const course = await regraded(
    [SAMPLES, probe],
    { right: sum('<=', '<'), partly: sum('Sum', 'sum', 'total += i;', 'total += i % 100 * (i < 100);') },
    solved(sum(), { 'gen.sh': '#!/bin/sh\necho $(($1 % 3)) $((150 + $1 % 4))\n' }),
  );
  expect([(await course.of('right')).results.score, (await course.of('partly')).results.score]).toEqual([5, 0]);
});

test('an input that the statement rules out rejects no repair', async () => {
  const read =
    'int n, i, key, all[20]; scanf("%d", &n); for (i = 0; i < n; i++) scanf("%d", &all[i]); scanf("%d", &key);';
  const linear = main(read, 'for (i = 0; i < n && all[i] != key; i++);', 'printf("%d\\n", i < n ? i : -1);');
  const binary = main(
    read,
    'int low = 0, high = n - 1, at = -1;',
    'while (low < high) { i = (low + high) / 2; if (all[i] == key) at = i; if (all[i] < key) low = i + 1; else high = i - 1; }',
    'printf("%d\\n", at);',
  );
  const lists = io({ '5\n2 9 14 30 41\n41': 4, '4\n11 20 25 60\n20': 1, '6\n7 8 15 22 37 50\n16': -1 });
  const search = await regraded([lists, { ...HIDDEN, weight: 0 }], { binary }, solved(linear));
  expect(linesOf(await search.of('binary'))).toEqual([expect.stringContaining('while (low <= high)')]);

  const day = (check, offset) =>
    main('int d, m; scanf("%d %d", &d, &m);', check, `printf("Day %d\\n", (m - 1) * 30 + d${offset});`);
  const strict = day('if (d > 30 || m > 12 || d % 3) { puts("Invalid date"); return 0; }', '');
  const dates = await regraded([io({ '3 1': 'Day 3', '30 12': 'Day 360' })], { lax: day('', ' + 1') }, solved(strict));
  expect((await dates.of('lax')).results.score).toBe(5);
});
