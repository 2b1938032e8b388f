/*
 * Loaded ahead of a sanitizer, to show it the ways of starting, ending and ordering threads that it does not know.
 * Without this it reports faults in correct programs. The commands that such a program starts load it too, and have no
 * sanitizer, so every function must also work alone.
 */
#ifndef RUBRICATE_THREADS_LIBRARY_H
#define RUBRICATE_THREADS_LIBRARY_H

#include <dlfcn.h>

/* The function that ours stands in front of. */
#define NEXT(name)                                                                                                     \
    ({                                                                                                                 \
        static __typeof__(&name) next;                                                                                 \
        next ? next : (next = (__typeof__(&name))dlsym(RTLD_NEXT, #name));                                             \
    })

__attribute__((weak)) void __tsan_acquire(void *address), __tsan_release(void *address);
__attribute__((weak)) void __tsan_func_entry(void *caller), __tsan_func_exit(void);

/* Makes a call so that ThreadSanitizer's report of it has the student's line, and not only ours. */
#define FOR_CALLER(call)                                                                                               \
    ({                                                                                                                 \
        if (__tsan_func_entry) __tsan_func_entry(__builtin_return_address(0));                                         \
        __auto_type outcome = call;                                                                                    \
        if (__tsan_func_exit) __tsan_func_exit();                                                                      \
        outcome;                                                                                                       \
    })

#endif
