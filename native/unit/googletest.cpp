// The suite's own main runs, if it has one, and the linker sends RUN_ALL_TESTS here, so that only the chosen tests run.
#include <fcntl.h>
#include <gtest/gtest.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "runner.h"

extern "C" int __real__ZN7testing8UnitTest3RunEv(testing::UnitTest *tests);
extern "C" void rubricate_let_abort(void);

namespace {
rubricate_finisher finish;
bool is_death_test;

class Listener : public testing::EmptyTestEventListener {
  public:
    std::map<const testing::TestInfo *, int> chosen;
    bool has_failed = false;
    // What failed in a set-up or a tear-down that tests share.
    std::string between_tests;

    void OnTestStart(const testing::TestInfo &test) override { rubricate_begin(chosen[&test]); }

    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (!part.failed()) return;
        std::string text = std::string(part.message()) + "\n";
        if (part.file_name()) text = part.file_name() + (":" + std::to_string(part.line_number())) + ": " + text;
        if (rubricate_is_in_test()) rubricate_say("%s", text.c_str());
        else between_tests += text;
    }

    void OnTestEnd(const testing::TestInfo &test) override {
        const testing::TestResult &result = *test.result();
        has_failed |= result.Failed();
        if (result.Skipped()) rubricate_say("%s", between_tests.c_str());
        finish(result.Failed() ? RUBRICATE_FAILED : result.Skipped() ? RUBRICATE_SKIPPED : RUBRICATE_PASSED);
    }
};

// A test with parameters or types is one case, so Many/Suite.Test/0 and Many/Suite/0.Test are both Suite.Test.
std::string case_name(const testing::TestInfo &test) {
    std::string suite = test.test_suite_name(), name = test.name();
    if (test.type_param()) suite = suite.substr(0, suite.rfind('/'));
    if (test.value_param()) name = name.substr(0, name.find('/'));
    if (test.type_param() || test.value_param()) suite = suite.substr(suite.rfind('/') + 1);
    return suite + "." + name;
}

// Only by listing the tests does GoogleTest work out which of them should run.
void apply_filter(testing::UnitTest *tests) {
    fflush(stdout);
    int output = dup(1), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, 1);
    testing::GTEST_FLAG(list_tests) = true;
    __real__ZN7testing8UnitTest3RunEv(tests);
    testing::GTEST_FLAG(list_tests) = false;
    fflush(stdout);
    dup2(output, 1);
    close(output), close(nowhere);
}
}  // namespace

extern "C" int __wrap__ZN7testing8UnitTest3RunEv(testing::UnitTest *tests) {
    if (is_death_test) return __real__ZN7testing8UnitTest3RunEv(tests);
    apply_filter(tests);
    Listener *listener = new Listener;
    std::string filter;
    for (int outer = 0; outer < tests->total_test_suite_count(); outer++) {
        const testing::TestSuite &suite = *tests->GetTestSuite(outer);
        for (int inner = 0; inner < suite.total_test_count(); inner++) {
            const testing::TestInfo &test = *suite.GetTestInfo(inner);
            int number = test.should_run() ? rubricate_meet(case_name(test).c_str(), 0) : 0;
            if (!number) continue;
            listener->chosen[&test] = number;
            std::string name = std::string(suite.name()) + "." + test.name();
            std::replace_if(name.begin(), name.end(), [](char mark) { return mark == '-' || mark == ':'; }, '?');
            filter += name + ":";
        }
    }
    delete tests->listeners().Release(tests->listeners().default_result_printer());
    tests->listeners().Append(listener);
    if (filter.empty()) return 0;

    testing::GTEST_FLAG(filter) = filter;
    int status = __real__ZN7testing8UnitTest3RunEv(tests);
    rubricate_may_stop();
    // A set-up or tear-down that tests share has failed. That is main's failure, and not that of a test which passed.
    if (status != 0 && !listener->has_failed) {
        rubricate_say("%s", listener->between_tests.c_str());
        finish(RUBRICATE_FAILED);
    }
    return status;
}

// Death tests and captured output keep a file in /tmp, which a contained run may not write.
extern "C" int __real_mkstemp(char *name);
extern "C" int __wrap_mkstemp(char *name) {
    if (strncmp(name, "/tmp/captured_stream", 20) == 0) memcpy(name, "./.t-", 5);
    return __real_mkstemp(name);
}

__attribute__((weak)) int main(int argc, char **argv) {
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

int rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    // Only a death test starts the program anew, and with arguments.
    is_death_test = argc > 1;
    if (is_death_test) rubricate_let_abort();
    // The suite's main may choose among the tests. A student's constructor, which has run by now, may not.
    testing::GTEST_FLAG(filter) = "*";
    return __real_main(argc, argv);
}
