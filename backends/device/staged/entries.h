// Diagonals, point blocks and element matrices, entry by entry from a stored QFunction derivative. The method suits any
// two fields, at the cost of a sum over all of an element's points for each entry.
#pragma once

#include "backends/device/staged/pipeline.h"

typedef enum {
  SHAPES_IDENTITY,
  SHAPES_DENSE,
  SHAPES_TENSOR,
  SHAPES_AT_POINTS
} ShapesKind;  // See jit-source/common/shapes.h.

ShapesKind ShapesKindOf(const Problem *problem, CeedBasis basis);

// One component of an input field against an output field, in a chunk.
typedef struct {
  const Problem *problem;
  Chunk          chunk;
  const Field   *in, *out;
  CeedInt        in_comp;
  Rows           in_shapes, out_shapes;  // From PipelineTabulate, at points.
  Rows           responses;              // All outputs of the QFunction, for each direction of the input in turn.
} Form;

// The rows of the E-vector in which a field's part of the diagonal, or of the point blocks, is collected.
CeedInt NumBlockRows(const Problem *problem, const Field *field);

// Adds the form's entries to the E-vector `blocks`.
int FormAddBlocks(const Form *form, Rows blocks);

// Adds the E-vector `blocks` to the result.
int ScatterBlocks(const Problem *problem, Chunk chunk, const Field *field, Rows blocks, const Operands *operands);

// Stores into the element matrices, or adds to them unless both fields are the first of their groups.
int FormWriteMatrices(const Form *form, const Operands *operands);
