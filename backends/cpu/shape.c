#include "backends/cpu/shape.h"

#include "core/analysis/factors.h"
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

bool IsLinear(const Field *field) {
  CeedBasis basis = field->basis;

  // With fewer points, whole elements have kernels of fixed size.
  return field->rstr && basis && BasisNumAxes(basis) == 3 && basis->P == 2 && basis->Q > 3;
}

typedef struct {
  bool     has_dense;
  CeedInt  shortest_row;  // Of the points of any tensor basis, or of the element if there is none.
  CeedSize bytes;         // Of an element's arrays.
  CeedSize lent_bytes;    // Of those that a lone element reads in place.
  CeedSize linear_bytes;  // Of those that a batch with slabs never holds whole.
} Survey;

static void SurveyFields(const FieldList *list, bool is_input, CeedInt num_points, Survey *survey) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    const CeedSize bytes = (CeedSize)field->size * num_points * sizeof(CeedScalar);

    survey->bytes += bytes;
    if (is_input && !field->basis && RestrictionHasContiguousElements(field->rstr)) survey->lent_bytes += bytes;
    if (is_input && IsLinear(field)) survey->linear_bytes += bytes;
    if (!field->rstr || !field->basis) continue;
    if (BasisNumAxes(field->basis) == 1) survey->has_dense = true;
    else survey->shortest_row = (CeedInt)SizeMin(survey->shortest_row, field->basis->Q);
  }
}

static Survey SurveyOf(const Problem *problem) {
  Survey survey = {.shortest_row = problem->num_points, .bytes = 1};

  SurveyFields(&problem->in, true, problem->num_points, &survey);
  SurveyFields(&problem->out, false, problem->num_points, &survey);
  return survey;
}

// Whether each field's array can be made a plane at a time, where an element has Q planes.
static bool HasPlanes(const FieldList *list, bool is_input, CeedInt Q) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    CeedBasis basis = field->basis;

    if (!field->rstr) continue;
    if (!basis && is_input && RestrictionHasContiguousElements(field->rstr)) continue;
    if (!basis || BasisNumAxes(basis) != 3 || basis->Q != Q) return false;
    if (basis->is_collocated && field->mode == CEED_EVAL_INTERP) return false;
  }
  return true;
}

static bool CanHaveSlabs(const Problem *problem, const Survey *survey) {
  const CeedInt Q = survey->shortest_row;

  return problem->action == ACTION_APPLY && Q != problem->num_points && HasPlanes(&problem->in, true, Q) &&
         HasPlanes(&problem->out, false, Q);
}

// A lone element saves transposing its point data, which costs more in wider vectors. But it leaves lanes idle in its
// contractions, more so if its rows are short.
static bool PrefersAlone(const Problem *problem, const BatchTuning *tuning, const Survey *survey, CeedInt lanes) {
  if (problem->num_points % problem->qf->vector_length) return false;
  const CeedSize held_bytes = survey->bytes - (CanHaveSlabs(problem, survey) ? survey->linear_bytes : 0);

  if (held_bytes * lanes > (survey->has_dense ? tuning->dense_batch_factor : 1) * tuning->max_batch_bytes) return true;
  if (survey->has_dense || survey->shortest_row < tuning->min_single_row ||
      problem->num_points < tuning->min_single_points)
    return false;
  if (problem->action == ACTION_MATRIX) return problem->num_points >= tuning->min_single_matrix_points;
  if (survey->lent_bytes && survey->shortest_row == lanes) return true;  // No lane is idle.
  return survey->lent_bytes * survey->shortest_row * lanes >=
         tuning->min_single_saving * (survey->bytes - survey->lent_bytes);
}

static CeedSize ChooseVectors(const Problem *problem, const BatchTuning *tuning, const Survey *survey, CeedInt lanes) {
  const CeedSize most = SizeMin(tuning->small_batch_bytes / (survey->bytes * lanes), tuning->max_vectors);
  const CeedInt  Q    = survey->shortest_row;

  if (survey->has_dense) return RoundUp(most + !most, DENSE_VECTORS);
  // The kernels for the smallest cubes take one, two or four vectors.
  if ((Q == 2 || Q == 3) && problem->num_points == Q * Q * Q) return most >= 4 ? 4 : most >= 2 ? 2 : 1;
  // Those for planes take one, and are worth more than a few.
  return most <= 2 ? 1 : most;
}

CeedInt ChooseWidth(const Problem *problem, const Kernels *kernels, const BatchTuning *tuning) {
  const CeedInt lanes  = kernels->lanes;
  const Survey  survey = SurveyOf(problem);

  if (problem->points || PrefersAlone(problem, tuning, &survey, lanes)) return 1;

  const CeedSize num_vectors =
      SizeMin(ChooseVectors(problem, tuning, &survey, lanes), DivideUp(problem->num_elem, lanes));

  if (num_vectors * lanes * problem->num_points % problem->qf->vector_length == 0) return (CeedInt)num_vectors * lanes;
  return (CeedInt)SizeMin(PointMultiple(problem, kernels), INT32_MAX);
}

CeedInt ChooseSlabs(const Problem *problem, const BatchTuning *tuning, CeedInt width) {
  const Survey  survey = SurveyOf(problem);
  const CeedInt Q      = survey.shortest_row;

  if (width == 1 || !CanHaveSlabs(problem, &survey)) return 1;
  if ((survey.bytes + survey.lent_bytes) * width <= tuning->max_whole_batch_bytes) return 1;
  return (CeedSize)Q * Q * width % problem->qf->vector_length ? 1 : Q;
}
