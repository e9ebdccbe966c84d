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

static CeedSize NumTerms(const AssemblyConfig *config) {
  const CeedSize size = (CeedSize)NumKernelDirections(config->in) * NumKernelDirections(config->out);

  return config->is_symmetric ? (size + NumKernelDirections(config->in)) / 2 : size;
}

static CeedSize Clamp(CeedSize value, CeedSize low, CeedSize high) { return SizeMax(low, SizeMin(value, high)); }

// The size of the pieces when `count` is cut as evenly as possible into pieces of at most `most`.
static int EvenPiece(CeedSize count, CeedSize most) {
  return (int)DivideUp(count, DivideUp(count, Clamp(most, 1, count)));
}

// The scalars of shared memory that a block can have at most.
static CeedSize SharedLimit(const DeviceLimits *limits) {
  return (CeedSize)(limits->max_block_shared_bytes / sizeof(CeedScalar));
}

// The scalars of shared memory that a block should keep to, for occupancy.
static CeedSize SharedTarget(const AssemblyTuning *tuning, const DeviceLimits *limits) {
  const size_t bytes = limits->multiprocessor_shared_bytes / tuning->blocks_per_sm;

  return SizeMin(
      Clamp((CeedSize)bytes, tuning->min_shared_bytes, tuning->max_shared_bytes) / (CeedSize)sizeof(CeedScalar),
      SharedLimit(limits));
}

// Divides at most `most` items among a block's probes. One probe serves all output components if their items fit.
static void ChooseItems(const Problem *problem, CeedSize most, AssemblyConfig *config) {
  const CeedSize num_comp   = config->out->rstr->num_comp;
  const bool     serves_all = problem->action != ACTION_DIAGONAL && num_comp <= most &&
                          num_comp * NumKernelDirections(config->in) * NumKernelDirections(config->out) <=
                              TuningOf(problem)->max_probe_values;

  config->probe_items = serves_all ? (int)num_comp : 1;
  config->num_probes  = (int)SizeMax(most / config->probe_items, 1);
}

static CeedSize NumItems(const AssemblyConfig *config) { return (CeedSize)config->num_probes * config->probe_items; }

// Sets the block's size, given the shared scalars that the method needs beside D. Returns whether shared memory holds
// both.
static bool Fit(const DeviceLimits *limits, CeedSize num_threads, CeedSize other_length, AssemblyConfig *config) {
  const CeedSize length = NumTerms(config) * NumItems(config) * config->item_stride + other_length;

  config->num_threads  = (int)SizeMin(RoundUp(num_threads, limits->warp_size), limits->max_block_threads);
  config->shared_bytes = (size_t)length * sizeof(CeedScalar);
  return length <= SharedLimit(limits);
}

static CeedSize MatricesLength(const AssemblyConfig *config) {
  return 2 * (CeedSize)config->in->basis->Q *
         (config->in->basis->P + (config->is_symmetric ? 0 : config->out->basis->P));
}

static bool ChooseTensorDiagonal(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *config) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const CeedSize        P = config->in->basis->P, Q = config->in->basis->Q, plane = SizeMax(P, Q) * SizeMax(P, Q);
  const CeedSize        block =
      SizeMin(2 * plane <= tuning->small_block ? tuning->small_block : tuning->large_block, limits->max_block_threads);

  if (P * P > limits->max_block_threads || Q * Q > SharedLimit(limits)) return false;
  ChooseItems(problem, SizeMin(block / plane, SharedTarget(tuning, limits) / (NumTerms(config) * Q * (Q + P))), config);
  config->method = METHOD_TENSOR_DIAGONAL;
  config->batch = config->item_stride = (int)(Q * Q);
  return Fit(limits, NumItems(config) * plane, MatricesLength(config) + NumTerms(config) * NumItems(config) * Q * P,
             config);
}

static bool ChooseTensorMatrix(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *config) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const CeedSize        in_P = config->in->basis->P, out_P = config->out->basis->P, Q = config->in->basis->Q,
                 num_points        = problem->num_points;
  const CeedSize target            = SharedTarget(tuning, limits) - MatricesLength(config),
                 limit             = SharedLimit(limits) - MatricesLength(config);
  const CeedSize tile_entry_length = NumTerms(config) * num_points / Q;  // For one output and one input node along x.

  config->method = METHOD_TENSOR_MATRIX;
  config->batch = config->item_stride = (int)(2 * NumTerms(config) * num_points <= target ? num_points : Q * Q);
  const CeedSize d_length             = NumTerms(config) * config->batch,
                 whole_length         = d_length + tile_entry_length * in_P * out_P;

  // A tile takes whole rows if it can, even at the cost of occupancy, because their stores are coalesced.
  config->in_tile     = EvenPiece(in_P, (limit - d_length) / tile_entry_length);
  config->out_tile    = EvenPiece(out_P, (target - d_length) / (tile_entry_length * in_P));
  config->num_parts   = (int)(DivideUp(in_P, config->in_tile) * DivideUp(out_P, config->out_tile));
  const CeedSize tile = (CeedSize)config->in_tile * config->out_tile, item_tasks = in_P * out_P * tile;

  ChooseItems(problem, SizeMin(target / whole_length, tuning->large_block / item_tasks), config);
  return Fit(limits, EvenPiece(SizeMax(NumItems(config) * item_tasks, tuning->small_block), tuning->large_block),
             MatricesLength(config) + NumItems(config) * tile_entry_length * tile, config);
}

static bool ChooseDense(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *config) {
  const AssemblyTuning *tuning    = TuningOf(problem);
  const bool            is_matrix = problem->action == ACTION_MATRIX;
  const CeedSize        num_rows = config->out->basis->num_nodes, num_columns = config->in->basis->num_nodes;
  const CeedSize block = SizeMin(is_matrix ? tuning->small_block : tuning->large_block, limits->max_block_threads);
  // A plain table costs one load for each shape value. Other bases keep indices or coefficients for each row of the
  // tile.
  const bool is_plain = !config->in->basis->is_tensor && !config->out->basis->is_tensor &&
                        !RestrictionMixesNodes(config->in->rstr) && !RestrictionMixesNodes(config->out->rstr);

  config->method   = METHOD_DENSE;
  config->out_tile = EvenPiece(num_rows, !is_plain   ? tuning->indexed_tile_rows
                                         : is_matrix ? tuning->matrix_tile_rows
                                                     : tuning->diagonal_tile_rows);
  config->in_tile  = is_matrix && num_columns >= tuning->min_paired_columns ? 2 : 1;
  const CeedSize num_tiles =
      DivideUp(num_rows, config->out_tile) * (is_matrix ? DivideUp(num_columns, config->in_tile) : 1);

  if (num_tiles > INT32_MAX) return false;
  config->num_parts         = (int)DivideUp(num_tiles, block);
  const CeedSize part_tiles = DivideUp(num_tiles, config->num_parts);

  ChooseItems(problem, SizeMin(block / part_tiles, tuning->max_items), config);
  const CeedSize most_points = SharedTarget(tuning, limits) / (NumTerms(config) * NumItems(config)) - 1;

  config->batch       = problem->points ? (int)Clamp(most_points, 1, tuning->points_per_batch)
                                        : EvenPiece(problem->num_points, most_points);
  config->item_stride = config->batch | 1;  // An odd stride keeps items from bank conflicts.
  return Fit(limits, SizeMax(NumItems(config) * part_tiles, tuning->small_block), 0, config);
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

CeedSize AssemblyNumBlocks(const Problem *problem, const AssemblyConfig *config, CeedSize num_elem) {
  const CeedSize elem_items =
      (CeedSize)config->in->rstr->num_comp * (problem->action == ACTION_DIAGONAL ? 1 : config->out->rstr->num_comp);

  return SizeProduct(DivideUp(num_elem * elem_items, NumItems(config)), config->num_parts);
}
