import { expect, test } from 'vitest';
import { endOfMatch } from '../../src/checks/output/search.js';
import { grade, program } from '../support/cli.js';

/** Asks until it gets a positive height. Its argument picks a way of doing that, or a mistake. */
const STEPS = `#include <poll.h>\n#include <unistd.h>\n#define IS(name) (argc > 1 && !strcmp(argv[1], name))\n${program(`
  char line[99] = ""; int height = 0, *nowhere = NULL;
  do {
    if (IS("slow")) usleep(150000);
    if (IS("bold")) printf("\\033[1m");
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
  const right = ['plain', 'slow', 'stderr', 'read', 'poll', 'bold', 'leaks'];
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
    expect(items[id].inFull).toMatch(message);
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
  ['Number:', '\x1b[1mNumber:\x1b[0m ', 'lines', true],
  ['Sum: 12\n', '\x1b]0;title\x07Sum: \x1b[1;32m12\x1b(B\x1b[m\n', 'tokens', true],
  ['^Sum: \\d+$', 'Sum: \x1b[32m12\x1b[0m', 'regex', true],
  ['\\x1b\\[31mNo', '\x1b[31mNo', 'regex', true],
  ['\x1b[31mNo', '\x1b[32mNo', 'lines', false],
  ['No', '\x1b[31mNo', 'exact', false],
  ['1', '\x1b[1mnone', 'lines', false],
  ['Boxes: 3', 'Boxes: 3\x1b[0m5', 'lines', false],
  ['Boxes: 3', 'Boxes: 3,000', 'lines', false],
  ['Boxes: 3', "Boxes: 3'000'000.", 'tokens', false],
  ['Boxes: 3', 'Boxes: 3e+06', 'lines', false],
  ['500', 'Boxes: 1,500', 'lines', false],
  ['0', '0x1f', 'lines', false],
  ['Boxes: 3,000', 'Boxes: 3,000.', 'lines', true],
  ['Boxes: 3', 'Boxes: 3, eggs: 100', 'lines', true],
  ['3', '2,3,400,5', 'lines', true],
  ['a', 'año', 'lines', false],
  ['está', 'están', 'lines', false],
  ['结果', '计算结果是', 'lines', true],
])('%j in %j, by %s: %s', (expected, output, mode, isFound) => {
  expect(endOfMatch(expected, output, { mode, ignoreCase: false }) !== undefined).toBe(isFound);
});

test('a tolerance holds in a dialogue', () => {
  const near = { mode: 'lines', ignoreCase: false, tolerance: { abs: 0.05, rel: 0 } };
  expect(endOfMatch('mean  0.00', 'mean 9.00, mean -0.01!', near)).toBe(21);
  expect(endOfMatch('mean 0.00', 'mean 0.10', near)).toBeUndefined();
});

test('the next step is looked for after the last, whatever escapes stood before', () => {
  const output = '\x1b[1mone\x1b[0m two';
  expect(output.slice(endOfMatch('one', output, { mode: 'lines', ignoreCase: false }))).toBe('\x1b[0m two');
});

/** A shell with job control, whose one command is "nap". Its argument picks a way of doing that, or a mistake. */
const SHELL = `#include <signal.h>\n#include <sys/wait.h>\n#include <unistd.h>\n#define IS(name) (!strcmp(argv[1], name))
static volatile pid_t job; static void pass_on(int number) { if (job) kill(-job, number); }\n${program(`
  char line[99]; int status, hasGroups = !IS("one-group");
  if (setpgid(0, 0)) return 1;
  signal(SIGTTOU, SIG_IGN);
  if (!IS("dies")) signal(SIGINT, pass_on), signal(SIGQUIT, pass_on);
  if (!IS("stops")) signal(SIGTSTP, pass_on);
  while (printf("$ "), fgets(line, 99, stdin)) {
    if (IS("quits")) return 0;
    if (line[0] == 'f') { puts("nap"); if (IS("hands-over")) tcsetpgrp(0, job); kill(job, SIGCONT); }
    else if ((job = fork()) == 0) {
      if (hasGroups) setpgid(0, 0);
      if (IS("hands-over")) tcsetpgrp(0, getpid());
      if (IS("late")) usleep(200000);
      signal(SIGINT, SIG_DFL), signal(SIGQUIT, SIG_DFL), signal(SIGTSTP, SIG_DFL);
      puts("zzz");
      while (IS("spins")) continue;
      execlp("sleep", "sleep", "99", NULL);
    }
    waitpid(job, &status, IS("misses-stops") ? 0 : WUNTRACED);
    tcsetpgrp(0, getpid());
    if (!IS("silent")) printf(WIFSTOPPED(status) ? "Stopped\\n" : "Signal %d\\n", WTERMSIG(status));
  }`)}`;

test('signals are typed to a shell while its job runs', async () => {
  const nap = [{ send: 'nap' }, { expect: 'zzz' }];
  const steps = [
    ...[...nap, { signal: 'TSTP' }, { expect: 'Stopped' }, { send: 'fg' }, { signal: 'INT' }, { expect: 'Signal 2' }],
    ...[...nap, { signal: 'QUIT' }, { expect: 'Signal 3' }, { eof: true }],
  ];
  const item = (id, rest = {}) => ({
    id,
    kind: 'io',
    cases: [{ args: [id], steps, ...rest }],
    limits: { time: 1, wall: id === 'misses-stops' ? 0.8 : 5 },
  });
  const right = ['passes-on', 'hands-over', 'one-group', 'late', 'spins'];
  const wrong = {
    dies: /Ctrl-C ended the program itself[\s\S]*\$ ‹nap›\n +zzz\n +‹Ctrl-Z›\n +Stopped\n +\$ ‹fg›\n +nap\n +‹Ctrl-C›/,
    stops: /Ctrl-Z suspended the program itself/,
    silent: /After Ctrl-Z was typed, the program waited for input without printing what was expected/,
    'misses-stops': /timed out[\s\S]*‹Ctrl-Z›/,
  };
  const { items } = await grade(
    [
      ...[...right, ...Object.keys(wrong)].map((id) => item(id)),
      item('quits', { steps: [{ send: 'nap' }, { signal: 'INT' }] }),
      item('ends-as-asked', { args: ['dies'], steps: [{ expect: '$' }, { signal: 'INT' }], exit: 130 }),
      { id: 'clean', kind: 'memory', of: ['passes-on', 'ends-as-asked'] },
    ],
    SHELL,
  );
  for (const id of [...right, 'ends-as-asked', 'clean']) expect(items[id].status, items[id].output).toBe('passed');
  for (const [id, message] of Object.entries({ ...wrong, quits: /should have kept running until Ctrl-C was typed/ })) {
    expect(items[id].score).toBe(0);
    expect(items[id].inFull).toMatch(message);
  }
});
