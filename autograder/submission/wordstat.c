/* Word statistics
 * Author: Sample Student
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

// counts a word each time a letter follows something that is not a letter
int count_words(const char *line) {
    int words = 0;
    int in_word = 0;
    for (size_t i = 0; i < strlen(line); i++) {
        if (isalpha(line[i]) && !in_word) {
            words++;
        }
        in_word = isalpha(line[i]);
    }
    return words;
}

char most_frequent(const int counts[26]) {
    int best = 0;
    for (int i = 1; i < 26; i++) {
        if (counts[i] >= counts[best]) {
            best = i;
        }
    }
    return counts[best] == 0 ? '-' : 'a' + best;
}

// keeps the longest word seen so far in longest
void update_longest(const char *line, char *longest) {
    size_t start = 0;
    for (size_t i = 0; i < strlen(line); i++) {
        if (!isalpha(line[i])) {
            start = i + 1;
        } else if (i + 1 - start > strlen(longest)) {
            memcpy(longest, line + start, i + 1 - start);
            longest[i + 1 - start] = '\0';
        }
    }
}

void count_letters(const char *line, int counts[26]) {
    for (size_t i = 0; i < strlen(line); i++) {
        if (isalpha(line[i])) {
            counts[tolower(line[i]) - 'a']++;
        }
    }
}

int main(void) {
    char line[1002];
    char longest[1002] = "";
    int counts[26] = {0};
    int lines = 0;
    int words = 0;

    while (fgets(line, 1002, stdin) != NULL) {
        lines++;
        words += count_words(line);
        update_longest(line, longest);
        count_letters(line, counts);
    }
    printf("lines: %d\nwords: %d\n", lines, words);
    printf("longest: %s\n", longest);
    printf("letter: %c\n", most_frequent(counts));
    return 0;
}
