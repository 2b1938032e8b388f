/** A suite is graded as its own runner would grade it. */
import { join } from 'node:path';
import { execa } from 'execa';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { grade, gradeIn, HEADERS, rubricate, rubricOf, under, workspace } from '../support/cli.js';
import { deploy } from '../support/gradescope.js';
import { UNITY, UNITY_FIXTURE } from '../support/unity.js';

const HEADER = `#ifdef __cplusplus
extern "C" {
#endif
int twice(int n); int next(void); void reset(void); int leave(int n); void need(int fact);
#ifdef __cplusplus
}
#endif
`;
const library = ({ twice = '2 * n', reset = 'count = 0', leave = '' } = {}) => ({
  'lib.h': HEADER,
  'lib.c': `${HEADERS}static int count;
int twice(int n) { return ${twice}; }
int next(void) { return ++count; }
void reset(void) { ${reset}; }
int leave(int n) { ${leave}; return n; }
void need(int fact) { if (!fact) abort(); }
`,
});
const WRONG = library({ twice: 'n == 2 ? 5 : 2 * n', reset: '', leave: 'exit(0)' });
const CMOCKA = ['setjmp', 'stdarg', 'stddef', 'cmocka'].map((name) => `#include <${name}.h>\n`).join('');
const ASSERT = '#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n';
const withLibrary = (files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, `#include "lib.h"\n${text}\n`]));

/** Each file of `suites` is an item, under its stem, with the keys that `keys` adds. */
function course(suites, { keys = {}, files = {}, items = [], solution = false, submission = WRONG, rubric = {} } = {}) {
  const units = Object.keys(suites).map((tests) => {
    const id = tests.replace(/\..*/, '');
    return { id, kind: 'unit', tests, ...keys[id] };
  });
  return workspace({
    'rubric.yaml': rubricOf([...units, ...items], { ...(solution && { solution: 'solution' }), ...rubric }),
    ...withLibrary(suites),
    ...files,
    ...under('solution', library()),
    ...under('submission', submission),
  });
}

/** For each item, its cases. A failed one has a minus before it. */
async function casesIn(folder, path = 'submission') {
  const { audit, items } = await gradeIn(folder, { path });
  const cases = Object.fromEntries(
    audit.findings.map(({ id, measured, review }) => [
      id,
      measured?.cases.map(({ name, credit }) => (credit ? name : `-${name}`)).join(' ') ?? review,
    ]),
  );
  return { cases, items, audit };
}

test('without a solution, main says what the tests are, and sets them up', async () => {
  const suites = {
    loop: `#include "unity.h"
static int n;
static void doubles(void) { TEST_ASSERT_EQUAL(2 * n, twice(n)); }
static void one(void) { TEST_ASSERT_EQUAL(2, twice(1)); }
static void two(void) { TEST_ASSERT_EQUAL(4, twice(2)); }
int main(void) { void (*all[])(void) = { one, two }; UNITY_BEGIN();
  for (n = 0; n < 4; n++) RUN_TEST(doubles);
  for (int i = 0; i < 2; i++) RUN_TEST(all[i]);
  return UNITY_END(); }`,
    group: `#include "unity_fixture.h"
static int base;
TEST_GROUP(Twice);
TEST_SETUP(Twice) { base = 1; }
TEST_TEAR_DOWN(Twice) {}
TEST(Twice, One) { TEST_ASSERT_EQUAL(2, twice(base)); }
TEST(Twice, Two) { TEST_ASSERT_EQUAL(4, twice(base + 1)); }
int main(void) { RUN_TEST_CASE(Twice, One); RUN_TEST_CASE(Twice, Two); return Unity.TestFailures; }`,
    values: `${ASSERT}static int base;
void test_one(void) { assert(twice(base) == 2); }
void test_value(int n) { assert(twice(n) == 2 * n); }
void test_heading(const char *text) { puts(text); }
void test_retired(void) { assert(0); }
int main(void) { base = 1; test_heading("go"); test_value(1); test_value(2); test_one(); exit(0); }`,
    checks: `${ASSERT}void test_one(void) { assert(twice(1) == 2); }
int main(void) { assert(twice(2) == 4); test_one(); }`,
    data: `${ASSERT}void test_reads(void) { int n; assert(fscanf(fopen("data/n.txt", "r"), "%d", &n) && twice(n) == 6); }
void test_beside(void) { assert(fopen("n.txt", "r")); }`,
    groups: `${CMOCKA}static void first(void **s) { assert_int_equal(twice(1), 2); }
static void leaves(void **s) { assert_int_equal(leave(1), 1); }
static void last(void **s) { assert_int_equal(twice(3), 6); }
int main(void) {
  const struct CMUnitTest a[] = { cmocka_unit_test(first) }, b[] = { cmocka_unit_test(leaves), cmocka_unit_test(last) };
  return cmocka_run_group_tests(a, NULL, NULL) + cmocka_run_group_tests(b, NULL, NULL); }`,
    fresh: `#include <check.h>
START_TEST(starts_at_one) { ck_assert_int_eq(next(), 1); } END_TEST
START_TEST(doubles) { ck_assert_int_eq(twice(_i), 2 * _i); } END_TEST
START_TEST(stays) { leave(_i); } END_TEST
int main(void) { Suite *suite = suite_create("s"); TCase *group = tcase_create("g"); suite_add_tcase(suite, group);
  tcase_add_loop_test(group, starts_at_one, 0, 3); tcase_add_loop_test(group, doubles, 0, 3); tcase_add_loop_test(group, stays, 0, 2);
  srunner_run_all(srunner_create(suite), CK_NORMAL); }`,
    again: `#include <check.h>
static int n;
START_TEST(doubles) { ck_assert_int_eq(twice(n), 2 * n); ck_assert_int_eq(next(), 1); } END_TEST
START_TEST(starts_at_one) { ck_assert_int_eq(next(), 1); } END_TEST
int main(void) { Suite *suite = suite_create("s"); TCase *group = tcase_create("g"); suite_add_tcase(suite, group);
  tcase_add_test(group, doubles); tcase_add_test(group, starts_at_one); SRunner *runner = srunner_create(suite);
  for (n = 0; n < 3; n++) srunner_run_all(runner, CK_NORMAL);
  srunner_free(runner); }`,
    shared: `#include <check.h>
static int n;
static void one(void) { n = 1; } static void two(void) { n = 2; }
START_TEST(doubles) { ck_assert_int_eq(twice(n), 2 * n); } END_TEST
static void add(Suite *suite, const char *name, SFun setup) { TCase *group = tcase_create(name);
  tcase_add_test(group, doubles); tcase_add_checked_fixture(group, setup, NULL); suite_add_tcase(suite, group); }
int main(void) { for (int round = 0; round < 2; round++) { Suite *suite = suite_create("s");
  add(suite, "a", one); add(suite, "a", two); add(suite, "b", one);
  SRunner *runner = srunner_create(suite); srunner_run_all(runner, CK_NORMAL); srunner_free(runner); } }`,
    tidy: `#include <check.h>
static void down(void) { ck_assert_int_eq(twice(2), 4); }
START_TEST(one) { ck_assert_int_eq(twice(1), 2); } END_TEST
START_TEST(three) { ck_assert_int_eq(twice(3), 6); } END_TEST
int main(void) { Suite *suite = suite_create("s"); TCase *group = tcase_create("g"); suite_add_tcase(suite, group);
  tcase_add_unchecked_fixture(group, NULL, down); tcase_add_test(group, one); tcase_add_test(group, three);
  srunner_run_all(srunner_create(suite), CK_NORMAL); }`,
    unbuilt: `${CMOCKA}#include "absent.h"
static void a(void **s) {} static void b(void **s) {}
int main(void) { const struct CMUnitTest all[] = { cmocka_unit_test(a), cmocka_unit_test(b) }; return cmocka_run_group_tests(all, 0, 0); }`,
  };
  const { cases, items } = await casesIn(
    await course(Object.fromEntries(Object.entries(suites).map(([id, text]) => [`${id}.c`, text])), {
      keys: { loop: { support: 'unity' }, group: { support: ['unity', 'fixture'] }, data: { support: 'tests/data' } },
      files: { ...UNITY, ...UNITY_FIXTURE, 'tests/data/n.txt': '3\n' },
    }),
  );
  expect(cases).toEqual({
    loop: '-doubles all[i] -all[i] (2)',
    group: 'Twice.One -Twice.Two',
    values: '-test_value test_one',
    checks: 'test_one -checks.c',
    data: 'test_reads test_beside',
    groups: 'first -leaves last',
    fresh: 'starts_at_one -doubles -stays',
    again: '-doubles starts_at_one',
    shared: 'doubles -doubles (2) doubles (3)',
    tidy: 'one three -tidy.c',
    unbuilt: '-a -b',
  });
  expect(items.group.output).toContain('Expected 4 Was 5');
  expect(items.checks.output).toContain('twice(2) == 4');
  expect(items.fresh.output).toMatch(/stays".* failed\. The test never reached its end/);
});

test("the solution's run says which tests there are, and which build on others, in the zip too", async () => {
  const unity = (tests, main) =>
    `#include "unity.h"\n${HEADERS}#include <sys/wait.h>\n#include <unistd.h>\n${tests}
static void one(void) { TEST_ASSERT_EQUAL(2, twice(1)); }
static void two(void) { TEST_ASSERT_EQUAL(4, twice(2)); }
int main(void) { UNITY_BEGIN(); ${main} return UNITY_END(); }`;
  const suites = {
    'lacking.c': unity('', 'RUN_TEST(one); if (twice(2) == 4) RUN_TEST(two);'),
    'order.c': unity(
      `static int kept;
static void stores(void) { reset(); kept = next(); }
static void reads(void) { TEST_ASSERT_EQUAL(1, kept); }
static void resets(void) { reset(); TEST_ASSERT_EQUAL(1, next()); }`,
      'RUN_TEST(stores); RUN_TEST(reads); RUN_TEST(resets);',
    ),
    'forks.c': unity(
      '#define APART(test) if (!fork()) { RUN_TEST(test); _exit(0); } wait(NULL);',
      'APART(one) APART(two)',
    ),
    'nested.c': `${ASSERT}static int n;
void test_inner(void) { assert(n && twice(n) == 4); }
void test_outer(void) { n = 2; test_inner(); }
int main(void) { test_outer(); }`,
    'leaks.c': `${CMOCKA}static void holds(void **s) { void *block = test_malloc(1); assert_int_equal(twice(2), 4); test_free(block); }
static void follows(void **s) { assert_int_equal(twice(1), 2); }
int main(void) { const struct CMUnitTest all[] = { cmocka_unit_test(holds), cmocka_unit_test(follows) };
  return cmocka_run_group_tests(all, NULL, NULL); }`,
    'skips.c': `${CMOCKA}static void later(void **s) { if (twice(1) == 2) skip(); }
static void dodges(void **s) { if (twice(2) != 4) skip(); }
int main(void) { const struct CMUnitTest all[] = { cmocka_unit_test(later), cmocka_unit_test(dodges) };
  return cmocka_run_group_tests(all, NULL, NULL); }`,
  };
  const support = { support: 'unity' };
  const keys = { lacking: support, order: support, forks: support };
  const folder = await course(suites, { keys, files: UNITY, solution: true });
  const { submit, stdout } = await deploy(folder, { args: ['--no-check'] });
  const { cases, items } = await casesIn(folder);
  expect(cases).toEqual({
    lacking: 'one -two',
    order: 'stores reads -resets',
    forks: '-forks.c',
    nested: '-test_outer',
    leaks: '-holds follows',
    skips: '-dodges',
  });
  expect(items.lacking.output).toContain('the tests ended without running this one');
  const scores = ({ tests }) => tests.map(({ score }) => score);
  expect(scores((await submit(WRONG)).results), stdout).toEqual(Object.values(items).map(({ score }) => score));
  expect((await submit(library())).results.score).toBe(10);
});

test('check compares a suite with its own runner, and stops on a difference', async () => {
  const main = (status) => `${ASSERT}void test_twice(void) { assert(twice(3) == 6); }
void test_next(void) { assert(next() == 1); }
int main(void) { test_twice(); test_next(); return ${status}; }`;
  const whole = `${ASSERT}int main(void) { assert(twice(3) == 6); }`;
  // A copy that breaks the library fails a set-up, a teardown and a test, and only the last is named by CMocka.
  const groups = `${CMOCKA}static int is_broken(void) { reset(); return twice(3) != 6 || next() != 1; }
static int up(void **s) { return is_broken(); }
static int down(void **s) { assert_false(is_broken()); return 0; }
static void idle(void **s) {} static void works(void **s) { assert_false(is_broken()); }
int main(void) { const struct CMUnitTest a[] = { cmocka_unit_test(idle) }, b[] = { cmocka_unit_test(works) };
  return cmocka_run_group_tests(a, up, NULL) + cmocka_run_group_tests(b, NULL, down); }`;
  const suites = { 'good.c': main(0), 'whole.c': whole, 'odd.c': main(1), 'groups.c': groups };
  const cwd = await course(suites, { solution: true });
  const { exitCode, stdout } = await rubricate(['pack'], { cwd });
  const said = stdout.replace(/\s+/g, ' ');
  expect(said).toContain('good.c in "good" agrees with its own runner, on the solution and 3 faulty versions');
  expect(said).toContain('groups.c in "groups" agrees with its own runner, on the solution and 3 faulty versions');
  expect(said).toContain('whole.c in "whole" cannot be split into tests');
  expect(said).toMatch(/odd\.c in "odd" is not graded as .* its own runner fails it, and the grader fails no test/);
  expect(said).toContain('Nothing was packed');
  expect(exitCode).toBe(1);
  const alone = await rubricate(['check'], { cwd: await course({ 'good.c': main(0) }) });
  expect(alone.stdout.replace(/\s+/g, ' ')).toContain('keeps from running cannot be noticed');
});

test("check takes a suite's limits to be for one test, and counts every test toward the worst case", async () => {
  const tests = Array.from({ length: 8 }, (_, n) => `void test_${n}(void) { assert(twice(1) == 2); busy(); }`);
  const calls = tests.map((_, n) => `test_${n}();`).join(' ');
  const suite = (ticks) => `${ASSERT}#include <time.h>
static void busy(void) { for (clock_t start = clock(); clock() - start < ${ticks};) {} }
${tests.join('\n')}\nint main(void) { ${calls} }`;
  const keys = { slow: { limits: { time: 0.4 } }, quick: { limits: { time: 40 } } };
  const cwd = await course({ 'slow.c': suite('CLOCKS_PER_SEC / 30'), 'quick.c': suite(0) }, { keys, solution: true });
  const { stdout, exitCode } = await rubricate(['check'], { cwd });
  expect(exitCode, stdout).toBe(0);
  expect(stdout).toContain('a program that never ends');
});

test('only, except and weights choose among the tests, and a glob must match', async () => {
  const suite = `${ASSERT}void test_basic_one(void) { assert(twice(1) == 2); }
void test_basic_big(void) { assert(twice(2) == 4); }
void test_edge(void) { assert(twice(0) == 0); }`;
  const item = (id, keys) => ({ id, kind: 'unit', tests: 'basics.c', ...keys });
  const { cases, items } = await casesIn(
    await course(
      { 'basics.c': suite },
      {
        keys: { basics: { only: '*basic*', weights: { '*': 2, '*_big': 6 } } },
        items: [
          item('edges', { except: ['*basic*'] }),
          item('typo', { only: ['*basic*', 'test_egde'] }),
          { id: 'memory', kind: 'memory', of: 'edges' },
        ],
      },
    ),
  );
  expect(cases).toMatchObject({ basics: 'test_basic_one -test_basic_big', edges: 'test_edge', memory: 'test_edge' });
  expect(items.basics.score / items.basics.max_score).toBeCloseTo(0.25, 1);
  expect(items.typo.state).toBe('pending');
  expect(cases.typo).toContain('"test_egde" under "only" matches no test');
});

test('a test that expects a signal costs nothing under memory', async () => {
  const suites = {
    'check.c': `#include <check.h>\n#include <signal.h>
START_TEST(aborts) { need(0); } END_TEST
START_TEST(crashes) { *(volatile int *)0 = 1; } END_TEST
int main(void) { Suite *suite = suite_create("s"); TCase *group = tcase_create("g"); suite_add_tcase(suite, group);
  tcase_add_test_raise_signal(group, aborts, SIGABRT); tcase_add_test_raise_signal(group, crashes, SIGSEGV);
  srunner_run_all(srunner_create(suite), CK_NORMAL); }`,
    'criterion.c':
      '#include <criterion/criterion.h>\n#include <signal.h>\nTest(lib, aborts, .signal = SIGABRT) { need(0); }',
    'plain.c': `${ASSERT}#include <signal.h>\n#include <sys/wait.h>\n#include <unistd.h>
void test_aborts(void) { int status; if (!fork()) need(0), _exit(0); wait(&status); assert(WTERMSIG(status) == SIGABRT); }`,
  };
  const of = ['check', 'criterion', 'plain'];
  const items = [
    { id: 'memory', kind: 'memory', of },
    { id: 'valgrind', kind: 'memory', of: 'check', tool: 'valgrind' },
  ];
  expect((await casesIn(await course(suites, { items }))).cases).toEqual({
    check: 'aborts crashes',
    criterion: 'lib::aborts',
    plain: 'test_aborts',
    memory: 'aborts lib::aborts test_aborts',
    valgrind: 'aborts',
  });
});

test("GoogleTest's RegisterTest counts, and a shared tear-down that fails is one more case", {
  timeout: 300_000,
}, async () => {
  const suite = `#include <gtest/gtest.h>
struct Doubles : testing::Test { int n; Doubles(int n) : n(n) {} void TestBody() override { EXPECT_EQ(twice(n), 2 * n); } };
TEST(Lib, Dies) { EXPECT_EXIT(need(0), testing::KilledBySignal(SIGABRT), ""); }
struct Shared : testing::Test { static void TearDownTestSuite() { EXPECT_EQ(leave(1), 1); } };
TEST_F(Shared, Idle) {}
struct World : testing::Environment { void TearDown() override { next(), reset(); EXPECT_EQ(next(), 1); } };
int main(int argc, char **argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::AddGlobalTestEnvironment(new World);
  for (int n : {-1, 2})
    testing::RegisterTest("Twice", std::to_string(n).c_str(), nullptr, nullptr, __FILE__, __LINE__, [=]() -> testing::Test * { return new Doubles(n); });
  return RUN_ALL_TESTS();
}`;
  const folder = await course(
    { 'made.cpp': suite },
    {
      submission: library({ twice: 'n == 2 ? 5 : 2 * n', leave: 'n++' }),
      files: under('untidy', library({ reset: '', leave: 'n++' })),
    },
  );
  expect((await casesIn(folder)).cases.made).toBe('Lib.Dies Shared.Idle Twice.-1 -Twice.2');
  const { cases, items } = await casesIn(folder, 'untidy');
  expect(cases.made).toBe('Lib.Dies Shared.Idle Twice.-1 Twice.2 -made.cpp');
  expect(items.made.output).toMatch(/leave\(1\).*next\(\)/s);
});

const CATCH_TESTS = `static int base;
TEST_CASE("operator*", "[weight=3]") { REQUIRE(twice(base) == 2); }
TEST_CASE("operator*=") { REQUIRE(twice(base + 1) == 4); }
TEST_CASE("off", "[.]") { FAIL("hidden"); }
int main(int argc, char **argv) { base = 1; return Catch::Session().run(argc, argv); }`;

async function expectCatch(header, options) {
  const { cases, items } = await casesIn(await course({ 'own.cpp': `${header}\n${CATCH_TESTS}` }, options));
  expect(cases.own).toBe('operator* -operator*=');
  expect(items.own).toMatchObject({ score: 7.5, output: expect.stringContaining('5 == 4') });
}

test('Catch2 keeps its main, its odd names and its weights', { timeout: 300_000 }, () =>
  expectCatch('#define CATCH_CONFIG_RUNNER\n#include <catch2/catch.hpp>'),
);

const CATCH_1 = '/usr/include/catch/catch.hpp';

test.skipIf(!fs.existsSync(CATCH_1))('so does Catch 1', { timeout: 300_000 }, async () => {
  const files = { 'catch.hpp': await fs.readFile(CATCH_1) };
  await expectCatch('#define CATCH_CONFIG_RUNNER\n#include "catch.hpp"', {
    files,
    keys: { own: { support: 'catch.hpp' } },
  });
});

// Debian has no version 3. This is the last that conda-forge built as a static library with a gcc as old as Debian's.
test('and so does Catch2 3', { timeout: 300_000 }, async ({ skip }) => {
  const prefix = join(await workspace(), 'catch');
  const args = ['create', '--yes', '--no-deps', '--prefix', prefix, '--channel', 'conda-forge', 'catch2=3.4'];
  if ((await execa('micromamba', args, { reject: false })).failed) skip();
  await expectCatch('#include <catch2/catch_session.hpp>\n#include <catch2/catch_test_macros.hpp>', {
    keys: { own: { support: join(prefix, 'include') } },
    rubric: { build: { provide: [join(prefix, 'lib/libCatch2.a')] } },
  });

  // As CMake installs it, with include/ and lib/ in a folder of the course's.
  const tests = '#include <catch2/catch_test_macros.hpp>\nint one();\nTEST_CASE("one") { CHECK(one() == 1); }\n';
  const installed = await grade(
    [{ id: 'unit', kind: 'unit', tests: 't.cpp' }],
    { 'one.cpp': 'int one() { return 1; }' },
    {
      files: { 't.cpp': tests },
      rubric: { build: { language: 'c++', flags: ['-D_GLIBCXX_DEBUG'], provide: [prefix] } },
    },
  );
  expect(installed.items.unit.output).toMatch(/^1 of 1 test passed/);
});
