#include "backends/cpu/plan.h"

#include "backends/cpu/assembly/assembly.h"
#include "backends/cpu/cpu.h"
#include "backends/cpu/program/shape.h"
#include "backends/cpu/steps/basis.h"
#include "backends/cpu/steps/fields.h"
#include "backends/cpu/steps/transfer.h"
#include "backends/cpu/threads/team.h"
#include "backends/jit/host/function.h"
#include "core/analysis/index_map.h"

// A QFunction whose vector length forces a wider batch than this is left to the reference planner.
enum { MAX_WIDTH = 1024 };

typedef struct {
  Plan    base;
  Program program;
  Team    team;
  bool    was_interleaved;  // In the last run, for the plan view.
} BatchedPlan;

static const char *ObjectionToFields(const Problem *problem, const FieldList *list, CeedInt width) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    CeedElemRestriction rstr = field->rstr;

    if (!rstr) continue;
    if (SizeProduct(SizeMax(rstr->elem_size, problem->points ? 0 : problem->num_points),
                    (CeedSize)field->size * width) > INT32_MAX / 4) {
      return "a batch would be too large";
    }
    if (problem->points && (field->basis ? !field->basis->chebyshev : rstr->type != CEED_RESTRICTION_POINTS)) {
      return "a field has neither a polynomial basis nor a points restriction";
    }
  }
  return NULL;
}

static const char *Objection(const Problem *problem, CeedInt width, CeedSize row_length) {
  const char *objection = ObjectionToFields(problem, &problem->in, width);

  if (width > MAX_WIDTH || row_length > INT32_MAX) return "the QFunction's vector length is too large";
  return objection ? objection : ObjectionToFields(problem, &problem->out, width);
}

static bool HasTooManyAxes(const FieldList *list) {
  for (int i = 0; i < list->num_with_basis; i++) {
    if (list->evaluations[i].basis->dim > MAX_AXES) return true;
  }
  return false;
}

static int FactorBases(const FieldList *list) {
  for (int i = 0; i < list->num_with_basis; i++) CEED_CALL(FactorBasis(list->evaluations[i].basis));
  return CEED_ERROR_SUCCESS;
}

static Program EmptyProgram(const Problem *problem, const Cpu *cpu) {
  const Kernels     *kernels = cpu->kernels;
  const BatchTuning *tuning  = &cpu->tuning.batch;
  const CeedInt      width = ChooseWidth(problem, kernels, tuning), num_planes = ChoosePlanes(problem, tuning, width);
  const CeedSize     point_multiple = problem->points ? PointMultiple(problem, kernels) : 1;
  const CeedSize     num_points =
      problem->points ? SizeMax(1, SizeMin(problem->num_points, tuning->max_points)) : problem->num_points;

  return (Program){.problem        = problem,
                   .kernels        = kernels,
                   .tuning         = &cpu->tuning,
                   .width          = width,
                   .num_batches    = (CeedInt)DivideUp(problem->num_elem, width),
                   .num_planes     = num_planes,
                   .row_length     = RoundUp(num_points / num_planes * width, point_multiple),
                   .point_multiple = point_multiple};
}

// Stored results, and the data at an element's points, lie in the caller's order and outweigh the nodes. A serial
// resource keeps the order too, for QFunctions that record their points.
static int ChooseOrder(Program *program) {
  const Problem      *problem = program->problem;
  CeedElemRestriction guide   = ElementOrderGuide(problem);
  const bool          stores  = problem->action == ACTION_QFUNCTION || problem->action == ACTION_MATRIX;
  const ElementOrder *order;

  if (!guide || stores || problem->points || problem->ceed->resource->is_serial) return CEED_ERROR_SUCCESS;
  CEED_CALL(ElementOrderOf(problem, guide, program->tuning->element_order, &order));
  program->order = *order;
  return CEED_ERROR_SUCCESS;
}

static bool IsOnlyReader(const FieldList *list, const Field *field) {
  for (const Field *other = list->fields; other < list->fields + list->num_fields; other++) {
    if (other != field && other->rstr && other->vector == field->vector) return false;
  }
  return true;
}

static bool IsInterleavable(const Problem *problem, const Field *field) {
  return field->rstr && !field->basis && !field->is_active && RestrictionHasContiguousElements(field->rstr) &&
         field->rstr->l_strides.elem == (CeedSize)field->size * problem->num_points &&
         IsOnlyReader(&problem->in, field) && !PackedEvaluation(problem, field);
}

// Asks for the largest point data to come interleaved, so that batches need not transpose it. Several threads wait for
// memory in any case.
static void ChooseInterleaving(BatchedPlan *plan) {
  Program       *program = &plan->program;
  const Problem *problem = program->problem;
  const Field   *best    = NULL;

  if (problem->action != ACTION_APPLY || program->width == 1 || problem->num_elem < program->width) return;
  if (program->order.elements || plan->team.colouring.num_threads > 1) return;
  for (const Field *field = problem->in.fields; field < problem->in.fields + problem->in.num_fields; field++) {
    if (IsInterleavable(problem, field) && field->size > (best ? best->size : 0)) best = field;
  }
  if (!best) return;
  program->interleavable        = best;
  plan->base.interleaved_vector = best->vector;
  plan->base.interleaving       = (Interleaving){problem->num_elem / program->width, program->width, best->size,
                                                 program->num_planes, problem->num_points / program->num_planes};
}

static int Create(Plan *base, Text *objection) {
  BatchedPlan   *plan    = (BatchedPlan *)base;
  const Problem *problem = base->problem;
  const Cpu     *cpu     = CpuOf(problem->ceed);

  if (HasTooManyAxes(&problem->in) || HasTooManyAxes(&problem->out)) {
    TextAppend(objection, "a basis has more than three dimensions");
    return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(FactorBases(&problem->in));
  CEED_CALL(FactorBases(&problem->out));
  plan->program      = EmptyProgram(problem, cpu);
  const char *reason = Objection(problem, plan->program.width, plan->program.row_length);

  if (reason) {
    TextAppend(objection, "%s", reason);
    return CEED_ERROR_SUCCESS;
  }
  if (!ReadsAssembledQFunction(problem)) CEED_CALL(PrepareHostFunction(problem->qf));
  CEED_CALL(ChooseOrder(&plan->program));
  CEED_CALL(TeamCreate(&plan->program, cpu->num_threads, &plan->team));
  ChooseInterleaving(plan);
  if (problem->action == ACTION_APPLY) AddApply(&plan->program);
  else AddAssembly(&plan->program);
  CEED_CALL(ProgramFinish(&plan->program));
  base->overwrites = base->reads_packed = problem->action == ACTION_APPLY;
  return TeamAddWorkers(&plan->program, &plan->team);
}

static int Run(Plan *base, const Operands *operands) {
  BatchedPlan *plan = (BatchedPlan *)base;

  plan->was_interleaved = operands->is_interleaved;
  return TeamRun(&plan->team, operands);
}

// Whether one of the first `count` evaluations has the basis.
static bool HasBasis(const FieldList *list, int count, CeedBasis basis) {
  for (int i = 0; i < count; i++) {
    if (list->evaluations[i].basis == basis) return true;
  }
  return false;
}

static void DescribeBases(const Problem *problem, Text *description) {
  const FieldList *in = &problem->in, *out = &problem->out;

  for (int i = 0; i < in->num_with_basis; i++) {
    if (!HasBasis(in, i, in->evaluations[i].basis)) DescribeFactoredBasis(in->evaluations[i].basis, description);
  }
  for (int i = 0; i < out->num_with_basis; i++) {
    CeedBasis basis = out->evaluations[i].basis;

    if (!HasBasis(in, in->num_with_basis, basis) && !HasBasis(out, i, basis)) DescribeFactoredBasis(basis, description);
  }
}

static void Describe(const Plan *base, Text *description) {
  const BatchedPlan *plan    = (const BatchedPlan *)base;
  const Program     *program = &plan->program;

  TextAppend(description, "instruction set: %s\n", program->kernels->name);
  DescribeHostFunction(base->problem->qf, description);
  TextAppend(description, "elements in a batch: %d\n", program->width);
  if (program->order.elements) TextAppend(description, "elements sorted by their nodes\n");
  if (plan->was_interleaved) TextAppend(description, "point data interleaved where it lies\n");
  DescribeBases(base->problem, description);
  TextAppend(description, "contractions: %d even-odd, %d dense\n", program->num_even_odd, program->num_products);
  TextAppend(description, "scratch bytes for each thread: %zu\n", program->scratch_size * sizeof(CeedScalar));
  TextAppend(description, "threads: %d, phases: %d\n", plan->team.colouring.num_threads,
             plan->team.colouring.num_colours);
  if (program->bins) TextAppend(description, "sums wait in bins\n");
}

static void Clear(Plan *base) {
  BatchedPlan *plan = (BatchedPlan *)base;

  TeamClear(&plan->team);
  ProgramClear(&plan->program);
}

const Planner batched_planner = {"batched", sizeof(BatchedPlan), Create, Run, Describe, Clear};
