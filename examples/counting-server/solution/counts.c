#include "counts.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
    char word[LONGEST_WORD + 1];
    int count;
    struct entry *next;
};

static struct entry *entries;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

int counts_add(const char *word) {
    pthread_mutex_lock(&lock);
    struct entry *entry = entries;
    while (entry && strcmp(entry->word, word) != 0) entry = entry->next;
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry) abort();
        snprintf(entry->word, sizeof entry->word, "%s", word);
        entry->next = entries;
        entries = entry;
    }
    int count = ++entry->count;
    pthread_mutex_unlock(&lock);
    return count;
}

void counts_clear(void) {
    pthread_mutex_lock(&lock);
    while (entries) {
        struct entry *next = entries->next;
        free(entries);
        entries = next;
    }
    pthread_mutex_unlock(&lock);
}
