#ifndef COUNTS_H
#define COUNTS_H

enum { LONGEST_WORD = 63 };

/* Counts the word once more, and returns its new count. */
int counts_add(const char *word);

/* Forgets every word, and frees their memory. */
void counts_clear(void);

#endif
