/*
 * What the harness offers a framework's runner. The suite's own main runs, and the runner asks the harness about each
 * test that the framework is about to run. A run in which no test is chosen thereby lists them all.
 */
#ifdef __cplusplus
extern "C" {
#endif

enum { RUBRICATE_PASSED, RUBRICATE_FAILED, RUBRICATE_SKIPPED };
/* Records how the test that began last has ended. A failure between tests fails the run. */
typedef void (*rubricate_finisher)(int result);

/* Each runner defines this. It is called in place of main, and returns main's status. */
int rubricate_drive(int argc, char **argv, rubricate_finisher finish);

/* The suite's own main. */
int __real_main(int argc, char **argv);
/* Whether to run the chosen tests without it. */
int rubricate_skips_main(void);

/*
 * Returns 0 for a test that is to be passed over, and otherwise what to give rubricate_begin.
 * All that is met under one name and one identity is one case, such as the rounds of a loop.
 */
int rubricate_meet(const char *name, unsigned long identity);
/* Tells the list more about the test that was met last. */
void rubricate_note(const char *key, const char *value);
void rubricate_begin(int test);
int rubricate_is_in_test(void);
/* Whether the run ends after one more test. */
int rubricate_is_last(void);
/* Ends the run, if all that was chosen has run. */
void rubricate_may_stop(void);

/* Adds to the message for the student. */
void rubricate_say(const char *format, ...);

#ifdef __cplusplus
}
#endif
