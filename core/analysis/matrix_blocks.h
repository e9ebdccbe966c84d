// The layout of an operator's element matrices in coordinate form. Each pair of groups has a block, in the order
// [input group][output group], and a block is [element][input component][output component][output node][input node].
#pragma once

#include "core/field.h"

// The number of entries in all blocks, saturating at PTRDIFF_MAX.
CeedSize MatrixNumEntries(const FieldList *in, const FieldList *out, CeedInt num_elem);

// The position of the first entry of one block.
CeedSize MatrixBlockStart(const FieldList *in, const FieldList *out, CeedInt num_elem, int in_group, int out_group);
