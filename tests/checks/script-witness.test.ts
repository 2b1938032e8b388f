/** The solution's run says what a whole report holds, and a zero needs proof. */
import { join } from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { grade, gradeIn, program, rubricate, rubricOf, workspace } from '../support/cli.js';
import { deploy } from '../support/gradescope.js';

const script = (id, run, rest = {}) => ({ id, kind: 'script', run, ...rest });
const criteriaOf = (rows) => rows.map(([item]) => ({ name: item.id, points: 12, items: [item] }));

/** Each row is an item, its fraction or "pending", and what the student or else the staff are told. */
function expectRows({ items, audit }, rows) {
  for (const [{ id }, fraction, message] of rows) {
    const isPending = fraction === 'pending';
    const reason = audit.review.find((each) => each.id === id)?.reason;
    expect.soft([id, items[id].state], reason).toEqual([id, isPending ? 'pending' : 'graded']);
    expect.soft(items[id].score, id).toBeCloseTo(isPending ? 0 : 12 * fraction, 1);
    expect.soft(isPending ? reason : items[id].output, id).toMatch(message);
    expect.soft(items[id].output, id).not.toContain('secret');
  }
}

/** `./program` succeeds for the solution alone. Given words, it prints each, and the student's crashes at "crash". */
const printer = (isRight) =>
  program(`for (int i = 1; i < argc; i++)
    if (strcmp(argv[i], "crash")) puts(argv[i]); else if (${Number(!isRight)}) abort();
    return argc == 1 && ${Number(!isRight)};`);
const gradeAgainstSolution = (rows, files = {}) =>
  grade([], printer(false), {
    files: { 'solution/main.c': printer(true), ...files },
    rubric: { criteria: criteriaOf(rows), solution: 'solution' },
  });
const either = (right, wrong) => `if ./program; then ${right}; else ${wrong}; fi`;
const lines = (...all) => `printf '%s\\n' ${all.map((line) => `'${line.replaceAll("'", `'"'"'`)}'`).join(' ')}`;
const json = (value) => lines(JSON.stringify(value, null, 4));

const CMOCKA = `#include <stdarg.h>
#include <stddef.h>
#include <setjmp.h>
#include <stdlib.h>
#include <cmocka.h>
static void passes(void **state) {}
static void later(void **state) { skip(); }
static void leaves(void **state) { if (system("./program")) exit(0); }
int main(void) {
  const struct CMUnitTest first[] = { cmocka_unit_test(passes), cmocka_unit_test(later) };
  const struct CMUnitTest second[] = { cmocka_unit_test(passes), cmocka_unit_test(leaves), cmocka_unit_test(passes) };
  return cmocka_run_group_tests(first, NULL, NULL) + cmocka_run_group_tests(second, NULL, NULL);
}`;
const CTEST = `add_test(a ./a)\nadd_test(b ./b)\nadd_test(c ./c)\nadd_test(d ./d)
add_test(off false)\nset_tests_properties(off PROPERTIES DISABLED TRUE)\n`;
const ctest = script(
  'ctest',
  `for n in a $(./program && echo b c d); do cp /bin/true $n; done; ctest --output-junit r.xml`,
  {
    support: 'CTestTestfile.cmake',
    report: 'junit',
    report_file: 'r.xml',
  },
);

test("a test that the solution reported and the student's run lacks has failed", async () => {
  const [tap, junit, results] = ['tap', 'junit', 'gradescope'].map(
    (report) =>
      (id, run, rest = {}) =>
        script(id, run, { report, ...rest }),
  );
  const cmocka = (format) => `gcc groups.c -lcmocka && CMOCKA_MESSAGE_OUTPUT=${format} ./a.out`;
  const two = `./program 'ok 1 - adds' crash 'ok 2 - sorts' 1..2; ./program 'ok 1 - reads' 'ok 2 - writes' 1..2`;
  const shown = { name: 'shown', score: 1, max_score: 1 };
  const hidden = { name: 'secret', score: 3, max_score: 3, visibility: 'hidden' };
  const suite = (body) => `<testsuite><testcase name="a"/><testcase name="b">${body}</testcase></testsuite>`;
  const rows = [
    [tap('two', two), 3 / 4, /3 of 4[\s\S]*"sorts".* failed\. It gave no result/],
    [tap('unnumbered', './program ok crash ok 1..2; ./program ok ok 1..2'), 3 / 4, /3 of 4/],
    [tap('planned', `./program 1..2 'ok 1 - adds' crash 'ok 2 - sorts'`), 1 / 2, /"sorts".* failed/],
    [tap('at-once', './program crash ok 1..1'), 0, /stopped before they had all run/],
    [tap('cmocka-tap', cmocka('TAP'), { support: 'groups.c' }), 2 / 4, /"leaves".* failed/],
    [junit('cmocka-xml', cmocka('XML'), { support: 'groups.c' }), 1 / 4, /"leaves".* failed/],
    [ctest, 1 / 4, /1 of 4[\s\S]*Unable to find executable/],
    [
      junit('skips', either(lines(suite('')), lines(suite('<skipped message="no list"/>')))),
      1 / 2,
      /skipped[\s\S]*no list/,
    ],
    [junit('half', either(lines(suite('')), lines(suite('').slice(0, -23)))), 1 / 2, /"b" failed/],
    [junit('unbuilt', `${either('cp program tests', ':')}; ./tests '${suite('')}'`), 0, /stopped before/],
    // gradescope-utils leaves a test out if it calls skipTest.
    [
      results('skip-test', either(json({ tests: [shown, hidden], score: 4 }), json({ tests: [shown], score: 1 }))),
      1 / 4,
      /A hidden test failed/,
    ],
    [
      results(
        'killed',
        `${lines('{"tests": [{"name": "secret",')}; ./program crash && ${lines('"status": "passed"}]}')}`,
      ),
      0,
      /stopped before/,
    ],
    [
      tap(
        'timed',
        either(lines('1..2', 'ok 1 - in 3 ms', 'ok 2 - b'), lines('1..2', 'ok 1 - in 9 ms', 'not ok 2 - b')),
      ),
      1 / 2,
      /1 of 2/,
    ],
    [
      tap('padded', either(lines('1..1', 'ok 1 - a'), lines('1..2', 'ok 1 - x', 'ok 2 - y', '1..1', 'not ok 1 - a'))),
      0,
      /0 of 1/,
    ],
    [tap('only', two, { only: ['re*', 'writes'] }), 1, /2 of 2/],
    [tap('except', two, { except: ['re*', 'writes'] }), 1 / 2, /1 of 2/],
    [tap('weights', two, { weights: { sorts: 9 } }), 1 / 4, /3 of 4/],
    [
      results('chosen', either(json({ tests: [shown, hidden] }), json({ tests: [shown] })), { only: 'shown' }),
      1,
      /1 of 1/,
    ],
    [tap('no-such', two, { only: 'nothing*' }), 'pending', /"nothing\*" under "only" matches no test/],
  ];
  const outcome = await gradeAgainstSolution(rows, { 'groups.c': CMOCKA, 'CTestTestfile.cmake': CTEST });
  expectRows(outcome, rows);
  expect(outcome.audit.review.find(({ id }) => id === 'skips').reason).toContain('ran for the solution');
});

test('a report is read as its tool means it, and one that cannot be read is never shown', async () => {
  const results = (id, value, rest = {}) => script(id, json(value), { report: 'gradescope', ...rest });
  const tests = [
    { name: 'shown', score: 1, max_score: 1, status: 'passed' },
    { name: 'secret', score: 0, max_score: 1, status: 'failed', output: 'secret', visibility: 'after_published' },
  ];
  const leaderboard = [
    { name: 'Speed', value: null, order: 'desc' },
    { name: 'Size', value: 3, order: 'asc' },
  ];
  const passed = { name: 'a', status: 'passed' };
  const rows = [
    [results('leaderboard', { tests, leaderboard, execution_time: '0.00', score: 1 }), 1 / 2, /a hidden test/i],
    [results('null', { score: null, tests: [tests[0]] }), 1, /1 of 1/],
    [results('null-test', { tests: [{ ...tests[0], score: null, output: null }], leaderboard: null }), 1, /1 of 1/],
    [results('status', { tests: [passed] }), 1, /1 of 1/],
    [results('unweighted', { score: 0, tests: [passed, { status: 'failed' }] }), 1 / 2, /Test 2 failed/],
    [results('nonsense', { tests, score: 'many' }), 'pending', /not a whole report/],
    [results('empty', {}), 'pending', /not a whole report/],
    [
      script('hangs', `${lines('{"tests": [{"name": "secret",')}; sleep 9`, {
        report: 'gradescope',
        limits: { wall: 0.3 },
      }),
      'pending',
      /timed out/,
    ],
    [script('skip', lines('1..2', 'ok 1', 'not ok 2 # SKIP'), { report: 'tap' }), 1, /1 of 1/],
    [script('two', lines('ok 1', 'ok 1', 'ok 2', '1..2'), { report: 'tap' }), 'pending', /not a whole report/],
    [script('unnamed', lines('1..2', 'ok 1 - a'), { report: 'tap', only: 'a' }), 'pending', /not a whole report/],
    [ctest, 1 / 4, /1 of 4/],
    [script('module', 'python3 -c "import no_such_module"'), 'pending', /needs no_such_module/],
    [
      script('tool', `python3 -c "import subprocess; subprocess.run(['no-such-tool'])"`),
      'pending',
      /needs no-such-tool/,
    ],
    [
      results('caught', { tests: [{ ...tests[1], output: "[Errno 2] No such file or directory: 'valgrind'" }] }),
      'pending',
      /needs valgrind/,
    ],
    [script('midway', 'no-such-tool; exit 1'), 'pending', /needs no-such-tool/],
    [script('pauses', './program; exit 1'), 0, /Not passed/],
    [script('error', `echo cannot make the folder; ${lines('{"score": 0.5}')}`), 1 / 2, /cannot make the folder/],
    [script('same-line', `printf hi; ${lines('{"score": 0.25, "message": "{so so}"}')}`), 1 / 4, /hi[\s\S]*so so/],
  ];
  const outcome = await grade([], program('system("no-such-pause"); return 1;'), {
    files: { 'CTestTestfile.cmake': CTEST },
    rubric: { criteria: criteriaOf(rows) },
  });
  expectRows(outcome, rows);
  expect(outcome.results.leaderboard).toEqual([leaderboard[1]]);
  const { cases } = outcome.audit.findings.find(({ id }) => id === 'leaderboard').measured;
  expect(cases[1]).toMatchObject({ name: '', standIn: { kind: 'hidden-test' } });
});

test("a zero needs proof, and a score may be read from a driver's text", async () => {
  const driver = (id, run, rest = {}) =>
    script(id, run, { score: { pattern: '^Index = (\\d+)', out_of: 80 }, ...rest });
  const [full, half] = ['Index = 80', 'Index = 40'];
  const raises = 'python3 -c "raise ValueError"';
  const rows = [
    [script('proven', './program'), 0, /Not passed/],
    [script('always', 'echo no table; exit 1'), 'pending', /fails on the solution[\s\S]*no table/],
    [script('one-test', lines('1..2', 'ok 1', 'not ok 2 - odd'), { report: 'tap' }), 'pending', /solution[\s\S]*"odd"/],
    [script('slow', either(lines('{"score": 0.9}'), lines('{"score": 0.5}'))), 1 / 2, /Partly/],
    [script('optional', 'no-such-tool; ./program'), 0, /Not passed/],
    [
      script('raises', either(json({ score: 1 }), raises), { report: 'gradescope', out_of: 1 }),
      'pending',
      /ValueError/,
    ],
    [driver('text', either(lines(full), lines('trace 3 is slow', half))), 1 / 2, /gave 50%[\s\S]*trace 3 is slow/],
    [driver('before', either(lines(full), lines(full, half))), 1 / 2, /gave 50%/],
    [driver('after', either(lines(full), lines(half, full))), 1 / 2, /gave 50%/],
    [driver('running', either(lines('Index = 8', full), lines('Index = 8', half))), 1 / 2, /gave 50%/],
    [driver('enough', either(lines(full), lines(half)), { full_marks: 0.5 }), 1, /50% earns full marks/],
    [driver('errors', either(lines(full), lines('Ended with 3 errors'))), 0, /without giving a score[\s\S]*3 errors/],
    [driver('then-dies', `${lines(full)}; ./program crash`), 0, /aborted/],
    [driver('wild', either(lines(full), lines('Index = 81'))), 'pending', /from 0 to 80/],
    [driver('never', lines('Total 80')), 'pending', /solution[\s\S]*matches the pattern/],
  ];
  const outcome = await gradeAgainstSolution(rows);
  expectRows(outcome, rows);
  expect(outcome.audit.review.find(({ id }) => id === 'after').reason).toContain('the lowest was taken');
});

test("a program that prints the driver's line itself is flagged", async () => {
  const item = script('speed', './program', { score: { pattern: '= (\\d+)/100', out_of: 100 } });
  const { audit } = await grade([item], program('puts("Perf index = 100/100");'));
  expect(audit.review).toMatchObject([{ reason: expect.stringContaining('main.c holds the words') }]);
});

test.each([
  [{ score: { pattern: 'Score: \\d+', out_of: 1 } }, 'exactly one group'],
  [{ score: { pattern: '(', out_of: 1 } }, 'Invalid regular expression'],
  [{ score: { pattern: '(\\d)', out_of: 1 }, report: 'tap' }, 'either "score" or "report"'],
  [{ only: 'a' }, '"only" needs "report"'],
])('a script with %j is refused', async (keys, message) => {
  const cwd = await workspace({ 'rubric.yaml': rubricOf([script('a', 'true', keys)]) });
  expect(await rubricate(['check'], { cwd })).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test('the zip knows the tests without the solution, and a module that only the image lacks is not a zero', async () => {
  // Once the module is in the zip, removing it there stands for an image that lacks it.
  const runner = `import json, subprocess
tests = [{"name": "a", "score": 1, "max_score": 1}]
try:
    import helper
    if subprocess.run(["./program"]).returncode == 0: tests.append({"name": "b", "score": 1, "max_score": 1})
except ImportError as error:
    tests.append({"name": "test_b", "status": "failed", "output": str(error)})
print(json.dumps({"tests": tests}))`;
  const item = script('old', 'python3 run.py', { support: 'old', report: 'gradescope' });
  const folder = await workspace({
    'rubric.yaml': rubricOf([item], { solution: 'solution' }),
    'solution/main.c': program(''),
    'submission/main.c': printer(false),
    'old/run.py': runner,
    'old/helper.py': '',
  });
  const { root, files, submit } = await deploy(folder, { args: ['--no-check'] });
  expect(Object.keys(files).filter((name) => name.startsWith('solution'))).toEqual([]);
  expect((await gradeIn(folder)).results.score).toBe(5);
  expect((await submit({ 'main.c': printer(false) })).results.score).toBe(5);
  await fs.remove(join(root, 'source/old/helper.py'));
  const { results } = await submit({ 'main.c': program('') });
  expect(results.tests[0].extra_data.state).toBe('pending');
});

test('check grades the starter, tries a generator twice, and says what it cannot notice', async () => {
  const checked = async (items, rest, files) =>
    rubricate(['check'], { cwd: await workspace({ 'rubric.yaml': rubricOf(items, rest), ...files }) });
  const files = { 'starter/main.c': program('puts("0");'), 'solution/main.c': program('puts("0");') };
  const cases = [{ stdout: '0' }, { stdout: '1' }];
  const tap = script('tap', 'echo 1..1; echo not ok', { report: 'tap' });
  const alone = await checked([{ id: 'runs', kind: 'io', cases }, tap], { starter: 'starter' }, files);
  expect(alone.stdout).toMatch(/missing from the report of "tap" cannot be noticed[\s\S]*starter earns 50% of "runs"/);

  const probe = (id) => ({ id, kind: 'probe', generator: `${id}.sh`, tries: 2 });
  const { stdout, exitCode } = await checked(
    [probe('clock'), probe('seeded')],
    { starter: 'starter', solution: 'solution' },
    { ...files, 'clock.sh': '#!/bin/sh\ndate +%s', 'seeded.sh': '#!/bin/sh\necho $1' },
  );
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ The starter earns full marks[\s\S]*✗ clock\.sh.* two different inputs for the seed 1/);
  expect(stdout).not.toContain('seeded.sh');
});

test('staff are told where the exit status contradicts a report without failures', async () => {
  const run = `${lines('1..1', 'ok 1 adds')}; ./program`;
  const { items, audit } = await gradeAgainstSolution([[script('tap', run, { report: 'tap' })]]);
  expect(items.tap.score).toBe(6);
  expect(audit.review).toMatchObject([{ id: 'tap', reason: expect.stringContaining('holds no failure') }]);
});
