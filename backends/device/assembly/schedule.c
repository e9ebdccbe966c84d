#include "backends/device/assembly/schedule.h"

enum {
  SMALL_BLOCK      = 128,  // Threads. Small blocks wait less at barriers; larger ones waste fewer threads.
  LARGE_BLOCK      = 256,
  BLOCKS_TO_FIT    = 5,   // Sizes aim to leave shared memory for this many blocks on a multiprocessor.
  MAX_PROBE_VALUES = 48,  // Entries of D that a probing thread keeps in registers.
};

Group GroupOf(const FieldList *list, int number) {
  const Field *first           = GroupField(list, number);
  Group        group           = {list, number, first->basis, first->rstr, 0, 0};
  int          num_derivatives = 0;

  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (!GroupHas(&group, field)) continue;
    *(field->mode == CEED_EVAL_INTERP ? &group.num_values : &num_derivatives) = FieldNumDirections(field);
  }
  group.num_directions = group.num_values + num_derivatives;
  return group;
}

static bool MixesNodes(const Group *group) { return group->rstr->orientation >= ORIENTATION_TRIDIAGONAL; }

static bool IsSymmetric(const Problem *problem, const Group *in, const Group *out) {
  return problem->action != ACTION_MATRIX && in->basis == out->basis && in->num_values == out->num_values &&
         in->num_directions == out->num_directions && (in->rstr == out->rstr || (!MixesNodes(in) && !MixesNodes(out)));
}

static bool Factorises(const Problem *problem, const Group *in, const Group *out) {
  const CeedBasis a = in->basis, b = out->basis;

  return !problem->points && a->is_tensor && b->is_tensor && a->dim == b->dim && (a->dim == 2 || a->dim == 3) &&
         !MixesNodes(in) && !MixesNodes(out);
}

static CeedSize NumTerms(const PairSchedule *s) {
  const CeedSize size = (CeedSize)s->in.num_directions * s->out.num_directions;

  return s->is_symmetric ? (size + s->in.num_directions) / 2 : size;
}

static CeedSize Clamp(CeedSize value, CeedSize low, CeedSize high) { return SizeMax(low, SizeMin(value, high)); }

// The size of the pieces when `count` is cut as evenly as possible into pieces of at most `most`.
static int EvenPiece(CeedSize count, CeedSize most) {
  return (int)DivideUp(count, DivideUp(count, Clamp(most, 1, count)));
}

// In scalars: what a block should keep to, and what it must.
static CeedSize SharedLimit(const DeviceLimits *limits) {
  return (CeedSize)(limits->max_block_shared_bytes / sizeof(CeedScalar));
}

static CeedSize SharedTarget(const DeviceLimits *limits) {
  const size_t bytes = limits->multiprocessor_shared_bytes / BLOCKS_TO_FIT;

  return SizeMin(Clamp((CeedSize)bytes, 24 << 10, 48 << 10) / (CeedSize)sizeof(CeedScalar), SharedLimit(limits));
}

// One probe serves all output components if their items fit where there is room for `most`.
static void ChooseItems(const Problem *problem, CeedSize most, PairSchedule *s) {
  const CeedSize num_comp = s->out.rstr->num_comp;
  const bool     shares   = problem->action != ACTION_DIAGONAL && num_comp <= most &&
                      num_comp * s->in.num_directions * s->out.num_directions <= MAX_PROBE_VALUES;

  s->probe_items = shares ? (int)num_comp : 1;
  s->num_probes  = (int)SizeMax(most / s->probe_items, 1);
}

static CeedSize NumItems(const PairSchedule *s) { return (CeedSize)s->num_probes * s->probe_items; }

// Sets the block's size, given the shared scalars that the schedule needs beside D.
static bool Fit(const DeviceLimits *limits, CeedSize num_threads, CeedSize other_length, PairSchedule *s) {
  const CeedSize length = NumTerms(s) * NumItems(s) * s->item_stride + other_length;

  s->num_threads  = (int)SizeMin(RoundUp(num_threads, limits->warp_size), limits->max_block_threads);
  s->shared_bytes = (size_t)length * sizeof(CeedScalar);
  return length <= SharedLimit(limits);
}

static CeedSize MatricesLength(const PairSchedule *s) {
  return 2 * (CeedSize)s->in.basis->Q * (s->in.basis->P + (s->is_symmetric ? 0 : s->out.basis->P));
}

static bool ChooseTensorDiagonal(const Problem *problem, const DeviceLimits *limits, PairSchedule *s) {
  const CeedSize P = s->in.basis->P, Q = s->in.basis->Q, plane = SizeMax(P, Q) * SizeMax(P, Q);
  const CeedSize block = SizeMin(2 * plane <= SMALL_BLOCK ? SMALL_BLOCK : LARGE_BLOCK, limits->max_block_threads);

  if (P * P > limits->max_block_threads || Q * Q > SharedLimit(limits)) return false;
  ChooseItems(problem, SizeMin(block / plane, SharedTarget(limits) / (NumTerms(s) * Q * (Q + P))), s);
  s->kind  = SCHEDULE_TENSOR_DIAGONAL;
  s->batch = s->item_stride = (int)(Q * Q);
  return Fit(limits, NumItems(s) * plane, MatricesLength(s) + NumTerms(s) * NumItems(s) * Q * P, s);
}

static bool ChooseTensorMatrix(const Problem *problem, const DeviceLimits *limits, PairSchedule *s) {
  const CeedSize in_P = s->in.basis->P, out_P = s->out.basis->P, Q = s->in.basis->Q, num_points = problem->num_points;
  const CeedSize target = SharedTarget(limits) - MatricesLength(s), limit = SharedLimit(limits) - MatricesLength(s);
  const CeedSize spot_length = NumTerms(s) * num_points / Q;  // For one output and one input node along x.

  s->kind  = SCHEDULE_TENSOR_MATRIX;
  s->batch = s->item_stride = (int)(2 * NumTerms(s) * num_points <= target ? num_points : Q * Q);
  const CeedSize d_length = NumTerms(s) * s->batch, whole_length = d_length + spot_length * in_P * out_P;

  // A tile takes whole rows if it can, at the cost of other blocks, because they are written coalesced.
  s->in_tile          = EvenPiece(in_P, (limit - d_length) / spot_length);
  s->out_tile         = EvenPiece(out_P, (target - d_length) / (spot_length * in_P));
  s->num_parts        = (int)(DivideUp(in_P, s->in_tile) * DivideUp(out_P, s->out_tile));
  const CeedSize tile = (CeedSize)s->in_tile * s->out_tile, item_tasks = in_P * out_P * tile;

  ChooseItems(problem, SizeMin(target / whole_length, LARGE_BLOCK / item_tasks), s);
  return Fit(limits, EvenPiece(SizeMax(NumItems(s) * item_tasks, SMALL_BLOCK), LARGE_BLOCK),
             MatricesLength(s) + NumItems(s) * spot_length * tile, s);
}

static bool ChooseDense(const Problem *problem, const DeviceLimits *limits, PairSchedule *s) {
  const bool     is_matrix = problem->action == ACTION_MATRIX;
  const CeedSize num_rows = s->out.basis->num_nodes, num_columns = s->in.basis->num_nodes;
  const CeedSize block = SizeMin(is_matrix ? SMALL_BLOCK : LARGE_BLOCK, limits->max_block_threads);
  // A plain table costs one load for each shape value. Others keep indices or coefficients for each row of the tile.
  const bool is_plain =
      !s->in.basis->is_tensor && !s->out.basis->is_tensor && !MixesNodes(&s->in) && !MixesNodes(&s->out);

  s->kind                  = SCHEDULE_DENSE;
  s->out_tile              = EvenPiece(num_rows, !is_plain ? 2 : is_matrix ? 10 : 5);
  s->in_tile               = is_matrix && num_columns >= 8 ? 2 : 1;
  const CeedSize num_tiles = DivideUp(num_rows, s->out_tile) * (is_matrix ? DivideUp(num_columns, s->in_tile) : 1);

  if (num_tiles > INT32_MAX) return false;
  s->num_parts              = (int)DivideUp(num_tiles, block);
  const CeedSize part_tiles = DivideUp(num_tiles, s->num_parts);

  ChooseItems(problem, SizeMin(block / part_tiles, 64), s);
  const CeedSize most_points = SharedTarget(limits) / (NumTerms(s) * NumItems(s)) - 1;

  // At points, the kernel must not depend on their number, which varies from one mesh to the next.
  s->batch       = problem->points ? (int)Clamp(most_points, 1, 32) : EvenPiece(problem->num_points, most_points);
  s->item_stride = s->batch | 1;  // Odd, so that items lie in different banks.
  return Fit(limits, SizeMax(NumItems(s) * part_tiles, SMALL_BLOCK), 0, s);
}

bool ChoosePairSchedule(const Problem *problem, Group in, Group out, PairSchedule *schedule) {
  const DeviceLimits *limits = DeviceLimitsOf(problem->ceed);
  const PairSchedule  start  = {.in           = in,
                                .out          = out,
                                .is_symmetric = IsSymmetric(problem, &in, &out),
                                .num_parts    = 1,
                                .in_tile      = 1,
                                .out_tile     = 1};

  *schedule = start;
  if (Factorises(problem, &in, &out)) {
    if ((problem->action == ACTION_MATRIX ? ChooseTensorMatrix : ChooseTensorDiagonal)(problem, limits, schedule))
      return true;
    *schedule = start;
  }
  return ChooseDense(problem, limits, schedule);
}

CeedSize ScheduleNumBlocks(const Problem *problem, const PairSchedule *s, CeedSize num_elem) {
  const CeedSize elem_items =
      (CeedSize)s->in.rstr->num_comp * (problem->action == ACTION_DIAGONAL ? 1 : s->out.rstr->num_comp);

  return SizeProduct(DivideUp(num_elem * elem_items, NumItems(s)), s->num_parts);
}
