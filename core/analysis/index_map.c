#include "core/analysis/index_map.h"

#include <limits.h>
#include <stdlib.h>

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

// Stops at the first entry that is listed twice, which on a continuous mesh comes at once.
static bool MarkEntries(CeedElemRestriction rstr, unsigned char *marks) {
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt c = 0; c < rstr->num_comp; c++) {
      for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
        const CeedSize index = RestrictionIndex(rstr, e, c, n);

        if (marks[index / CHAR_BIT] >> index % CHAR_BIT & 1) return false;
        marks[index / CHAR_BIT] |= 1 << index % CHAR_BIT;
      }
    }
  }
  return true;
}

int RestrictionFindInjective(CeedElemRestriction rstr, bool *is_injective) {
  unsigned char *marks;

  *is_injective = RestrictionHasNestedStrides(rstr);
  if (rstr->type == CEED_RESTRICTION_STRIDED) return CEED_ERROR_SUCCESS;
  if ((CeedSize)rstr->num_elem * rstr->elem_size * rstr->num_comp > rstr->l_size) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(CeedOf(rstr), DivideUp(rstr->l_size, CHAR_BIT), &marks));
  *is_injective = MarkEntries(rstr, marks);
  free(marks);
  return CEED_ERROR_SUCCESS;
}

CeedSize RestrictionIndexBound(CeedElemRestriction rstr) {
  CeedSize bound = 0;

  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++)
      bound = SizeMax(bound, RestrictionIndex(rstr, e, 0, n) + 1);
  }
  return bound;
}

int RestrictionFindOverlap(CeedElemRestriction rstr, bool *overlaps) {
  *overlaps = false;
  if (rstr->num_comp == 1) return CEED_ERROR_SUCCESS;
  const CeedSize bound = RestrictionIndexBound(rstr), stride = labs(RestrictionComponentStride(rstr));
  bool          *starts_node;

  CEED_CALL(CEED_NEW(CeedOf(rstr), bound, &starts_node));
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) starts_node[RestrictionIndex(rstr, e, 0, n)] = true;
  }
  for (CeedInt c = 1; c < rstr->num_comp; c++) {
    for (CeedSize i = c * stride; i < bound; i++) *overlaps |= starts_node[i] && starts_node[i - c * stride];
  }
  free(starts_node);
  return CEED_ERROR_SUCCESS;
}

void RestrictionFindRunningMax(CeedElemRestriction rstr, const CeedInt *order, CeedInt period, uint32_t *running_max) {
  uint32_t largest = 0;

  for (CeedInt position = 0; position < rstr->num_elem; position++) {
    const CeedInt e = order ? order[position] : position;

    for (CeedInt n = 0; n < rstr->elem_size; n++) {
      const uint32_t index = (uint32_t)RestrictionIndex(rstr, e, 0, n);

      largest = index > largest ? index : largest;
    }
    running_max[position / period] = largest;
  }
}
