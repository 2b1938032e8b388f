#ifndef STACK_H
#define STACK_H

#include <stdbool.h>

enum { STACK_CAPACITY = 8 };

struct stack {
    int values[STACK_CAPACITY];
    int size;
};

bool stack_push(struct stack *stack, int value);
bool stack_pop(struct stack *stack, int *value);

#endif
