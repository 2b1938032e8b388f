#include <assert.h>

int count_words(const char *line);
char most_frequent(const int counts[26]);

void test_counts_plain_words(void) {
    assert(count_words("one two three\n") == 3);
}

void test_empty_line_has_no_words(void) {
    assert(count_words("") == 0);
    assert(count_words(" ... \n") == 0);
}

void test_punctuation_ends_a_word(void) {
    assert(count_words("well-known,short") == 3);
}

void test_finds_the_most_frequent_letter(void) {
    int counts[26] = {1, 0, 4, 2};
    assert(most_frequent(counts) == 'c');
}

void test_tie_goes_to_the_earlier_letter(void) {
    int counts[26] = {0, 3, 0, 3};
    assert(most_frequent(counts) == 'b');
}

void test_no_letters_gives_a_dash(void) {
    int counts[26] = {0};
    assert(most_frequent(counts) == '-');
}
