// Restrictions applied by generic kernels, over a chunk of elements. An E-vector has a row for each component, which
// holds the nodes of one element after another; at points, every element takes as many places as the largest.
#pragma once

#include "backends/device/generic/kernels.h"
#include "core/analysis/index_map.h"

// The elements first to first + count - 1. A gather fills `num_padded` places, the spare ones with the last element.
typedef struct {
  CeedInt  first, count;
  CeedSize num_padded;
} Chunk;

typedef struct {
  CeedInt first, count;
} ComponentRange;

typedef enum {
  SCATTER_TRANSPOSE,     // Adds the transpose.
  SCATTER_DIAGONAL,      // Adds, and ignores orientations.
  SCATTER_POINT_BLOCKS,  // Adds likewise to an assembled point-block diagonal, with a row for each entry of a block.
} ScatterKind;

// Does all the compiling and allocating for one direction. The functions below need it to have been called.
// `ceed` runs the kernels; an operator's may be another than the restriction's own, on the same device.
int RestrictionPrepare(Ceed ceed, CeedElemRestriction rstr, CeedTransposeMode t_mode);

// Component comps.first is row 0 of the E-vector. Storing is the inverse of gathering, if no entry is listed twice.
int RestrictionGather(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, ComponentRange comps, const CeedScalar *u,
                      Rows v);
int RestrictionStore(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, ComponentRange comps, Rows u, CeedScalar *v);

// Adds `u` to `v`; the restriction must be prepared for CEED_TRANSPOSE. On a deterministic resource, the order of the
// sums depends only on the chunks.
int RestrictionScatter(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, ScatterKind kind, Rows u, CeedScalar *v);

// The arguments for RESTRICTION_PARAMETERS (jit-source/generic/restriction_parameters.h).
enum { NUM_RESTRICTION_ARGUMENTS = 9 };
void RestrictionArguments(CeedElemRestriction rstr, Orientation orientation, Argument *arguments);

#define RESTRICTION_ARGUMENTS(a) (a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5], (a)[6], (a)[7], (a)[8]

int GenericApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                            CeedScalar *v);
