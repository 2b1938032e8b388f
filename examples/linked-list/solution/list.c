#include "list.h"

#include <stdlib.h>

int list_insert(struct node **head, int value) {
    struct node *added = malloc(sizeof *added);
    if (added == NULL) return 0;
    while (*head != NULL && (*head)->value < value) head = &(*head)->next;
    added->value = value;
    added->next = *head;
    *head = added;
    return 1;
}

size_t list_length(const struct node *head) {
    size_t length = 0;
    for (; head != NULL; head = head->next) length++;
    return length;
}

void list_free(struct node *head) {
    while (head != NULL) {
        struct node *next = head->next;
        free(head);
        head = next;
    }
}
