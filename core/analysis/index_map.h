// Facts about a restriction as a map from the entries of an E-vector to those of an L-vector: where it is contiguous,
// and whether an entry can have more than one writer.
#pragma once

#include "core/restriction.h"

// Whether the restriction has an offset for each node of each element.
static inline bool RestrictionHasOffsets(CeedElemRestriction rstr) {
  return rstr->type != CEED_RESTRICTION_STRIDED && rstr->type != CEED_RESTRICTION_POINTS;
}

// Whether the components of a node lie side by side in the L-vector.
static inline bool RestrictionIsInterlaced(CeedElemRestriction rstr) {
  return rstr->num_comp > 1 && !rstr->is_rows && RestrictionComponentStride(rstr) == 1;
}

// Whether the restriction's orientation combines neighbouring nodes, and does not just change signs.
static inline bool RestrictionMixesNodes(CeedElemRestriction rstr) {
  return rstr->orientation >= ORIENTATION_TRIDIAGONAL;
}

// Whether each element is one contiguous range of the L-vector, in the order [component][node].
bool RestrictionHasContiguousElements(CeedElemRestriction rstr);

// The number of contiguous ranges that any consecutive elements fill: one, one for each component, or zero if neither.
int RestrictionNumRanges(CeedElemRestriction rstr);

// Whether the restriction is strided, and each stride steps over all that the smaller ones reach, so no entry repeats.
bool RestrictionHasNestedStrides(CeedElemRestriction rstr);

// Finds whether no entry of the L-vector is listed twice. For a strided restriction only nested strides count.
int RestrictionFindInjective(CeedElemRestriction rstr, bool *is_injective);

// Cuts the elements, taken in `order` (NULL for their own), into runs of `period`. Each run gets the largest
// index of a component 0 in that run or an earlier one, which must fit in 32 bits.
void RestrictionFindRunningMax(CeedElemRestriction rstr, const CeedInt *order, CeedInt period, uint32_t *running_max);
