// Restrictions, as the rest of the interface uses them. None of these functions enters the public API.
#pragma once

#include "core/restriction.h"

// The arguments of any constructor. Those that a type lacks stay zero.
typedef struct {
  CeedRestrictionType type;
  CeedInt             num_elem, elem_size, num_points, num_comp, comp_stride;
  CeedSize            l_size;
  bool                is_blocked;
  CeedInt             block_size;
  const CeedInt      *strides;
  CeedMemType         mem_type;
  CeedCopyMode        copy_mode;
  const CeedInt      *offsets;
  const void         *orientations;
} RestrictionSpec;

// Checks everything in `spec`. After a failure, arrays given with CEED_OWN_POINTER are still the caller's.
int RestrictionCreate(Ceed ceed, const RestrictionSpec *spec, CeedElemRestriction *rstr);

// With backend strides, and an L-vector as long as the E-vector.
int RestrictionCreateBackendStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                    CeedElemRestriction *rstr);

// With the points of the at-points restriction `points`, whose array it shares, and `num_comp` components at each.
int RestrictionCreateAtSamePoints(CeedElemRestriction points, CeedInt num_comp, CeedElemRestriction *rstr);

int RestrictionCreateUnsigned(CeedElemRestriction rstr, CeedElemRestriction *copy);
int RestrictionCreateUnoriented(CeedElemRestriction rstr, CeedElemRestriction *copy);

// As CeedElemRestrictionApply, with all its checks.
int RestrictionApply(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector u, CeedVector v);

// Adds one to the host array `counts`, of `l_size` entries, for each E-vector entry that maps there.
void RestrictionCountUses(CeedElemRestriction rstr, CeedScalar *counts);

// Whether two at-points restrictions list the same points in each element.
bool RestrictionsSharePoints(CeedElemRestriction a, CeedElemRestriction b);

CeedSize RestrictionFlops(CeedElemRestriction rstr, CeedTransposeMode t_mode);

static inline CeedInt RestrictionNumBlocks(CeedElemRestriction rstr) {
  return rstr->num_elem / rstr->block_size + (rstr->num_elem % rstr->block_size != 0);
}

// Raises `code` unless `rstr` is at points.
int RestrictionCheckAtPoints(CeedElemRestriction rstr, int code);

// Raises an error unless `rstr` is at points and has an element `e`.
int RestrictionCheckPointsElement(CeedElemRestriction rstr, CeedInt e);

// Prints the restriction, as CeedObjectView does.
int RestrictionView(CeedObject object, FILE *stream);
