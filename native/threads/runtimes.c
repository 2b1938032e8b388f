/* What the C++ and OpenMP libraries need, which are built neither for ThreadSanitizer nor for the sandbox. */
#define _GNU_SOURCE
#include "library.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* An exception that a future carries is freed by whichever thread lets go of it last. */
const char *__tsan_default_suppressions(void) {
    return "race:std::__exception_ptr::exception_ptr::_M_release\n"
           "race:std::__future_base::_Result<*>::~_Result\n";
}

/* LLVM's OpenMP library stops if it cannot leave its mark in /dev/shm, which not every run may write to. */
int shm_open(const char *name, int flags, mode_t mode) {
    const char *folder = getenv("TMPDIR");
    if (!folder || !strstr(name, "__KMP_REGISTERED_LIB")) return NEXT(shm_open)(name, flags, mode);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.%s", folder, name + (*name == '/'));
    return open(path, flags | O_CLOEXEC, mode);
}
