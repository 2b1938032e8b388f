/* For Unity's TEST_GROUP. The linker sends each test that the suite's main runs here, on its way to Unity. */
#include "unity_fixture.h"

#include "runner.h"

void __real_UnityTestRunner(unityfunction *setup, unityfunction *body, unityfunction *teardown, const char *title,
                            const char *group, const char *name, const char *file, unsigned line);
int snprintf(char *text, __SIZE_TYPE__ size, const char *format, ...);

static rubricate_finisher finish;

void __wrap_UnityTestRunner(unityfunction *setup, unityfunction *body, unityfunction *teardown, const char *title,
                            const char *group, const char *name, const char *file, unsigned line) {
    char whole[1000];
    snprintf(whole, sizeof whole, "%s.%s", group, name);
    int test = rubricate_meet(whole, 0);
    if (!test) return;
    struct { unsigned long run, failed, ignored; } before = {Unity.NumberOfTests, Unity.TestFailures, Unity.TestIgnores};
    rubricate_begin(test);
    __real_UnityTestRunner(setup, body, teardown, title, group, name, file, line);
    int is_skipped = Unity.NumberOfTests == before.run || Unity.TestIgnores > before.ignored;
    finish(Unity.TestFailures > before.failed ? RUBRICATE_FAILED : is_skipped ? RUBRICATE_SKIPPED : RUBRICATE_PASSED);
    rubricate_may_stop();
}

int rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    return __real_main(argc, argv);
}
