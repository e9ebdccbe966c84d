// The evaluations that a kernel of jit-source/fused/dense.h applies as matrix products: their part of shared memory,
// their matrices as tiles, and their source. Beside them, the Kronecker planner has evaluations that it factorises.
#pragma once

#include "backends/device/fused/plan.h"
#include "core/analysis/kronecker.h"
#include "core/analysis/zero_blocks.h"

// These sizes must match jit-source/fused/product.h.
enum { TILE_ROWS = 16, TILE_DEPTH = 4, TILE_COLUMNS = 8, MAX_WIDTH = 8, TILES_IN_FLIGHT = 4 };

// How an evaluation gets from its nodes to its points.
typedef struct {
  KroneckerBasis    factors;  // With no blocks, it is a product.
  const char       *reason;   // Why a basis that is not a tensor basis takes a product.
  const ZeroBlocks *zeros;    // Those that the product skips, if any.
  bool              is_permuted, is_scaled;
} Method;

typedef struct {
  FusedPlan fused;
  Method   *methods;  // By the evaluation's number.
} DensePlan;

static inline Method *MethodOf(const FusedPlan *plan, const Evaluation *eval) {
  return &((const DensePlan *)plan)->methods[eval->number];
}

static inline bool IsFactorised(const FusedPlan *plan, const Evaluation *eval) {
  return MethodOf(plan, eval)->factors.num_blocks > 0;
}

// FusedBegin, and a product for each evaluation.
int DenseBegin(FusedPlan *plan, Text *objection);

// Declines products that separate kernels would beat.
void CheckProducts(const FusedPlan *plan, Text *objection);

// The scalars of shared memory that the products need for each element. They come first.
CeedSize ProductsElemStride(const FusedPlan *plan);

// The registers that the schedule or else the rule asks for, but enough for any products.
int DenseRegisters(FusedPlan *plan, int by_rule);

// Gives the kernel the products' tables, once the launch configuration is set.
int AddProducts(FusedPlan *plan);

// Gives the kernel an evaluation's order of nodes: the caller's node `nodes[i]` lies at `places[i]`, or at i if that is
// NULL, times `scales[i]`, or 1 if that is NULL.
int AddPlacement(FusedPlan *plan, const Evaluation *eval, const CeedInt *nodes, const uint16_t *places,
                 const CeedScalar *scales);

// Where an evaluation's nodes lie in shared memory.
typedef struct {
  CeedSize start, elem_stride, comp_stride;
} Placement;

// Declares `eval<number>`, of which `rest` initialises the members from `s_points` on.
void EmitDenseEvaluation(const FusedPlan *plan, const Evaluation *eval, Placement placement, const char *rest,
                         Text *source);

// The hooks of a FusedShape, for the products alone.
void EmitDenseInclude(const FusedPlan *plan, Text *source);
void EmitProductEvaluation(const FusedPlan *plan, const Evaluation *eval, Text *source);
bool EmitProducts(const FusedPlan *plan, const FieldList *list, bool is_transposed, Text *source);

// The functions of a Planner whose plan starts with a DensePlan.
void DenseDescribe(const Plan *plan, Text *description);
void DenseClear(Plan *plan);
