/* What tests get for <assert.h>: NDEBUG has no say, and a failure is on record before anything can catch it. */
#undef assert
#ifdef __cplusplus
/* A precompiled header comes before harness.h. */
extern "C" void rubricate_assertion_failed(const char *condition, const char *file, int line) __attribute__((noreturn));
#define assert(...) ((__VA_ARGS__) ? (void)0 : rubricate_assertion_failed(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define assert(condition) ((condition) ? (void)0 : rubricate_assertion_failed(#condition, __FILE__, __LINE__))
#endif

#if defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L && !defined(static_assert)
#define static_assert _Static_assert
#endif
