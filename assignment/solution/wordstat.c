/* Reports the lines, words, longest word and most frequent letter of its input. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define ALPHABET_SIZE 26
#define LINE_CAPACITY 1002 /* 1000 characters, the newline and the terminator */

/* Returns the length of the word at the start of text: 0 if none starts there. */
static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalpha((unsigned char)text[length])) {
        length++;
    }
    return length;
}

/* Returns the number of runs of letters in line. */
int count_words(const char *line) {
    int words = 0;
    while (*line != '\0') {
        size_t length = word_length(line);
        words += length > 0;
        line += length > 0 ? length : 1;
    }
    return words;
}

/* Replaces longest only with a strictly longer word, so that the first one wins a tie. */
static void keep_longest(const char *line, char longest[]) {
    size_t record = strlen(longest);
    while (*line != '\0') {
        size_t length = word_length(line);
        if (length > record) {
            memcpy(longest, line, length);
            longest[length] = '\0';
            record = length;
        }
        line += length > 0 ? length : 1;
    }
}

/* Adds the letters of line to counts, ignoring case. */
static void tally_letters(const char *line, int counts[ALPHABET_SIZE]) {
    for (; *line != '\0'; line++) {
        if (isalpha((unsigned char)*line)) {
            counts[tolower((unsigned char)*line) - 'a']++;
        }
    }
}

/* Returns the letter with the highest count, or '-' if there were no letters. */
char most_frequent(const int counts[ALPHABET_SIZE]) {
    int winner = 0;
    for (int letter = 1; letter < ALPHABET_SIZE; letter++) {
        if (counts[letter] > counts[winner]) {
            winner = letter;
        }
    }
    return counts[winner] > 0 ? 'a' + winner : '-';
}

int main(void) {
    char line[LINE_CAPACITY];
    char longest[LINE_CAPACITY] = "";
    int counts[ALPHABET_SIZE] = {0};
    int line_count = 0;
    int word_count = 0;

    while (fgets(line, sizeof line, stdin) != NULL) {
        line_count++;
        word_count += count_words(line);
        keep_longest(line, longest);
        tally_letters(line, counts);
    }
    printf("lines: %d\nwords: %d\n", line_count, word_count);
    printf("longest: %s\n", longest[0] != '\0' ? longest : "-");
    printf("letter: %c\n", most_frequent(counts));
    return 0;
}
