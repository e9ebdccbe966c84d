// The order in which a backend takes the elements. Neighbours should run at about the same time, while the nodes that
// they share are in cache. Where the caller's order is far from that, the numbering of the nodes is the guide.
#pragma once

#include "core/restriction.h"

// How a backend judges an order.
typedef struct {
  int    sector_bytes;  // The unit in which its cache moves memory.
  double max_traffic;   // A sorted order must move at most this fraction of the sectors that the caller's moves.
} ElementOrderRule;

typedef struct {
  Attachment attachment;
  CeedInt   *elements;     // The element at each position; NULL if the caller's order is kept.
  uint32_t  *running_max;  // Read it through ElementOrderMaxOffset.
} ElementOrder;

// The order belongs to the restriction and its copies, which must have offsets.
int ElementOrderOf(CeedElemRestriction rstr, ElementOrderRule rule, const ElementOrder **order);

// The offsets of the element at a position. `rstr` may be any restriction with offsets on the same elements.
static inline const CeedInt *ElementOrderOffsets(const ElementOrder *order, CeedElemRestriction rstr,
                                                 CeedSize position) {
  return RestrictionOffsets(rstr) + (order->elements ? order->elements[position] : position) * rstr->elem_size;
}

// A bound on the offsets of the first `count` elements of the order, where `count` is positive.
CeedSize ElementOrderMaxOffset(const ElementOrder *order, CeedSize count);

// Picks where to take sample number `sample` among `count` places, in a way that follows no period of a mesh.
CeedSize SamplePlace(CeedSize count, int sample);
