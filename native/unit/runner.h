/* What the harness offers a framework's runner. A runner runs the one test that is selected, and says how it went. */
#ifdef __cplusplus
extern "C" {
#endif

typedef void (*rubricate_finisher)(int failed);

/* Each runner defines this. It is called in place of main, and a test passes only through finish(0). */
void rubricate_drive(int argc, char **argv, rubricate_finisher finish);

/* The suite's own main. */
int __real_main(int argc, char **argv);

const char *rubricate_case(void);
int rubricate_selected(const char *name);

/* Adds to the message for the student. A test of which anything is said has failed. */
void rubricate_say(const char *format, ...);

#ifdef __cplusplus
}
#endif
