/* C++'s try_lock_for() waits by a clock of its choice. ThreadSanitizer knows only the calls that wait by the time of day. */
#define _GNU_SOURCE
#include "library.h"

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

enum { SECOND = 1000000000 };

static struct timespec as_time_of_day(clockid_t clock, const struct timespec *end) {
    struct timespec now, today;
    clock_gettime(clock, &now);
    clock_gettime(CLOCK_REALTIME, &today);
    time_t seconds;
    /* A wait for ever ends at the last second that there is. */
    if (__builtin_add_overflow(end->tv_sec - now.tv_sec, today.tv_sec + 1, &seconds)) return *end;
    long nanoseconds = SECOND + today.tv_nsec + end->tv_nsec - now.tv_nsec;
    return (struct timespec){seconds - 2 + nanoseconds / SECOND, nanoseconds % SECOND};
}

#define BY_TIME_OF_DAY(name, type, known)                                                                              \
    int name(type *object, clockid_t clock, const struct timespec *end) {                                              \
        struct timespec same_end = as_time_of_day(clock, end);                                                         \
        return FOR_CALLER(known(object, &same_end));                                                                   \
    }

BY_TIME_OF_DAY(pthread_mutex_clocklock, pthread_mutex_t, pthread_mutex_timedlock)
BY_TIME_OF_DAY(pthread_rwlock_clockrdlock, pthread_rwlock_t, pthread_rwlock_timedrdlock)
BY_TIME_OF_DAY(pthread_rwlock_clockwrlock, pthread_rwlock_t, pthread_rwlock_timedwrlock)
BY_TIME_OF_DAY(sem_clockwait, sem_t, sem_timedwait)
