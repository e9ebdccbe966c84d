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

static CeedSize CountTerms(const AssemblyConfig *config, CeedSize num_in, CeedSize num_out) {
  return config->is_symmetric ? num_in * (num_in + 1) / 2 : num_in * num_out;
}

static CeedSize NumTerms(const AssemblyConfig *config) {
  return CountTerms(config, NumKernelDirections(config->in), NumKernelDirections(config->out));
}

// The terms that remain after the contraction along x, which merges values with derivatives along x.
static CeedSize NumMergedTerms(const AssemblyConfig *config) {
  return CountTerms(config, SizeMax(config->in->num_derivatives, 1), SizeMax(config->out->num_derivatives, 1));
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

// The items that one probe can serve.
static int MostProbeItems(const Problem *problem, const AssemblyConfig *config) {
  return problem->action == ACTION_DIAGONAL ? 1 : config->out->rstr->num_comp;
}

// Divides at most `most` items among a block's probes. One probe serves all output components if their items fit.
static void ChooseItems(const Problem *problem, CeedSize most, AssemblyConfig *config) {
  config->probe_items = MostProbeItems(problem, config) <= most ? MostProbeItems(problem, config) : 1;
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
  ChooseItems(
      problem,
      SizeMin(block / plane, SharedTarget(tuning, limits) / (Q * (NumTerms(config) * Q + NumMergedTerms(config) * P))),
      config);
  config->method = METHOD_TENSOR_DIAGONAL;
  config->batch = config->item_stride = (int)(Q * Q);
  return Fit(limits, NumItems(config) * plane,
             MatricesLength(config) + NumMergedTerms(config) * NumItems(config) * Q * P, config);
}

static bool ChooseTensorMatrix(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *config) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const CeedSize        in_P = config->in->basis->P, out_P = config->out->basis->P, Q = config->in->basis->Q,
                 num_points = problem->num_points;
  const CeedSize target     = SharedTarget(tuning, limits) - MatricesLength(config),
                 limit      = SharedLimit(limits) - MatricesLength(config);
  const CeedSize tile_entry_length =
      NumMergedTerms(config) * num_points / Q;  // For one output and one input node along x.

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

// The scalars that one probe's items need after the contraction along x. A matrix takes them in turns.
static CeedSize ProbeXLength(const AssemblyConfig *config) {
  const CeedSize line_length =
      (CeedSize)config->in->basis->P * (config->method == METHOD_TENSOR_MATRIX ? config->out->basis->P : 1);

  return NumMergedTerms(config) * (config->probe_items / config->num_turns) * (config->batch / config->in->basis->Q) *
         line_length;
}

// The probes of a block that gives each of its threads a point, as far as shared memory allows; it may allow none.
static int NumHeavyProbes(const AssemblyTuning *tuning, const DeviceLimits *limits, const AssemblyConfig *config) {
  const CeedSize room =
      SizeMin((CeedSize)(limits->multiprocessor_shared_bytes / sizeof(CeedScalar)) / tuning->min_heavy_blocks_per_sm,
              SharedLimit(limits));
  const CeedSize probe_length = NumTerms(config) * config->probe_items * config->batch + ProbeXLength(config);

  return (int)Clamp((room - MatricesLength(config)) / probe_length, 0, SizeMax(tuning->heavy_block / config->batch, 1));
}

static bool IsHeavy(const Problem *problem) {
  return !ReadsAssembledQFunction(problem) &&
         (CeedSize)problem->in.size + problem->out.size >= TuningOf(problem)->min_heavy_values;
}

// Where the QFunction is most of the work, each probe serves all output components, and a block has a thread for each
// point of each probe. The contractions then take several rounds.
static bool ChooseHeavyTensor(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *config) {
  const AssemblyTuning *tuning    = TuningOf(problem);
  const bool            is_matrix = problem->action == ACTION_MATRIX;
  const CeedBasis       basis     = config->in->basis;

  config->method   = is_matrix ? METHOD_TENSOR_MATRIX : METHOD_TENSOR_DIAGONAL;
  config->is_heavy = true;
  config->batch = config->item_stride = is_matrix ? problem->num_points : basis->Q * basis->Q;
  config->probe_items                 = MostProbeItems(problem, config);
  if (is_matrix) {
    config->in_tile   = basis->P;
    config->out_tile  = config->out->basis->P;
    config->num_turns = config->probe_items;
  }
  config->num_probes = NumHeavyProbes(tuning, limits, config);
  return config->num_probes > 0 &&
         Fit(limits, SizeMax((CeedSize)config->num_probes * config->batch, tuning->heavy_block),
             MatricesLength(config) + config->num_probes * ProbeXLength(config), config) &&
         (is_matrix || NumItems(config) * basis->num_nodes <= (CeedSize)tuning->max_heavy_sums * config->num_threads);
}

// A diagonal needs one basis on both sides, so that each node has one place in the blocks.
static bool FactorisesByBlocks(const Problem *problem, const AssemblyConfig *config) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const Group          *in = config->in, *out = config->out;
  const bool            is_matrix = problem->action == ACTION_MATRIX;

  if (problem->points || RestrictionMixesNodes(in->rstr) || RestrictionMixesNodes(out->rstr)) return false;
  if (!HaveOneGrid(&config->in_factors, &config->out_factors) || (!is_matrix && in->basis != out->basis)) return false;
  return LongestLine(&config->in_factors) <= MAX_LINE && LongestLine(&config->out_factors) <= MAX_LINE &&
         problem->num_points >= (is_matrix ? tuning->min_matrix_points : tuning->min_diagonal_points);
}

// The most kinds (jit-source/assembly/kronecker.h) of any of a group's blocks.
static CeedSize MostKinds(const Group *group, const KroneckerBasis *factors) {
  CeedSize most = 0;

  for (int b = 0; b < factors->num_blocks; b++) {
    const BlockTerms terms = GroupTerms(group, factors, b);

    most = SizeMax(most, (terms.value || terms.slopes[0]) + (terms.slopes[1] != 0) + (terms.slopes[2] != 0));
  }
  return most;
}

static bool ChooseKronecker(const Problem *problem, const DeviceLimits *limits, AssemblyConfig *config) {
  const AssemblyTuning *tuning = TuningOf(problem);
  const KroneckerBasis *in = &config->in_factors, *out = &config->out_factors;
  const CeedSize        target = SharedTarget(tuning, limits), d_length = NumTerms(config) * problem->num_points;
  const CeedSize        block = tuning->large_block;
  // The terms after the contraction along x, for one output node.
  const CeedSize x_length = CountTerms(config, MostKinds(config->in, in), MostKinds(config->out, out)) * out->Q[1] *
                            out->Q[2] * (problem->action == ACTION_MATRIX ? MostNodesAlong(in, 0) : 1);

  config->method = METHOD_KRONECKER;
  config->batch = config->item_stride = problem->num_points;
  // A large D fills the target alone. The tile may then take as much again, to have tasks for the block's threads.
  config->out_tile = EvenPiece(
      MostNodesAlong(out, 0), SizeMin(SizeMax(target - d_length, d_length), SharedLimit(limits) - d_length) / x_length);
  ChooseItems(problem, SizeMin(target / (d_length + config->out_tile * x_length), block / problem->num_points), config);
  return Fit(limits, problem->action == ACTION_MATRIX ? block : SizeMin(NumItems(config) * problem->num_points, block),
             NumItems(config) * config->out_tile * x_length, config);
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

static bool ChooseMethod(const Problem *problem, const AssemblyConfig *start, AssemblyConfig *config) {
  const DeviceLimits *limits = DeviceLimitsOf(problem->ceed);

  if (Factorises(problem, start->in, start->out)) {
    *config = *start;
    if (IsHeavy(problem) && ChooseHeavyTensor(problem, limits, config)) return true;
    *config = *start;
    if ((problem->action == ACTION_MATRIX ? ChooseTensorMatrix : ChooseTensorDiagonal)(problem, limits, config))
      return true;
  }
  *config = *start;
  if (FactorisesByBlocks(problem, config) && ChooseKronecker(problem, limits, config)) return true;
  *config = *start;
  return ChooseDense(problem, limits, config);
}

int ChooseAssemblyConfig(const Problem *problem, const Group *in, const Group *out, AssemblyConfig *config,
                         bool *fits) {
  const AssemblyTuning *tuning = TuningOf(problem);
  AssemblyConfig        start  = {.in           = in,
                                  .out          = out,
                                  .is_symmetric = IsSymmetric(problem, in, out),
                                  .num_parts    = 1,
                                  .num_turns    = 1,
                                  .in_tile      = 1,
                                  .out_tile     = 1};

  CEED_CALL(AnyKroneckerBasisOf(in->basis, &start.in_factors));
  CEED_CALL(AnyKroneckerBasisOf(out->basis, &start.out_factors));
  *fits = ChooseMethod(problem, &start, config);
  if (!*fits) return CEED_ERROR_SUCCESS;
  const int threads_per_sm = config->is_heavy ? tuning->heavy_threads_per_sm : tuning->threads_per_sm;

  config->blocks_per_sm = (int)SizeMax(threads_per_sm / config->num_threads, 1);
  return CEED_ERROR_SUCCESS;
}

CeedSize AssemblyNumBlocks(const Problem *problem, const AssemblyConfig *config, CeedSize num_elem) {
  const CeedSize elem_items =
      (CeedSize)config->in->rstr->num_comp * (problem->action == ACTION_DIAGONAL ? 1 : config->out->rstr->num_comp);

  return SizeProduct(DivideUp(num_elem * elem_items, NumItems(config)), config->num_parts);
}
