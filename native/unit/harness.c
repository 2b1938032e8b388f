/*
 * Runs the tests that .chosen names, and records in .verdict how they went. src/toolchain/unit/verdict.ts is the other
 * half. A run has passed only if its record ends with a secret word, which is written last, and only if every test
 * that had to pass did so. Neither an exit status nor printed text can stand in for it.
 *
 * It uses stdio alone, because students' programs often define functions named read, write, malloc or strcmp.
 */
#define _GNU_SOURCE
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runner.h"

enum { MOST_TESTS = 20000, ANY_TEST = MOST_TESTS };
typedef unsigned long long hash;

static FILE *verdict;
static pid_t tester;
static int visits_left, runs_to_end, skips_main, runs_all, is_listing;
static int current, has_failed;

/* Counted from 1. One that need not pass is run because a later one may build on it. */
static struct { hash name; int namesakes, must_pass; } chosen[MOST_TESTS + 1];
static struct { hash name; unsigned long identity; } met[MOST_TESTS];
static int chosen_count, met_count;

static hash hashed(hash so_far, unsigned char letter) { return (so_far ^ letter) * 0x100000001b3 + 1; }
static char on_one_line(char letter) { return letter == '\n' || letter == '\r' ? ' ' : letter; }

void rubricate_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(verdict, format, arguments);
    va_end(arguments);
    fflush(verdict);
}

static void read_chosen(void) {
    FILE *file = fopen(".chosen", "r");
    if (!file) return;
    fscanf(file, "%d %d %d %d %d", &visits_left, &runs_to_end, &skips_main, &runs_all, &is_listing);
    for (int must_pass, namesakes; chosen_count < MOST_TESTS - 1 && fscanf(file, "%d %d:", &must_pass, &namesakes) == 2;) {
        hash name = 0;
        for (int letter; (letter = fgetc(file)) != '\n' && letter != EOF;) name = hashed(name, letter);
        chosen[++chosen_count] = (__typeof__(*chosen)){name, namesakes, must_pass};
    }
    fclose(file);
}

static struct sigaction first_on_abort;
static int is_abort_handled_by_suite(void) {
    struct sigaction now;
    sigaction(SIGABRT, NULL, &now);
    return now.sa_handler != first_on_abort.sa_handler;
}

/* A test may expect a child to abort. AddressSanitizer would call that a fault, and exit instead. */
void rubricate_let_abort(void) {
    if (!is_abort_handled_by_suite()) sigaction(SIGABRT, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

int pthread_atfork(void (*before)(void), void (*in_parent)(void), void (*in_child)(void));

/* Early, in case the test changes folder or forks. */
__attribute__((constructor(101))) static void start(void) {
    verdict = fopen(".verdict", "a");
    tester = getpid();
    read_chosen();
    sigaction(SIGABRT, NULL, &first_on_abort);
    pthread_atfork(NULL, NULL, rubricate_let_abort);
}

static __attribute__((noreturn)) void stop(void) {
    fflush(NULL);
    _Exit(1);
    __builtin_trap();
}

static __attribute__((noreturn)) void conclude(void) {
    if (has_failed || visits_left > 0) stop();
    fputs("passed NONCE\n", verdict);
    fclose(verdict);
    exit(0); /* not _Exit: the search for leaks runs now */
}

int rubricate_skips_main(void) { return skips_main; }
int rubricate_is_last(void) { return visits_left == 1 && chosen_count == 1 && !runs_to_end; }
int rubricate_is_in_test(void) { return current != 0; }

int rubricate_meet(const char *text, unsigned long identity) {
    hash name = 0;
    for (const char *letter = text; *letter; letter++) name = hashed(name, on_one_line(*letter));
    int namesakes = 0, place = 0;
    for (; place < met_count && !(met[place].name == name && met[place].identity == identity); place++)
        namesakes += met[place].name == name;
    if (place == met_count && place < MOST_TESTS) met[met_count++] = (__typeof__(*met)){name, identity};

    if (is_listing) {
        fprintf(verdict, "\n@test %d ", namesakes);
        for (const char *letter = text; *letter; letter++) fputc(on_one_line(*letter), verdict);
        rubricate_say("\n");
    }
    for (int test = 1; test <= chosen_count; test++)
        if (chosen[test].name == name && chosen[test].namesakes == namesakes) return test;
    return runs_all ? ANY_TEST : 0;
}

void rubricate_note(const char *key, const char *value) {
    if (is_listing) rubricate_say("\n@%s %s\n", key, value);
}

void rubricate_begin(int test) { rubricate_say("\n@begin %d\n", current = test); }

void rubricate_finish_NONCE(int result) {
    rubricate_say("\n@end %d %d\n", current, result);
    if (chosen[current].must_pass) {
        visits_left--;
        has_failed |= result != RUBRICATE_PASSED;
    } else if (current == 0 || current == ANY_TEST) {
        has_failed |= result == RUBRICATE_FAILED;
    }
    current = 0;
}

void rubricate_may_stop(void) {
    if (!runs_to_end && visits_left <= 0 && getpid() == tester) conclude();
}

/* The suite's own calls of exit come here, and the student's do not. */
void rubricate_exit_NONCE(int status) {
    if (current || getpid() != tester) exit(status);
    rubricate_say("\n@status %d\n", status);
    has_failed |= status != 0;
    conclude();
}

void rubricate_assertion_failed(const char *condition, const char *file, int line) {
    rubricate_say("\n@assertion %s:%d %s\n", file, line, condition);
    if (getpid() == tester && !is_abort_handled_by_suite()) stop();
    /* Somebody may be waiting for just this. */
    fprintf(stderr, "%s:%d: Assertion `%s' failed.\n", file, line, condition);
    abort();
}

void rubricate_unbuildable(int reason) {
    rubricate_say("\n@unbuildable %d\n", reason);
    stop();
}

/* Unity suites may leave these out. */
__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}

/* Most files of tests need no main. */
__attribute__((weak)) int main(void) { return 1; }

/* The linker makes this the program's main. */
int __wrap_main(int argc, char **argv) { rubricate_exit_NONCE(rubricate_drive(argc, argv, rubricate_finish_NONCE)); }
