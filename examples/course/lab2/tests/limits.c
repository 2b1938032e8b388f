#include <assert.h>

#include "stack.h"

void test_empty_stack_gives_nothing(void) {
    struct stack stack = {0};
    int value;
    assert(!stack_pop(&stack, &value));
}

void test_stack_fills_to_its_capacity(void) {
    struct stack stack = {0};
    for (int count = 0; count < STACK_CAPACITY; count++) {
        assert(stack_push(&stack, count));
    }
    assert(!stack_push(&stack, 0));
}
