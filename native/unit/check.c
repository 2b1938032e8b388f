/*
 * The suite's own main runs, and the linker sends its calls of Check here. What it adds is held back until a runner
 * runs, and then Check is given only the chosen tests.
 */
#define _GNU_SOURCE
#include <check.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner.h"

TCase *__real_tcase_create(const char *name);
void __real_tcase_add_checked_fixture(TCase *group, SFun setup, SFun teardown);
void __real_tcase_add_unchecked_fixture(TCase *group, SFun setup, SFun teardown);
void __real__tcase_add_test(TCase *group, const TTest *test, int signal, int status, int start, int end);
void __real_suite_add_tcase(Suite *suite, TCase *group);
SRunner *__real_srunner_create(Suite *suite);
void __real_srunner_add_suite(SRunner *runner, Suite *suite);
void __real_srunner_free(SRunner *runner);
void __real_srunner_run(SRunner *runner, const char *suite, const char *group, enum print_output output);

enum { MOST_ADDITIONS = 20000, MOST_ROUNDS = 1000000 };

/* A test in a group, a group in a suite, or a suite in a runner. */
static struct addition {
    void *to, *what;
    int signal, status, start, end;
    /* Once Check has been given it. A runner may be run again. */
    int is_given, first_round;
} additions[MOST_ADDITIONS];
static int addition_count;
#define EACH_IN(owner, each) \
    for (struct addition *each = additions; each < additions + addition_count; each++) if (each->to == (owner))

/* One call of a test. Check's children write here too. */
static struct round {
    const struct addition *addition;
    TTest watched;
    int index, number, reached_end;
} *rounds;
static int round_count;
/* Those of the runner that is about to run, in its order. */
static struct round *due[MOST_ROUNDS];
static int due_count;

static rubricate_finisher finish;
/* Held here, so that the search for leaks finds it in use. */
static SRunner *volatile running;

/* A group is known by its name and its fixtures, so one that a loop makes anew is the same group. */
static struct { TCase *group; unsigned long identity; } groups[MOST_ADDITIONS];
static int group_count;

/* The latest, since a freed group's address may be used again. */
static unsigned long *identity_of(TCase *group) {
    int place = group_count;
    while (place > 0 && groups[place].group != group) place--;
    return &groups[place].identity;
}

static void mix_into(TCase *group, uintptr_t part) { *identity_of(group) = (*identity_of(group) + part) * 1000003; }

TCase *__wrap_tcase_create(const char *name) {
    TCase *group = __real_tcase_create(name);
    if (group_count + 1 < MOST_ADDITIONS) groups[++group_count].group = group;
    while (name && *name) mix_into(group, *name++);
    return group;
}

void __wrap_tcase_add_checked_fixture(TCase *group, SFun setup, SFun teardown) {
    mix_into(group, (uintptr_t)setup + 3 * (uintptr_t)teardown);
    __real_tcase_add_checked_fixture(group, setup, teardown);
}

/* A check that fails in a group's teardown ends this process, before Check has told us any result. */
static void before_teardown(void) { rubricate_say("\n@teardown begins\n"); }
static void after_teardown(void) { rubricate_say("\n@teardown ends\n"); }

void __wrap_tcase_add_unchecked_fixture(TCase *group, SFun setup, SFun teardown) {
    mix_into(group, 5 * (uintptr_t)setup + 7 * (uintptr_t)teardown);
    /* Teardowns run from the last to the first. */
    __real_tcase_add_unchecked_fixture(group, NULL, after_teardown);
    __real_tcase_add_unchecked_fixture(group, setup, teardown);
    __real_tcase_add_unchecked_fixture(group, NULL, before_teardown);
}

static void add(struct addition addition) {
    if (addition.to && addition.what && addition_count < MOST_ADDITIONS) additions[addition_count++] = addition;
}

void __wrap__tcase_add_test(TCase *group, const TTest *test, int signal, int status, int start, int end) {
    add((struct addition){group, (void *)test, signal, status, start, end});
}

void __wrap_suite_add_tcase(Suite *suite, TCase *group) {
    EACH_IN(suite, each) if (each->what == group) return;
    add((struct addition){suite, group});
}

void __wrap_srunner_add_suite(SRunner *runner, Suite *suite) {
    add((struct addition){runner, suite});
    __real_srunner_add_suite(runner, suite);
}

SRunner *__wrap_srunner_create(Suite *suite) {
    SRunner *runner = __real_srunner_create(NULL);
    __wrap_srunner_add_suite(runner, suite);
    return runner;
}

/* The next runner may get the same addresses. */
void __wrap_srunner_free(SRunner *runner) {
    EACH_IN(runner, suite) {
        EACH_IN(suite->what, group) {
            EACH_IN(group->what, test) test->to = NULL;
            group->to = NULL;
        }
        suite->to = NULL;
    }
    __real_srunner_free(runner);
}

static void watched(int slot) {
    struct round *round = &rounds[slot];
    ((const TTest *)round->addition->what)->fn(round->index);
    round->reached_end = 1;
}

/* Returns whether the group has a chosen test. */
static int choose_from(TCase *group) {
    int before = due_count;
    EACH_IN(group, each) {
        const TTest *test = each->what;
        unsigned long identity = (uintptr_t)test + *identity_of(group);
        if (!each->is_given) each->first_round = round_count;
        for (int index = each->start; index < each->end && round_count < MOST_ROUNDS; index++) {
            int number = rubricate_meet(test->name, identity), slot = each->first_round + index - each->start;
            if (each->signal && each->signal != SIGABRT) rubricate_note("crashes", "");
            if (!number) continue;
            rounds[slot] = (struct round){each, {test->name, watched, test->file, test->line}, index, number, 0};
            due[due_count++] = &rounds[slot];
            if (each->is_given) continue;
            __real__tcase_add_test(group, &rounds[slot].watched, each->signal, each->status, slot, slot + 1);
            round_count++;
        }
        each->is_given = 1;
    }
    return due_count > before;
}

/* A child that crashed or left early takes this process with it, so that it is explained like any other such test. */
static void follow_child(const struct round *round, TestResult *result) {
    int number;
    if (round->addition->signal || round->addition->status) return;
    fflush(NULL);
    if (tr_rtype(result) == CK_PASS && !round->reached_end) _exit(0);
    if (tr_rtype(result) != CK_ERROR) return;
    if (sscanf(tr_msg(result), "Early exit with return value %d", &number) == 1) _exit(number);
    if (sscanf(tr_msg(result), "Received signal %d", &number) == 1) signal(number, SIG_DFL), raise(number);
}

/* Results come in the order of the rounds, unless a group's fixture has failed. */
static void report(TestResult **results, int count) {
    TestResult *first_failure = NULL;
    for (int index = count - 1; index >= 0; index--)
        if (tr_rtype(results[index]) != CK_PASS) first_failure = results[index];
    for (int index = 0; index < due_count; index++) {
        TestResult *result = count == due_count ? results[index] : first_failure;
        if (index > 0) rubricate_begin(due[index]->number);
        if (result) follow_child(due[index], result);
        int has_failed = result && tr_rtype(result) != CK_PASS;
        if (has_failed) rubricate_say("%s:%d: %s", tr_lfile(result), tr_lno(result), tr_msg(result));
        finish(has_failed ? RUBRICATE_FAILED : result ? RUBRICATE_PASSED : RUBRICATE_SKIPPED);
    }
}

void __wrap_srunner_run(SRunner *runner, const char *suite_name, const char *group_name, enum print_output output) {
    running = runner;
    due_count = 0;
    EACH_IN(runner, suite) {
        EACH_IN(suite->what, group) {
            if (choose_from(group->what) && !group->is_given++) __real_suite_add_tcase(suite->what, group->what);
        }
    }
    if (due_count == 0) return;

    const struct addition *first = due[0]->addition;
    if (first->signal || first->status) srunner_set_fork_status(runner, CK_FORK);
    /* The last test has nothing to keep its state from, and without a child our tools see more of it. */
    else if (due_count == 1 && rubricate_is_last()) srunner_set_fork_status(runner, CK_NOFORK);
    int earlier = srunner_ntests_run(runner);
    rubricate_begin(due[0]->number);
    fflush(NULL);
    __real_srunner_run(runner, suite_name, group_name, CK_SILENT);
    TestResult **results = srunner_results(runner);
    report(results + earlier, srunner_ntests_run(runner) - earlier);
    free(results);
    rubricate_may_stop();
}

void __wrap_srunner_run_all(SRunner *runner, enum print_output output) {
    __wrap_srunner_run(runner, NULL, NULL, output);
}

int rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    rounds = mmap(NULL, MOST_ROUNDS * sizeof *rounds, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    /* The rubric's limits hold, and not Check's, which take no account of a slow machine or of valgrind. */
    setenv("CK_TIMEOUT_MULTIPLIER", "0", 1);
    return __real_main(argc, argv);
}
