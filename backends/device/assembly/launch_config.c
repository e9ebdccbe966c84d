#include "backends/device/assembly/launch_config.h"

#include "core/analysis/factors.h"
#include "core/analysis/index_map.h"

static const AssemblyTuning *TuningOf(const Problem *problem) { return &DeviceTuningOf(problem->ceed)->assembly; }

static bool IsSymmetric(const Problem *problem, const Group *in, const Group *out) {
  return problem->action != ACTION_MATRIX && in->basis == out->basis && in->num_values == out->num_values &&
         in->num_derivatives == out->num_derivatives &&
         (in->rstr == out->rstr || (!RestrictionMixesNodes(in->rstr) && !RestrictionMixesNodes(out->rstr)));
}

static bool Factorises(const Problem *problem, const Group *in, const Group *out) {
  const CeedBasis a = in->basis, b = out->basis;

  return !problem->points && BasisNumAxes(a) == BasisNumAxes(b) && BasisNumAxes(a) > 1 && BasisNumAxes(a) <= MAX_AXES &&
         !RestrictionMixesNodes(in->rstr) && !RestrictionMixesNodes(out->rstr);
}

static CeedSize NumTerms(const AssemblyConfig *s) {
  const CeedSize size = (CeedSize)NumKernelDirections(s->in) * NumKernelDirections(s->out);

  return s->is_symmetric ? (size + NumKernelDirections(s->in)) / 2 : size;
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

static CeedSize SharedTarget(const AssemblyTuning *tuning, const DeviceLimits *limits) {
  const size_t bytes = limits->multiprocessor_shared_bytes / tuning->blocks_per_sm;

  return SizeMin(
      Clamp((CeedSize)bytes, tuning->min_shared_bytes, tuning->max_shared_bytes) / (CeedSize)sizeof(CeedScalar),
      SharedLimit(limits));
}

// One probe serves all output components if their items fit where there is room for `most`.
static void ChooseItems(const Problem *problem, CeedSize most, AssemblyConfig *s) {
  const CeedSize num_comp = s->out->rstr->num_comp;
  const bool     shares =
      problem->action != ACTION_DIAGONAL && num_comp <= most &&
      num_comp * NumKernelDirections(s->in) * NumKernelDirections(s->out) <= TuningOf(problem)->max_probe_values;

  s->probe_items = shares ? (int)num_comp : 1;
  s->num_probes  = (int)SizeMax(most / s->probe_items, 1);
}

static CeedSize NumItems(const AssemblyConfig *s) { return (CeedSize)s->num_probes * s->probe_items; }

// Sets the block's size, given the shared scalars that the config needs beside D.
static bool Fit(const DeviceLimits *limits, CeedSize num_threads, CeedSize other_length, AssemblyConfig *s) {
  const CeedSize length = NumTerms(s) * NumItems(s) * s->item_stride + other_length;

  s->num_threads  = (int)SizeMin(RoundUp(num_threads, limits->warp_size), limits->max_block_threads);
  s->shared_bytes = (size_t)length * sizeof(CeedScalar);
  return length <= SharedLimit(limits);
}

static CeedSize MatricesLength(const AssemblyConfig *s) {
  return 2 * (CeedSize)s->in->basis->Q * (s->in->basis->P + (s->is_symmetric ? 0 : s->out->basis->P));
}

static bool ChooseTensorDiagonal(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *s) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const CeedSize        P = s->in->basis->P, Q = s->in->basis->Q, plane = SizeMax(P, Q) * SizeMax(P, Q);
  const CeedSize        block =
      SizeMin(2 * plane <= tuning->small_block ? tuning->small_block : tuning->large_block, limits->max_block_threads);

  if (P * P > limits->max_block_threads || Q * Q > SharedLimit(limits)) return false;
  ChooseItems(problem, SizeMin(block / plane, SharedTarget(tuning, limits) / (NumTerms(s) * Q * (Q + P))), s);
  s->kind  = METHOD_TENSOR_DIAGONAL;
  s->batch = s->item_stride = (int)(Q * Q);
  return Fit(limits, NumItems(s) * plane, MatricesLength(s) + NumTerms(s) * NumItems(s) * Q * P, s);
}

static bool ChooseTensorMatrix(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *s) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const CeedSize        in_P = s->in->basis->P, out_P = s->out->basis->P, Q = s->in->basis->Q,
                 num_points  = problem->num_points;
  const CeedSize target      = SharedTarget(tuning, limits) - MatricesLength(s),
                 limit       = SharedLimit(limits) - MatricesLength(s);
  const CeedSize spot_length = NumTerms(s) * num_points / Q;  // For one output and one input node along x.

  s->kind  = METHOD_TENSOR_MATRIX;
  s->batch = s->item_stride = (int)(2 * NumTerms(s) * num_points <= target ? num_points : Q * Q);
  const CeedSize d_length = NumTerms(s) * s->batch, whole_length = d_length + spot_length * in_P * out_P;

  // A tile takes whole rows if it can, at the cost of other blocks, because they are written coalesced.
  s->in_tile          = EvenPiece(in_P, (limit - d_length) / spot_length);
  s->out_tile         = EvenPiece(out_P, (target - d_length) / (spot_length * in_P));
  s->num_parts        = (int)(DivideUp(in_P, s->in_tile) * DivideUp(out_P, s->out_tile));
  const CeedSize tile = (CeedSize)s->in_tile * s->out_tile, item_tasks = in_P * out_P * tile;

  ChooseItems(problem, SizeMin(target / whole_length, tuning->large_block / item_tasks), s);
  return Fit(limits, EvenPiece(SizeMax(NumItems(s) * item_tasks, tuning->small_block), tuning->large_block),
             MatricesLength(s) + NumItems(s) * spot_length * tile, s);
}

static bool ChooseDense(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *s) {
  const AssemblyTuning *tuning    = TuningOf(problem);
  const bool            is_matrix = problem->action == ACTION_MATRIX;
  const CeedSize        num_rows = s->out->basis->num_nodes, num_columns = s->in->basis->num_nodes;
  const CeedSize block = SizeMin(is_matrix ? tuning->small_block : tuning->large_block, limits->max_block_threads);
  // A plain table costs one load for each shape value. Others keep indices or coefficients for each row of the tile.
  const bool is_plain = !s->in->basis->is_tensor && !s->out->basis->is_tensor && !RestrictionMixesNodes(s->in->rstr) &&
                        !RestrictionMixesNodes(s->out->rstr);

  s->kind                  = METHOD_DENSE;
  s->out_tile              = EvenPiece(num_rows, !is_plain   ? tuning->indexed_tile_rows
                                                 : is_matrix ? tuning->matrix_tile_rows
                                                             : tuning->diagonal_tile_rows);
  s->in_tile               = is_matrix && num_columns >= tuning->min_paired_columns ? 2 : 1;
  const CeedSize num_tiles = DivideUp(num_rows, s->out_tile) * (is_matrix ? DivideUp(num_columns, s->in_tile) : 1);

  if (num_tiles > INT32_MAX) return false;
  s->num_parts              = (int)DivideUp(num_tiles, block);
  const CeedSize part_tiles = DivideUp(num_tiles, s->num_parts);

  ChooseItems(problem, SizeMin(block / part_tiles, tuning->max_items), s);
  const CeedSize most_points = SharedTarget(tuning, limits) / (NumTerms(s) * NumItems(s)) - 1;

  s->batch       = problem->points ? (int)Clamp(most_points, 1, tuning->points_per_batch)
                                   : EvenPiece(problem->num_points, most_points);
  s->item_stride = s->batch | 1;  // Odd, so that items lie in different banks.
  return Fit(limits, SizeMax(NumItems(s) * part_tiles, tuning->small_block), 0, s);
}

bool ChooseAssemblyConfig(const Problem *problem, const Group *in, const Group *out, AssemblyConfig *config) {
  const DeviceLimits  *limits = DeviceLimitsOf(problem->ceed);
  const AssemblyConfig start  = {
       .in = in, .out = out, .is_symmetric = IsSymmetric(problem, in, out), .num_parts = 1, .in_tile = 1, .out_tile = 1};

  *config = start;
  if (Factorises(problem, in, out)) {
    if ((problem->action == ACTION_MATRIX ? ChooseTensorMatrix : ChooseTensorDiagonal)(problem, limits, config))
      return true;
    *config = start;
  }
  return ChooseDense(problem, limits, config);
}

CeedSize AssemblyNumBlocks(const Problem *problem, const AssemblyConfig *s, CeedSize num_elem) {
  const CeedSize elem_items =
      (CeedSize)s->in->rstr->num_comp * (problem->action == ACTION_DIAGONAL ? 1 : s->out->rstr->num_comp);

  return SizeProduct(DivideUp(num_elem * elem_items, NumItems(s)), s->num_parts);
}
