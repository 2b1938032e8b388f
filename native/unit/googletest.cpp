// Runs the selected test under the suite's own main, if it has one, and listens for the result.
#include <gtest/gtest.h>
#include <stdlib.h>
#include <string.h>

#include "runner.h"

namespace {
class Listener : public testing::EmptyTestEventListener {
  public:
    explicit Listener(rubricate_finisher finish) : finish(finish) {}

    void OnTestPartResult(const testing::TestPartResult &part) override {
        if (!part.failed()) return;
        if (part.file_name()) rubricate_say("%s:%d: ", part.file_name(), part.line_number());
        rubricate_say("%s\n", part.message());
    }

    void OnTestProgramEnd(const testing::UnitTest &tests) override {
        int count = tests.test_to_run_count();
        finish(count == 0 || tests.successful_test_count() != count || !tests.Passed());
    }

  private:
    rubricate_finisher finish;
};
}  // namespace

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

void rubricate_drive(int argc, char **argv, rubricate_finisher finish) {
    testing::GTEST_FLAG(filter) = rubricate_case();
    testing::TestEventListeners &listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new Listener(finish));
    __real_main(argc, argv);
}
