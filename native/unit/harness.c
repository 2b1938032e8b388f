/*
 * Records how one test ended, in a file of its own: neither an exit status nor printed text can pass a test.
 * It uses stdio alone, because students' programs often define functions named read, write or open.
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runner.h"

static FILE *verdict;
static pid_t tester;

const char *rubricate_case(void) { return getenv("RUBRICATE_CASE"); }

int rubricate_selected(const char *name) { return strcmp(rubricate_case(), name) == 0; }

void rubricate_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(verdict, format, arguments);
    va_end(arguments);
    fflush(verdict);
}

/* Early, in case the test changes folder or forks. */
__attribute__((constructor(101))) static void open_verdict(void) {
    verdict = fopen(".verdict", "a");
    tester = getpid();
}

static __attribute__((noreturn)) void stop(void) {
    fflush(NULL);
    _Exit(1);
    __builtin_trap();
}

void rubricate_finish_NONCE(int failed) {
    if (failed) {
        fputs("\nfailed\n", verdict);
        stop();
    }
    if (getpid() == tester) fputs("passed NONCE\n", verdict);
    fclose(verdict);
    exit(0); /* not _Exit: the search for leaks runs now */
}

void rubricate_assertion_failed(const char *condition, const char *file, int line) {
    fprintf(verdict, "assertion %s:%d %s\n", file, line, condition);
    stop();
}

void rubricate_unbuildable(int reason) {
    fprintf(verdict, "unbuildable %d\n", reason);
    stop();
}

/* Unity suites may leave these out. */
__attribute__((weak)) void setUp(void) {}
__attribute__((weak)) void tearDown(void) {}

/* Most files of tests need no main. */
__attribute__((weak)) int main(void) { return 1; }

/* The linker makes this the program's main. */
int __wrap_main(int argc, char **argv) {
    rubricate_drive(argc, argv, rubricate_finish_NONCE);
    rubricate_say("The suite's main never ran this test.");
    rubricate_finish_NONCE(1);
}
