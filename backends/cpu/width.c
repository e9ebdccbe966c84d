#include "backends/cpu/width.h"

#include "core/memory.h"

enum {
  SMALL_BATCH_BYTES = 16 << 10,  // Batches grow to this size, at which the cost of a step's start no longer shows.
  LARGE_BATCH_BYTES = 1 << 20,   // Past this, an element in each lane outgrows the second-level cache.
  MAX_VECTORS       = 16,
};

static CeedSize LeastCommonMultiple(CeedSize a, CeedSize b) {
  CeedSize divisor = a;

  for (CeedSize rest = b, next; rest; divisor = rest, rest = next) next = divisor % rest;
  return a / divisor * b;
}

CeedSize PointMultiple(const Problem *problem, const Kernels *kernels) {
  return LeastCommonMultiple(problem->qf->vector_length, kernels->lanes);
}

typedef struct {
  bool     has_dense;
  CeedInt  shortest_row;  // Of the points of any tensor basis, or of the element if there is none.
  CeedSize bytes;         // Of an element's arrays.
} Survey;

static void SurveyFields(const FieldList *list, CeedInt num_points, Survey *survey) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    survey->bytes += (CeedSize)field->size * num_points * sizeof(CeedScalar);
    if (!field->rstr || !field->basis) continue;
    if (!field->basis->is_tensor || field->basis->dim == 1) survey->has_dense = true;
    else survey->shortest_row = (CeedInt)SizeMin(survey->shortest_row, field->basis->Q);
  }
}

static bool PrefersAlone(const Problem *problem, const Survey *survey, CeedInt lanes) {
  if (problem->num_points % problem->qf->vector_length) return false;
  if (survey->bytes * lanes > (survey->has_dense ? 8 : 1) * LARGE_BATCH_BYTES) return true;
  return !survey->has_dense && survey->shortest_row >= 6 && problem->num_points >= 100;
}

CeedInt ChooseWidth(const Problem *problem, const Kernels *kernels) {
  const CeedInt lanes  = kernels->lanes;
  Survey        survey = {.shortest_row = problem->num_points, .bytes = 1};

  SurveyFields(&problem->in, problem->num_points, &survey);
  SurveyFields(&problem->out, problem->num_points, &survey);
  if (problem->points || PrefersAlone(problem, &survey, lanes)) return 1;

  // A dense product needs two vectors in a row to do more multiplications than loads.
  CeedSize num_vectors = SizeMax(SMALL_BATCH_BYTES / (survey.bytes * lanes), survey.has_dense ? 2 : 1);

  num_vectors = SizeMin(SizeMin(num_vectors, MAX_VECTORS), DivideUp(problem->num_elem, lanes));
  if (num_vectors * lanes * problem->num_points % problem->qf->vector_length == 0) return (CeedInt)num_vectors * lanes;
  return (CeedInt)SizeMin(PointMultiple(problem, kernels), INT32_MAX);
}
