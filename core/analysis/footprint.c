#include "core/analysis/footprint.h"

#include <stdlib.h>

#include "core/memory.h"

// Up to this many slots for each value of the E-vector, a slot for every index is cheaper than hashing.
enum { MAX_SLOTS_PER_VALUE = 4 };

// Fibonacci hashing, with linear probing. The table is at most half full.
CeedSize FootprintProbe(const Footprint *footprint, CeedSize index) {
  const uint64_t hash = (uint64_t)index * 0x9e3779b97f4a7c15U;
  CeedSize       slot = (CeedSize)(hash >> (1 + __builtin_clzll(footprint->num_slots)));

  while (footprint->is_used[slot] && footprint->indices[slot] != index) slot = (slot + 1) & (footprint->num_slots - 1);
  return slot;
}

static int CreateSlots(CeedElemRestriction rstr, Footprint *footprint) {
  CeedSize count = 0, first = rstr->l_size, end = 0;

  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    count += RestrictionElemSize(rstr, e);
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
      first = SizeMin(first, RestrictionIndex(rstr, e, 0, n));
      end   = SizeMax(end, RestrictionIndex(rstr, e, 0, n) + 1);
    }
  }
  footprint->first     = first;
  footprint->num_slots = SizeMax(end - first, 0);
  if (footprint->num_slots / MAX_SLOTS_PER_VALUE / rstr->num_comp > count) {
    for (footprint->num_slots = 2; footprint->num_slots < 2 * count;) footprint->num_slots *= 2;
    CEED_CALL(CEED_NEW_ALIGNED(CeedOf(rstr), footprint->num_slots, &footprint->indices));
  }
  return CEED_NEW(CeedOf(rstr), footprint->num_slots, &footprint->is_used);
}

int FootprintCreate(CeedElemRestriction rstr, Footprint *footprint) {
  CEED_CALL(CreateSlots(rstr, footprint));
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
      const CeedSize index = RestrictionIndex(rstr, e, 0, n), slot = FootprintSlot(footprint, index);

      footprint->num_nodes += !footprint->is_used[slot];
      footprint->is_used[slot] = true;
      if (footprint->indices) footprint->indices[slot] = index;
    }
  }
  return CEED_ERROR_SUCCESS;
}

void FootprintFree(Footprint *footprint) {
  free(footprint->is_used);
  free(footprint->indices);
}

bool FootprintHasOverlap(const Footprint *footprint, CeedElemRestriction rstr) {
  for (CeedInt c = 1; c < rstr->num_comp; c++) {
    const CeedSize distance = c * labs(RestrictionComponentStride(rstr));

    for (CeedSize slot = 0; slot < footprint->num_slots; slot++) {
      if (!footprint->is_used[slot]) continue;
      const CeedSize other =
          footprint->indices ? FootprintProbe(footprint, footprint->indices[slot] + distance) : slot + distance;

      if (other < footprint->num_slots && footprint->is_used[other]) return true;
    }
  }
  return false;
}
