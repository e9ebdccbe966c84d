// Steps that apply a tensor basis at the points of an at-points operator, which runs in single-element batches.
#pragma once

#include "backends/cpu/steps/basis.h"

// A table of shape functions in scratch memory.
typedef struct {
  CeedBasis           basis;
  const PointKernels *kernels;
  CeedInt             order;
  Place               place;
} ShapeTable;

static inline CeedSize ShapeTableSize(CeedBasis basis, CeedInt order, CeedSize row_length) {
  return (CeedSize)(order + 1) * MAX_AXES * basis->P * row_length;
}

// The size of PointsTask.work.
static inline CeedSize PointsWorkSize(CeedBasis basis, const Kernels *kernels) {
  return Power(basis->P, basis->dim > 1 ? 2 : 1) * kernels->lanes;
}

// The table's view for the first `count` points of a batch.
static inline Shapes ShapesOf(const ShapeTable *table, const Batch *batch, CeedSize count) {
  return (Shapes){table->basis->dim, table->basis->P, table->order, count, batch->scratch + table->place.offset};
}

// Whether two bases have the same shape functions, whatever their components.
bool HaveSameShapes(CeedBasis a, CeedBasis b);

// Tabulates a basis at the batch's points, unless an earlier step has. The result is a copy for one step to keep, and
// that step must pass its place to ProgramUse.
ShapeTable AddShapeTable(Program *program, CeedBasis basis);

// Applies the basis from `nodal` to the point arrays, or its transpose.
void AddBasisAtPoints(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal);
