#include "core/analysis/couplings.h"

#include <stdlib.h>

#include "core/memory.h"

// An entry of a hash table, with linear probing, of one element's input nodes by their index in the L-vector.
typedef struct {
  CeedSize index;
  CeedInt  comp, node;
  CeedInt  generation;  // The element's number plus one, so that the table never needs emptying.
} Slot;

typedef struct {
  CeedElemRestriction in, out;
  bool                is_point_block;
  Slot               *slots;
  int                 log_num_slots;
  Couplings           found;
  CeedSize            capacity;
} Search;

static bool IsTridiagonal(CeedElemRestriction rstr) {
  return rstr->orientation == ORIENTATION_TRIDIAGONAL || rstr->orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED;
}

static bool AreAlignedAt(CeedElemRestriction in, CeedElemRestriction out, CeedInt e, CeedInt n) {
  // An index is linear in the component, so the first and the last decide.
  const CeedInt last = in->num_comp - 1;

  for (CeedInt m = n - 1; m <= n + 1; m++) {
    if (RestrictionCoefficient(in, e, n, m) != RestrictionCoefficient(out, e, n, m)) return false;
  }
  return RestrictionIndex(in, e, 0, n) == RestrictionIndex(out, e, 0, n) &&
         RestrictionIndex(in, e, last, n) == RestrictionIndex(out, e, last, n);
}

static bool AreAligned(CeedElemRestriction in, CeedElemRestriction out) {
  if (in == out) return true;
  if (in->num_comp != out->num_comp) return false;
  for (CeedInt e = 0; e < in->num_elem; e++) {
    const CeedInt size = RestrictionElemSize(in, e);

    if (size != RestrictionElemSize(out, e)) return false;
    for (CeedInt n = 0; n < size; n++) {
      if (!AreAlignedAt(in, out, e, n)) return false;
    }
  }
  return true;
}

static int Append(Search *search, Coupling coupling) {
  Couplings *found = &search->found;

  if (found->count == search->capacity) {
    search->capacity = 2 * search->capacity + 64;
    CEED_CALL(CEED_RESIZE(CeedOf(search->in), search->capacity, &found->list));
  }
  found->list[found->count++] = coupling;
  return CEED_ERROR_SUCCESS;
}

// Lists a coupling of two nodes: for a point block, once for each pair of components.
static int AppendComponents(Search *search, Coupling coupling) {
  if (!search->is_point_block) return Append(search, coupling);
  for (coupling.out_comp = 0; coupling.out_comp < search->out->num_comp; coupling.out_comp++) {
    for (coupling.in_comp = 0; coupling.in_comp < search->in->num_comp; coupling.in_comp++) {
      CEED_CALL(Append(search, coupling));
      coupling.destination++;
    }
  }
  return CEED_ERROR_SUCCESS;
}

// Output node m and input node n are one unknown, so entry (m, n) of T_out^T A_e T_in is wanted. Lists its summands.
static int AppendMatch(Search *search, CeedInt e, CeedInt out_comp, CeedInt m, CeedInt in_comp, CeedInt n) {
  const CeedSize destination = search->is_point_block ? RestrictionPointBlockStart(search->out, e, m)
                                                      : RestrictionIndex(search->out, e, out_comp, m);
  const bool     is_own_node = search->found.is_aligned && m == n && out_comp == in_comp;

  for (CeedInt i = m - 1; i <= m + 1; i++) {
    for (CeedInt j = n - 1; j <= n + 1; j++) {
      const int coefficient =
          RestrictionCoefficient(search->out, e, i, m) * RestrictionCoefficient(search->in, e, j, n);

      if (!coefficient || (is_own_node && i == j)) continue;
      CEED_CALL(AppendComponents(search, (Coupling){destination, e, out_comp, i, in_comp, j, coefficient}));
    }
  }
  return CEED_ERROR_SUCCESS;
}

// Fibonacci hashing, which spreads the evenly spaced indices of a mesh well.
static size_t FirstSlot(const Search *search, CeedSize index) {
  return (size_t)((uint64_t)index * 0x9e3779b97f4a7c15U >> (64 - search->log_num_slots));
}

static size_t NextSlot(const Search *search, size_t s) { return (s + 1) & (((size_t)1 << search->log_num_slots) - 1); }

// Point blocks belong to nodes, which their first component identifies.
static CeedInt NumSearchedComponents(const Search *search, CeedElemRestriction rstr) {
  return search->is_point_block ? 1 : rstr->num_comp;
}

// Enters the input nodes of element `e` into the table. Returns whether an index repeats among them.
static bool EnterInputs(Search *search, CeedInt e) {
  const CeedInt size    = RestrictionElemSize(search->in, e);
  bool          repeats = false;

  for (CeedInt c = 0; c < NumSearchedComponents(search, search->in); c++) {
    for (CeedInt n = 0; n < size; n++) {
      const CeedSize index = RestrictionIndex(search->in, e, c, n);
      size_t         s     = FirstSlot(search, index);

      for (; search->slots[s].generation == e + 1; s = NextSlot(search, s)) repeats |= search->slots[s].index == index;
      search->slots[s] = (Slot){index, c, n, e + 1};
    }
  }
  return repeats;
}

static int MatchOutputs(Search *search, CeedInt e) {
  for (CeedInt c = 0; c < NumSearchedComponents(search, search->out); c++) {
    for (CeedInt m = 0; m < RestrictionElemSize(search->out, e); m++) {
      const CeedSize index = RestrictionIndex(search->out, e, c, m);

      for (size_t s = FirstSlot(search, index); search->slots[s].generation == e + 1; s = NextSlot(search, s)) {
        const Slot *slot = &search->slots[s];

        if (slot->index == index) CEED_CALL(AppendMatch(search, e, c, m, slot->comp, slot->node));
      }
    }
  }
  return CEED_ERROR_SUCCESS;
}

int CouplingsFind(Action action, CeedElemRestriction in, CeedElemRestriction out, Couplings *couplings) {
  int            err    = CEED_ERROR_SUCCESS;
  Search         search = {.in = in, .out = out, .is_point_block = action == ACTION_POINT_BLOCK, .log_num_slots = 8};
  const CeedSize most_entries = SizeMax(in->elem_size, in->max_points) * NumSearchedComponents(&search, in);

  *couplings              = (Couplings){0};
  search.found.is_aligned = AreAligned(in, out);
  while (((CeedSize)1 << search.log_num_slots) / 4 < most_entries) search.log_num_slots++;
  CEED_CALL(CEED_NEW(CeedOf(in), (size_t)1 << search.log_num_slots, &search.slots));
  for (CeedInt e = 0; e < in->num_elem; e++) {
    const bool repeats = EnterInputs(&search, e);

    if (repeats || !search.found.is_aligned || IsTridiagonal(in)) CEED_TRY(MatchOutputs(&search, e));
  }
  *couplings        = search.found;
  search.found.list = NULL;
done:
  free(search.found.list);
  free(search.slots);
  return err;
}
