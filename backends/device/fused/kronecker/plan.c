#include "backends/device/fused/kronecker/plan.h"

#include <stdlib.h>

#include "backends/device/fused/build.h"
#include "backends/device/fused/kronecker/launch_config.h"
#include "backends/device/source/tables.h"

typedef struct {
  DensePlan   dense;
  BlockLayout layout;
} KroneckerPlan;

static const BlockLayout    *LayoutOf(const FusedPlan *plan) { return &((const KroneckerPlan *)plan)->layout; }
static const KroneckerBasis *FactorsOf(const FusedPlan *plan, const Evaluation *eval) {
  return &MethodOf(plan, eval)->factors;
}

// ---- The source ----

static void EmitInclude(const FusedPlan *plan, Text *source) {
  const int *extents = LayoutOf(plan)->extents;

  Emit(source, "#define USES_FACTORS");
  Emit(source, "#define MAX_LINE %td", SizeMax(extents[0], SizeMax(extents[1], extents[2])));
  EmitDenseInclude(plan, source);
}

// The number that names the matrices of a block along x. Those along y and z follow.
static int TableNumber(int basis_number, int block) { return (basis_number * MAX_NODE_BLOCKS + block) * MAX_AXES; }

static void EmitTables(const FusedPlan *plan, Text *source) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval = FusedContracted(plan, i);

    if (BasisNumber(plan, eval->basis) != i) continue;
    for (int b = 0; b < FactorsOf(plan, eval)->num_blocks; b++) {
      for (int axis = 0; axis < MAX_AXES; axis++) {
        EmitLineMatrix(source, FactorsOf(plan, eval)->blocks[b].values[axis], "VALUES", TableNumber(i, b) + axis);
        EmitLineMatrix(source, FactorsOf(plan, eval)->blocks[b].slopes[axis], "SLOPES", TableNumber(i, b) + axis);
      }
    }
  }
}

static void EmitBlock(const FusedPlan *plan, const Evaluation *eval, int index, Text *source) {
  const BlockLayout *layout = LayoutOf(plan);
  const Block        block  = BlockOf(plan, eval, index);
  const int          x      = TableNumber(BasisNumber(plan, eval->basis), index);

  Emit(source,
       "{/*value=*/%d, /*dx=*/%d, /*dy=*/%d, /*dz=*/%d, /*row_stride=*/%d, /*plane_stride=*/%d, /*slot_stride=*/%td, "
       "/*s_start=*/s_memory + %td, {VALUES%d, VALUES%d, VALUES%d}, {SLOPES%d, SLOPES%d, SLOPES%d}},",
       block.terms.value, block.terms.slopes[0], block.terms.slopes[1], block.terms.slopes[2], layout->row_stride,
       layout->plane_stride, BlockLayoutSlotStride(layout),
       BlockLayoutPlacement(layout, plan, eval).start + BlockLayoutStart(layout, plan, eval, index), x, x + 1, x + 2, x,
       x + 1, x + 2);
}

static void EmitEvaluation(const FusedPlan *plan, const Evaluation *eval, Text *source) {
  char rest[80];

  if (!IsFactorised(plan, eval)) {
    EmitProductEvaluation(plan, eval, source);
    return;
  }
  Emit(source, "const Block blocks%d[NUM_AXES] = {", eval->number);
  for (int b = 0; b < FactorsOf(plan, eval)->num_blocks; b++) EmitBlock(plan, eval, b, source);
  // NVIDIA's OpenCL compiler would zero omitted blocks in a loop, which hides the others' literals.
  for (int b = FactorsOf(plan, eval)->num_blocks; b < MAX_NODE_BLOCKS; b++) Emit(source, "{0},");
  Emit(source, "};");
  snprintf(rest, sizeof rest, "/*s_points=*/0, /*is_factorised=*/true, /*blocks=*/blocks%d", eval->number);
  EmitDenseEvaluation(plan, eval, BlockLayoutPlacement(LayoutOf(plan), plan, eval), rest, source);
}

// An evaluation's table lists the lines of its blocks, stage by stage. These count and index those lists.
static int NumLists(const FusedPlan *plan, const Evaluation *eval) {
  return LayoutOf(plan)->num_axes * FactorsOf(plan, eval)->num_blocks;
}

static Walk ListOf(const FusedPlan *plan, const Evaluation *eval, int list) {
  const int num_blocks = FactorsOf(plan, eval)->num_blocks;

  return BlockLayoutLines(LayoutOf(plan), plan, BlockOf(plan, eval, list % num_blocks), list / num_blocks);
}

static int ListStart(const FusedPlan *plan, const Evaluation *eval, int list) {
  return list ? ListStart(plan, eval, list - 1) + NumPlaces(ListOf(plan, eval, list - 1)) : 0;
}

static void EmitStage(const FusedPlan *plan, const FieldList *list, int axis, bool is_transposed, Text *source) {
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
    const int num_blocks = FactorsOf(plan, eval)->num_blocks;

    for (int b = 0; b < num_blocks; b++) {
      const int lines = axis * num_blocks + b;

      Emit(source, "ContractBlock(batch, &blocks%d[%d], %d, %d, lines%d + %d, %d);", eval->number, b, axis,
           is_transposed, eval->number, ListStart(plan, eval, lines), NumPlaces(ListOf(plan, eval, lines)));
    }
  }
}

static bool EmitStages(const FusedPlan *plan, const FieldList *list, bool is_transposed, Text *source) {
  const int num_stages = LayoutOf(plan)->num_axes;

  EmitProducts(plan, list, is_transposed, source);
  for (int stage = 0; stage < num_stages; stage++) {
    if (stage) Emit(source, "JIT_BARRIER();");
    EmitStage(plan, list, is_transposed ? num_stages - 1 - stage : stage, is_transposed, source);
  }
  return true;
}

static const FusedShape shape = {.kernel_name     = "FusedKronecker",
                                 .emit_include    = EmitInclude,
                                 .emit_tables     = EmitTables,
                                 .emit_evaluation = EmitEvaluation,
                                 .emit_stages     = EmitStages,
                                 .has_mix_nodes   = true};

// ---- The tables ----

static int AddLines(FusedPlan *plan, const Evaluation *eval) {
  const int count = ListStart(plan, eval, NumLists(plan, eval));
  uint16_t *starts;

  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, count, &starts));
  for (int list = 0; list < NumLists(plan, eval); list++)
    DealPlaces(ListOf(plan, eval, list), starts + ListStart(plan, eval, list));
  const int err = FusedAddTable(plan, "unsigned short", starts, count * sizeof *starts, "lines", eval->number);

  free(starts);
  return err;
}

// A block's nodes start in its first slot.
static int AddNodes(FusedPlan *plan, const Evaluation *eval) {
  const BlockLayout    *layout  = LayoutOf(plan);
  const KroneckerBasis *factors = FactorsOf(plan, eval);
  uint16_t             *places;

  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, eval->basis->num_nodes, &places));
  for (int b = 0; b < factors->num_blocks; b++) {
    const CeedInt *P     = factors->blocks[b].P;
    const CeedSize start = BlockLayoutStart(layout, plan, eval, b);

    for (int i = 0; i < P[0] * P[1] * P[2]; i++) {
      places[factors->blocks[b].first + i] =
          (uint16_t)(start + i % P[0] + i / P[0] % P[1] * layout->row_stride + i / P[0] / P[1] * layout->plane_stride);
    }
  }
  const int err = AddPlacement(plan, eval, factors->nodes, places, factors->scales);

  free(places);
  return err;
}

// ---- The choice of evaluations to factorise ----

static CeedSize ProductWork(const Evaluation *eval) {
  return (CeedSize)EvaluationSize(eval) * eval->basis->num_points * eval->basis->num_nodes;
}

// Gives each evaluation its factors. Those of the one that would be the largest product set the grid of points.
static int FindFactors(FusedPlan *plan, KroneckerBasis *grid) {
  CeedSize most = 0;

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval    = FusedContracted(plan, i);
    KroneckerBasis   *factors = &MethodOf(plan, eval)->factors;

    CEED_CALL(AnyKroneckerBasisOf(eval->basis, factors));
    if (LongestLine(factors) > MAX_LINE) factors->num_blocks = 0;
    if (factors->num_blocks && ProductWork(eval) > most) *grid = *factors, most = ProductWork(eval);
  }
  return CEED_ERROR_SUCCESS;
}

// Keeps the factors that are on the grid, and starts the layout. Returns the factor by which they cut the work.
static double KeepFactors(FusedPlan *plan, const KroneckerBasis *grid, BlockLayout *layout) {
  CeedSize dense_work = 0, work = 0;

  layout->num_axes = grid->num_axes;
  for (int axis = 0; axis < MAX_AXES; axis++) layout->Q[axis] = layout->extents[axis] = grid->Q[axis];
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval    = FusedContracted(plan, i);
    KroneckerBasis   *factors = &MethodOf(plan, eval)->factors;

    if (!HaveOneGrid(factors, grid)) factors->num_blocks = 0;
    for (int axis = 0; axis < MAX_AXES; axis++)
      layout->extents[axis] = (int)SizeMax(layout->extents[axis], MostNodesAlong(factors, axis));
    for (int b = 0; b < factors->num_blocks; b++) work += BlockWork(plan, BlockOf(plan, eval, b));
    if (!factors->num_blocks) work += ProductWork(eval);
    dense_work += ProductWork(eval);
  }
  return (double)dense_work / (double)work;
}

static bool HasDenseBasis(const FusedPlan *plan) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    if (!FusedContracted(plan, i)->basis->is_tensor) return true;
  }
  return false;
}

static int ChooseFactors(FusedPlan *plan, BlockLayout *layout, Text *objection) {
  const KroneckerTuning *tuning = &FusedTuningOf(plan)->kronecker;
  KroneckerBasis         grid   = {0};

  if (HasDenseBasis(plan)) CEED_CALL(FindFactors(plan, &grid));
  if (!grid.num_blocks) {
    TextAppend(objection, "no dense basis has Kronecker factors of at most %d nodes and points", MAX_LINE);
    return CEED_ERROR_SUCCESS;
  }
  const double gain = KeepFactors(plan, &grid, layout);

  if (!FusedChoose(plan, CHOICE_FACTORS,
                   gain >= (FusedLimits(plan)->has_matrix_cores ? tuning->min_gain_over_tiles : tuning->min_gain))) {
    TextAppend(objection, "dense products take only %.1f times the operations", gain);
  }
  return CEED_ERROR_SUCCESS;
}

static int Create(Plan *base, Text *objection) {
  FusedPlan   *plan   = (FusedPlan *)base;
  BlockLayout *layout = &((KroneckerPlan *)base)->layout;

  CEED_CALL(DenseBegin(plan, objection));
  if (!HasDeclined(objection)) CEED_CALL(ChooseFactors(plan, layout, objection));
  if (!HasDeclined(objection)) CheckProducts(plan, objection);
  if (!HasDeclined(objection)) ChooseKroneckerConfig(plan, layout, objection);
  if (!HasDeclined(objection)) CEED_CALL(FusedDeclare(plan, objection));
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(AddProducts(plan));
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    if (!IsFactorised(plan, FusedContracted(plan, i))) continue;
    CEED_CALL(AddNodes(plan, FusedContracted(plan, i)));
    CEED_CALL(AddLines(plan, FusedContracted(plan, i)));
  }
  return FusedCompile(plan, &shape, objection);
}

const Planner fused_kronecker_planner = {"fused Kronecker", sizeof(KroneckerPlan), Create,
                                         FusedRun,          DenseDescribe,         DenseClear};
