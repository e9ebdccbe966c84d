#include "core/analysis/index_map.h"

#include "core/analysis/footprint.h"
#include "core/memory.h"

bool RestrictionHasContiguousElements(CeedElemRestriction rstr) {
  return rstr->type == CEED_RESTRICTION_STRIDED && (rstr->elem_size == 1 || rstr->l_strides.node == 1) &&
         (rstr->num_comp == 1 || rstr->l_strides.comp == rstr->elem_size) && rstr->l_strides.elem >= 0;
}

int RestrictionNumRanges(CeedElemRestriction rstr) {
  if (rstr->type != CEED_RESTRICTION_STRIDED) return 0;
  if (rstr->l_strides.node == 1 && rstr->l_strides.elem == rstr->elem_size) return rstr->num_comp;
  // Strides that overlap may leave the last element short of a whole range.
  return rstr->l_strides.elem == (CeedSize)rstr->elem_size * rstr->num_comp &&
         rstr->l_strides.elem * rstr->num_elem <= rstr->l_size;
}

// A stride can be negative only where its count is 1.
bool RestrictionHasNestedStrides(CeedElemRestriction rstr) {
  const CeedSize strides[] = {rstr->l_strides.node, rstr->l_strides.comp, rstr->l_strides.elem};
  const CeedSize counts[]  = {rstr->elem_size, rstr->num_comp, rstr->num_elem};

  if (rstr->is_rows) return true;
  for (int i = 0; i < 3; i++) {
    CeedSize reach = 0;

    for (int j = 0; j < 3; j++) reach += j != i && strides[j] <= strides[i] ? (counts[j] - 1) * strides[j] : 0;
    if (counts[i] > 1 && strides[i] <= reach) return false;
  }
  return rstr->type == CEED_RESTRICTION_STRIDED;
}

// Counts a node once for each element that has it.
static CeedSize CountNodes(CeedElemRestriction rstr) {
  if (rstr->type != CEED_RESTRICTION_POINTS) return (CeedSize)rstr->num_elem * rstr->elem_size;
  return RestrictionOffsets(rstr)[rstr->num_elem] - RestrictionOffsets(rstr)[0];
}

int RestrictionFindInjective(CeedElemRestriction rstr, bool *is_injective) {
  const CeedSize num_nodes = CountNodes(rstr);
  Footprint      footprint = {0};

  *is_injective = RestrictionHasNestedStrides(rstr);
  if (rstr->type == CEED_RESTRICTION_STRIDED || num_nodes * rstr->num_comp > rstr->l_size) return CEED_ERROR_SUCCESS;
  const int err = FootprintCreate(rstr, &footprint);

  *is_injective = !err && footprint.num_nodes == num_nodes && !FootprintHasOverlap(&footprint, rstr);
  FootprintFree(&footprint);
  return err;
}

// Offsets have a loop of their own, which the compiler vectorises.
static uint32_t LargestIndex(CeedElemRestriction rstr, CeedInt e) {
  CeedSize index  = 0;
  CeedInt  offset = 0;

  if (RestrictionHasOffsets(rstr)) {
    const CeedInt *offsets = RestrictionOffsets(rstr) + (CeedSize)e * rstr->elem_size;

    for (CeedInt n = 0; n < rstr->elem_size; n++) offset = CeedIntMax(offset, offsets[n]);
    return (uint32_t)offset;
  }
  for (CeedInt n = 0; n < rstr->elem_size; n++) index = SizeMax(index, RestrictionIndex(rstr, e, 0, n));
  return (uint32_t)index;
}

void RestrictionFindRunningMax(CeedElemRestriction rstr, const CeedInt *order, CeedInt period, uint32_t *running_max) {
  uint32_t largest = 0;

  for (CeedInt position = 0; position < rstr->num_elem; position++) {
    largest                        = (uint32_t)SizeMax(largest, LargestIndex(rstr, order ? order[position] : position));
    running_max[position / period] = largest;
  }
}
