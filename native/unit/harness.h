/* Included before a file of tests. The grader replaces NONCE, here and in harness.c, with a random word. */
#pragma GCC system_header
#include "runner.h"

#ifdef __cplusplus
extern "C" {
#endif
void rubricate_finish_NONCE(int failed) __attribute__((noreturn));
void rubricate_assertion_failed(const char *condition, const char *file, int line) __attribute__((noreturn));
void rubricate_unbuildable(int reason) __attribute__((noreturn));
#ifdef __cplusplus
}
#endif

/*
 * Unity keeps a RUN_TEST that it finds defined, and then leaves the running to it.
 * The suite's own main runs, and all tests but one are passed over.
 */
#ifdef RUBRICATE_UNITY
#define RUN_TEST(test, ...)                                                             \
    do {                                                                                \
        if (!rubricate_selected(#test)) break;                                          \
        Unity.CurrentTestName = #test;                                                  \
        if (TEST_PROTECT()) setUp(), test();                                            \
        if (TEST_PROTECT()) tearDown();                                                 \
        rubricate_finish_NONCE(Unity.CurrentTestFailed || Unity.CurrentTestIgnored);    \
    } while (0)
#endif
