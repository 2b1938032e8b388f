#include <stdio.h>

#include "list.h"

int main(void) {
    struct node *numbers = NULL;
    int number;
    while (scanf("%d", &number) == 1 && list_insert(&numbers, number)) continue;
    for (const struct node *at = numbers; at != NULL; at = at->next) printf("%d ", at->value);
    putchar('\n');
    list_free(numbers);
    return 0;
}
