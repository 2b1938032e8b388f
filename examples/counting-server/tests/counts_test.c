#include "counts.h"

#include <assert.h>
#include <pthread.h>
#include <stddef.h>

void test_each_word_has_its_own_count(void) {
    assert(counts_add("pear") == 1);
    assert(counts_add("plum") == 1);
    assert(counts_add("pear") == 2);
    counts_clear();
    assert(counts_add("pear") == 1);
}

static void *add_many(void *word) {
    for (int i = 0; i < 1000; i++) counts_add(word);
    return NULL;
}

void test_four_threads_share_a_word(void) {
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, add_many, "pear");
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    assert(counts_add("pear") == 4001);
}
