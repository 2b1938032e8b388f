#include "stack.h"

bool stack_push(struct stack *stack, int value) {
    if (stack->size == STACK_CAPACITY) {
        return false;
    }
    stack->values[stack->size++] = value;
    return true;
}

bool stack_pop(struct stack *stack, int *value) {
    if (stack->size == 0) {
        return false;
    }
    *value = stack->values[--stack->size];
    return true;
}
