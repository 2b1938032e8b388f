/*
 * Stands in for Criterion's runner, whose workers need sockets and shared memory, and hide crashes and leaks from our
 * tools. The test runs in this process. The list of tests, the assertions and the redirections are the library's own.
 */
#define _GNU_SOURCE
#define criterion_current_test declared_constant_test
#define criterion_current_suite declared_constant_suite
#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <criterion/redirect.h>
#include <criterion/theories.h>
#undef criterion_current_test
#undef criterion_current_suite
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "runner.h"

extern struct criterion_test *__start_cr_tst[] __attribute__((weak)), *__stop_cr_tst[] __attribute__((weak));
extern struct criterion_suite *__start_cr_sts[] __attribute__((weak)), *__stop_cr_sts[] __attribute__((weak));

const struct criterion_test *criterion_current_test;
const struct criterion_suite *criterion_current_suite;
static struct criterion_test_extra_data no_settings;
static struct criterion_suite plain_suite = {"", &no_settings};
static struct criterion_test_params parameters;
static void *parameter;
static rubricate_finisher finish;

static __attribute__((noreturn)) void end_early(int result) {
    finish(result);
    fflush(NULL);
    _exit(1);
}

static __attribute__((noreturn)) void fail(const char *format, va_list arguments) {
    char message[2000];
    vsnprintf(message, sizeof message, format, arguments);
    rubricate_say("%s", message);
    end_early(RUBRICATE_FAILED);
}

void criterion_test_die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(format, arguments);
}

void criterion_abort_test(void) { end_early(RUBRICATE_FAILED); }

void criterion_skip_test(const char *format, ...) {
    rubricate_say("The test was skipped, so it did not pass.");
    end_early(RUBRICATE_SKIPPED);
}

void criterion_send_assert(struct criterion_assert_stats *check) {
    if (!check->passed) criterion_test_die("%s:%u: %s", check->file, check->line, check->message);
}

void criterion_continue_test(void) {}
void cri_asserts_passed_incr(void) {}
void cr_log(enum criterion_severity severity, const char *format, ...) {}

void *cr_malloc(size_t size) { return malloc(size); }
void *cr_calloc(size_t count, size_t size) { return calloc(count, size); }
void *cr_realloc(void *block, size_t size) { return realloc(block, size); }
void cr_free(void *block) { free(block); }

/* The assertions of Criterion 2.4, such as cr_assert(eq(int, a, b)). */
#if __has_include(<criterion/internal/assert/types.h>)
#include <criterion/internal/assert/types.h>

static void describe(const struct cri_assert_node *node) {
    if (node->repr) rubricate_say("\n%s", node->repr);
    for (const struct cri_assert_param *each = node->params; each < node->params + CRI_ASSERT_MAX_PARAMS && each->name; each++)
        if (each->type == CRI_ASSERT_RT_STR && each->data) rubricate_say("\n  %s: %s", each->name, (char *)each->data);
    for (unsigned index = 0; index < node->nchild; index++)
        if (!node->children[index].pass) describe(&node->children[index]);
}

void cri_assert_node_send(const char *file, size_t line, struct cri_assert_node *tree) {
    rubricate_say("%s:%zu: %s", file, line, tree->message && *tree->message ? tree->message : "This check was false:");
    describe(tree);
    end_early(RUBRICATE_FAILED);
}
#endif

void criterion_internal_test_setup(void) {
    cr_redirect_stdin();
    if (criterion_current_suite->data->init) criterion_current_suite->data->init();
    if (criterion_current_test->data->init) criterion_current_test->data->init();
}

void criterion_internal_test_main(void (*body)(void)) { ((void (*)(void *))body)(parameter); }

void criterion_internal_test_teardown(void) {
    if (criterion_current_test->data->fini) criterion_current_test->data->fini();
    if (criterion_current_suite->data->fini) criterion_current_suite->data->fini();
}

static jmp_buf next_combination;
void cr_theory_abort(void) { longjmp(next_combination, 1); }

/* On x86-64 and ARM64, whole numbers and reals are passed in separate registers, so one signature fits them all. */
enum { REGISTERS = 6 };
static void try_combination(struct criterion_datapoints *points, size_t count, size_t combination, void (*theory)(void)) {
    long whole[REGISTERS] = {0}, *next_whole = whole;
    double real[REGISTERS] = {0}, *next_real = real;
    for (struct criterion_datapoints *each = points; each < points + count; combination /= each++->len) {
        if (count > REGISTERS || each->size > sizeof(long))
            criterion_test_die("The grader runs theories of up to six numbers or pointers only.");
        int is_real = (strstr(each->name, "float") || strstr(each->name, "double")) && !strchr(each->name, '*');
        memcpy(is_real ? (void *)next_real++ : (void *)next_whole++, (char *)each->arr + combination % each->len * each->size, each->size);
    }
    if (setjmp(next_combination)) return;
    ((void (*)(long, long, long, long, long, long, double, double, double, double, double, double))theory)(
        whole[0], whole[1], whole[2], whole[3], whole[4], whole[5], real[0], real[1], real[2], real[3], real[4], real[5]);
}

void cr_theory_main(struct criterion_datapoints *points, size_t count, void (*theory)(void)) {
    size_t combinations = 1;
    for (size_t index = 0; index < count; index++) combinations *= points[index].len;
    for (size_t each = 0; each < combinations; each++) try_combination(points, count, each, theory);
}

/* A test that should crash or exit needs a process of its own, and so does each parameter. */
static void run_in_child(const struct criterion_test *test) {
    const struct criterion_test_extra_data *own = test->data, *shared = criterion_current_suite->data;
    int signal = own->signal ? own->signal : shared->signal, code = own->exit_code ? own->exit_code : shared->exit_code;
    int status = 0, ends[2];
    char reached = 0;
    fflush(NULL);
    if (pipe(ends) != 0) criterion_test_die("The test could not start.");
    pid_t child = fork();
    if (child == 0) {
        test->test();
        (void)!write(ends[1], "!", 1);
        exit(0);
    }
    close(ends[1]);
    if (child < 0 || waitpid(child, &status, 0) < 0) criterion_test_die("The test could not start.");
    (void)!read(ends[0], &reached, 1);
    close(ends[0]);
    if (signal && !(WIFSIGNALED(status) && WTERMSIG(status) == signal))
        criterion_test_die("\nThe test should have ended with the signal \"%s\".", strsignal(signal));
    if (!signal && WIFSIGNALED(status)) criterion_test_die("The test crashed: %s.", strsignal(WTERMSIG(status)));
    if (code && WEXITSTATUS(status) != code) criterion_test_die("\nThe test should have ended with exit status %d.", code);
    if (!signal && !code && (!reached || status != 0)) criterion_test_die("\nThe test did not reach its proper end.");
}

static const struct criterion_suite *suite_of(const struct criterion_test *test) {
    for (struct criterion_suite **each = __start_cr_sts; each < __stop_cr_sts; each++)
        if (*each && strcmp((*each)->name, test->category) == 0) return *each;
    plain_suite.name = test->category;
    return &plain_suite;
}

static void run(const struct criterion_test *test) {
    const struct criterion_test_extra_data *own = test->data, *shared = suite_of(test)->data;
    if (own->disabled || shared->disabled) return;
    char name[1000];
    snprintf(name, sizeof name, "%s::%s", test->category, test->name);
    int number = rubricate_meet(name, 0), signal = own->signal ? own->signal : shared->signal;
    if (signal && signal != SIGABRT) rubricate_note("crashes", "");
    if (!number) return;

    criterion_current_test = test;
    criterion_current_suite = suite_of(test);
    rubricate_begin(number);
    if (own->param_) {
        parameters = own->param_();
        for (size_t index = 0; index < parameters.length; index++) {
            parameter = (char *)parameters.params + index * parameters.size;
            run_in_child(test);
        }
        if (parameters.cleanup) parameters.cleanup(&parameters);
    } else if (signal || own->exit_code || shared->exit_code) {
        run_in_child(test);
    } else {
        test->test();
    }
    finish(RUBRICATE_PASSED);
    rubricate_may_stop();
}

static int by_line(const void *left, const void *right) {
    const struct criterion_test *a = *(struct criterion_test **)left, *b = *(struct criterion_test **)right;
    return a && b ? (int)a->data->line_ - (int)b->data->line_ : !a - !b;
}

/* A suite's own main calls these. */
struct criterion_test_set *criterion_initialize(void) { return NULL; }
int criterion_handle_args(int argc, char **argv, bool handle_unknown) { return 1; }
void criterion_finalize(struct criterion_test_set *set) {}

int criterion_run_all_tests(struct criterion_test_set *set) {
    size_t count = __stop_cr_tst - __start_cr_tst;
    struct criterion_test *tests[count + 1];
    for (size_t index = 0; index < count; index++) tests[index] = __start_cr_tst[index];
    qsort(tests, count, sizeof *tests, by_line);
    for (size_t index = 0; index < count && tests[index]; index++) run(tests[index]);
    return 1;
}

__attribute__((weak)) int main(void) { return !criterion_run_all_tests(NULL); }

int rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    return __real_main(argc, argv);
}
