#ifndef LIST_H
#define LIST_H

#include <stddef.h>

struct node {
    int value;
    struct node *next;
};

/* Keeps the list in ascending order. Returns 0 where memory has run out, and otherwise 1. */
int list_insert(struct node **head, int value);
size_t list_length(const struct node *head);
void list_free(struct node *head);

#endif
