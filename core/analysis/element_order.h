// The order in which a backend takes the elements. Neighbours should run at about the same time, while the nodes that
// they share are in cache. Where the caller's order is far from that, the elements are sorted by their lowest offset,
// or gathered into clusters of neighbours if the numbering of the nodes is no better.
#pragma once

#include "core/problem.h"

// When a backend prefers the sorted order to the caller's.
typedef struct {
  int sector_bytes;  // The unit in which its cache moves the values at nodes.
  int fetch_bytes;   // The unit in which main memory delivers point data, of which a sorted order wastes the ends.
  int stream_bytes;  // Until the hardware sees that a range is a stream, this many of its bytes count as wasted too.
  int waste_cost;    // The cost of a wasted byte, in bytes of nodes, many of which come from an outer cache.
  // Sorted, the nodes' traffic and the waste must come to at most this fraction of the nodes' traffic before.
  double max_traffic;
  double min_excess;     // The caller's order is kept unless it moves each sector of the vector this many times.
  int    cluster_nodes;  // A cluster's elements list this many nodes. With zero, no clusters are tried.
} ElementOrderRule;

typedef struct {
  uint64_t  serial;       // Tells the order from every other that there has been; zero for the caller's.
  CeedInt  *elements;     // The element at each position; NULL if the caller's order is kept.
  uint32_t *running_max;  // The largest offset so far; ElementOrderMaxOffset reads it.
} ElementOrder;

// The first restriction with offsets, or NULL. Outputs come first, because sums gain more from locality than loads do.
CeedElemRestriction ElementOrderGuide(const Problem *problem);

// Chooses between the caller's order and one that follows the nodes of `guide`, a restriction with offsets, by the
// memory traffic of all the problem's fields. The order belongs to the guide and its copies, and is filled in without a
// lock.
int ElementOrderOf(const Problem *problem, CeedElemRestriction guide, ElementOrderRule rule,
                   const ElementOrder **order);

// The offsets of the element at a position. `rstr` may be any restriction with offsets on the same elements, and
// a NULL order stands for the caller's.
static inline const CeedInt *ElementOrderOffsets(const ElementOrder *order, CeedElemRestriction rstr,
                                                 CeedSize position) {
  return RestrictionOffsets(rstr) + (order && order->elements ? order->elements[position] : position) * rstr->elem_size;
}

// A bound on the offsets of the first `count` elements of the order, where `count` is positive.
CeedSize ElementOrderMaxOffset(const ElementOrder *order, CeedSize count);

// The position, below `count`, of sample number `sample`. Golden-ratio steps avoid aliasing with a mesh's period.
CeedSize SamplePlace(CeedSize count, int sample);
