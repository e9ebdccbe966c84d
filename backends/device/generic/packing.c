#include "backends/device/generic/packing.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device/generic/kernels.h"
#include "backends/device/runtime/state.h"
#include "core/analysis/element_order.h"
#include "core/analysis/factors.h"
#include "core/attachment.h"

enum {
  PACKING_BATCH = 8,     // Entries for each thread, as in jit-source/generic/packing.h.
  MAX_LOG_WIDTH = 5,     // One thread combines the ranges of all that share an element, so they are few.
  NUM_FLAGS     = 2048,  // Enough to spread the stores over all of L2, and few enough to download at once.
  NUM_PROBES    = 32,    // Each probe waits for a copy, so they are few.
  MAX_PROBE     = 8192,  // Scalars. A longer copy takes much more time than its latency.
};

// A replay changes vectors without the library's knowledge, and its launches keep the arrays and tables of their plans.
const char *DevicePackingObjection(Ceed ceed) {
  return DeviceHasRecorded(ceed) ? "the caller has captured the stream into a graph" : NULL;
}

typedef struct {
  Attachment attachment;
  Ceed       ceed;
  void      *data;
} Weights;

static void DestroyWeights(Attachment *attachment) {
  Weights *weights = (Weights *)attachment;

  DeviceFree(weights->ceed, weights->data);
  free(weights);
}

static int UploadWeights(CeedBasis basis) {
  const CeedScalar *values;
  Weights          *weights;

  if (AttachmentFirst(basis, DestroyWeights)) return CEED_ERROR_SUCCESS;
  CEED_CALL(BasisDenseMatrix(basis, CEED_EVAL_WEIGHT, &values));
  CEED_CALL(CEED_NEW(CeedOf(basis), 1, &weights));
  weights->ceed = CeedOf(basis);
  const int err = DeviceUpload(weights->ceed, values, basis->num_points * sizeof *values, &weights->data);

  if (err) free(weights);
  else AttachmentPublish(basis, &weights->attachment, DestroyWeights);
  return err;
}

// One launch of FitConstants, over the elements `i * step`, for i < count.
typedef struct {
  CeedInt     step, count;
  PointFormat format;
  bool        tries_both;
  CeedScalar *constants;
  void       *flags;  // Optional.
} Fit;

static int FitConstants(Ceed ceed, const PointData *data, Fit fit) {
  const Strides strides     = data->rstr->l_strides;
  const int     num_columns = FormatNumConstants(fit.format) << fit.tries_both;
  int           log_width   = 0;

  if (fit.format.weighted) CEED_CALL(UploadWeights(data->weights));
  const Weights *weights = fit.format.weighted ? AttachmentFirst(data->weights, DestroyWeights) : NULL;

  while (log_width < MAX_LOG_WIDTH && PACKING_BATCH << log_width < data->rstr->elem_size) log_width++;
  return GENERIC_LAUNCH(
      ceed, KERNEL_FIT_CONSTANTS, RoundUp((CeedSize)fit.count << log_width, GENERIC_THREADS) * num_columns,
      MemoryArgument(data->values), SizeArgument(strides.node), SizeArgument(strides.comp),
      SizeArgument(strides.elem * fit.step), IntArgument(data->rstr->elem_size), IntArgument(fit.count),
      IntArgument(log_width), SizeArgument((int64_t)fit.format.per_element), SizeArgument((int64_t)fit.format.weighted),
      IntArgument(fit.tries_both), IntArgument(num_columns), MemoryArgument(weights ? weights->data : NULL),
      ScalarArgument(PACKING_TOLERANCE), MemoryArgument(fit.constants), MemoryArgument(fit.flags),
      IntArgument(fit.flags ? NUM_FLAGS : 0));
}

// The elements `i * step`, for i < count. Each has two entries in `pairs` for each of its first `num_comp` components.
typedef struct {
  const PointData *data;
  CeedInt          step, count;
  int              num_comp;
  CeedScalar      *pairs;  // On the host.
} Sample;

static CeedSize SampleLength(const Sample *sample) { return 2 * (CeedSize)sample->count * sample->num_comp; }

static int DownloadPairs(Ceed ceed, const Sample *sample) {
  return DeviceCopy(ceed, sample->pairs, CEED_MEM_HOST, Workspace(ceed), CEED_MEM_DEVICE,
                    SampleLength(sample) * sizeof *sample->pairs);
}

// Whether one number might be within the tolerance of both. Rounding can only make the answer yes.
static bool MayShareConstant(double a, double b) { return fabs(a - b) <= 2 * PACKING_TOLERANCE * (fabs(a) + fabs(b)); }

// The same for the values at an element's first and last points, once divided by their weights, if there are any.
static bool MayShareWeighted(double a, double b, const CeedScalar *weights, CeedSize last) {
  return weights && MayShareConstant(a * weights[last], b * weights[0]);
}

// A probe is one copy, from the first point of an element's component to the last.
static CeedSize ProbeLength(CeedElemRestriction rstr) { return (rstr->elem_size - 1) * rstr->l_strides.node + 1; }

// Probes need no kernel, whose first compilation would be a twentieth of an operator's set-up. They reach into an array
// only through a true address, and each component needs at least two.
static bool CanProbe(Ceed ceed, const PointData *data) {
  return data->may_guess && StateOf(ceed)->device.has_pointers && 2 * data->rstr->num_comp <= NUM_PROBES &&
         data->rstr->l_strides.node > 0 && ProbeLength(data->rstr) <= MAX_PROBE;
}

// Guesses from one component each of a few elements whether the data may save enough. Half the due share passes.
static int Probe(Ceed ceed, const PointData *data, bool *may_save) {
  const Strides     strides = data->rstr->l_strides;
  const CeedSize    last = data->rstr->elem_size - 1, length = ProbeLength(data->rstr);
  const CeedScalar *weights = NULL;
  CeedScalar       *points;
  int               err = CEED_ERROR_SUCCESS;

  if (data->weights) CEED_CALL(BasisDenseMatrix(data->weights, CEED_EVAL_WEIGHT, &weights));
  CEED_CALL(CEED_NEW(ceed, length, &points));
  *may_save = false;
  for (int i = 0, num_fits = 0; i < NUM_PROBES && !*may_save; i++) {
    const CeedSize e = SamplePlace(data->rstr->num_elem, i), c = (CeedSize)i * data->rstr->num_comp / NUM_PROBES;

    CEED_TRY(DeviceCopy(ceed, points, CEED_MEM_HOST, data->values + e * strides.elem + c * strides.comp,
                        CEED_MEM_DEVICE, length * sizeof *points));
    const double a = points[0], b = points[length - 1];

    num_fits += MayShareConstant(a, b) || MayShareWeighted(a, b, weights, last);
    *may_save = num_fits >= LEAST_SAVING / 2 * NUM_PROBES;
  }
done:
  free(points);
  return err;
}

// Counts the elements whose first and last points fit, which is no fewer than those in which all do.
static int Screen(Ceed ceed, const Sample *sample, FitCounts *fits) {
  const PointData  *data    = sample->data;
  const Strides     strides = data->rstr->l_strides;
  const CeedInt     last    = data->rstr->elem_size - 1;
  const CeedSize    length  = SampleLength(sample);
  const CeedScalar *weights = NULL;

  if (data->weights) CEED_CALL(BasisDenseMatrix(data->weights, CEED_EVAL_WEIGHT, &weights));
  CEED_CALL(GENERIC_LAUNCH(ceed, KERNEL_GATHER_ENDS, length, MemoryArgument(data->values),
                           SizeArgument(strides.node * last), SizeArgument(strides.comp),
                           SizeArgument(strides.elem * sample->step), IntArgument(sample->num_comp),
                           IntArgument((int)length), MemoryArgument(Workspace(ceed))));
  CEED_CALL(DownloadPairs(ceed, sample));
  for (CeedSize i = 0; i < length / 2; i++) {
    const double a = sample->pairs[2 * i], b = sample->pairs[2 * i + 1];

    fits->constant[i % sample->num_comp] += MayShareConstant(a, b);
    fits->weighted[i % sample->num_comp] += MayShareWeighted(a, b, weights, last);
  }
  return CEED_ERROR_SUCCESS;
}

static bool SavesEnough(Ceed ceed, const Sample *sample, const FitCounts *fits) {
  CeedSize num_fits = 0;

  for (int c = 0; c < sample->num_comp; c++) num_fits += SizeMax(fits->constant[c], fits->weighted[c]);
  return (double)num_fits >= LEAST_SAVING * sample->count * sample->data->rstr->num_comp;
}

// The constants are counted on the host, which needs neither zeroing nor atomics on the device.
static int CountFits(Ceed ceed, const Sample *sample, FitCounts *fits) {
  const uint64_t    all    = UINT64_MAX >> (MAX_PACKED_COMPONENTS - sample->num_comp);
  const PointFormat format = {.per_element = all, .weighted = sample->data->weights ? all : 0};

  CEED_CALL(FitConstants(ceed, sample->data, (Fit){sample->step, sample->count, format, true, Workspace(ceed), NULL}));
  CEED_CALL(DownloadPairs(ceed, sample));
  *fits = (FitCounts){0};
  for (CeedSize i = 0; i < SampleLength(sample) / 2; i++) {
    fits->constant[i % sample->num_comp] += !isnan(sample->pairs[2 * i]);
    fits->weighted[i % sample->num_comp] += format.weighted && !isnan(sample->pairs[2 * i + 1]);
  }
  return CEED_ERROR_SUCCESS;
}

// With no device the data is unknown. It reads as zeros, which fit, so only a request gets the kernels for such data.
static bool MayCompress(Ceed ceed) {
  return !StateOf(ceed)->device.only_compiles || ceed->settings.point_data.compression == SUMAC_COMPRESSION_ALWAYS;
}

int DeviceSample(Ceed ceed, const PointData *data, CeedInt step, CeedInt count, FitCounts *fits) {
  Sample sample   = {data, step, count, (int)SizeMin(data->rstr->num_comp, MAX_PACKED_COMPONENTS), NULL};
  int    err      = CEED_ERROR_SUCCESS;
  bool   may_save = MayCompress(ceed);

  if (may_save && CanProbe(ceed, data)) CEED_CALL(Probe(ceed, data, &may_save));
  if (!may_save) return CEED_ERROR_SUCCESS;
  CEED_CALL(WorkspaceReserve(ceed, SampleLength(&sample)));
  CEED_CALL(CEED_NEW(ceed, SampleLength(&sample), &sample.pairs));
  CEED_TRY(Screen(ceed, &sample, fits));
  if (SavesEnough(ceed, &sample, fits)) CEED_TRY(CountFits(ceed, &sample, fits));
done:
  free(sample.pairs);
  return err;
}

static int ClearFlags(Ceed ceed) {
  CEED_CALL(WorkspaceReserve(ceed, NUM_FLAGS));
  return DeviceZero(ceed, Workspace(ceed), NUM_FLAGS * sizeof(int32_t));
}

static int ReadFlags(Ceed ceed, bool *has_misfits) {
  int32_t flags[NUM_FLAGS] = {0};

  CEED_CALL(DeviceCopy(ceed, flags, CEED_MEM_HOST, Workspace(ceed), CEED_MEM_DEVICE, sizeof flags));
  *has_misfits = false;
  for (int i = 0; i < NUM_FLAGS; i++) *has_misfits |= flags[i];
  return CEED_ERROR_SUCCESS;
}

int DeviceCompress(Ceed ceed, const PointData *data, PointFormat *format, CeedScalar *constants) {
  CEED_CALL(ClearFlags(ceed));
  CEED_CALL(FitConstants(ceed, data, (Fit){1, data->rstr->num_elem, *format, false, constants, Workspace(ceed)}));
  return ReadFlags(ceed, &format->has_exceptions);
}

int DeviceNarrow(Ceed ceed, const CeedScalar *values, CeedSize length, float *floats, bool *all_fit) {
  bool has_misfits;

  CEED_CALL(ClearFlags(ceed));
  CEED_CALL(GENERIC_LAUNCH(ceed, KERNEL_NARROW, DivideUp(length, PACKING_BATCH), MemoryArgument(values),
                           SizeArgument(length), MemoryArgument(floats), MemoryArgument(Workspace(ceed)),
                           IntArgument(NUM_FLAGS)));
  CEED_CALL(ReadFlags(ceed, &has_misfits));
  *all_fit = !has_misfits;
  return CEED_ERROR_SUCCESS;
}
