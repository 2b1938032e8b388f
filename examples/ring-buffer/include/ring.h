#ifndef RING_H
#define RING_H
#include <stdbool.h>

typedef struct ring Ring;

Ring *ring_create(void);
void ring_destroy(Ring *ring);
/* Returns false, and changes nothing, if the ring is full. */
bool ring_push(Ring *ring, int value);
/* Takes the oldest value. Returns false if the ring is empty. */
bool ring_pop(Ring *ring, int *value);

#endif
