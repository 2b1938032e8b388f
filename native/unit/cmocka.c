/* The suite's own main runs, and the linker sends each group here, so that CMocka is given only the chosen tests. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "runner.h"

int __real__cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown);
void __real__skip(const char *file, int line);

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction handlers[4];
static rubricate_finisher finish;

static struct choice {
    const struct CMUnitTest *test;
    int number;
} *next, *running;
static int result, failures_seen;

/* CMocka would catch a crash before our tools can explain it. */
static void let_crash(void) {
    for (int index = 0; index < 4; index++) sigaction(CRASHES[index], &handlers[index], NULL);
}

static void finish_running(void) {
    if (!running) return;
    failures_seen += result == RUBRICATE_FAILED;
    finish(result);
    running = NULL;
}

/* Follows the chosen tests. One that failed has left its blocks behind, and CMocka would end the process for that. */
static void after_all(void **state) {
    finish_running();
    if (failures_seen > 0) rubricate_may_stop();
}

static int watched_setup(void **state) {
    finish_running();
    running = next++;
    result = RUBRICATE_FAILED;
    rubricate_begin(running->number);
    return running->test->setup_func ? running->test->setup_func(state) : 0;
}

static void watched_test(void **state) {
    let_crash();
    running->test->test_func(state);
    result = RUBRICATE_PASSED;
}

void __wrap__skip(const char *file, int line) {
    result = RUBRICATE_SKIPPED;
    __real__skip(file, line);
}

/* One list that is run twice holds the same tests. Two lists on the stack may have had one address. */
static unsigned long identity_of(const struct CMUnitTest *test) {
    return (uintptr_t)test + 3 * (uintptr_t)test->test_func + 5 * (uintptr_t)test->setup_func +
           7 * (uintptr_t)test->teardown_func + 11 * (uintptr_t)test->initial_state;
}

int __wrap__cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown) {
    struct choice choices[count + 1];
    struct CMUnitTest watched[count + 1];
    size_t chosen = 0;
    for (const struct CMUnitTest *each = tests; each < tests + count; each++) {
        int number = each->name && each->test_func ? rubricate_meet(each->name, identity_of(each)) : 0;
        if (!number) continue;
        choices[chosen] = (struct choice){each, number};
        watched[chosen++] = (struct CMUnitTest){each->name, watched_test, watched_setup, each->teardown_func, each->initial_state};
    }
    if (chosen == 0) return 0;

    next = choices, running = NULL, failures_seen = 0;
    watched[chosen] = (struct CMUnitTest){"end", after_all};
    int failures = __real__cmocka_run_group_tests(name, watched, chosen + 1, setup, teardown);
    finish_running();
    /* CMocka tells only the number of its own findings, such as a leak or a mock that was not used. They go to the last test. */
    if (failures > failures_seen || next == choices) {
        rubricate_begin(choices[chosen - 1].number);
        finish(failures > 0 ? RUBRICATE_FAILED : RUBRICATE_SKIPPED);
    }
    rubricate_may_stop();
    return failures;
}

int rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    for (int index = 0; index < 4; index++) sigaction(CRASHES[index], NULL, &handlers[index]);
    return __real_main(argc, argv);
}
