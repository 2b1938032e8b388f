// Runs the chosen tests in any of Catch's three versions. This file may hold the whole framework, so it is compiled only once.
#define CATCH_CONFIG_RUNNER
#define CATCH_AMALGAMATED_CUSTOM_MAIN
// Catch would catch a crash before our tools can explain it.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include RUBRICATE_CATCH_HEADER
#include <fstream>

#include "runner.h"

// To compare the suite with its own runner, this file is linked for the framework alone, without the harness.
#pragma weak __real_main
#pragma weak rubricate_skips_main
#pragma weak rubricate_meet
#pragma weak rubricate_note
#pragma weak rubricate_begin
#pragma weak rubricate_may_stop
#pragma weak rubricate_say

namespace {
typedef Catch::TestCaseInfo Test;
rubricate_finisher finish;

// Catch reads marks in a name as a pattern, and ignores its case. So the test to run is given a tag, and chosen by that.
#define MARK "rubricate"

#if CATCH_VERSION_MAJOR >= 3
enum { ALL_SKIPPED = 4 };
std::vector<Test *> tests_of(Catch::Session &) { return Catch::getRegistryHub().getTestCaseRegistry().getAllInfos(); }
void mark(Test &test) { test.tags.emplace_back(MARK); }
void unmark(Test &test) { test.tags.pop_back(); }
#else
enum { ALL_SKIPPED = -1 };
std::vector<Test *> tests_of(Catch::Session &session) {
    const std::vector<Catch::TestCase> &all = Catch::getAllTestCasesSorted(session.config());
    std::vector<Test *> tests;
    for (size_t index = 0; index < all.size(); index++) tests.push_back(const_cast<Catch::TestCase *>(&all[index]));
    return tests;
}
void mark(Test &test) { test.lcaseTags.insert(test.lcaseTags.end(), MARK); }
void unmark(Test &test) { test.lcaseTags.erase(std::find(test.lcaseTags.begin(), test.lcaseTags.end(), MARK)); }
#endif

std::string tags_of(const Test &test) {
#if CATCH_VERSION_MAJOR >= 2
    return test.tagsAsString();
#else
    return test.tagsAsString;
#endif
}

// A template's tests, "sorts - int" and "sorts - char", come from one line, and are one case.
std::string case_name(const Test &test, const std::vector<Test *> &all) {
    std::string name = test.name, stem = name.substr(0, name.rfind(" - "));
    for (size_t index = 0; index < all.size() && stem != name; index++) {
        const Test &other = *all[index];
        if (&other != &test && other.lineInfo == test.lineInfo && other.name.find(stem + " - ") == 0) return stem;
    }
    return name;
}

int run(Catch::Session &session, Test &test) {
    mark(test);
    int status = session.run();
    unmark(test);
    // That closes the report.
    session.useConfigData(Catch::ConfigData(session.configData()));
    if (status == 0) return RUBRICATE_PASSED;
    std::ifstream report(".report");
    for (std::string line; std::getline(report, line);) rubricate_say("%s\n", line.c_str());
    return status == ALL_SKIPPED ? RUBRICATE_SKIPPED : RUBRICATE_FAILED;
}
}  // namespace

int rubricate_catch_run() {
    const char *arguments[] = {"tests", "--reporter", "compact", "--out", ".report", "--abort", "[" MARK "]"};
    Catch::Session session;
    if (session.applyCommandLine(sizeof arguments / sizeof *arguments, const_cast<char **>(arguments)) != 0) return 1;
    const std::vector<Test *> tests = tests_of(session);
    int failures = 0;
    for (size_t index = 0; index < tests.size(); index++) {
        Test &test = *tests[index];
        if (test.isHidden()) continue;
        std::string name = case_name(test, tests), tags = tags_of(test);
        int number = rubricate_meet(name.c_str(), test.lineInfo.line);
        size_t weight = tags.find("[weight=");
        if (weight != std::string::npos) rubricate_note("weight", tags.c_str() + weight + 8);
        if (!number) continue;
        rubricate_begin(number);
        int result = run(session, test);
        failures += result == RUBRICATE_FAILED;
        finish(result);
        rubricate_may_stop();
    }
    return failures;
}

__attribute__((weak)) int main(int argc, char **argv) {
    return finish ? rubricate_catch_run() : Catch::Session().run(argc, argv);
}

int rubricate_drive(int argc, char **argv, rubricate_finisher given) {
    finish = given;
    return rubricate_skips_main() ? rubricate_catch_run() : __real_main(argc, argv);
}
