// Bases that no fused kernel can hold, applied by generic kernels over a chunk of elements. Arrays have a row for each
// component, and at the points for each direction too; a row holds the nodes, or the points, of one element after
// another.
#pragma once

#include "backends/device/generic/kernels.h"
#include "core/analysis/factors.h"

// A basis's matrices in one device array, and where each starts.
typedef struct {
  Attachment attachment;
  Ceed       ceed;
  void      *data;
  // Each matrix is row-major, and its transpose follows it. A dense basis's directions are stacked.
  CeedSize interp, derivative, chebyshev;
} BasisTable;

int               BasisUpload(CeedBasis basis);   // Makes the table, unless the basis has it already.
const BasisTable *BasisTableOf(CeedBasis basis);  // The table must have been uploaded.

// Does all the compiling and allocating. The functions below need it to have been called.
int BasisPrepare(Ceed ceed, CeedBasis basis);

// Points that take the place of the quadrature points.
typedef struct {
  CeedInt     max_points;   // The places that each element has in a row.
  Rows        coordinates;  // A row for each axis.
  const void *starts;  // On the device, ints whose differences count each element's points. Only for the transpose.
  CeedInt     first;   // The position in `starts` of the chunk's first element.
} PointSet;

typedef struct {
  Ceed            ceed;  // Runs the kernels, and has the workspace.
  CeedBasis       basis;
  CeedEvalMode    mode;
  CeedSize        num_elem;
  const PointSet *at;  // NULL at the quadrature points.
  Rows            nodes, points;
  CeedSize        scratch;  // Where in the workspace num_elem times BasisScratchLength scalars are free.
} BasisStage;

// The scratch scalars for each element. `max_points` is negative at the quadrature points.
CeedSize BasisScratchLength(CeedBasis basis, CeedInt max_points);

int BasisForward(const BasisStage *stage);
int BasisTranspose(const BasisStage *stage, bool add);

// Evaluates the 1D shape functions at stage->at, into the scratch memory: see Tabulate in jit-source/generic/basis.h.
int BasisTabulate(const BasisStage *stage, Rows *shapes);
