#include "backends/device/fused/tensor/plan.h"

#include <stdlib.h>

#include "backends/device/fused/build.h"
#include "backends/device/fused/scatter/sorted.h"
#include "backends/device/fused/tensor/launch_config.h"
#include "backends/device/source/tables.h"

// Longer lines would fit in no thread's registers, and their unrolled contractions take long to compile.
enum { MAX_LINE = 32 };

typedef struct {
  FusedPlan    fused;
  SharedLayout layout;
} TensorPlan;

static const SharedLayout *LayoutOf(const FusedPlan *plan) { return &((const TensorPlan *)plan)->layout; }

static void EmitInclude(const FusedPlan *plan, Text *source) {
  Emit(source, "#define MAX_LINE %d", LayoutOf(plan)->longest);
  Emit(source, "#define HAS_PLANES %d", plan->config.gather == GATHER_PLANE);
  Emit(source, "#define IS_Z_FIRST %d", IsZFirst(LayoutOf(plan)));
  Emit(source, "#include \"jit-source/fused/tensor.h\"");
}

static void EmitTables(const FusedPlan *plan, Text *source) {
  void (*const emit)(Text *, LineMatrix, const char *, int) =
      plan->config.has_bank_tables ? EmitBankLineMatrix : EmitLineMatrix;

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const CeedBasis basis          = FusedContracted(plan, i)->basis;
    const bool      is_from_points = IsZFirst(LayoutOf(plan)) && basis->collocated_grad;

    if (BasisNumber(plan, basis) != i) continue;
    emit(source, BasisFactor(basis, CEED_EVAL_INTERP, 0, 0), "INTERP", i);
    emit(source, BasisFactor(basis, CEED_EVAL_GRAD, 0, 0), "GRAD", i);
    emit(source, LineMatrixOf(is_from_points ? basis->collocated_grad : NULL, basis->Q, basis->Q), "POINT_GRAD", i);
  }
}

static void EmitEvaluation(const FusedPlan *plan, const Evaluation *eval, Text *source) {
  const SharedLayout *layout = LayoutOf(plan);
  const FieldList    *side   = FusedSideOf(plan, eval);
  const int           basis  = BasisNumber(plan, eval->basis);

  Emit(source,
       "const Evaluation eval%d = {/*nodes=*/nodes%d, /*dim=*/%d, /*has_values=*/%d, /*has_grad=*/%d, "
       "/*row_stride=*/%d, /*elem_stride=*/%d, /*plane_stride=*/%d, /*comp_stride=*/%d, /*interp=*/INTERP%d, "
       "/*grad=*/GRAD%d, /*point_grad=*/POINT_GRAD%d, /*s_start=*/s_memory + %td};",
       eval->number, eval->number, layout->dim, eval->values != NULL, eval->derivative != NULL, layout->row_stride,
       layout->elem_stride, layout->plane_stride, (int)SharedLayoutComponentStride(layout, eval), basis, basis, basis,
       SharedLayoutStart(layout, side, (int)(eval - side->evaluations)));
}

static const struct {
  const char *name, *table;  // The table lists the stage's lines.
} stages[] = {
    [STAGE_Y] = {"STAGE_Y", "y_lines"}, [STAGE_X] = {"STAGE_X", "x_lines"}, [STAGE_Z] = {"STAGE_Z", "z_lines"}};

static bool WorksInSharedMemory(const SharedLayout *layout, Stage stage) {
  return stage == STAGE_Y ? IsZFirst(layout) : stage == STAGE_X ? layout->gather != GATHER_PLANE : layout->shares_z;
}

static bool EmitStages(const FusedPlan *plan, const FieldList *list, bool is_transposed, Text *source) {
  bool has_stages = false;

  for (Stage i = STAGE_Y; i <= STAGE_Z; i++) {
    const Stage stage = is_transposed ? STAGE_Z - i : i;

    if (!WorksInSharedMemory(LayoutOf(plan), stage)) continue;
    if (has_stages) Emit(source, "JIT_BARRIER();");
    has_stages = true;
    for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_with_basis; eval++) {
      Emit(source, "ContractShared(batch, eval%d, %s, %d, %s%d, %d);", eval->number, stages[stage].name, is_transposed,
           stages[stage].table, eval->number, SharedLayoutNumLines(LayoutOf(plan), eval, stage));
    }
  }
  return has_stages;
}

static const FusedShape shape = {.kernel_name         = "FusedTensor",
                                 .emit_include        = EmitInclude,
                                 .emit_tables         = EmitTables,
                                 .emit_evaluation     = EmitEvaluation,
                                 .emit_stages         = EmitStages,
                                 .has_exact_occupancy = true};

static void FindShape(const FusedPlan *plan, SharedLayout *layout, Text *objection) {
  if (FusedNumContracted(plan) == 0) TextAppend(objection, "no field has a basis");
  for (int i = 0; i < FusedNumContracted(plan) && !HasDeclined(objection); i++) {
    const CeedBasis basis = FusedContracted(plan, i)->basis, first = FusedContracted(plan, 0)->basis;

    if (!basis->is_tensor) {
      TextAppend(objection, "a basis is not a tensor product");
    } else if (basis->dim != first->dim || basis->dim > MAX_AXES) {
      TextAppend(objection, "the bases do not have one dimension of at most 3");
    } else if (basis->P > MAX_LINE || basis->Q > MAX_LINE) {
      TextAppend(objection, "a basis has more than %d nodes or points to a line", MAX_LINE);
    }
    layout->dim = basis->dim;
    layout->Q = layout->num_rows = basis->Q;
    layout->longest              = (int)SizeMax(layout->longest, SizeMax(basis->P, basis->Q));
  }
}

static int AddLines(FusedPlan *plan, const Evaluation *eval, Stage stage) {
  const int count = SharedLayoutNumLines(LayoutOf(plan), eval, stage);
  uint16_t *starts;

  if (!WorksInSharedMemory(LayoutOf(plan), stage)) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, count, &starts));
  SharedLayoutListLines(LayoutOf(plan), eval, stage, starts);
  const int err =
      FusedAddTable(plan, "unsigned short", starts, count * sizeof *starts, stages[stage].table, eval->number);

  free(starts);
  return err;
}

static int AddSortedScatter(FusedPlan *plan, int index) {
  const Evaluation   *eval   = &plan->out->evaluations[index];
  const SharedLayout *layout = LayoutOf(plan);

  if (!WantsSortedScatter(plan, layout, eval) || (layout->dim > 1 && eval->basis->P > layout->num_rows))
    return CEED_ERROR_SUCCESS;
  return FusedSortScatter(plan, index,
                          (NodePlaces){eval->basis->P, layout->row_stride, layout->plane_stride, layout->elem_stride});
}

static int Create(Plan *base, Text *objection) {
  FusedPlan    *plan   = (FusedPlan *)base;
  SharedLayout *layout = &((TensorPlan *)base)->layout;

  CEED_CALL(FusedBegin(plan, objection));
  if (!HasDeclined(objection)) FindShape(plan, layout, objection);
  if (!HasDeclined(objection)) ChooseTensorConfig(plan, layout, objection);
  if (!HasDeclined(objection)) CEED_CALL(FusedDeclare(plan, objection));
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    for (Stage stage = STAGE_Y; stage <= STAGE_Z; stage++) CEED_CALL(AddLines(plan, FusedContracted(plan, i), stage));
  }
  for (int i = 0; i < plan->out->num_with_basis; i++) CEED_CALL(AddSortedScatter(plan, i));
  return FusedCompile(plan, &shape, objection);
}

const Planner fused_tensor_planner = {"fused tensor", sizeof(TensorPlan), Create, FusedRun, FusedDescribe, FusedClear};
