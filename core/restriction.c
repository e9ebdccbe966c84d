#include "core/restriction.h"

#include <stdlib.h>

#include "core/memory.h"

// Blocks are numbered as the nodes are, whether the components of a node are adjacent or lie in separate ranges.
CeedSize RestrictionPointBlockStart(CeedElemRestriction rstr, CeedInt e, CeedInt n) {
  const CeedSize index = RestrictionIndex(rstr, e, 0, n), num_comp = rstr->num_comp;
  const bool     is_strided = rstr->type == CEED_RESTRICTION_STRIDED;
  const CeedSize stride     = RestrictionComponentStride(rstr);

  if (stride <= 1) return index * num_comp;
  // Strides may also put the components between the nodes and the elements, as the host's own layout does.
  const CeedSize node = is_strided ? index / (stride * num_comp) * stride + index % stride : index;

  return node * num_comp * num_comp;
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
