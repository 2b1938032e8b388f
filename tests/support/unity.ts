/** The few parts of Unity's interface that the harness leans on. No system has Unity as a package. */
export const UNITY = {
  'unity/unity.h': `#pragma once
#include <setjmp.h>
#include <stdio.h>
struct storage { int NumberOfTests, TestFailures, TestIgnores, CurrentTestFailed, CurrentTestIgnored; const char *CurrentTestName; jmp_buf out; };
extern struct storage Unity;
void setUp(void); void tearDown(void); void UnityBegin(const char *file);
#define UNITY_BEGIN() UnityBegin(__FILE__)
#define UNITY_END() 0
#define TEST_PROTECT() (setjmp(Unity.out) == 0)
#define TEST_ASSERT_EQUAL(a, b) if ((a) != (b)) { printf("t.c:1:%s:FAIL: Expected %d Was %d", Unity.CurrentTestName, a, b); Unity.CurrentTestFailed = 1; longjmp(Unity.out, 1); }
`,
  'unity/unity.c': '#include "unity.h"\nstruct storage Unity;\nvoid UnityBegin(const char *file) { (void)file; }\n',
};

const RUNNER =
  'void UnityTestRunner(unityfunction *up, unityfunction *body, unityfunction *down, const char *title, const char *group, const char *name, const char *file, unsigned line)';

export const UNITY_FIXTURE = {
  'fixture/unity_fixture.h': `#include "unity.h"
typedef void unityfunction(void);
${RUNNER};
#define TEST_GROUP(group) enum { group }
#define TEST_SETUP(group) void group##_up(void)
#define TEST_TEAR_DOWN(group) void group##_down(void)
#define TEST(group, name) void group##_##name(void)
#define RUN_TEST_CASE(group, name) UnityTestRunner(group##_up, group##_##name, group##_down, #name, #group, #name, __FILE__, __LINE__)
`,
  'fixture/unity_fixture.c': `#include "unity_fixture.h"
${RUNNER} {
  Unity.NumberOfTests++, Unity.CurrentTestName = title, Unity.CurrentTestFailed = 0;
  if (TEST_PROTECT()) up(), body();
  down();
  Unity.TestFailures += Unity.CurrentTestFailed;
}
`,
};
