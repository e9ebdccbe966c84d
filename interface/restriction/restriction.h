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

static inline CeedInt RestrictionNumBlocks(CeedElemRestriction rstr) {
  return rstr->num_elem / rstr->block_size + (rstr->num_elem % rstr->block_size != 0);
}
