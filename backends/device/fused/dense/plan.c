#include "backends/device/fused/dense/plan.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device/fused/build.h"

// These sizes must match jit-source/fused/dense.h.
enum { TILE_ROWS = 16, TILE_DEPTH = 4, TILE_COLUMNS = 8, MAX_WIDTH = 8 };

static const DenseTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->dense; }

static CeedInt NumDirections(const Field *field) { return field ? FieldNumDirections(field) : 0; }
static CeedInt NumRows(const Evaluation *eval) {
  return EvaluationSize(eval) / eval->basis->num_comp * eval->basis->num_points;
}

// The scalars that one element needs for the first `end` evaluations of a list, at the points or at the nodes.
static CeedSize SideLength(const FieldList *list, int end, bool at_points) {
  CeedSize length = 0;

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + end; eval++) {
    length += (CeedSize)eval->basis->num_comp * (at_points ? NumRows(eval) : eval->basis->num_nodes);
  }
  return length;
}

// The scalars for an element's points or nodes. Outputs overwrite inputs, so the larger side counts.
static CeedSize PartLength(const FusedPlan *plan, bool at_points) {
  return SizeMax(SideLength(plan->in, plan->in->num_with_basis, at_points),
                 SideLength(plan->out, plan->out->num_with_basis, at_points));
}

// The stride between elements is an odd multiple of a tile's depth, so that the elements of a tile fall in different
// banks.
static CeedSize ElemStride(const FusedPlan *plan) {
  const CeedSize length = PartLength(plan, true) + PartLength(plan, false);

  return length ? (DivideUp(length, TILE_DEPTH) | 1) * TILE_DEPTH : 0;
}

static bool UsesTiles(const FusedPlan *plan) {
  return FusedLimits(plan)->has_matrix_cores && plan->config.batch_size % TILE_COLUMNS == 0;
}

static void EmitInclude(const FusedPlan *plan, Text *source) {
  if (UsesTiles(plan)) Emit(source, "#define USES_TILES");
  Emit(source, "#include \"jit-source/fused/dense.h\"");
}

static void EmitEvaluation(const FusedPlan *plan, const Evaluation *eval, Text *source) {
  const FieldList *side  = FusedSideOf(plan, eval);
  const CeedBasis  basis = eval->basis;
  const int        index = (int)(eval - side->evaluations);

  Emit(source,
       "const Evaluation eval%d = {/*nodes=*/nodes%d, /*num_points=*/%d, /*value_directions=*/%d, "
       "/*derivative_directions=*/%d, /*elem_stride=*/%td, /*s_nodes=*/s_memory + %td, /*s_points=*/s_memory + %td};",
       eval->number, eval->number, basis->num_points, NumDirections(eval->values), NumDirections(eval->derivative),
       ElemStride(plan), PartLength(plan, true) + SideLength(side, index, false), SideLength(side, index, true));
}

// The widest task that divides the columns and still keeps enough of the workers busy.
static int ChooseWidth(const FusedPlan *plan, CeedSize num_strips, int num_columns, int num_workers) {
  const CeedSize min_tasks = (CeedSize)ceil(TuningOf(plan)->min_busy_fraction * num_workers);
  int            width     = MAX_WIDTH;

  while (width > 1 && (num_columns % width || num_strips * (num_columns / width) < min_tasks)) width--;
  return width;
}

static void EmitStages(const FusedPlan *plan, const FieldList *list, bool is_transposed, Text *source) {
  const LaunchConfig *config = &plan->config;

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
    const CeedSize num_rows = is_transposed ? eval->basis->num_nodes : NumRows(eval), num_comp = eval->basis->num_comp;
    const int      width =
        UsesTiles(plan) ? ChooseWidth(plan, num_comp * DivideUp(num_rows, TILE_ROWS), config->batch_size / TILE_COLUMNS,
                                           config->num_threads / FusedLimits(plan)->warp_size)
                             : ChooseWidth(plan, num_comp * num_rows, config->batch_size, config->num_threads);

    Emit(source, "MultiplyBy%s(batch, ProductOf(eval%d, tiles%d, %d), %d);", UsesTiles(plan) ? "Tiles" : "Rows",
         eval->number, eval->number, is_transposed, width);
  }
}

static const FusedShape shape = {"FusedDense", EmitInclude, NULL, EmitEvaluation, false, EmitStages, NULL};

// Copies the matrix of `field` into the tiles, from row `first_row` of the evaluation's matrix on.
static int FillTiles(const Field *field, CeedSize first_row, bool is_transposed, CeedSize depth, CeedScalar *tiles) {
  const CeedScalar *matrix;

  if (!field) return CEED_ERROR_SUCCESS;
  CEED_CALL(BasisDenseMatrix(field->basis, field->mode, &matrix));
  for (CeedSize i = first_row; i < first_row + NumDirections(field) * field->basis->num_points; i++) {
    for (CeedSize n = 0; n < field->basis->num_nodes; n++) {
      const CeedSize row = is_transposed ? n : i, k = is_transposed ? i : n;
      const CeedSize tile = row / TILE_ROWS * DivideUp(depth, TILE_DEPTH) + k / TILE_DEPTH;

      tiles[(tile * TILE_ROWS + row % TILE_ROWS) * TILE_DEPTH + k % TILE_DEPTH] = *matrix++;
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int AddTiles(FusedPlan *plan, const Evaluation *eval, bool is_transposed) {
  const CeedBasis basis    = eval->basis;
  const CeedSize  num_rows = is_transposed ? basis->num_nodes : NumRows(eval),
                 depth     = is_transposed ? NumRows(eval) : basis->num_nodes;
  const CeedSize length    = RoundUp(num_rows, TILE_ROWS) * RoundUp(depth, TILE_DEPTH);
  int            err       = CEED_ERROR_SUCCESS;
  CeedScalar    *tiles;

  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, length, &tiles));
  CEED_TRY(FillTiles(eval->values, 0, is_transposed, depth, tiles));
  CEED_TRY(FillTiles(eval->derivative, NumDirections(eval->values) * basis->num_points, is_transposed, depth, tiles));
  CEED_TRY(FusedAddTable(plan, "CeedScalar", tiles, length * sizeof *tiles, "tiles", eval->number));
done:
  free(tiles);
  return err;
}

static bool HasLargeTensorBasis(const FusedPlan *plan) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const CeedBasis basis = FusedContracted(plan, i)->basis;

    if (basis->is_tensor && (CeedSize)basis->num_nodes * basis->num_points > TuningOf(plan)->max_tensor_entries)
      return true;
  }
  return false;
}

static int BatchSize(const FusedPlan *plan, size_t elem_bytes) {
  const DenseTuning *tuning = TuningOf(plan);
  int                row    = 0;

  if (FusedIsStreamed(plan)) return (int)DivideUp(tuning->block_threads, plan->plan.problem->num_points);
  if (!elem_bytes) return (int)DivideUp(tuning->basis_free_block_points, plan->plan.problem->num_points);
  while (elem_bytes > tuning->batches[row].max_elem_bytes) row++;
  return tuning->batches[row].size;
}

static int WantedRegisters(const FusedPlan *plan) {
  const double qfunction = TuningOf(plan)->value_copies * SCALAR_REGISTERS * ((double)plan->in->size + plan->out->size);

  return (int)fmin(fmax(TuningOf(plan)->product_registers, qfunction), INT32_MAX);
}

static void ChooseConfig(FusedPlan *plan, Text *objection) {
  const DenseTuning *tuning     = TuningOf(plan);
  const size_t       elem_bytes = ElemStride(plan) * sizeof(CeedScalar),
               max_bytes        = FusedLimits(plan)->max_block_shared_bytes;
  LaunchConfig *config          = &plan->config;

  if (HasLargeTensorBasis(plan)) {
    TextAppend(objection, "a tensor basis is too large to be applied as a dense matrix");
  } else if (elem_bytes > max_bytes) {
    TextAppend(objection, "an element needs %zu bytes of shared memory, and a block has %zu", elem_bytes, max_bytes);
  }
  config->batch_size = BatchSize(plan, elem_bytes);
  while (config->batch_size > 1 && config->batch_size * elem_bytes > max_bytes) config->batch_size /= 2;
  if (elem_bytes) config->batch_size = FusedFillDevice(plan, config->batch_size, TILE_COLUMNS);
  config->column_length = 1;
  config->shared_bytes  = config->batch_size * elem_bytes;
  const bool is_crowded = config->shared_bytes > FusedSharedBytesEach(plan, tuning->min_blocks_per_sm);

  config->num_threads   = FusedBlockSize(plan, is_crowded ? tuning->crowded_block_threads : tuning->block_threads);
  config->blocks_per_sm = FusedBlocksPerSm(plan, config->num_threads, config->shared_bytes, WantedRegisters(plan));
  config->prefetches    = elem_bytes > tuning->min_prefetch_elem_bytes && elem_bytes <= tuning->max_prefetch_elem_bytes;
}

static int Create(Plan *base, Text *objection) {
  FusedPlan *plan = (FusedPlan *)base;

  CEED_CALL(FusedBegin(plan, objection));
  if (!HasDeclined(objection)) ChooseConfig(plan, objection);
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  for (int i = 0; i < plan->in->num_with_basis; i++) CEED_CALL(AddTiles(plan, &plan->in->evaluations[i], false));
  for (int i = 0; i < plan->out->num_with_basis; i++) CEED_CALL(AddTiles(plan, &plan->out->evaluations[i], true));
  CEED_CALL(FusedDeclare(plan, objection));
  return HasDeclined(objection) ? CEED_ERROR_SUCCESS : FusedCompile(plan, &shape, objection);
}

const Planner fused_dense_planner = {"fused dense", sizeof(FusedPlan), Create, FusedRun, FusedDescribe, FusedClear};
