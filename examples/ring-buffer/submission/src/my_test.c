#include <assert.h>

#include "ring.h"

void test_push(void) {
    Ring *ring = ring_create();
    assert(ring_push(ring, 1));
    ring_destroy(ring);
}
