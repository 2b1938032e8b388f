// What a suite's own main gets for Catch::Session. To declare the real one, versions 1 and 2 must compile all of Catch.
int rubricate_catch_run();

struct RubricateSession {
    template <typename Words> int applyCommandLine(int, Words) { return 0; }
    template <typename Words> int run(int, Words) { return run(); }
    int run() { return rubricate_catch_run(); }
};
