/* The suite's own main runs, and the linker sends its calls of CMocka here, so that all tests but one are left out. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "runner.h"

int __real__cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown);

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
static struct sigaction handlers[4];
static rubricate_finisher finish;
static CMUnitTestFunction body;
static int reached_end, namesakes_to_pass;

/* CMocka would catch a crash before our tools can explain it, and counts a skipped test as no failure. */
static void watched(void **state) {
    for (int index = 0; index < 4; index++) sigaction(CRASHES[index], &handlers[index], NULL);
    body(state);
    reached_end = 1;
}

int __wrap__cmocka_run_group_tests(const char *name, const struct CMUnitTest *tests, size_t count,
                                   CMFixtureFunction setup, CMFixtureFunction teardown) {
    for (const struct CMUnitTest *each = tests; each < tests + count; each++) {
        if (!each->name || !rubricate_selected(each->name) || namesakes_to_pass-- > 0) continue;
        const struct CMUnitTest *first = getenv("RUBRICATE_IN_ORDER") ? tests : each;
        struct CMUnitTest chosen[each - first + 1];
        memcpy(chosen, first, sizeof chosen);
        body = each->test_func;
        chosen[each - first].test_func = watched;
        int failures = __real__cmocka_run_group_tests(name, chosen, each - first + 1, setup, teardown);
        finish(failures != 0 || !reached_end);
    }
    return 0;
}

void rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    namesakes_to_pass = atoi(getenv("RUBRICATE_NAMESAKES"));
    for (int index = 0; index < 4; index++) sigaction(CRASHES[index], NULL, &handlers[index]);
    __real_main(argc, argv);
}
