// Finds the blocks of zeros in the dense matrices of a basis. On a prism, for one, each vector function lies either in
// the triangle's plane or along the third axis, and so has no value in the other directions.
#pragma once

#include "core/basis.h"

enum { MAX_NODE_CLASSES = 8 };

// The nodes whose functions vanish in the same directions. Bit d of a mask is set if direction d is not all zeros.
typedef struct {
  CeedInt  first, count;  // In class order.
  unsigned values, derivative;
} NodeClass;

typedef struct {
  int            num_classes;
  NodeClass      classes[MAX_NODE_CLASSES];
  const CeedInt *nodes;  // The caller's node at each place in class order.
} ZeroBlocks;

// The classes of a basis that is not a tensor basis, or NULL if it has too few zeros to gain by. The basis owns them.
int ZeroBlocksOf(CeedBasis basis, const ZeroBlocks **blocks);
