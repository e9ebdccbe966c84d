#include "backends/ref/restriction.h"

#include "core/atomic.h"

static CeedScalar OrientedValue(CeedElemRestriction rstr, CeedInt e, CeedInt c, CeedInt n, const CeedScalar *l_vector) {
  if (rstr->orientation == ORIENTATION_NONE) return l_vector[RestrictionIndex(rstr, e, c, n)];
  CeedScalar sum = 0;

  for (CeedInt m = n - 1; m <= n + 1; m++) {
    const int coefficient = RestrictionCoefficient(rstr, e, n, m);

    if (coefficient) sum += coefficient * l_vector[RestrictionIndex(rstr, e, c, m)];
  }
  return sum;
}

CeedScalar RefUnorient(CeedElemRestriction rstr, CeedInt e, CeedInt n, const CeedScalar *nodes, CeedSize stride) {
  if (rstr->orientation == ORIENTATION_NONE) return nodes[n * stride];
  CeedScalar sum = 0;

  for (CeedInt m = n - 1; m <= n + 1; m++) {
    const int coefficient = RestrictionCoefficient(rstr, e, m, n);

    if (coefficient) sum += coefficient * nodes[m * stride];
  }
  return sum;
}

void RefGather(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *l_vector, CeedScalar *nodes,
               CeedSize stride) {
  for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) nodes[n * stride] = OrientedValue(rstr, e, c, n, l_vector);
}

void RefScatterAdd(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *nodes, CeedSize stride,
                   CeedScalar *l_vector, bool is_shared) {
  for (CeedInt n = 0; n < RestrictionElemSize(rstr, e); n++) {
    AddTo(&l_vector[RestrictionIndex(rstr, e, c, n)], RefUnorient(rstr, e, n, nodes, stride), is_shared);
  }
}

// Where block `b` starts in the whole E-vector.
static CeedSize BlockStart(CeedElemRestriction rstr, CeedInt b) {
  if (rstr->type != CEED_RESTRICTION_POINTS) return (CeedSize)b * rstr->block_size * rstr->elem_size * rstr->num_comp;
  return (CeedSize)(RestrictionOffsets(rstr)[b] - RestrictionOffsets(rstr)[0]) * rstr->num_comp;
}

int RefApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v) {
  const CeedSize num_lanes = rstr->block_size;
  const bool     is_shared = t_mode == CEED_TRANSPOSE && IsInParallelRegion();

  for (CeedInt b = blocks.first; b < blocks.first + blocks.count; b++) {
    const CeedSize start = blocks.is_alone ? 0 : BlockStart(rstr, b);

    for (CeedInt lane = 0; lane < num_lanes; lane++) {
      // Spare lanes repeat the last element, and the transpose ignores them.
      const bool     is_spare = b * num_lanes + lane >= rstr->num_elem;
      const CeedInt  e        = is_spare ? rstr->num_elem - 1 : (CeedInt)(b * num_lanes + lane);
      const CeedSize size     = RestrictionElemSize(rstr, e);

      for (CeedInt c = 0; size > 0 && c < rstr->num_comp; c++) {
        const CeedSize first = start + c * size * num_lanes + lane;

        if (t_mode == CEED_NOTRANSPOSE) RefGather(rstr, e, c, u, &v[first], num_lanes);
        else if (!is_spare) RefScatterAdd(rstr, e, c, &u[first], num_lanes, v, is_shared);
      }
    }
  }
  return CEED_ERROR_SUCCESS;
}
