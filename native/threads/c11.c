/* The C library builds <threads.h> on pthreads from within, where no sanitizer sees it. Its types are those of pthreads. */
#define _GNU_SOURCE
#include "library.h"

#include <errno.h>
#include <pthread.h>
#include <stdint.h>
#include <threads.h>

#define MUTEX(mutex) ((pthread_mutex_t *)(mutex))
#define CONDITION(condition) ((pthread_cond_t *)(condition))
#define AS_C11(call) as_c11(FOR_CALLER(call))

static int as_c11(int error) {
    switch (error) {
    case 0: return thrd_success;
    case EBUSY: return thrd_busy;
    case ENOMEM: return thrd_nomem;
    case ETIMEDOUT: return thrd_timedout;
    default: return thrd_error;
    }
}

/* An int comes back in the low half of the register that a pointer does, and thrd_join() reads no more. */
int thrd_create(thrd_t *thread, thrd_start_t start, void *argument) {
    return AS_C11(pthread_create(thread, NULL, (void *(*)(void *))(void (*)(void))start, argument));
}

int thrd_join(thrd_t thread, int *result) {
    void *returned = NULL;
    int outcome = AS_C11(pthread_join(thread, &returned));
    if (result) *result = (int)(intptr_t)returned;
    return outcome;
}

int thrd_detach(thrd_t thread) { return AS_C11(pthread_detach(thread)); }
void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
void call_once(once_flag *flag, void (*work)(void)) { FOR_CALLER(pthread_once((pthread_once_t *)flag, work)); }

int mtx_init(mtx_t *mutex, int type) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, type & mtx_recursive ? PTHREAD_MUTEX_RECURSIVE : PTHREAD_MUTEX_NORMAL);
    return AS_C11(pthread_mutex_init(MUTEX(mutex), &attributes));
}

int mtx_lock(mtx_t *mutex) { return AS_C11(pthread_mutex_lock(MUTEX(mutex))); }
int mtx_trylock(mtx_t *mutex) { return AS_C11(pthread_mutex_trylock(MUTEX(mutex))); }
int mtx_timedlock(mtx_t *mutex, const struct timespec *end) { return AS_C11(pthread_mutex_timedlock(MUTEX(mutex), end)); }
int mtx_unlock(mtx_t *mutex) { return AS_C11(pthread_mutex_unlock(MUTEX(mutex))); }
void mtx_destroy(mtx_t *mutex) { FOR_CALLER(pthread_mutex_destroy(MUTEX(mutex))); }

int cnd_init(cnd_t *condition) { return AS_C11(pthread_cond_init(CONDITION(condition), NULL)); }
int cnd_signal(cnd_t *condition) { return AS_C11(pthread_cond_signal(CONDITION(condition))); }
int cnd_broadcast(cnd_t *condition) { return AS_C11(pthread_cond_broadcast(CONDITION(condition))); }
int cnd_wait(cnd_t *condition, mtx_t *mutex) { return AS_C11(pthread_cond_wait(CONDITION(condition), MUTEX(mutex))); }
void cnd_destroy(cnd_t *condition) { FOR_CALLER(pthread_cond_destroy(CONDITION(condition))); }

int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *end) {
    return AS_C11(pthread_cond_timedwait(CONDITION(condition), MUTEX(mutex), end));
}
