#include "core/restriction.h"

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
