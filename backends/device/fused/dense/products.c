#include "backends/device/fused/dense/products.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device/fused/build.h"
#include "core/analysis/basis_view.h"

static const DenseTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->dense; }

static CeedInt NumDirections(const Field *field) { return field ? FieldNumDirections(field) : 0; }
static CeedInt NumRows(const Evaluation *eval) {
  return EvaluationSize(eval) / eval->basis->num_comp * eval->basis->num_points;
}

int DenseBegin(FusedPlan *plan, Text *objection) {
  CEED_CALL(FusedBegin(plan, objection));
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, plan->in->num_evaluations + plan->out->num_evaluations,
                     &((DensePlan *)plan)->methods));
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation     *eval = FusedContracted(plan, i);
    const KroneckerBasis *factors;

    CEED_CALL(KroneckerBasisOf(eval->basis, &factors, &MethodOf(plan, eval)->reason));
    if (factors) MethodOf(plan, eval)->reason = "its factors were declined";
  }
  return CEED_ERROR_SUCCESS;
}

void CheckProducts(const FusedPlan *plan, Text *objection) {
  for (int i = 0; i < FusedNumContracted(plan) && !HasDeclined(objection); i++) {
    const Evaluation *eval = FusedContracted(plan, i);

    if (eval->basis->is_tensor && !IsFactorised(plan, eval) &&
        (CeedSize)eval->basis->num_nodes * eval->basis->num_points > TuningOf(plan)->max_tensor_entries)
      TextAppend(objection, "a tensor basis is too large to be applied as a dense matrix");
  }
}

// ---- Shared memory ----

// The scalars that one element needs for the products of a list that come before `end`, at the points or at the nodes.
static CeedSize SideLength(const FusedPlan *plan, const FieldList *list, int end, bool at_points) {
  CeedSize length = 0;

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + end; eval++) {
    if (IsFactorised(plan, eval)) continue;
    length += (CeedSize)eval->basis->num_comp * (at_points ? NumRows(eval) : eval->basis->num_nodes);
  }
  return length;
}

// The scalars for an element's points or nodes. Outputs overwrite inputs, so the larger side counts.
static CeedSize PartLength(const FusedPlan *plan, bool at_points) {
  return SizeMax(SideLength(plan, plan->in, plan->in->num_with_basis, at_points),
                 SideLength(plan, plan->out, plan->out->num_with_basis, at_points));
}

// The stride is an odd multiple of a tile's depth, so that the elements of a tile fall in different banks.
CeedSize ProductsElemStride(const FusedPlan *plan) {
  const CeedSize length = PartLength(plan, true) + PartLength(plan, false);

  return length ? (DivideUp(length, TILE_DEPTH) | 1) * TILE_DEPTH : 0;
}

// ---- Registers ----

int DenseRegisters(FusedPlan *plan, int by_rule) {
  enum { MIN_REGISTERS = 64 };  // The matrix cores' instruction does not compile with fewer.

  return (int)SizeMax(FusedChoose(plan, CHOICE_REGISTERS, by_rule), ProductsElemStride(plan) ? MIN_REGISTERS : 0);
}

// ---- Tables ----

static bool UsesTiles(const FusedPlan *plan) {
  return FusedLimits(plan)->has_matrix_cores && plan->config.batch_size % TILE_COLUMNS == 0;
}

int AddPlacement(FusedPlan *plan, const Evaluation *eval, const CeedInt *nodes, const uint16_t *places,
                 const CeedScalar *scales) {
  const CeedInt count       = eval->basis->num_nodes;
  Method       *method      = MethodOf(plan, eval);
  int           err         = CEED_ERROR_SUCCESS;
  uint16_t     *node_places = NULL;
  CeedScalar   *node_scales = NULL;

  CEED_TRY(CEED_NEW(plan->plan.problem->ceed, count, &node_places));
  CEED_TRY(CEED_NEW(plan->plan.problem->ceed, count, &node_scales));
  for (CeedInt i = 0; i < count; i++) {
    const CeedInt n = nodes ? nodes[i] : i;

    node_places[n] = places ? places[i] : (uint16_t)i;
    node_scales[n] = scales ? scales[i] : 1;
    method->is_scaled |= node_scales[n] != 1;
  }
  method->is_permuted = true;
  CEED_TRY(FusedAddTable(plan, "unsigned short", node_places, count * sizeof *node_places, "places", eval->number));
  if (method->is_scaled)
    CEED_TRY(FusedAddTable(plan, "CeedScalar", node_scales, count * sizeof *node_scales, "scales", eval->number));
done:
  free(node_places);
  free(node_scales);
  return err;
}

// An evaluation's matrix in the form of jit-source/fused/product.h, and the tiles in which the kernel takes it or, for
// an output, its transpose.
typedef struct {
  bool        is_transposed;
  CeedSize    stored_columns, num_strips, strip_tiles;
  CeedScalar *entries;
  uint16_t   *next_tiles;
} Tiles;

static CeedScalar *EntryAt(const Tiles *tiles, CeedSize row, CeedSize node) {
  const CeedSize square = (row / TILE_DEPTH * tiles->stored_columns + node) / TILE_DEPTH;

  return tiles->entries + (square * TILE_DEPTH + row % TILE_DEPTH) * TILE_DEPTH + node % TILE_DEPTH;
}

// Copies the matrix of `field`, from row `first_row` of the evaluation's matrix on. The columns are the caller's
// `nodes`, or with NULL in the caller's order.
static int FillField(const Field *field, CeedSize first_row, const CeedInt *nodes, const Tiles *tiles) {
  const CeedScalar *matrix;

  if (!field) return CEED_ERROR_SUCCESS;
  CEED_CALL(BasisDenseMatrix(field->basis, field->mode, &matrix));
  for (CeedSize i = first_row; i < first_row + NumDirections(field) * field->basis->num_points; i++) {
    for (CeedSize n = 0; n < field->basis->num_nodes; n++) *EntryAt(tiles, i, n) = matrix[nodes ? nodes[n] : n];
    matrix += field->basis->num_nodes;
  }
  return CEED_ERROR_SUCCESS;
}

static int FillTiles(const Evaluation *eval, const ZeroBlocks *zeros, const Tiles *tiles) {
  const CeedInt *nodes = zeros ? zeros->nodes : NULL;

  CEED_CALL(FillField(eval->values, 0, nodes, tiles));
  return FillField(eval->derivative, (CeedSize)NumDirections(eval->values) * eval->basis->num_points, nodes, tiles);
}

static bool IsZeroTile(const Tiles *tiles, CeedSize strip, CeedSize tile) {
  for (CeedSize i = strip * TILE_ROWS; i < (strip + 1) * TILE_ROWS; i++) {
    for (CeedSize k = tile * TILE_DEPTH; k < (tile + 1) * TILE_DEPTH; k++) {
      if (*(tiles->is_transposed ? EntryAt(tiles, k, i) : EntryAt(tiles, i, k)) != 0) return false;
    }
  }
  return true;
}

// Fills `next_tiles`, and returns the number of tiles that a kernel then multiplies, if it takes `step` at a time.
static CeedSize FindNextTiles(const Tiles *tiles, int step) {
  CeedSize count = 0;

  for (CeedSize strip = 0; strip < tiles->num_strips; strip++) {
    uint16_t *next = tiles->next_tiles + strip * (tiles->strip_tiles + TILES_IN_FLIGHT);

    for (CeedSize tile = tiles->strip_tiles + TILES_IN_FLIGHT - 1; tile >= 0; tile--) {
      const bool is_skipped = tile < tiles->strip_tiles && IsZeroTile(tiles, strip, tile);

      next[tile] = is_skipped ? next[tile + 1] : (uint16_t)tile;
    }
    for (CeedSize tile = next[0]; tile < tiles->strip_tiles; tile = next[tile + step]) count += step;
  }
  return count;
}

// Fills the tiles in the order of the classes if that lets the kernel skip enough of them, and else in the caller's.
static int ArrangeTiles(const FusedPlan *plan, const Evaluation *eval, const Tiles *tiles) {
  const ZeroBlocks *zeros;

  CEED_CALL(ZeroBlocksOf(eval->basis, &zeros));
  CEED_CALL(FillTiles(eval, zeros, tiles));
  if (!zeros) return CEED_ERROR_SUCCESS;
  const double num_taken = (double)FindNextTiles(tiles, UsesTiles(plan) ? TILES_IN_FLIGHT : 1);

  if (num_taken > TuningOf(plan)->max_taken_tiles * (double)(tiles->num_strips * tiles->strip_tiles))
    return FillTiles(eval, NULL, tiles);
  MethodOf(plan, eval)->zeros = zeros;
  return CEED_ERROR_SUCCESS;
}

static bool HaveSameMode(const Field *a, const Field *b) { return a && b ? a->mode == b->mode : a == b; }

// The first product whose matrix is that of `eval`. At the latest that is `eval` itself.
static const Evaluation *MatrixOwner(const FusedPlan *plan, const Evaluation *eval) {
  for (int i = 0;; i++) {
    const Evaluation *other = FusedContracted(plan, i);

    if (!IsFactorised(plan, other) && other->basis == eval->basis && HaveSameMode(other->values, eval->values) &&
        HaveSameMode(other->derivative, eval->derivative) &&
        MethodOf(plan, other)->zeros == MethodOf(plan, eval)->zeros)
      return other;
  }
}

static int AddTiles(FusedPlan *plan, const Evaluation *eval) {
  const bool     is_transposed = FusedSideOf(plan, eval) == plan->out;
  const CeedSize num_nodes     = eval->basis->num_nodes;
  Tiles          tiles         = {.is_transposed  = is_transposed,
                                  .stored_columns = RoundUp(num_nodes, TILE_ROWS),
                                  .num_strips     = DivideUp(is_transposed ? num_nodes : NumRows(eval), TILE_ROWS),
                                  .strip_tiles    = DivideUp(is_transposed ? NumRows(eval) : num_nodes, TILE_DEPTH)};
  // A kernel that skips zeros may read a few tiles past the end.
  const CeedSize length = (RoundUp(NumRows(eval), TILE_ROWS) + (CeedSize)TILES_IN_FLIGHT * TILE_DEPTH) *
                          tiles.stored_columns,
                 num_places = tiles.num_strips * (tiles.strip_tiles + TILES_IN_FLIGHT);
  int err                   = CEED_ERROR_SUCCESS;

  CEED_TRY(CEED_NEW(plan->plan.problem->ceed, length, &tiles.entries));
  CEED_TRY(CEED_NEW(plan->plan.problem->ceed, num_places, &tiles.next_tiles));
  CEED_TRY(ArrangeTiles(plan, eval, &tiles));
  if (MatrixOwner(plan, eval) == eval)
    CEED_TRY(FusedAddTable(plan, "CeedScalar", tiles.entries, length * sizeof *tiles.entries, "matrix", eval->number));
  if (!MethodOf(plan, eval)->zeros) goto done;
  CEED_TRY(FusedAddTable(plan, "unsigned short", tiles.next_tiles, num_places * sizeof *tiles.next_tiles, "next_tiles",
                         eval->number));
  CEED_TRY(AddPlacement(plan, eval, MethodOf(plan, eval)->zeros->nodes, NULL, NULL));
done:
  free(tiles.entries);
  free(tiles.next_tiles);
  return err;
}

int AddProducts(FusedPlan *plan) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    if (!IsFactorised(plan, FusedContracted(plan, i))) CEED_CALL(AddTiles(plan, FusedContracted(plan, i)));
  }
  return CEED_ERROR_SUCCESS;
}

// ---- The source ----

typedef struct {
  char text[32];
} TableName;

// What the kernel calls a table of an evaluation, or a null pointer if it has no such table.
static TableName NameIf(bool exists, const char *name, const Evaluation *eval) {
  TableName result = {"0"};

  if (exists) snprintf(result.text, sizeof result.text, "%s%d", name, eval->number);
  return result;
}

void EmitDenseInclude(const FusedPlan *plan, Text *source) {
  if (UsesTiles(plan)) Emit(source, "#define USES_TILES");
  Emit(source, "#include \"jit-source/fused/dense.h\"");
}

void EmitDenseEvaluation(const FusedPlan *plan, const Evaluation *eval, Placement placement, const char *rest,
                         Text *source) {
  const Method *method = MethodOf(plan, eval);
  const int     n      = eval->number;

  Emit(source,
       "const Placement placement%d = {/*elem_stride=*/%td, /*comp_stride=*/%td, /*s_start=*/s_memory + %td, "
       "/*is_permuted=*/%d, /*is_scaled=*/%d, /*places=*/%s, /*scales=*/%s};",
       n, placement.elem_stride, placement.comp_stride, placement.start, method->is_permuted, method->is_scaled,
       NameIf(method->is_permuted, "places", eval).text, NameIf(method->is_scaled, "scales", eval).text);
  Emit(source,
       "const Evaluation eval%d = {/*nodes=*/nodes%d, /*placement=*/placement%d, /*num_points=*/%d, "
       "/*value_directions=*/%d, /*derivative_directions=*/%d, %s};",
       n, n, n, eval->basis->num_points, NumDirections(eval->values), NumDirections(eval->derivative), rest);
}

void EmitProductEvaluation(const FusedPlan *plan, const Evaluation *eval, Text *source) {
  const FieldList *side  = FusedSideOf(plan, eval);
  const int        index = (int)(eval - side->evaluations);
  const Placement  nodes = {PartLength(plan, true) + SideLength(plan, side, index, false), ProductsElemStride(plan),
                            eval->basis->num_nodes};
  char             rest[64];

  snprintf(rest, sizeof rest, "/*s_points=*/s_memory + %td", SideLength(plan, side, index, true));
  EmitDenseEvaluation(plan, eval, nodes, rest, source);
}

// The widest task that divides the columns and still keeps enough of the workers busy.
static int ChooseWidth(const FusedPlan *plan, CeedSize num_strips, int num_columns, int num_workers) {
  const CeedSize min_tasks = (CeedSize)ceil(TuningOf(plan)->min_busy_fraction * num_workers);
  int            width     = MAX_WIDTH;

  while (width > 1 && (num_columns % width || num_strips * (num_columns / width) < min_tasks)) width--;
  return width;
}

bool EmitProducts(const FusedPlan *plan, const FieldList *list, bool is_transposed, Text *source) {
  const LaunchConfig *config = &plan->config;

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
    if (IsFactorised(plan, eval)) continue;
    const CeedSize num_rows = is_transposed ? eval->basis->num_nodes : NumRows(eval), num_comp = eval->basis->num_comp;
    const bool     skips_zeros = MethodOf(plan, eval)->zeros;
    const int      width =
        UsesTiles(plan) ? ChooseWidth(plan, num_comp * DivideUp(num_rows, TILE_ROWS), config->batch_size / TILE_COLUMNS,
                                           config->num_threads / FusedLimits(plan)->warp_size)
                             : ChooseWidth(plan, num_comp * num_rows, config->batch_size, config->num_threads);

    Emit(source, "MultiplyBy%s(batch, ProductOf(eval%d, %d, matrix%d, %d, %s), %d);",
         UsesTiles(plan) ? "Tiles" : "Rows", eval->number, is_transposed, MatrixOwner(plan, eval)->number, skips_zeros,
         NameIf(skips_zeros, "next_tiles", eval).text, width);
  }
  return true;
}

// ---- The plan ----

// A basis is described once, by its first evaluation.
void DenseDescribe(const Plan *base, Text *description) {
  const FusedPlan *plan = (const FusedPlan *)base;

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval   = FusedContracted(plan, i);
    const Method     *method = MethodOf(plan, eval);

    if (eval->basis->is_tensor || BasisNumber(plan, eval->basis) != i) continue;
    if (IsFactorised(plan, eval)) DescribeFactorisedBasis(&method->factors, description);
    else DescribeDenseBasis(method->zeros, method->reason, description);
  }
  FusedDescribe(base, description);
}

void DenseClear(Plan *plan) {
  free(((DensePlan *)plan)->methods);
  FusedClear(plan);
}
