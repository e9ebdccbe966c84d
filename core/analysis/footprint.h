// The nodes of an L-vector that a restriction touches, each known by the index of its component 0. Time and memory
// follow the number of the restriction's nodes, however long the vector is.
#pragma once

#include "core/restriction.h"

// Each node has a slot, by which callers can keep data for it.
typedef struct {
  CeedSize  num_slots, num_nodes;
  bool     *is_used;  // By slot.
  CeedSize  first;    // If the nodes lie close together, the slots stand for consecutive indices from this one on.
  CeedSize *indices;  // Otherwise they are those of a hash table, with a power of two of these keys.
} Footprint;

// Fills in a zeroed footprint, which must be freed also after a failure.
int  FootprintCreate(CeedElemRestriction rstr, Footprint *footprint);
void FootprintFree(Footprint *footprint);

// The slot of `index` in the hash table, or the unused one that it would get.
CeedSize FootprintProbe(const Footprint *footprint, CeedSize index);

// The slot of one of the restriction's nodes.
static inline CeedSize FootprintSlot(const Footprint *footprint, CeedSize index) {
  return footprint->indices ? FootprintProbe(footprint, index) : index - footprint->first;
}

// Whether some entry is one component of a node, and another component of the same or another node.
bool FootprintHasOverlap(const Footprint *footprint, CeedElemRestriction rstr);
