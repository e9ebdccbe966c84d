// What the interface's restriction files share: the sentinels, and the count of blocks.
#pragma once

#include "core/restriction.h"

static inline CeedInt RestrictionNumBlocks(CeedElemRestriction rstr) {
  return rstr->num_elem / rstr->block_size + (rstr->num_elem % rstr->block_size != 0);
}
