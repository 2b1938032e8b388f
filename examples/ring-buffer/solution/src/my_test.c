#include <assert.h>

#include "ring.h"

void test_fills_up(void) {
    Ring *ring = ring_create();
    for (int value = 0; value < RING_SIZE; value++) assert(ring_push(ring, value));
    assert(!ring_push(ring, 99));
    ring_destroy(ring);
}
