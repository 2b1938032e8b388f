#include "ring.h"

#include <stdlib.h>

struct ring {
    int values[RING_SIZE];
    int first, count;
};

Ring *ring_create(void) { return calloc(1, sizeof(Ring)); }

void ring_destroy(Ring *ring) { free(ring); }

bool ring_push(Ring *ring, int value) {
    if (ring->count == RING_SIZE - 1) return false;
    ring->values[(ring->first + ring->count++) % RING_SIZE] = value;
    return true;
}

bool ring_pop(Ring *ring, int *value) {
    if (ring->count == 0) return false;
    *value = ring->values[ring->first];
    ring->first = (ring->first + 1) % RING_SIZE;
    ring->count--;
    return true;
}
