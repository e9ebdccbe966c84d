// The order in which a backend takes the elements. Neighbours should run at about the same time, while the nodes that
// they share are in cache. Where the caller's order is far from that, the elements are sorted by their lowest offset.
#pragma once

#include "core/restriction.h"

// When a backend prefers the sorted order to the caller's.
typedef struct {
  int    sector_bytes;  // The unit in which its cache moves memory.
  double max_traffic;   // A sorted order must move at most this fraction of the sectors that the caller's moves.
} ElementOrderRule;

typedef struct {
  Attachment attachment;
  CeedInt   *elements;     // The element at each position; NULL if the caller's order is kept.
  uint32_t  *running_max;  // The largest offset so far; ElementOrderMaxOffset reads it.
} ElementOrder;

// Finds the element order of a restriction with offsets. The order is cached, and shared with the restriction's copies.
int ElementOrderOf(CeedElemRestriction rstr, ElementOrderRule rule, const ElementOrder **order);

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
