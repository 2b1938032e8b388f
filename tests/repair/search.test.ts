import { expect, test } from 'vitest';
import { rubricOf, workspace } from '../support/cli.js';
import { deploy } from '../support/gradescope.js';
import { review } from '../support/review.js';
import { cases, HIDDEN, linesOf, main, regraded, SAMPLES, sum } from './course.js';

test('finds the line and the kind of each usual slip', async () => {
  const slips = {
    comma: [sum('%d %d', '%d,%d'), 'a wrong input format', '4: scanf("%d %d", &from, &to);'],
    address: [sum('&to', 'to'), 'a missing or extra &', '4: scanf("%d %d", &from, &to);'],
    bound: [sum('<=', '<'), 'a wrong comparison operator', '5: for (i = from; i <= to; i++)'],
    endless: [sum('i++', 'i *= 1'), 'a wrong arithmetic operator', '5: for (i = from; i <= to; i += 1)'],
    start: [sum('= 0', '= 1'), 'a missing or wrong initial value', '3: int from, to, i, total = 0;'],
    stray: [sum('i++)', 'i++);'), 'a stray semicolon', '5: for (i = from; i <= to; i++)'],
    spelling: [sum('Sum', 'Summ'), 'a misspelt message', '7: printf("Sum: %d\\n", total);'],
    semicolon: [sum('+= i;', '+= i'), 'missing or misplaced punctuation', '6: total += i;'],
    name: [sum('scanf', 'scnaf'), 'a misspelt name', '4: scanf("%d %d", &from, &to);'],
    latin1: [
      { 'main.c': Buffer.from(sum('<=', '/* até */ <'), 'latin1') },
      'a wrong comparison operator',
      '5: for (i = from; i /* até */ <= to; i++)',
    ],
  };
  const students = Object.fromEntries(Object.entries(slips).map(([name, [code]]) => [name, code]));
  const course = await regraded([SAMPLES], {
    ...students,
    right: sum(),
    three: sum('<=', '<', 'Sum', 'sum', '&to);', '&to)'),
  });
  for (const [name, [, slip, line]] of Object.entries(slips)) {
    const outcome = await course.of(name);
    expect.soft([outcome.audit.repair?.slip, linesOf(outcome), outcome.results.score], name).toEqual([slip, [line], 5]);
  }
  expect((await course.of('three')).audit.repair.edits.map(({ line }) => line)).toEqual([4, 5, 7]);
  expect((await course.of('right')).audit.repairs).toBeUndefined();
});

test('is not put off by a case that runs long', async () => {
  const long = { ...SAMPLES, cases: [...cases({ '-2000 2000': 'Sum: 0' }), ...SAMPLES.cases] };
  const slow = sum('Sum', 'sum', 'total += i;', '{ int k; for (k = from; k <= to; k++) if (k == i) total += i; }');
  expect(linesOf(await (await regraded([long], { slow })).of('slow'))).toEqual(['7: printf("Sum: %d\\n", total);']);
});

test('repairs a library against its unit tests, C++, and a project with a Makefile', async () => {
  const tests = `#include <assert.h>\nint larger(int, int);
void test_first(void) { assert(larger(5, 3) == 5); }\nvoid test_second(void) { assert(larger(2, 7) == 7); }\n`;
  const larger = (name, operator) => `int ${name}(int a, int b) {\nif (a ${operator} b) return a;\nreturn b;\n}\n`;
  const unit = await regraded(
    [{ id: 'unit', kind: 'unit', tests: 'tests.c' }],
    { operator: larger('larger', '<'), name: larger('largr', '>'), stub: 'int larger(int a, int b) { return 0; }\n' },
    { files: { 'tests.c': tests } },
  );
  expect(linesOf(await unit.of('operator'))).toEqual(['2: if (a > b) return a;']);
  expect(linesOf(await unit.of('name'))).toEqual(['1: int larger(int a, int b) {']);
  expect(linesOf(await unit.of('stub'))).toBeUndefined();

  const checked = ['scanf', 'if (!scanf', '&to);', '&to)) return 1;'];
  const code = sum('<=', '<', 'stdio.h', 'cstdio', 'total = 0', 'total{}', ...checked);
  const made = await regraded(
    [SAMPLES],
    { s: { 'src/main.cpp': code, Makefile: 'sum: src/main.cpp\n\tg++ -Werror -O2 -o sum src/main.cpp\n' } },
    { rubric: { build: { language: 'c++', make: { program: 'sum' } } } },
  );
  expect((await made.of('s')).audit.repair.edits).toMatchObject([{ file: 'src/main.cpp', line: 5 }]);
});

test('gives back a share of each test, and follows the rubric without a compiler', async () => {
  const items = [
    { id: 'builds', kind: 'compile' },
    SAMPLES,
    HIDDEN,
    { ...SAMPLES, id: 'gated', requires: ['samples'] },
    // The slip passes this case, and the repair fails it.
    { ...HIDDEN, id: 'lucky', cases: cases({ '1 3': 'Sum: 3' }) },
  ];
  const course = await regraded(items, { bound: sum('<=', '<'), broken: sum('+= i;', '+= i') });
  const scores = async (name) => (await course.of(name)).results.tests.map(({ score }) => score);
  expect(await scores('bound')).toEqual([2, 1, 1.5, 0, 2]);
  expect(await scores('broken')).toEqual([0, 1, 1, 0, 0]);
  const { results } = await course.of('bound');
  expect(results.output).toContain('One small change on line 5 of main.c makes all the tests that you can see pass.');
  expect(results.output).toContain('you get back 1 point on those tests');
  expect(JSON.stringify(results)).not.toContain('i <= to');
  expect(await course.run('explain', 'run/bound/audit.json')).toContain('+ for (i = from; i <= to; i++)');

  const rescored = async (repair) => {
    await course.change({ repair });
    await course.run('rescore', 'run');
    return course.of('bound');
  };
  const full = await rescored({ credit: 1, show: 'fix' });
  expect([full.results.score, full.results.output]).toEqual([8, expect.stringContaining('i <= to')]);
  const silent = await rescored({ show: 'none' });
  expect([silent.results.score, silent.results.output]).toEqual([5, expect.not.stringContaining('change')]);
  // Another limit is another search, and until then the items keep their own points.
  const stale = await rescored({ credit: 1, max_tokens: 3 });
  expect([stale.results.score, stale.items.hidden.state, stale.items.lucky.state]).toEqual([5, 'pending', 'graded']);
  const server = await review(course.folder);
  const { whole } = await server.call('class');
  const { cells } = whole.students.find(({ name }) => name === 'bound');
  expect(cells[whole.items.findIndex(({ id }) => id === 'hidden')].state).toBe('pending');
  await server.stop();
  await course.regrade();
  expect((await course.of('bound')).results.score).toBe(8);
});

test('writes no answer into a program, even where there is one case', async () => {
  const read = 'int a, b; scanf("%d %d", &a, &b);';
  const hopeless = {
    skeleton: main(),
    reads: main(read),
    text: main(read, 'printf("Sum: 2\\n");'),
    label: main(read, 'printf("Sum: \\n");'),
    argument: main(read, 'printf("Sum: %d\\n", 0);'),
    variable: main(read, 'int total = 0;', 'printf("Sum: %d\\n", total);'),
    branch: main(read, 'int total = 0;', 'if (a > 9) total = b;', 'printf("Sum: %d\\n", total);'),
    echo: main(read, 'printf("Sum: %d\\n", a);'),
    stub: `int add(int a, int b) { return 0; }\n${main(read, 'printf("Sum: %d\\n", add(a, b));')}`,
    starter: main(read, 'printf("Sum: %d\\n", a * b);'),
  };
  const course = await regraded(
    [{ ...SAMPLES, cases: cases({ '2 -1': 'Sum: 1' }) }],
    {
      ...hopeless,
      operator: main(read, 'printf("Sum: %d\\n", a - b);'),
      spelling: main(read, 'printf("sum:%d\\n", a + b);'),
    },
    { rubric: { starter: 'starter.c' }, files: { 'starter.c': hopeless.starter } },
  );
  for (const name of Object.keys(hopeless)) expect.soft(linesOf(await course.of(name)), name).toBeUndefined();
  for (const name of ['operator', 'spelling']) expect.soft((await course.of(name)).results.score, name).toBe(5);

  const words = await regraded([{ ...SAMPLES, cases: cases({ 7: 'prime' }) }], {
    other: main('puts("composite");'),
    misspelt: main('puts("pirme");'),
  });
  expect([linesOf(await words.of('other')), linesOf(await words.of('misspelt'))]).toEqual([
    undefined,
    ['3: puts("prime");'],
  ]);
});

test('repairs from inside a zip, and sends the student to one place where that will do', async () => {
  const items = [{ ...SAMPLES, compare: 'exact', cases: cases({ 4: 'even', 7: 'odd' }) }];
  const cwd = await workspace({ 'rubric.yaml': rubricOf(items, { repair: true }) });
  const code = main('int n; scanf("%d", &n);', 'if (n % 2) printf("odd");', 'else printf("even");');
  const { results } = await (await deploy(cwd, { args: ['--no-check'] })).submit({ 'main.c': code });
  expect([results.score, results.output]).toEqual([0, expect.stringContaining('One small change on line 6 ')]);
});
