/* Included before a file of tests. The grader replaces NONCE, here and in harness.c, with a random word. */
#pragma GCC system_header
#include "runner.h"

#ifdef __cplusplus
extern "C" {
#endif
void rubricate_finish_NONCE(int result);
void rubricate_exit_NONCE(int status) __attribute__((noreturn));
void rubricate_assertion_failed(const char *condition, const char *file, int line) __attribute__((noreturn));
void rubricate_unbuildable(int reason) __attribute__((noreturn));
#ifdef __cplusplus
}
#endif

/* Runs the statements, which set rubricate_result, if the test is chosen. */
#define RUBRICATE_TEST_NONCE(name, identity, ...)                                       \
    do {                                                                                \
        int rubricate_test = rubricate_meet(name, (unsigned long)(identity));           \
        int rubricate_result = RUBRICATE_PASSED;                                        \
        if (!rubricate_test) break;                                                     \
        rubricate_begin(rubricate_test);                                                \
        { __VA_ARGS__ }                                                                 \
        rubricate_finish_NONCE(rubricate_result);                                       \
        rubricate_may_stop();                                                           \
    } while (0)

/* Unity keeps a RUN_TEST that it finds defined, and then leaves the running to it. */
#ifdef RUBRICATE_UNITY
#define RUBRICATE_RUN_TEST(name, test)                                                  \
    do {                                                                                \
        void (*rubricate_body)(void) = (void (*)(void))(test);                          \
        RUBRICATE_TEST_NONCE(name, rubricate_body,                                      \
            Unity.CurrentTestName = name;                                               \
            if (TEST_PROTECT()) setUp(), rubricate_body();                              \
            if (TEST_PROTECT()) tearDown();                                             \
            if (Unity.CurrentTestIgnored) rubricate_result = RUBRICATE_SKIPPED;         \
            if (Unity.CurrentTestFailed) rubricate_result = RUBRICATE_FAILED;           \
            if (rubricate_result) __builtin_putchar('\n');                              \
            Unity.CurrentTestFailed = Unity.CurrentTestIgnored = 0;);                   \
    } while (0)
#define RUN_TEST(test, ...) RUBRICATE_RUN_TEST(#test, test)
#endif
