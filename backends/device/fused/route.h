// The order in which a fused kernel visits the elements. Neighbours should run at about the same time, while the nodes
// that they share are in the cache. Where the given order is far from that, the numbering of the nodes is the guide.
#pragma once

#include "core/restriction.h"

typedef struct {
  Attachment attachment;
  CeedInt   *elements;  // For each visit; NULL if the given order is kept.
  CeedInt   *tops;      // For each stretch of visits, the largest offset in it or in an earlier one.
} Route;

// The route belongs to the restriction and its copies. It must have offsets.
int RouteOf(CeedElemRestriction rstr, const Route **route);

// The offsets of the element that has the given visit. `rstr` may be any restriction with offsets on the same elements.
static inline const CeedInt *RouteOffsets(const Route *route, CeedElemRestriction rstr, CeedSize visit) {
  return RestrictionOffsets(rstr) + (route->elements ? route->elements[visit] : visit) * rstr->elem_size;
}

// No offset of the first `num_visits` elements is above this. There is at least one visit.
CeedInt RouteTop(const Route *route, CeedSize num_visits);

// Picks where to take sample number `sample` among `count` places, in a way that follows no period of a mesh.
CeedSize SamplePlace(CeedSize count, int sample);

// The unit in which a device's cache moves memory, as a number of scalars.
enum { SECTOR_LENGTH = 32 / sizeof(CeedScalar) };
