#include "backends/cpu/program/shape.h"

#include "backends/cpu/program/factored_basis.h"
#include "core/analysis/index_map.h"
#include "core/memory.h"

enum { DENSE_VECTORS = 3 };  // The vectors in a row of the matrix product's register tile.

static CeedSize LeastCommonMultiple(CeedSize a, CeedSize b) {
  CeedSize divisor = a;

  for (CeedSize rest = b, next; rest; divisor = rest, rest = next) next = divisor % rest;
  return a / divisor * b;
}

CeedSize PointMultiple(const Problem *problem, const Kernels *kernels) {
  return LeastCommonMultiple(problem->qf->vector_length, kernels->lanes);
}

// With fewer points along an axis, a trilinear field has three-axis kernels of fixed size (kernels/sizes.h).
enum { MIN_LINEAR_PLANE_POINTS = 4 };

bool IsLinear(const Field *field) {
  if (!field->rstr || !field->basis) return false;
  const FactoredBasis *basis = FactoredBasisOf(field->basis);

  return basis->is_tensor && basis->num_axes == 3 && basis->blocks[0].P[0] == 2 &&
         basis->Q[0] >= MIN_LINEAR_PLANE_POINTS;
}

static bool IsDense(CeedBasis basis) { return FactoredBasisOf(basis)->num_axes == 1; }

static bool IsCube(const FactoredBasis *basis, CeedInt Q) {
  return basis->num_axes == 3 && basis->Q[0] == Q && basis->Q[1] == Q && basis->Q[2] == Q;
}

// The sizes of one element, from which the shape of a batch is chosen.
typedef struct {
  bool     has_dense, has_node_blocks;
  CeedInt  shortest_row;      // The fewest points along x of any basis with several axes; without one, all the points.
  CeedSize bytes;             // The size of all the QFunction's arrays.
  CeedSize in_place_bytes;    // The part of `bytes` that a single-element batch reads in place.
  CeedSize num_contractions;  // About how many passes over the points the bases take, in all.
  CeedSize plane_bytes;       // The part of `bytes` that is never held whole if the batch runs by planes.
} ElementFootprint;

const Evaluation *PackedEvaluation(const Problem *problem, const Field *field) {
  const FieldList *list = &problem->in;

  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_evaluations; eval++) {
    if (eval->values == field && !FormatIsPlain(FormatOf(problem, eval))) return eval;
  }
  return NULL;
}

static void MeasureFields(const Problem *problem, bool is_input, ElementFootprint *footprint) {
  const FieldList *list = is_input ? &problem->in : &problem->out;

  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    const CeedSize bytes = (CeedSize)field->size * problem->num_points * sizeof(CeedScalar);

    footprint->bytes += bytes;
    if (is_input && !field->basis && RestrictionHasContiguousElements(field->rstr) && !PackedEvaluation(problem, field))
      footprint->in_place_bytes += bytes;
    if (is_input && (IsLinear(field) || PackedEvaluation(problem, field))) footprint->plane_bytes += bytes;
    if (!field->rstr || !field->basis) continue;
    footprint->num_contractions += FieldIsDerivative(field) ? field->size : 0;
    footprint->num_contractions +=
        FactoredBasisOf(field->basis)->is_collocated ? 0 : (CeedSize)field->basis->num_comp * field->basis->dim;
    footprint->has_node_blocks |= FactoredBasisOf(field->basis)->num_blocks > 1;
    if (IsDense(field->basis)) footprint->has_dense = true;
    else footprint->shortest_row = (CeedInt)SizeMin(footprint->shortest_row, FactoredBasisOf(field->basis)->Q[0]);
  }
}

static ElementFootprint FootprintOf(const Problem *problem) {
  ElementFootprint footprint = {.shortest_row = problem->num_points, .bytes = 1};

  MeasureFields(problem, true, &footprint);
  MeasureFields(problem, false, &footprint);
  return footprint;
}

// Whether each field's array can be made a plane at a time, where an element has Q planes.
static bool HasPlanes(const FieldList *list, bool is_input, CeedInt Q) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    CeedBasis basis = field->basis;

    if (!field->rstr) continue;
    if (!basis && is_input && RestrictionHasContiguousElements(field->rstr)) continue;
    if (!basis || !IsCube(FactoredBasisOf(basis), Q)) return false;
    if (FactoredBasisOf(basis)->is_collocated && field->mode == CEED_EVAL_INTERP) return false;
  }
  return true;
}

static bool CanHavePlanes(const Problem *problem, const ElementFootprint *footprint) {
  const CeedInt Q = footprint->shortest_row;

  return problem->action == ACTION_APPLY && Q != problem->num_points && HasPlanes(&problem->in, true, Q) &&
         HasPlanes(&problem->out, false, Q);
}

// Whether a batch with an element in each lane would be too large.
static bool OutgrowsCache(const Problem *problem, const BatchTuning *tuning, const ElementFootprint *footprint,
                          CeedInt lanes) {
  if (CanHavePlanes(problem, footprint))
    return (footprint->bytes - footprint->plane_bytes) * lanes > tuning->max_planes_bytes;
  return footprint->bytes * lanes >
         (CeedSize)(footprint->has_dense ? tuning->dense_batch_factor : 1) * tuning->max_batch_bytes;
}

// A single-element batch saves transposing its point data, which costs more in wider vectors. But it leaves lanes idle
// in its contractions, more so if its rows are short.
static bool PrefersSingleElement(const Problem *problem, const BatchTuning *tuning, const ElementFootprint *footprint,
                                 CeedInt lanes) {
  if (problem->num_points % problem->qf->vector_length) return false;
  if (OutgrowsCache(problem, tuning, footprint, lanes)) return true;
  if (footprint->has_dense || footprint->shortest_row < tuning->min_single_row ||
      problem->num_points < tuning->min_single_points)
    return false;
  if (problem->action == ACTION_MATRIX) return problem->num_points >= tuning->min_single_matrix_points;
  if (footprint->has_node_blocks) return false;  // Unlike factors have no kernels for whole planes of rows.
  const double idle = (double)RoundUp(footprint->shortest_row, lanes) / footprint->shortest_row - 1;
  const double data = (double)footprint->in_place_bytes / (double)(problem->num_points * sizeof(CeedScalar));

  if (data < (tuning->min_single_data + tuning->idle_lane_cost * idle) * (double)footprint->num_contractions)
    return false;
  if (footprint->in_place_bytes && footprint->shortest_row == lanes) return true;  // No lane is idle.
  return footprint->in_place_bytes * footprint->shortest_row * lanes >=
         tuning->min_single_saving * (footprint->bytes - footprint->in_place_bytes);
}

static CeedSize ChooseVectors(const Problem *problem, const BatchTuning *tuning, const ElementFootprint *footprint,
                              CeedInt lanes) {
  const CeedSize most = SizeMin(tuning->small_batch_bytes / (footprint->bytes * lanes), tuning->max_vectors);
  const CeedInt  Q    = footprint->shortest_row;

  if (footprint->has_dense) return RoundUp(most + !most, DENSE_VECTORS);
  // The three-axis kernels for the smallest elements take one, two or four vectors.
  if ((Q == 2 || Q == 3) && problem->num_points == Q * Q * Q) return most >= 4 ? 4 : most >= 2 ? 2 : 1;
  // The two-axis kernels need a batch of one vector, which is faster than a batch of two without them.
  return most <= 2 ? 1 : most;
}

CeedInt ChooseWidth(const Problem *problem, const Kernels *kernels, const BatchTuning *tuning) {
  const CeedInt          lanes     = kernels->lanes;
  const ElementFootprint footprint = FootprintOf(problem);

  if (problem->points || PrefersSingleElement(problem, tuning, &footprint, lanes)) return 1;

  const CeedSize num_vectors =
      SizeMin(ChooseVectors(problem, tuning, &footprint, lanes), DivideUp(problem->num_elem, lanes));

  if (num_vectors * lanes * problem->num_points % problem->qf->vector_length == 0) return (CeedInt)num_vectors * lanes;
  return (CeedInt)SizeMin(PointMultiple(problem, kernels), INT32_MAX);
}

// The size of one component of one element, at its nodes and points together.
static CeedSize ComponentBytes(CeedBasis basis) {
  return ((CeedSize)basis->num_nodes + basis->num_points) * (CeedSize)sizeof(CeedScalar);
}

// Dense and collocated bases keep nothing between their contractions.
CeedSize MostInOneBatch(CeedBasis basis, const BatchTuning *tuning) {
  const CeedSize factor = IsDense(basis) || basis->is_collocated ? tuning->dense_batch_factor : 1;

  return DivideUp(factor * tuning->max_call_bytes, ComponentBytes(basis));
}

CeedInt ChooseBasisWidth(CeedBasis basis, const Kernels *kernels, const BatchTuning *tuning) {
  const CeedSize count = tuning->max_batch_bytes / ComponentBytes(basis);

  return count < kernels->lanes ? 1 : (CeedInt)(count - count % kernels->lanes);
}

CeedInt ChoosePlanes(const Problem *problem, const BatchTuning *tuning, CeedInt width) {
  const ElementFootprint footprint = FootprintOf(problem);
  const CeedInt          Q         = footprint.shortest_row;

  if (width == 1 || !CanHavePlanes(problem, &footprint)) return 1;
  if ((footprint.bytes + footprint.in_place_bytes) * width <= tuning->max_whole_batch_bytes) return 1;
  return (CeedSize)Q * Q * width % problem->qf->vector_length ? 1 : Q;
}
