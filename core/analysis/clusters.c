#include "core/analysis/clusters.h"

#include <stdlib.h>

#include "core/memory.h"

// The elements at each offset, in compressed rows, and the state of a breadth-first search over them.
typedef struct {
  CeedElemRestriction rstr;
  CeedSize           *starts;
  CeedInt            *neighbours;
  bool               *is_listed;
  CeedInt            *elements;
  CeedSize            count;
} Search;

static void ListNeighbours(const Search *search, CeedSize num_offsets) {
  const CeedInt *offsets = RestrictionOffsets(search->rstr), size = search->rstr->elem_size;

  for (CeedSize i = 0; i < (CeedSize)search->rstr->num_elem * size; i++) search->starts[offsets[i]]++;
  for (CeedSize i = 0; i < num_offsets; i++) search->starts[i + 1] += search->starts[i];
  for (CeedInt e = 0; e < search->rstr->num_elem; e++) {
    for (CeedInt n = 0; n < size; n++) search->neighbours[--search->starts[*offsets++]] = e;
  }
}

static void Append(Search *search, CeedInt e) {
  search->is_listed[e]              = true;
  search->elements[search->count++] = e;
}

// More elements than this meet only at an entry such as the one to which a code sends all its constrained nodes. Such
// an entry says nothing of locality, and would make the search quadratic.
enum { MAX_VALENCE = 256 };

// Appends the unlisted neighbours of `e`, while the list is shorter than `end`.
static void AppendNeighbours(Search *search, CeedInt e, CeedSize end) {
  const CeedInt *offsets = RestrictionOffsets(search->rstr) + (CeedSize)e * search->rstr->elem_size;

  for (CeedInt n = 0; n < search->rstr->elem_size && search->count < end; n++) {
    const CeedSize *row = &search->starts[offsets[n]];

    if (row[1] - row[0] > MAX_VALENCE) continue;
    for (CeedSize k = row[0]; k < row[1] && search->count < end; k++) {
      if (!search->is_listed[search->neighbours[k]]) Append(search, search->neighbours[k]);
    }
  }
}

// A cluster's seed is a neighbour of the earliest element that has one left, or else starts a new part of the mesh.
static void Grow(Search *search, CeedSize size) {
  CeedInt unlisted = 0;

  for (CeedSize earliest = 0; search->count < search->rstr->num_elem;) {
    const CeedSize first = search->count;

    while (earliest < first && search->count == first) {
      AppendNeighbours(search, search->elements[earliest], first + 1);
      earliest += search->count == first;
    }
    for (; search->count == first; unlisted++) {
      if (!search->is_listed[unlisted]) Append(search, unlisted);
    }
    for (CeedSize k = first; k < search->count; k++) AppendNeighbours(search, search->elements[k], first + size);
  }
}

int ClusterElements(CeedElemRestriction rstr, CeedSize size, CeedInt *elements) {
  int            err         = CEED_ERROR_SUCCESS;
  const CeedSize num_offsets = SizeMin(rstr->l_size, INT32_MAX);
  Search         search      = {rstr, .elements = elements};

  CEED_TRY(CEED_NEW(CeedOf(rstr), num_offsets + 1, &search.starts));
  CEED_TRY(CEED_NEW_ALIGNED(CeedOf(rstr), (CeedSize)rstr->num_elem * rstr->elem_size, &search.neighbours));
  CEED_TRY(CEED_NEW(CeedOf(rstr), rstr->num_elem, &search.is_listed));
  ListNeighbours(&search, num_offsets);
  Grow(&search, size);
done:
  free(search.starts);
  free(search.neighbours);
  free(search.is_listed);
  return err;
}
