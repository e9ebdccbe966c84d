#include "backends/cpu/packer.h"

#include <fenv.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "backends/cpu/threads/threads.h"
#include "backends/cpu/vector.h"
#include "core/analysis/factors.h"
#include "core/memory.h"

enum { MAX_LANES = CACHE_LINE / sizeof(CeedScalar) };

// One pass over a field. `forms` has the constant form and then the weighted one.
typedef struct {
  const Kernels   *kernels;
  const PointData *data;
  PointForm        forms[2];
  CeedScalar      *reciprocals;
  CeedInt          step, count;  // The pass takes the elements i * step, for i < count.
  Partitions       partitions;
  FitCounts       *fits;
  PointFormat      format;
  CeedScalar      *constants;
  atomic_bool      has_exceptions;
} Pass;

// Overflow and NaN only mean that data does not fit, so they must not set off the traps of a program that has any.
static int RunQuietly(Ceed ceed, int num_threads, ThreadTask task, void *argument) {
  fenv_t environment;

  feholdexcept(&environment);
  const int err = RunOnThreads(ceed, num_threads, task, argument);

  fesetenv(&environment);
  return err;
}

static PointForm FormOf(CeedElemRestriction rstr, const CeedScalar *weights, CeedScalar *reciprocals) {
  PointForm form = {reciprocals, rstr->elem_size, rstr->l_strides.node, .least_factor = 1,
                    .tolerance = (CeedScalar)(PACKING_TOLERANCE - (weights ? 2 * CEED_EPSILON : 0))};

  for (CeedInt q = 0; q < rstr->elem_size; q++) {
    const CeedScalar factor = weights ? weights[q] : 1;

    reciprocals[q]    = isnormal(factor) ? 1 / factor : 1;
    form.least_factor = isnormal(factor) ? (CeedScalar)fmin(form.least_factor, fabs(factor)) : 0;
  }
  return form;
}

static int RunPass(Ceed ceed, Pass *pass, int num_threads, ThreadTask task) {
  CeedElemRestriction rstr    = pass->data->rstr;
  const CeedScalar   *weights = NULL;

  if (pass->data->weights) CEED_CALL(BasisDenseMatrix(pass->data->weights, CEED_EVAL_WEIGHT, &weights));
  CEED_CALL(CEED_NEW(ceed, 2 * (CeedSize)rstr->elem_size, &pass->reciprocals));
  pass->kernels  = CpuOf(ceed)->kernels;
  pass->forms[0] = FormOf(rstr, NULL, pass->reciprocals);
  pass->forms[1] = FormOf(rstr, weights, pass->reciprocals + rstr->elem_size);
  const int err  = RunQuietly(ceed, num_threads, task, pass);

  free(pass->reciprocals);
  return err;
}

// Finds one component's constants for a vector of the pass's elements, and returns how many lanes are not padding.
static CeedInt FindConstants(const Pass *pass, CeedSize first, CeedInt c, bool is_weighted, CeedScalar *constants) {
  const Strides     strides = pass->data->rstr->l_strides;
  const CeedInt     lanes = pass->kernels->lanes, count = (CeedInt)SizeMin(lanes, pass->count - first);
  const CeedScalar *starts[MAX_LANES];

  for (CeedInt l = 0; l < lanes; l++) {
    starts[l] = pass->data->values + (first + SizeMin(l, count - 1)) * pass->step * strides.elem + c * strides.comp;
  }
  pass->kernels->find_constants(&pass->forms[is_weighted], starts, constants);
  return count;
}

static CeedInt CountFits(const Pass *pass, CeedSize first, CeedInt c, bool is_weighted) {
  CeedScalar constants[MAX_LANES];
  CeedInt    num_fits = 0;

  for (CeedInt l = FindConstants(pass, first, c, is_weighted, constants); l-- > 0;) num_fits += !isnan(constants[l]);
  return num_fits;
}

static void Sample(void *argument, int thread) {
  const Pass *pass = argument;

  for (CeedSize first = 0; first < pass->count; first += pass->kernels->lanes) {
    for (CeedInt c = 0; c < SizeMin(pass->data->rstr->num_comp, MAX_PACKED_COMPONENTS); c++) {
      pass->fits->constant[c] += CountFits(pass, first, c, false);
      pass->fits->weighted[c] += CountFits(pass, first, c, true);
    }
  }
}

int CpuSample(Ceed ceed, const PointData *data, CeedInt step, CeedInt count, FitCounts *fits) {
  return RunPass(ceed, &(Pass){.data = data, .step = step, .count = count, .fits = fits}, 1, Sample);
}

static void CompressPartition(void *argument, int thread) {
  Pass          *pass           = argument;
  const int      num_constants  = FormatNumConstants(pass->format);
  const CeedSize end            = PartitionStart(pass->partitions, thread + 1);
  bool           has_exceptions = false;
  CeedScalar     found[MAX_LANES];

  for (CeedSize first = PartitionStart(pass->partitions, thread); first < end; first += pass->kernels->lanes) {
    CeedScalar *constants = pass->constants + first * num_constants;

    for (uint64_t rest = pass->format.per_element; rest; rest &= rest - 1, constants++) {
      const CeedInt c     = __builtin_ctzll(rest),
                    count = FindConstants(pass, first, c, HasComponent(pass->format.weighted, c), found);

      for (CeedSize l = 0; l < count; l++) {
        constants[l * num_constants] = found[l];
        has_exceptions |= isnan(found[l]);
      }
    }
  }
  if (has_exceptions) pass->has_exceptions = true;
}

int CpuCompress(Ceed ceed, const PointData *data, PointFormat *format, CeedScalar *constants) {
  const CeedInt num_elem = data->rstr->num_elem;
  Pass          pass     = {.data       = data,
                            .step       = 1,
                            .count      = num_elem,
                            .format     = *format,
                            .constants  = constants,
                            .partitions = {num_elem, PartitionVector(ceed, data->rstr->l_size).num_threads}};

  CEED_CALL(RunPass(ceed, &pass, pass.partitions.num_threads, CompressPartition));
  format->has_exceptions = pass.has_exceptions;
  return CEED_ERROR_SUCCESS;
}

typedef struct {
  const Kernels    *kernels;
  Partitions        partitions;
  const CeedScalar *values;
  float            *floats;
  atomic_bool       has_misfits;
} Narrowing;

static void NarrowPartition(void *argument, int thread) {
  Narrowing     *task  = argument;
  const CeedSize start = PartitionStart(task->partitions, thread), end = PartitionStart(task->partitions, thread + 1);

  if (!task->kernels->narrow(end - start, task->values + start, task->floats + start)) task->has_misfits = true;
}

int CpuNarrow(Ceed ceed, const CeedScalar *values, CeedSize length, float *floats, bool *all_fit) {
  Narrowing task = {CpuOf(ceed)->kernels, PartitionVector(ceed, length), values, floats, false};

  CEED_CALL(RunQuietly(ceed, task.partitions.num_threads, NarrowPartition, &task));
  *all_fit = !task.has_misfits;
  return CEED_ERROR_SUCCESS;
}
