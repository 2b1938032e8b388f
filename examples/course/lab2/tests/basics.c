#include <assert.h>

#include "stack.h"

void test_last_in_is_first_out(void) {
    struct stack stack = {0};
    int value;
    assert(stack_push(&stack, 1) && stack_push(&stack, 2));
    assert(stack_pop(&stack, &value) && value == 2);
    assert(stack_pop(&stack, &value) && value == 1);
}
