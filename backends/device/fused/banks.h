// A model of shared memory's banks, by which planners pad their layouts and order their lines.
#pragma once

#include <ceed/types.h>
#include <stdint.h>

// In a cycle, shared memory serves this many neighbouring threads, if each wants a different bank.
enum { NUM_BANKS = 128 / sizeof(CeedScalar) };

// Four nested loops over places in shared memory, the fastest first.
typedef struct {
  int counts[4], strides[4];
} Walk;

static inline int NumPlaces(Walk walk) { return walk.counts[0] * walk.counts[1] * walk.counts[2] * walk.counts[3]; }

// Lists the places in an order that gives neighbouring threads different banks.
void DealPlaces(Walk walk, uint16_t *starts);

// The cycles that it takes for threads to access one scalar each: in the walk's order, or in that of DealPlaces.
double CyclesInOrder(Walk walk);
double CyclesWhenDealt(Walk walk);
