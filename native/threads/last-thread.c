/*
 * Once main has called pthread_exit(), a program ends with its last thread. ThreadSanitizer keeps a thread of its own
 * for ever, so the program's are counted here.
 */
#define _GNU_SOURCE
#include "library.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((weak)) void __sanitizer_symbolize_pc(void *address, const char *format, char *text, size_t size);

static _Atomic int living = 1;
static pthread_key_t ending;

/* The sanitizer finds the program through /proc/self, which is blank once the first thread has gone. */
static void read_debugging_data(void) {
    char place[64];
    __sanitizer_symbolize_pc((void *)getauxval(AT_ENTRY), "%L", place, sizeof place);
}

/* Destructors run in rounds. The program's own have the first, and the sanitizer lets the thread go in the last. */
static void on_end(void *round) {
    if ((intptr_t)round < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(ending, (char *)round + 1);
        return;
    }
    if (syscall(SYS_gettid) == getpid()) read_debugging_data();
    __tsan_release(&living);
    if (--living > 0) return;
    __tsan_acquire(&living);
    exit(0);
}

static void count_this_thread(void) { pthread_setspecific(ending, (void *)1); }
static void count_afresh(void) { living = 1; }

__attribute__((constructor)) static void start(void) {
    if (!__tsan_release) return;
    pthread_key_create(&ending, on_end);
    pthread_atfork(NULL, NULL, count_afresh);
    count_this_thread();
}

struct work {
    void *(*start)(void *);
    void *argument;
};

static void *run_counted(void *given) {
    struct work work = *(struct work *)given;
    free(given);
    count_this_thread();
    return work.start(work.argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument) {
    if (!__tsan_release) return NEXT(pthread_create)(thread, attributes, start, argument);
    struct work *work = malloc(sizeof *work);
    if (!work) return EAGAIN;
    *work = (struct work){start, argument};
    living++;
    int error = FOR_CALLER(NEXT(pthread_create)(thread, attributes, run_counted, work));
    if (!error) return 0;
    living--;
    free(work);
    return error;
}
