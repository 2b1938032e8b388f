/*
 * ThreadSanitizer ignores fences. A fence orders threads only through some atomic operation, so in a program that has
 * fences every such operation is made to order them. That can hide a race, and cannot invent one.
 */
#define _GNU_SOURCE
#include "library.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool has_fences;

__attribute__((constructor)) static void start(void) {
    const char *parts = getenv("RUBRICATE_PRELOAD");
    has_fences = parts && strstr(parts, "fences");
}

#define ORDER(order) (has_fences ? __ATOMIC_SEQ_CST : order)

/* These must end as jumps, since the sanitizer takes its caller for the place of the access. */
#define STAND_IN(result, name, parameters, arguments)                                                                  \
    result name parameters { return NEXT(name) arguments; }
#define CHANGE(bits, result, name)                                                                                     \
    STAND_IN(result, __tsan_atomic##bits##_##name, (void *place, int##bits##_t value, int order), (place, value, ORDER(order)))
#define COMPARE(bits, name)                                                                                            \
    STAND_IN(int, __tsan_atomic##bits##_compare_exchange_##name,                                                       \
             (void *place, void *expected, int##bits##_t value, int order, int otherwise),                             \
             (place, expected, value, ORDER(order), ORDER(otherwise)))
#define OPERATIONS(bits)                                                                                               \
    STAND_IN(int##bits##_t, __tsan_atomic##bits##_load, (void *place, int order), (place, ORDER(order)))               \
    CHANGE(bits, void, store)                                                                                          \
    CHANGE(bits, int##bits##_t, exchange)                                                                              \
    CHANGE(bits, int##bits##_t, fetch_add)                                                                             \
    CHANGE(bits, int##bits##_t, fetch_sub)                                                                             \
    CHANGE(bits, int##bits##_t, fetch_and)                                                                             \
    CHANGE(bits, int##bits##_t, fetch_or)                                                                              \
    CHANGE(bits, int##bits##_t, fetch_xor)                                                                             \
    COMPARE(bits, strong)                                                                                              \
    COMPARE(bits, weak)

OPERATIONS(8)
OPERATIONS(16)
OPERATIONS(32)
OPERATIONS(64)
