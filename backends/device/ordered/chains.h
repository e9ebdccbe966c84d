// The index of an ordered transpose: chains that join the nodes of a restriction that share an L-vector entry.
// Unlike a list for each entry, chains serve any range of elements at a cost that follows the range's size.
#pragma once

#include "backends/device/runtime/device.h"

enum { MAX_CHAIN_DISTANCE = INT32_MAX };  // Nodes that lie further apart are not chained.

typedef struct {
  Attachment attachment;
  Ceed       ceed;
  // On the device: for each node, in E-vector order, how far back and how far on its neighbours in the chain lie, or 0
  // where it has none. NULL if no two nodes share an entry.
  void *distances;
  bool  components_overlap;  // As FootprintHasOverlap finds.
} TransposeChains;

// Builds the chains, unless the restriction or a copy of it has them already.
int TransposeChainsBuild(CeedElemRestriction rstr);

const TransposeChains *TransposeChainsOf(CeedElemRestriction rstr);  // The chains must have been built.
