// Catch2's main, for the selected test. In version 2 this file holds the whole framework, so it is compiled only once.
#define CATCH_CONFIG_RUNNER
#define CATCH_AMALGAMATED_CUSTOM_MAIN
// Catch2 would catch a crash before our tools can explain it.
#define CATCH_CONFIG_NO_POSIX_SIGNALS
#include RUBRICATE_CATCH_HEADER
#include <fstream>

#include "runner.h"

static int run(const char *program) {
    const char *arguments[] = {program, "--reporter", "compact", "--out", ".report", "--abort",
#if CATCH_VERSION_MAJOR < 3
                               "--warn", "NoTests"
#endif
    };
    Catch::Session session;
    if (session.applyCommandLine(sizeof arguments / sizeof *arguments, arguments) != 0) return 1;
    Catch::ConfigData settings = session.configData();
    settings.testsOrTags = {rubricate_case()};
    session.useConfigData(settings);
    return session.run();
}

void rubricate_drive(int, char **argv, rubricate_finisher finish) {
    bool failed = run(argv[0]) != 0;
    if (failed) {
        std::ifstream report(".report");
        for (std::string line; std::getline(report, line);) rubricate_say("%s\n", line.c_str());
    }
    finish(failed);
}
