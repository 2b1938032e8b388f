/* The suite's own main runs, and the linker sends its calls of Check here, so that all tests but one are left out. */
#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runner.h"

TCase *__real_tcase_create(const char *name);
void __real__tcase_add_test(TCase *group, const TTest *test, int signal, int status, int start, int end);
void __real_srunner_run(SRunner *runner, const char *suite, const char *group, enum print_output output);

static struct named_group {
    TCase *group;
    const char *name;
    struct named_group *next;
} *groups;

static rubricate_finisher finish;
static const char *selected_group;
static int should_end_early;
/* Held here, so that the search for leaks finds it in use. */
static SRunner *volatile running;

TCase *__wrap_tcase_create(const char *name) {
    struct named_group *entry = malloc(sizeof *entry);
    *entry = (struct named_group){__real_tcase_create(name), name, groups};
    groups = entry;
    return entry->group;
}

void __wrap__tcase_add_test(TCase *group, const TTest *test, int signal, int status, int start, int end) {
    const char *slash = strrchr(test->file, '/');
    char name[1000];
    snprintf(name, sizeof name, "%s:%s", slash ? slash + 1 : test->file, test->name);
    if (!rubricate_selected(name)) return;
    struct named_group *entry = groups;
    while (entry->group != group) entry = entry->next;
    /* A test that is added twice runs in both groups. */
    static int additions;
    selected_group = additions++ == 0 ? entry->name : NULL;
    should_end_early |= signal || status;
    __real__tcase_add_test(group, test, signal, status, start, end);
}

void __wrap_srunner_run(SRunner *runner, const char *suite, const char *group, enum print_output output) {
    running = runner;
    /* Without a child, a crash is ours to explain, and an exit is no pass. */
    srunner_set_fork_status(runner, should_end_early ? CK_FORK : CK_NOFORK);
    __real_srunner_run(runner, NULL, selected_group, CK_SILENT);
    if (srunner_ntests_run(runner) == 0) return;
    if (srunner_ntests_failed(runner) > 0) {
        TestResult *first = srunner_failures(runner)[0];
        rubricate_say("%s:%d: %s", tr_lfile(first), tr_lno(first), tr_msg(first));
    }
    finish(srunner_ntests_failed(runner) > 0);
}

void __wrap_srunner_run_all(SRunner *runner, enum print_output output) {
    __wrap_srunner_run(runner, NULL, NULL, output);
}

void rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    __real_main(argc, argv);
}
