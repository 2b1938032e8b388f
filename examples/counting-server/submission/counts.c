#include "counts.h"

#include <pthread.h>
#include <string.h>

static char words[1000][LONGEST_WORD + 1];
static int counts[1000], used;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int counts_add(const char *word) {
    pthread_mutex_lock(&lock);
    int i = 0;
    while (i < used && strcmp(words[i], word) != 0) i++;
    if (i == used) strcpy(words[used++], word);
    counts[i]++;
    pthread_mutex_unlock(&lock);
    return counts[i];
}

void counts_clear(void) {
    memset(counts, 0, sizeof counts);
    used = 0;
}
