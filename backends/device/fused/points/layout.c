#include "backends/device/fused/points/layout.h"

#include <math.h>

// The fit of a Lagrange basis leaves coefficients of a few units in the last place beyond its degree.
enum { CHEBYSHEV_ROUNDING = 16 };

static const PointsTuning *TuningOf(const FusedPlan *plan) { return &FusedTuningOf(plan)->points; }

int NumChebyshevTerms(CeedBasis basis) {
  const CeedSize count   = (CeedSize)basis->Q * basis->P;
  CeedSize       last    = count - 1;
  double         largest = 0;

  for (CeedSize i = 0; i < count; i++) largest = fmax(largest, fabs(basis->chebyshev[i]));
  while (last > 0 && fabs(basis->chebyshev[last]) <= CHEBYSHEV_ROUNDING * CEED_EPSILON * largest) last--;
  return (int)(last / basis->P + 1);
}

// Point data that is interlaced by point passes through the records, so that its accesses to global memory coalesce.
static int PlacePointData(const FusedPlan *plan, CeedElemRestriction rstr, CeedSize *length) {
  if (!rstr || rstr->type != CEED_RESTRICTION_POINTS) return NOT_IN_RECORD;
  if (*length + rstr->num_comp > TuningOf(plan)->max_record_data) return NOT_IN_RECORD;
  return (int)(*length += rstr->num_comp) - rstr->num_comp;
}

static CeedSize PlaceAllPointData(const FusedPlan *plan, const FieldList *list, CeedSize length, PointsLayout *layout) {
  FOR_EACH_WITHOUT_BASIS(eval, list) {
    layout->placements[eval->number].in_record = PlacePointData(plan, eval->rstr, &length);
  }
  return length;
}

static void PlaceShapes(const FieldList *out, const Evaluation *eval, CeedSize *length, PointsLayout *layout) {
  Placement        *placement = &layout->placements[eval->number];
  const Evaluation *first     = out->evaluations;

  while (first->basis != eval->basis) first++;
  if (first != eval) {
    placement->shapes_in_record = layout->placements[first->number].shapes_in_record;
    return;
  }
  for (int i = 0; i < out->num_with_basis; i++) {
    placement->keeps_slopes |= out->evaluations[i].basis == eval->basis && out->evaluations[i].derivative;
  }
  placement->keeps_shapes     = true;
  placement->shapes_in_record = (int)*length;
  *length += placement->num_modal_axes +
             (1 + placement->keeps_slopes) * (eval->basis->dim - placement->num_modal_axes) * eval->basis->P;
}

// A record holds a point's inputs, and then its outputs in their place. An odd stride avoids bank conflicts.
static CeedSize LayOutRecord(const FusedPlan *plan, PointsLayout *layout) {
  CeedSize in = 0, out = PlaceAllPointData(plan, plan->out, 0, layout);

  layout->coordinates_in_record =
      PlacePointData(plan, FusedNumContracted(plan) ? plan->plan.problem->points : NULL, &in);
  in = PlaceAllPointData(plan, plan->in, in, layout);
  FOR_EACH_WITH_BASIS(eval, plan->out) {
    PlaceShapes(plan->out, eval, &out, layout);
    layout->placements[eval->number].in_record = (int)out;
    out += plan->plan.problem->action == ACTION_APPLY ? EvaluationSize(eval)
                                                      : NumDiagonalTerms(eval) * NumAtNode(plan, eval);
  }
  return SizeMax(in, out) | 1;
}

// The length of the pieces when `count` is cut as evenly as possible into pieces of at most `most`, or of one.
static int EvenPiece(int count, int most) { return (int)DivideUp(count, DivideUp(count, SizeMax(most, 1))); }

static void ChooseBox(const FusedPlan *plan, const Evaluation *eval, Placement *placement) {
  const int P = eval->basis->P, most_lines = TuningOf(plan)->max_box_sums / P;
  const int num_rows = eval->basis->dim > 1 ? P : 1, num_planes = eval->basis->dim > 2 ? P : 1;

  placement->box_rows   = EvenPiece(num_rows, most_lines);
  placement->box_planes = EvenPiece(num_planes, most_lines / num_rows);
  if (plan->plan.problem->action != ACTION_APPLY || NumChebyshevTerms(eval->basis) != P) return;
  const int num_spanned = placement->box_rows < num_rows ? 1 : placement->box_planes < num_planes ? 2 : MAX_AXES;

  placement->num_modal_axes = CeedIntMin(num_spanned, eval->basis->dim);
}

// The length of one run's sums, in which each box has an odd stride.
static CeedSize SumsLength(const FusedPlan *plan, const Evaluation *eval, const Placement *placement) {
  const CeedBasis basis = eval->basis;

  return NumAtNode(plan, eval) * DivideUp(basis->dim > 1 ? basis->P : 1, placement->box_rows) *
         DivideUp(basis->dim > 2 ? basis->P : 1, placement->box_planes) * (BoxSize(eval, placement) | 1);
}

// Returns the length of all slots of one side. The slots of inputs are an odd number of pairs apart, so that threads
// can load two nodes at once, and those of different elements do not conflict.
static CeedSize PlaceNodes(const FusedPlan *plan, const FieldList *list, PointsLayout *layout) {
  CeedSize length = 0;

  FOR_EACH_WITH_BASIS(eval, list) {
    Placement     *placement = &layout->placements[eval->number];
    const CeedSize stride    = list == plan->out
                                   ? SumsLength(plan, eval, placement)
                                   : RoundUp((CeedSize)eval->basis->num_comp * eval->basis->num_nodes, 2) | 2;

    placement->start       = (int)length;
    placement->slot_stride = (int)stride;
    length += stride * layout->rule.num_slots;
  }
  return length;
}

static CeedSize MostNodes(const FusedPlan *plan) {
  CeedSize most = 1;

  for (int i = 0; i < FusedNumContracted(plan); i++) most = SizeMax(most, FusedContracted(plan, i)->basis->num_nodes);
  return most;
}

// Lays out shared memory for the rule's sizes, and returns its bytes.
static size_t LayOut(const FusedPlan *plan, PointsLayout *layout) {
  const CeedSize nodes  = SizeMax(PlaceNodes(plan, plan->in, layout), PlaceNodes(plan, plan->out, layout));
  const CeedSize stride = LayOutRecord(plan, layout), row_start = nodes + stride * layout->rule.max_points;

  layout->record_stride = (int)stride;
  layout->records_start = (int)nodes;
  layout->row_start     = (int)row_start;
  return RoundUp(row_start * sizeof(CeedScalar) + BatchRowLength(layout->rule.num_slots) * sizeof(int32_t),
                 sizeof(CeedScalar));
}

static int EstimateRegisters(const FusedPlan *plan, const PointsLayout *layout) {
  const PointsTuning *tuning = TuningOf(plan);
  CeedSize            values = (CeedSize)plan->in->size + plan->out->size, shapes = 0, sums = 0;

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval = FusedContracted(plan, i);

    shapes = SizeMax(shapes, (CeedSize)(eval->derivative ? 2 : 1) * eval->basis->dim * eval->basis->P);
    sums   = SizeMax(sums, BoxSize(eval, &layout->placements[eval->number]));
    if (eval->basis->dim > 1 && !plan->out->num_with_basis) values = SizeMax(values, tuning->min_live_values);
  }
  return (int)SizeMin(tuning->base_registers + (CeedSize)(SCALAR_REGISTERS * tuning->live_fraction *
                                                          (double)(shapes + SizeMax(values, sums))),
                      FusedLimits(plan)->max_thread_registers);
}

static void ChooseSizes(FusedPlan *plan, PointsLayout *layout) {
  const PointsTuning *tuning = TuningOf(plan);
  BatchRule          *rule   = &layout->rule;
  const CeedSize      rounds = SizeMin(SizeMax(tuning->record_scalars_per_thread / LayOutRecord(plan, layout), 1),
                                       tuning->max_points_per_thread);

  plan->config.num_threads = FusedBlockSize(plan, FusedChoose(plan, CHOICE_THREADS, tuning->block_threads));
  rule->max_points         = plan->config.num_threads * FusedChoose(plan, CHOICE_ROUNDS, rounds);
  rule->num_slots          = (int)SizeMin(SizeMax(rule->max_points * tuning->nodes_per_point / MostNodes(plan), 2),
                                          rule->max_points / tuning->min_points_per_slot);
  rule->min_run            = tuning->min_run;
}

void ChoosePointsLayout(FusedPlan *plan, PointsLayout *layout, Text *objection) {
  const size_t  limit  = FusedLimits(plan)->max_block_shared_bytes;
  LaunchConfig *config = &plan->config;
  BatchRule    *rule   = &layout->rule;

  FOR_EACH_WITH_BASIS(eval, plan->out) ChooseBox(plan, eval, &layout->placements[eval->number]);
  ChooseSizes(plan, layout);
  while ((config->shared_bytes = LayOut(plan, layout)) > limit) {
    if (rule->num_slots == 1 && rule->max_points <= FusedLimits(plan)->warp_size) {
      TextAppend(objection, "an element needs %zu bytes of shared memory, of at most %zu", config->shared_bytes, limit);
      return;
    }
    rule->num_slots  = (int)SizeMax(rule->num_slots / 2, 1);
    rule->max_points = (int)SizeMax(rule->max_points / 2, FusedLimits(plan)->warp_size);
  }
  rule->min_piece       = (int)SizeMax(rule->max_points / TuningOf(plan)->pieces_per_batch, 1);
  config->batch_size    = rule->num_slots;
  config->column_length = 1;
  config->blocks_per_sm = FusedBlocksPerSm(plan, config->num_threads, config->shared_bytes,
                                           FusedChoose(plan, CHOICE_REGISTERS, EstimateRegisters(plan, layout)));
}
