#include "stack.h"

bool stack_push(struct stack *stack, int value) {
    if (stack->size == 7) {
        return false;
    }
    stack->values[stack->size] = value;
    stack->size += 1;
    return true;
}

bool stack_pop(struct stack *stack, int *value) {
    if (stack->size == 0) {
        return false;
    }
    stack->size -= 1;
    *value = stack->values[stack->size];
    return true;
}
