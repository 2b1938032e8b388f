import { expect, test } from 'vitest';
import { grade, program } from '../support/cli.js';

const ECHO = program('int c; while ((c = getchar()) != EOF) putchar(c);');
const io = (id, cases, rest = {}) => ({ id, kind: 'io', cases, ...rest });
const passed = (items) => Object.keys(items).filter((id) => items[id].status === 'passed');

test('each way of comparing accepts what it should, and no more', async () => {
  const one = (id, stdin, stdout, rest) => io(id, [{ stdin, stdout }], rest);
  const { items } = await grade(
    [
      one('lines', 'a \r\nb\n\n', 'a\nb'),
      one('lines-inner', 'a  b', 'a b'),
      one('exact', 'a\n', 'a\n', { compare: 'exact' }),
      one('exact-end', 'a', 'a\n', { compare: 'exact' }),
      one('tokens', 'a\n  b', 'a b', { compare: 'tokens' }),
      one('regex', 'took 12 ms', '\\d+ ms', { compare: 'regex' }),
      one('regex-miss', 'took ages', '\\d+ ms', { compare: 'regex', show: 'a time in ms' }),
      one('near', 'x=1.004', 'x=1.0', { tolerance: { abs: 0.01 } }),
      one('far', 'x=1.02', 'x=1.0', { tolerance: { abs: 0.01 } }),
      one('case', 'YES', 'yes', { ignore_case: true }),
      one('case-miss', 'YES', 'yes'),
      one('prompt', 'Enter a number: 3', '3'),
      one('no-prompt', '13', '3'),
      one('shown', 'a \nb\n', 'a\nb\n', { compare: 'exact', show: 'a and b' }),
      one('shown-less', 'a\nb\n', 'a \nb\n', { compare: 'exact', show: 'a and b' }),
      one('shown-pattern', 'a \n', '^a\\n$', { compare: 'regex', show: 'a' }),
      one('order', '2\n1', '1\n2'),
    ],
    ECHO,
  );
  expect(passed(items)).toEqual(['lines', 'exact', 'tokens', 'regex', 'near', 'case']);
  expect(items['lines-inner'].output).toContain('Only the spacing differs');
  expect(items['lines-inner'].output).toContain('+ a··b');
  expect(items['exact-end'].output).toContain('newline at the very end');
  expect(items['case-miss'].output).toContain('Only the letter case differs');
  expect([items.prompt, items['no-prompt']].map(({ output }) => output.includes('such as a prompt'))).toEqual([
    true,
    false,
  ]);
  expect(items.shown.output).toContain('Your line 1 has a space too many at its end.');
  expect(items['shown-less'].output).toContain('Your line 1 lacks a space at its end.');
  expect(items['shown-pattern'].output).toContain('a space at the end of a line');
  expect(items.order.output).toContain('in another order');
  expect(items['regex-miss'].output).toContain('a time in ms');
  expect(items['regex-miss'].output).not.toContain('\\d');
});

test('arguments, files, standard error, exit status and weights', async () => {
  const copier = program(`FILE *in = fopen(argv[1], "r"); char word[20];
    if (!in) { fputs("no file", stderr); return 3; }
    FILE *out = fopen("copy.txt", "w"); if (fscanf(in, "%19s", word) == 1) fputs(word, out);`);
  const cases = [
    { args: ['a b.txt'], inputs: { 'a b.txt': 'pear' }, outputs: { 'copy.txt': 'pear' }, weight: 2 },
    { args: ['absent'], stderr: 'no file', exit: 3, weight: 2 },
    { name: 'status', args: ['absent'] },
  ];
  const { items } = await grade([io('files', cases)], copier);
  expect(items.files.score).toBe(8);
  expect(items.files.output).toContain('exit status 3, where 0 was expected');
});

test('a case adds to the environment of its item', async () => {
  const cases = [{ stdout: 'a 1' }, { env: { B: 2 }, stdout: 'a 2' }];
  const { results } = await grade(
    [io('env', cases, { env: { A: 'a', B: 1 } })],
    program('printf("%s %s", getenv("A"), getenv("B"));'),
  );
  expect(results.score).toBe(10);
});

test('a crash is not the expected exit status 1, and says where it happened', async () => {
  const { items } = await grade([io('run', [{ exit: 1 }])], program('int *p = NULL; printf("so far");\n*p = 1;'));
  expect(items.run.score).toBe(0);
  expect(items.run.inFull).toContain('At main.c:6 your code used a NULL pointer');
  expect(items.run.inFull).toMatch(/Before the crash it printed:\n +so far/);
});

test('right output does not make up for a time-out', async () => {
  const { items } = await grade(
    [io('run', [{ stdout: 'hi' }], { limits: { time: 0.2 } })],
    program('puts("hi"); for (;;);'),
  );
  expect(items.run.score).toBe(0);
  expect(items.run.output).toMatch(/timed out[\s\S]*Usual causes[\s\S]*It printed:\n +hi/);
});

test('bytes that are not text are shown, and never written raw', async () => {
  const { items } = await grade([io('run', [{ stdout: 'ab' }])], program('fwrite("a\\0\\377\\033[2J", 1, 7, stdout);'));
  expect(items.run.output).toContain('a\\x00\\xFF\\x1B[2J');
});

test("an instructor's checker decides, and its own crash is not the student's", async () => {
  const files = {
    'even.c': program(
      'int n; FILE *f = fopen(argv[3], "r"); if (fscanf(f, "%d", &n) != 1 || n % 2) { puts("That is odd."); return 1; }',
    ),
    'broken.c': program('abort();'),
  };
  const { items } = await grade(
    [
      io('even', [{ stdin: '4' }, { stdin: '5' }], { checker: 'even.c' }),
      io('broken', [{ stdin: '4' }], { checker: 'broken.c' }),
    ],
    ECHO,
    { files },
  );
  expect(items.even.score).toBe(2.5);
  expect(items.even.output).toContain('That is odd.');
  expect(items.broken.state).toBe('pending');
});

test('case files saved on Windows mean the same', async () => {
  const files = { 'cases/a.in': '\ufeffone\r\ntwo\r\n', 'cases/a.out': Buffer.from('\ufeff8\r\n', 'utf16le') };
  const { results } = await grade(
    [io('run', 'cases')],
    program('int n = 0; while (getchar() != EOF) n++; printf("%d", n);'),
    { files },
  );
  expect(results.score).toBe(10);
});

test("a sanitizer in the course's flags does not pass a fault off as exit status 1", async () => {
  const body = `char *p = malloc(4);
    if (!strcmp(argv[1], "crash")) p[argc + 2] = 1;
    if (!strcmp(argv[1], "leak")) { p = NULL; return 0; }
    if (!strcmp(argv[1], "overflow")) printf("%d", 2147483647 + argc);
    free(p); return 1;`;
  const { items, audit } = await grade(
    [
      ...['right', 'crash', 'leak', 'overflow'].map((id) => io(id, [{ args: [id], exit: 1 }])),
      { id: 'script', kind: 'script', run: './program crash; test $? = 1' },
    ],
    program(body),
    { rubric: { build: { flags: ['-fsanitize=address,undefined', '-fno-sanitize-recover=all'] } } },
  );
  expect(passed(items)).toEqual(['right']);
  expect(items.crash.inFull).toContain('At main.c:6 your code wrote past the end');
  expect(items.leak.inFull).toContain('never freed');
  for (const kind of ['out-of-bounds', 'leak', 'overflow'])
    expect(JSON.stringify(audit)).toContain(`"faults":["${kind}"]`);
});

test('a source and an expected output in Latin-1 agree, and other bytes still count', async () => {
  const latin = (text) => Buffer.from(text, 'latin1');
  const files = { 'a/1.in': latin('é'), 'a/1.out': latin('año é'), 'b/1.in': 'é', 'b/1.out': latin('año é') };
  const source = latin(program('printf("año "); int c; while ((c = getchar()) != EOF) putchar(c);'));
  const { items } = await grade(
    [
      io('lines', 'a'),
      io('exact', 'a', { compare: 'exact' }),
      io('unconverted', 'b'),
      io('typed', [{ stdout: 'año' }]),
    ],
    { 'main.c': source },
    { files },
  );
  expect(passed(items)).toEqual(['lines', 'exact', 'typed']);
});

test('void main is named as the cause of a wrong exit status', async () => {
  const { items } = await grade([io('run', [{ stdout: 'hi' }])], '#include <stdio.h>\nvoid main(void) { puts("hi"); }');
  expect(items.run.inFull).toContain('main.c:2: main is declared void');
});

test('an exception that nothing catches is named, at its line', async () => {
  const code = '#include <stdexcept>\nint main() {\n  throw std::runtime_error("empty");\n}';
  const { items } = await grade([io('run', [{}])], { 'main.cpp': code }, { rubric: { build: { language: 'c++' } } });
  expect(items.run.inFull).toContain(
    'At main.cpp:3 your code threw an exception that nothing caught (std::runtime_error: empty)',
  );
});

test('a program that asks for a locale for its wide text gets UTF-8, and no other does', async () => {
  const wide = `#include <locale.h>\n#include <wchar.h>\n${program('setlocale(LC_ALL, argv[1]); wprintf(L"año");')}`;
  const narrow = `#include <locale.h>\n${program('printf("nombre: %s", setlocale(LC_ALL, ""));')}`;
  const cases = [
    { args: [''], stdout: 'año' },
    { args: ['es_ES.UTF-8'], stdout: 'año' },
    { args: [''], env: { LANG: 'C' }, stdout: 'a?o' },
  ];
  const criterion = (name, items) => ({ name, points: 1, files: [`${name}.c`], items });
  const criteria = [
    criterion('wide', [
      { id: 'wide', kind: 'io', cases },
      { id: 'script', kind: 'script', run: './program "" | grep año' },
    ]),
    criterion('narrow', [{ id: 'narrow', kind: 'io', cases: [{ stdout: 'nombre: C' }] }]),
  ];
  const { items } = await grade([], { 'wide.c': wide, 'narrow.c': narrow }, { rubric: { criteria } });
  for (const id of ['wide', 'script', 'narrow']) expect(items[id].status, items[id].output).toBe('passed');
});
