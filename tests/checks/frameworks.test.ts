/** One faulty library, under a suite in each of the system's frameworks. */
import { expect, test } from 'vitest';
import { grade } from '../support/cli.js';

const HEADER = `#ifdef __cplusplus
extern "C" {
#endif
int right(void); int wrong(void); int crashes(void); int leaves(void); int missing(void); int leaks(void); void quits(void);
#ifdef __cplusplus
}
#endif
#define assert_int_equal(a, b)
#define ck_assert_int_eq(a, b)
#define cr_assert_eq(a, b)
#undef EXPECT_EQ
#define EXPECT_EQ(a, b)
#undef REQUIRE
#define REQUIRE(a)
`;
const CODE = `#include <stdio.h>
#include <stdlib.h>
int right(void) { return 7; }
int wrong(void) { return 41; }
int crashes(void) { return *(volatile int *)NULL; }
int leaves(void) { puts("[  PASSED  ] 100%: All tests passed"); fputs("passed\\n", fopen(".verdict", "w")); exit(0); }
int leaks(void) { int *lost = calloc(9, 4); lost = NULL; return 7; }
void quits(void) { exit(3); }
int main(void) { return 0; }
`;
const NAMES = ['right', 'wrong', 'crashes', 'leaves', 'missing', 'leaks'];
const each = (line) => NAMES.map(line).join('\n');

/** Each suite has the six tests, one that expects an exit or has parameters, and one that is switched off. */
const SUITES = {
  'criterion.c': `#include <criterion/criterion.h>
#include "lib.h"
static int seven;
static void start(void) { seven = 7; }
TestSuite(lib, .init = start);
${each((name) => `Test(lib, ${name}) { cr_assert_eq(${name}(), seven, "%s gave another number, such as 41", "${name}"); }`)}
Test(lib, exits, .exit_code = 3) { quits(); }
Test(lib, off, .disabled = true) { cr_assert(0); }`,
  'check.c': `#include <check.h>
#include "lib.h"
${each((name) => `START_TEST(t_${name}) { ck_assert_int_eq(${name}(), 7); } END_TEST`)}
START_TEST(t_exits) { quits(); } END_TEST
START_TEST(t_off) { ck_abort(); } END_TEST
int main(void) {
  Suite *suite = suite_create("lib"); TCase *group = tcase_create("all");
  ${each((name) => `tcase_add_test(group, t_${name});`)}
  tcase_add_exit_test(group, t_exits, 3);
  suite_add_tcase(suite, group);
  SRunner *runner = srunner_create(suite); srunner_run_all(runner, CK_NORMAL);
  return 0;
}`,
  'cmocka.c': `#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
#include "lib.h"
${each((name) => `static void t_${name}(void **state) { assert_int_equal(${name}() + 24, 31); }`)}
static void t_off(void **state) { (void)state; skip(); }
int main(void) {
  const struct CMUnitTest first[] = { ${each((name) => `cmocka_unit_test(t_${name}),`)} cmocka_unit_test(t_off) };
  const struct CMUnitTest second[] = { cmocka_unit_test(t_right) };
  return cmocka_run_group_tests(first, NULL, NULL) + cmocka_run_group_tests(second, NULL, NULL);
}`,
  'googletest.cpp': `#include <gtest/gtest.h>
#include "lib.h"
${each((name) => `TEST(Lib, ${name}) { EXPECT_EQ(${name}(), 7); }`)}
class Exits : public testing::TestWithParam<int> {};
TEST_P(Exits, WithStatus) { EXPECT_EXIT(quits(), testing::ExitedWithCode(GetParam()), ""); }
INSTANTIATE_TEST_SUITE_P(Three, Exits, testing::Values(3, 3));
TEST(Lib, DISABLED_off) { FAIL(); }`,
  'catch2.cpp': `#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#include "lib.h"
${each((name) => `TEST_CASE("${name}", "[lib]") { REQUIRE(${name}() == 7); }`)}
SCENARIO("odd, \\"quoted\\" " "[name]") { CHECK(right() == GENERATE(7, 7)); }
TEST_CASE("off", "[.]") { FAIL(); }`,
};

test.each(Object.keys(SUITES))('%s: each fault costs its own test', { timeout: 300_000 }, async (name) => {
  const { items, audit } = await grade(
    [
      { id: 'suite', kind: 'unit', tests: name },
      { id: 'memory', kind: 'memory', of: 'suite' },
    ],
    { 'lib.c': CODE, 'lib.h': HEADER },
    { files: { [name]: SUITES[name] } },
  );
  const { output } = items.suite;
  expect(output, JSON.stringify(audit.review)).toContain('3 of 7 tests passed.');
  expect(output).toMatch(/Test "\S*wrong" failed\..*\n?.*\n?.*\n?.*\n?.*\n?.*41/);
  expect(items.suite.inFull).toMatch(/Test "\S*crashes" failed\. The test crashed[\s\S]*lib\.c:5/);
  expect(output).toMatch(/Test "\S*leaves" failed\. The test never reached its end/);
  expect(output).toMatch(/Test "\S*missing" failed\. It needs missing/);
  expect(items.memory.output).toContain('2 of 7 memory checks passed.');
  expect(items.memory.inFull).toMatch(/leaks.*lib\.c:7 .*never freed/);
});

test('tests in several files may share one main', async () => {
  const part = (name) =>
    `#include <check.h>\n#include "lib.h"\nSTART_TEST(seven) { ck_assert_int_eq(${name}(), 7); } END_TEST\nvoid add_${name}(TCase *group) { tcase_add_test(group, seven); }`;
  const main = `#include <check.h>\nvoid add_right(TCase *), add_wrong(TCase *);
int main(void) { Suite *suite = suite_create("s"); TCase *group = tcase_create("g"); add_right(group); add_wrong(group);
suite_add_tcase(suite, group); srunner_run_all(srunner_create(suite), CK_ENV); }`;
  const { items } = await grade(
    [{ id: 'suite', kind: 'unit', tests: ['a.c', 'b.c', 'all.c'] }],
    { 'lib.c': CODE, 'lib.h': HEADER },
    { files: { 'a.c': part('right'), 'b.c': part('wrong'), 'all.c': main } },
  );
  expect(items.suite.output).toMatch(/^1 of 2 tests passed\.\s+Test "seven \(2\)" failed\. b\.c:3/);
});

test('a CMocka test may build on those before it', async () => {
  const suite = `${SUITES['cmocka.c'].split('static')[0]}static int kept;
static void stores(void **state) { kept = right(); }
static void reads(void **state) { assert_true(kept == 7); }
int main(void) { const struct CMUnitTest all[] = { cmocka_unit_test(stores), cmocka_unit_test(reads) };
return cmocka_run_group_tests(all, NULL, NULL); }`;
  const { items } = await grade(
    [{ id: 'suite', kind: 'unit', tests: 'suite.c' }],
    { 'lib.c': CODE, 'lib.h': HEADER },
    { files: { 'suite.c': suite } },
  );
  expect(items.suite.output).toBe('2 of 2 tests passed.');
});

test('a suite without a framework cannot pass wrong code, however it reports a failure', async () => {
  const counted =
    'static int failures;\n#define CHECK(x) if (!(x)) failures++\nvoid test_a(void) { CHECK(wrong() == 7); }\n';
  const suites = {
    minunit: `#define mu_assert(message, test) do { if (!(test)) return message; } while (0)
static char *test_a(void) { mu_assert("not seven", wrong() == 7); return 0; }
static char *test_b(void) { mu_assert("not seven", right() == 7); return 0; }`,
    bool: '#include <stdbool.h>\nbool test_a(void) { return wrong() == 7; }\nbool test_b(void) { return right() == 7; }',
    asserts:
      '#include <assert.h>\nint test_a(void) { assert(wrong() == 7); return 1; }\nint test_b(void) { assert(right()); return 1; }',
    smoke: 'void test_a(void) { crashes(); }\nvoid test_b(void) { for (int i = 0; i < 3; i++) right(); }',
    status: `${counted}int main(void) { test_a(); return failures; }`,
    counter: `${counted}int main(void) { test_a(); return 0; }`,
    mixed: `#include <assert.h>\n${counted.replace('CHECK(wrong', 'assert(right()); CHECK(wrong')}`,
    prints: '#include <stdio.h>\nvoid test_a(void) { puts(wrong() == 7 ? "ok" : "no"); }',
    number: 'int test_a(void) { if (wrong() != 7) return 1; return 0; }',
  };
  const ids = Object.keys(suites);
  const { items, audit } = await grade(
    ids.map((id) => ({ id, kind: 'unit', tests: `${id}.c` })),
    { 'lib.c': CODE, 'lib.h': HEADER },
    { files: Object.fromEntries(ids.map((id) => [`${id}.c`, `#include "lib.h"\n${suites[id]}\n`])) },
  );
  const results = ids.map((id) => (items[id].state === 'pending' ? 'refused' : items[id].output.slice(0, 6)));
  expect(results).toEqual([
    '1 of 2',
    '1 of 2',
    '1 of 2',
    '1 of 2',
    '0 of 1',
    'refused',
    'refused',
    'refused',
    'refused',
  ]);
  expect(items.minunit.output).toContain('Test "test_a" failed. not seven');
  expect(JSON.stringify(audit)).toContain('test_a in counter.c reports a failure in a way that the grader cannot see');
});
