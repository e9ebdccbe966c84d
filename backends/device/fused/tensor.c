// The fused planner for tensor bases (jit-source/tensor.h).
#include <stdlib.h>

#include "backends/device/fused/pattern.h"
#include "backends/device/fused/source.h"
#include "backends/device/fused/tensor_schedule.h"
#include "backends/device/planners.h"
#include "backends/device/tables.h"

// Longer lines would fit in no thread's registers, and their unrolled contractions take long to compile.
enum { MAX_LINE = 32 };

typedef struct {
  FusedPlan fused;
  Cubes     cubes;
} TensorPlan;

static const Cubes *CubesOf(const FusedPlan *plan) { return &((const TensorPlan *)plan)->cubes; }

// Tables are named after the first channel with their basis.
static int BasisNumber(const FusedPlan *plan, CeedBasis basis) {
  int index = 0;

  while (FusedContracted(plan, index)->basis != basis) index++;
  return index;
}

static void EmitInclude(const FusedPlan *plan, Text *source) {
  Emit(source, "#define MAX_LINE %d", CubesOf(plan)->longest);
  Emit(source, "#include \"jit-source/tensor.h\"");
}

static void EmitTables(const FusedPlan *plan, Text *source) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const CeedBasis basis = FusedContracted(plan, i)->basis;

    if (BasisNumber(plan, basis) != i) continue;
    EmitLineMatrix(source, BasisFactor(basis, CEED_EVAL_INTERP, 0, 0), "INTERP", i);
    EmitLineMatrix(source, BasisFactor(basis, CEED_EVAL_GRAD, 0, 0), "GRAD", i);
  }
}

static void EmitChannel(const FusedPlan *plan, const Evaluation *channel, Text *source) {
  const Cubes     *cubes = CubesOf(plan);
  const FieldList *side  = FusedSideOf(plan, channel);
  const int        basis = BasisNumber(plan, channel->basis);

  Emit(source, "const Channel channel%d = {nodes%d, %d, %d, %d, %d, %d, %d, %d, INTERP%d, GRAD%d, s_memory + %td};",
       channel->number, channel->number, cubes->dim, channel->values != NULL, channel->derivative != NULL,
       cubes->row_stride, cubes->elem_stride, cubes->plane_stride, (int)CubesComponentStride(cubes, channel), basis,
       basis, CubesStart(cubes, side, (int)(channel - side->evaluations)));
}

// Of the table that lists the lines of the x or the z stage.
static const char *LinesName(Stage stage) { return stage == STAGE_X ? "x_lines" : "z_lines"; }

static void EmitStage(const FusedPlan *plan, const FieldList *channels, Stage stage, bool is_transposed, Text *source) {
  for (const Evaluation *channel = channels->evaluations; channel < channels->evaluations + channels->num_with_basis;
       channel++) {
    Emit(source, "ContractShared(batch, channel%d, %s, %d, %s%d, %d);", channel->number,
         stage == STAGE_X ? "STAGE_X" : "STAGE_Z", is_transposed, LinesName(stage), channel->number,
         CubesNumLines(CubesOf(plan), channel, stage));
  }
}

static void EmitStages(const FusedPlan *plan, const FieldList *channels, bool is_transposed, Text *source) {
  const bool shares_z = CubesOf(plan)->shares_z;

  EmitStage(plan, channels, shares_z && is_transposed ? STAGE_Z : STAGE_X, is_transposed, source);
  if (!shares_z) return;
  Emit(source, "JIT_BARRIER();");
  EmitStage(plan, channels, is_transposed ? STAGE_X : STAGE_Z, is_transposed, source);
}

static const FusedShape shape = {"FusedTensor", EmitInclude, EmitTables, EmitChannel, true, EmitStages};

static void FindShape(const FusedPlan *plan, Cubes *cubes, Text *objection) {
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
    cubes->dim     = basis->dim;
    cubes->Q       = basis->Q;
    cubes->longest = (int)SizeMax(cubes->longest, SizeMax(basis->P, basis->Q));
  }
}

static int AddLines(FusedPlan *plan, const Evaluation *channel, Stage stage) {
  const int count = CubesNumLines(CubesOf(plan), channel, stage);
  uint16_t *starts;

  CEED_CALL(CEED_NEW(plan->plan.problem->ceed, count, &starts));
  CubesListLines(CubesOf(plan), channel, stage, starts);
  const int err =
      FusedAddTable(plan, "unsigned short", starts, count * sizeof *starts, LinesName(stage), channel->number);

  free(starts);
  return err;
}

// As Pattern in jit-source/pattern.h describes it.
static uint32_t PatternEntry(const Cubes *cubes, CeedBasis basis, int node) {
  const int P = basis->P, n = node % basis->num_nodes;

  if (node == NO_NODE) return UINT32_MAX;
  return (uint32_t)node << 16 | (node / basis->num_nodes * cubes->elem_stride + n % P + n / P % P * cubes->row_stride +
                                 n / P / P * cubes->plane_stride);
}

static int AddPattern(FusedPlan *plan, const Evaluation *channel, Output *output) {
  const Ceed                ceed  = plan->plan.problem->ceed;
  const CeedElemRestriction rstr  = channel->rstr;
  int                       err   = CEED_ERROR_SUCCESS;
  uint32_t                 *table = NULL;
  Pattern                   pattern;

  if (output->method != OUTPUT_ATOMIC || !RestrictionHasOffsets(rstr) || rstr->orientation != ORIENTATION_NONE ||
      rstr->num_elem < plan->schedule.batch_size || channel->basis->P > channel->basis->Q ||
      !WantsPattern(plan, CubesOf(plan), channel)) {
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(FindPattern(ceed, rstr, plan->route, plan->schedule.batch_size, &pattern));
  // The kernel is compiled for the table's width. Whole rounds cost no more, and serve nearly all meshes alike.
  const CeedSize width = RoundUp(pattern.count * rstr->num_comp, plan->schedule.num_threads) / rstr->num_comp;

  CEED_TRY(CEED_NEW(ceed, 2 * width, &table));
  for (int i = 0; i < width; i++) {
    const NodePair pair = i < pattern.count ? pattern.pairs[i] : (NodePair){NO_NODE, NO_NODE};

    table[i]         = PatternEntry(CubesOf(plan), channel->basis, pair.first);
    table[width + i] = PatternEntry(CubesOf(plan), channel->basis, pair.second);
  }
  CEED_TRY(FusedAddTable(plan, "unsigned", table, 2 * width * sizeof *table, "pairs", channel->number));
  output->num_pairs = (int)width;
done:
  free(table);
  free(pattern.pairs);
  return err;
}

static int Create(Plan *base, Text *objection) {
  FusedPlan *plan  = (FusedPlan *)base;
  Cubes     *cubes = &((TensorPlan *)base)->cubes;

  CEED_CALL(FusedBegin(plan, objection));
  if (!HasDeclined(objection)) FindShape(plan, cubes, objection);
  if (!HasDeclined(objection)) ChooseTensorSchedule(plan, cubes, objection);
  if (!HasDeclined(objection)) CEED_CALL(FusedDeclare(plan, objection));
  if (HasDeclined(objection)) return CEED_ERROR_SUCCESS;
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    CEED_CALL(AddLines(plan, FusedContracted(plan, i), STAGE_X));
    if (cubes->shares_z) CEED_CALL(AddLines(plan, FusedContracted(plan, i), STAGE_Z));
  }
  for (int i = 0; i < plan->out->num_with_basis; i++)
    CEED_CALL(AddPattern(plan, &plan->out->evaluations[i], &plan->outputs[i]));
  return FusedCompile(plan, &shape, objection);
}

const Planner fused_tensor_planner = {"fused tensor", sizeof(TensorPlan), Create, FusedRun, FusedDescribe, FusedClear};
