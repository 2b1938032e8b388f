import { expect, test } from 'vitest';
import { firstWrongCharacter } from '../../src/checks/output/first-wrong.js';
import { lineOf, traced, valuesIn } from './course.js';

/** An item for each case, so that each is traced. The first argument picks the program's fault. */
const itemsFor = (cases) =>
  Object.entries(cases).map(([id, each]) => ({ id, kind: 'io', cases: [{ name: id, args: [id], ...each }] }));

const FAULTY = `#include <stdio.h>
#include <stdlib.h>
struct node { int value; struct node *next; };
int second(struct node *list) {
  return list->next->value; /* null */
}
void primes(int limit) {
  for (int i = 1; i <= limit; i++) {
    int j = 2;
    while (j < i && i % j) j++;
    if (j >= i)
      printf("é %d\\n", i); /* prints */
  }
}
int sum_to(int n) {
  int sum; /* declared */
  for (int i = 1; i <= n; i++)
    sum += i; /* read */
  return sum;
}
int halve(int n, int step) {
  int passes = 0;
  while (n != 1) { /* loop */
    for (int k = 0; k < 2; k++) passes++;
    n -= step;
  }
  return passes;
}
int main(int argc, char **argv) {
  int n, step;
  struct node one = {7, NULL};
  scanf("%d %d", &n, &step);
  switch (argv[argc - 1][0]) {
  case 'p': primes(n); break;
  case 'n': printf("%d\\n", second(&one)); /* calls */ break;
  case 'u': printf("%d\\n", sum_to(n)); break;
  case 'e': case 's': halve(n, step); break;
  case 'h': {
    int *counts = malloc(n * sizeof *counts);
    counts[0] = n;
    printf("%d\\n", counts[0] + counts[1]); /* heap */
    break;
  }
  default:
    puts("first"); /* last output */
    if (n > 2)
      return 0; /* early */
    puts("second");
  }
  return 0;
}
`;
const at = (mark, source = FAULTY, file = 'main.c') => ({ file, line: lineOf(source, mark) });
const rubric = { limits: { time: 0.3 } };

test('a crash, a wrong character, missing output and an unset variable each get their line and values', async () => {
  const cases = {
    primes: { stdin: '5', stdout: 'é 2\né 3\né 5\n' },
    null: { stdout: '7\n' },
    missing: { stdin: '3', stdout: 'first\nsecond\n' },
    unset: { stdin: '4', stdout: '-1\n' },
  };
  const { traces, results } = await traced(itemsFor(cases), FAULTY, { rubric });

  expect(traces.primes).toMatchObject({ event: { kind: 'printed', character: '1' }, at: at('prints') });
  expect(valuesIn(traces.primes)).toEqual({ i: '1', j: '2', limit: '5' });
  expect(traces.null).toMatchObject({
    event: { kind: 'fault' },
    calls: [
      { function: 'second', at: at('null */') },
      { function: 'main', at: at('calls') },
    ],
  });
  expect(valuesIn(traces.null)).toEqual({ 'list->next->value': 'invalid', 'list->next': 'NULL' });
  expect(traces.missing).toMatchObject({
    event: { kind: 'ended', lacksOutput: true, lastPrintedAt: at('last output') },
    at: at('early'),
  });
  expect(traces.unset.neverSet).toEqual({ name: 'sum', declaredAt: at('declared'), usedAt: at('read */') });
  expect(valuesIn(traces.unset)).toEqual({ sum: 'never-set', i: '1', n: '4' });
  expect(JSON.stringify(results)).toContain(
    `The first wrong character, the \`1\`, was printed by line ${at('prints').line} of main.c, when \`i\` was 1`,
  );
});

test('an endless loop is told from one that still moves, and unset memory on the heap is named', async () => {
  const cases = {
    endless: { stdin: '5 0', stdout: '' },
    slow: { stdin: '4 2', stdout: '' },
    heap: { stdin: '4', stdout: '-1\n' },
  };
  const { traces } = await traced(itemsFor(cases), FAULTY, { rubric });
  expect(traces.endless).toMatchObject({
    event: { kind: 'looped', repeats: true, changing: ['passes'] },
    at: at('loop */'),
  });
  expect(valuesIn(traces.endless)).toEqual({ n: '5', step: '0' });
  expect(traces.slow).toMatchObject({ event: { repeats: false, changing: ['n', 'passes'] }, at: at('loop */') });
  expect(traces.heap.neverSet).toEqual({ name: 'counts[1]', usedAt: at('heap') });
  expect(valuesIn(traces.heap)).toMatchObject({ 'counts[0]': '4', 'counts[1]': 'never-set' });
});

const SLIPS = `#include <stdio.h>
int odd(int n);
int even(int n) { return n == 0 ? 1 : odd(n - 1); }
int odd(int n) {
  return n == 1 ? 1 : even(n - 1);
}
int main(int argc, char **argv) {
  int n, at, unread, c, v[3] = {4, 5, 6};
  scanf("%d %d %d", &n, &at, &unread);
  if (argv[1][0] == 'd')
    return v[at] % n + unread;
  if (argv[1][0] == 'r')
    return even(n);
  while (argv[1][0] == 's' && n > 0)
    printf("%d %d,", n--, at);
  while (argv[1][0] == 'c' && (c = getchar()) != EOF)
    putchar(c);
}
`;

test('values are those that the line worked with, wherever the sanitizer keeps them and whatever the file is called', async () => {
  const cases = {
    divides: { stdin: '0 2', stdout: '' },
    recurses: { stdin: '3 0 0', stdout: '' },
    steps: { stdin: '3 7 0', stdout: '3 7,1 7,' },
    copies: { stdin: '0 0 0a b', stdout: 'a c' },
  };
  const { traces, results } = await traced(itemsFor(cases), { 'lição.c': SLIPS }, { rubric: { files: ['*.c'] } });
  expect(valuesIn(traces.divides)).toMatchObject({ 'v[at]': '6', at: '2', n: '0', unread: 'never-set' });
  expect(traces.recurses.event.firstCalls.map((call) => `${call.function} ${call.arguments[0].text}`)).toEqual([
    'even 3',
    'odd 2',
    'even 1',
    'odd 0',
    'even -1',
    'odd -2',
  ]);
  expect(JSON.stringify(results)).toContain('odd, where n = -2');
  expect(valuesIn(traces.steps)).toEqual({ at: '7', 'argv[1][0]': "'s'" });
  expect(valuesIn(traces.copies)).toMatchObject({ c: "'b' (98)" });
});

test.each([
  ['0 7 0', '0 7 ', undefined],
  ['0 7 0\n', '0 7 \n', { offset: 4, character: '\n' }],
  ['0 7 0\n', '0 7  \n', { offset: 4, character: ' ' }],
  ['0 70\n', '0 7 \n', { offset: 3, character: ' ' }],
])('where %j is expected, no right space of %j is blamed', (expected, actual, wrong) => {
  expect(firstWrongCharacter(Buffer.from(expected), Buffer.from(actual), { mode: 'lines' }, new Map())).toEqual(wrong);
});

const GREETER = `#include <iostream>
#include <string>
#include <vector>
int main() {
  std::ios::sync_with_stdio(false);
  std::vector<int> seen = {4, 5};
  std::string name;
  int i;
  std::cout << "Name? ";
  std::cin >> name >> i; // asks
  if (name == "Bo")
    std::cin >> i; // again
  std::cout << "Hello, " << name << ' ' << seen[i] << '\\n'; // greets
}
`;

test("a dialogue with a C++ program that make builds shows the library's values", async () => {
  const talk = (name) => ({ steps: [{ expect: 'Name?' }, { send: `${name} 1` }, { expect: `Hello, ${name} 4` }] });
  const { traces } = await traced(
    itemsFor({ wrong: talk('Ada'), waits: talk('Bo') }),
    {
      'src/greet.cpp': GREETER,
      Makefile: 'greet:\n\tcd src && g++ -O2 greet.cpp -o ../greet\n',
    },
    { rubric: { files: ['src/*.cpp', 'Makefile'], build: { make: { program: 'greet' } } } },
  );
  const place = (mark) => at(mark, GREETER, 'src/greet.cpp');
  expect(traces.wrong).toMatchObject({ event: { kind: 'printed', character: '5' }, at: place('greets') });
  expect(valuesIn(traces.wrong)).toEqual({ name: '"Ada"', 'seen[i]': '5', i: '1' });
  expect(traces.waits).toMatchObject({ event: { kind: 'waited' }, at: place('again') });
});

const MEAN = `#include <assert.h>
double mean(const char *label, int total, int count) {
  int left = count - 1;
  assert(left != 0); /* asserts */
  if (count < 0) return 0;
  return total / count; /* returns */
}
int bump(int *counts) {
  return counts[1] + 1; /* bumps */
}
`;
const MEAN_TESTS = `#include <assert.h>
double mean(const char *, int, int);
void test_half(void) {
  for (int total = 2; total < 9; total++)
    assert(mean("marks", total, 2) == total / 2.0);
}
void test_one(void) { assert(mean("one", 3, 1) == 3); }
int bump(int *);
void test_bump(void) { int given[2]; given[0] = 1; assert(bump(given) == -5); }
`;

test("a unit test's failure shows the call that it made, and a failed assert its values", async () => {
  const unit = { kind: 'unit', tests: 'tests.c' };
  const { audit, results, traces } = await traced(
    [
      { ...unit, id: 'mean', except: ['*bump'] },
      { ...unit, id: 'bump', only: ['*bump'] },
    ],
    MEAN,
    {
      files: { 'tests.c': MEAN_TESTS },
    },
  );
  const [half, one] = audit.traced[0].traces;
  expect(half).toMatchObject({ event: { kind: 'returned', function: 'mean', result: '1.0' }, at: at('returns', MEAN) });
  expect(valuesIn({ values: half.event.arguments })).toEqual({ total: '3', count: '2' });
  expect(one).toMatchObject({ event: { kind: 'fault' }, calls: [{ function: 'mean', at: at('asserts', MEAN) }] });
  expect(valuesIn(one)).toEqual({ left: '0' });
  expect(traces.bump.at).toEqual(at('bumps', MEAN));
  expect([valuesIn(traces.bump), traces.bump.event.result]).toEqual([{ 'counts[1]': 'never-set' }, undefined]);
  expect(JSON.stringify(results)).toContain('It returned 1.0 at line 6');
});
