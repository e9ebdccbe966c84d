#include "core/analysis/matrix_blocks.h"

#include "core/memory.h"

// The unknowns that an element has in the groups from `first` up to `end`, saturating at PTRDIFF_MAX.
static CeedSize CountUnknowns(const FieldList *list, int first, int end) {
  CeedSize count = 0;

  for (const Group *group = list->groups + first; group < list->groups + end; group++) {
    count += SizeMin(SizeProduct(group->rstr->num_comp, group->rstr->elem_size), PTRDIFF_MAX - count);
  }
  return count;
}

CeedSize MatrixNumEntries(const FieldList *in, const FieldList *out, CeedInt num_elem) {
  return SizeProduct(num_elem,
                     SizeProduct(CountUnknowns(in, 0, in->num_groups), CountUnknowns(out, 0, out->num_groups)));
}

CeedSize MatrixBlockStart(const FieldList *in, const FieldList *out, CeedInt num_elem, int in_group, int out_group) {
  return num_elem * (CountUnknowns(in, 0, in_group) * CountUnknowns(out, 0, out->num_groups) +
                     CountUnknowns(in, in_group, in_group + 1) * CountUnknowns(out, 0, out_group));
}
