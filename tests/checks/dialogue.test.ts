import { expect, test } from 'vitest';
import { endOfMatch } from '../../src/checks/output/search.js';
import { grade, program } from '../support/cli.js';

/** Asks until it gets a positive height. Its argument picks a way of doing that, or a mistake. */
const STEPS = `#include <poll.h>\n#include <unistd.h>\n#define IS(name) (argc > 1 && !strcmp(argv[1], name))\n${program(`
  char line[99] = ""; int height = 0, *nowhere = NULL;
  do {
    if (IS("slow")) usleep(150000);
    if (!IS("silent")) fprintf(IS("stderr") ? stderr : stdout, IS("lower") ? "height: " : "Height: ");
    if (IS("poll")) poll(&(struct pollfd){0, POLLIN, 0}, 1, -1);
    if (IS("read") || IS("poll") ? read(0, line, 98) <= 0 : !fgets(line, 99, stdin)) { puts("Bye"); return 0; }
    height = atoi(line);
    if (IS("sleeps")) sleep(9);
    while (IS("spins")) continue;
    if (IS("crashes")) *nowhere = 1;
  } while (height < 1 && !IS("accepts"));
  for (int row = 1; row <= height + IS("taller"); row++) printf("%.*s\\n", row, "#####");
  if (IS("lingers")) getchar();
  if (IS("leaks")) for (int i = 0; i < 9; i++) nowhere = malloc(4);`)}`;

test('a dialogue follows the state of the program, and is shown as a transcript', async () => {
  const steps = [
    { expect: 'Height:' },
    { send: '-1' },
    { waits: true },
    { send: '2' },
    { expect: '#\n##\n', compare: 'exact' },
  ];
  const item = (id, rest = {}) => ({
    id,
    kind: 'io',
    cases: [{ args: [id], steps, ...rest }],
    limits: { time: 0.2, wall: 0.8 },
  });
  const right = ['plain', 'slow', 'stderr', 'read', 'poll', 'leaks'];
  const wrong = {
    silent: /At the start, the program waited for input without printing what was expected/,
    lower: /Only the letter case differs/,
    accepts: /After "-1" was typed, the program should have waited for input, but it ended[\s\S]*Height: ‹-1›/,
    sleeps: /timed out[\s\S]*Height: ‹-1›/,
    spins: /timed out[\s\S]*Height: ‹-1›/,
    crashes: /Height: ‹-1›[\s\S]*used a NULL pointer/,
    taller: /After "2" was typed, the output differs at line 3[\s\S]*Height: ‹-1›\n +Height: ‹2›\n +#\n/,
    lingers: /still waiting for input when it should have ended/,
  };
  const { items } = await grade(
    [
      ...[...right, ...Object.keys(wrong)].map((id) => item(id)),
      item('rejects', { steps: [{ send: '' }, { waits: true }] }),
      item('ends', { steps: [{ expect: 'H\\w+:', compare: 'regex' }, { eof: true }, { expect: 'Bye' }] }),
      { id: 'clean', kind: 'memory', of: ['plain', 'rejects'] },
      { id: 'leaky', kind: 'memory', of: ['leaks'] },
    ],
    STEPS,
  );
  for (const id of [...right, 'rejects', 'ends', 'clean']) expect(items[id].status, items[id].output).toBe('passed');
  for (const [id, message] of Object.entries({ ...wrong, leaky: /never freed[\s\S]*What we typed/ })) {
    expect(items[id].score).toBe(0);
    expect(items[id].output).toMatch(message);
  }
});

test.each([
  ['valid', 'It is invalid.', 'lines', false],
  ['Total: 1', 'Total: 12', 'lines', false],
  ['1', 'x = -1', 'lines', false],
  ['Total: 1', 'Total: 1.5', 'lines', false],
  ['Total: 1', 'Sum? Total: 1.', 'lines', true],
  ['a\nb\n', 'a \r\nb', 'lines', true],
  ['#\n', '##x', 'lines', false],
  ['Name: ', 'Name:', 'lines', true],
  ['a (b)', 'a\n  (b)', 'tokens', true],
  ['b', 'ab', 'exact', false],
])('%j in %j, by %s: %s', (expected, output, mode, isFound) => {
  expect(endOfMatch(expected, output, { mode, ignoreCase: false }) !== undefined).toBe(isFound);
});

test('a tolerance holds in a dialogue', () => {
  const near = { mode: 'lines', ignoreCase: false, tolerance: { abs: 0.05, rel: 0 } };
  expect(endOfMatch('mean  0.00', 'mean 9.00, mean -0.01!', near)).toBe(21);
  expect(endOfMatch('mean 0.00', 'mean 0.10', near)).toBeUndefined();
});
