// Checking the arguments of a restriction, and building it.
#pragma once

#include "interface/restriction/restriction.h"

// The arguments of any constructor. Members that a type lacks stay zero.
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

// Checks `spec` and builds it. After a failure, arrays given with CEED_OWN_POINTER are still the caller's.
int RestrictionCreate(Ceed ceed, const RestrictionSpec *spec, CeedElemRestriction *rstr);

// Makes a restriction with backend strides, and an L-vector as long as the E-vector.
int RestrictionCreateBackendStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                    CeedElemRestriction *rstr);

// Makes a restriction with `num_comp` components at each point of `points`, whose offsets it shares.
int RestrictionCreateAtSamePoints(CeedElemRestriction points, CeedInt num_comp, CeedElemRestriction *rstr);

// The bodies of CeedElemRestrictionCreateUnsignedCopy and CeedElemRestrictionCreateUnorientedCopy.
int RestrictionCreateUnsigned(CeedElemRestriction rstr, CeedElemRestriction *copy);

int RestrictionCreateUnoriented(CeedElemRestriction rstr, CeedElemRestriction *copy);
