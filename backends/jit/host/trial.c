#include "backends/jit/host/trial.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/memory.h"

// Two fields agree if they differ by at most this many rounding errors.
#define MAX_ERRORS 256
#define EPSILON (CEED_SCALAR_TYPE == CEED_SCALAR_FP64 ? DBL_EPSILON : FLT_EPSILON)

#define DISAGREEMENT \
  "its compiled source gave other results; the program may have been built with other macros, or from an older file"

typedef struct {
  CeedQFunction            qf;
  CeedInt                  Q;
  const CeedScalar *const *in;
  CeedScalar             **expected, **rounded_up;  // The pointer's outputs, in two rounding modes.
  CeedScalar              *values;                  // Holds both.
  void                    *context;                 // A copy, or NULL.
} Trial;

static size_t FieldLength(const Trial *trial, CeedInt f) {
  return (size_t)trial->qf->outputs[f]->size * (size_t)trial->Q;
}

static void CopyOutputs(const Trial *trial, CeedScalar *const *from, CeedScalar *const *to) {
  for (CeedInt f = 0; f < trial->qf->num_outputs; f++) {
    if (FieldLength(trial, f)) memcpy(to[f], from[f], FieldLength(trial, f) * sizeof(CeedScalar));
  }
}

// No error is raised, since any thread may get here.
static bool Allocate(Trial *trial, const void *context) {
  const CeedInt count  = trial->qf->num_outputs;
  const size_t  size   = trial->qf->context_size;
  size_t        length = 0;

  for (CeedInt f = 0; f < count; f++) length += FieldLength(trial, f);
  trial->expected = calloc(2 * (size_t)count + 1, sizeof *trial->expected);
  trial->values   = calloc(2 * length + 1, sizeof *trial->values);
  if (context && posix_memalign(&trial->context, 64, size + 1)) return false;
  if (!trial->expected || !trial->values) return false;
  if (context) memcpy(trial->context, context, size);
  trial->rounded_up = trial->expected + count;
  length            = 0;
  for (CeedInt f = 0; f < 2 * count; length += FieldLength(trial, f++ % count))
    trial->expected[f] = trial->values + length;
  return true;
}

// Through an address in its context, each of the two functions could change the same memory. The system tells whether a
// word is one, by refusing to synchronise a page that is not mapped.
static bool HoldsAddress(const char *context, size_t size) {
  const uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);

  for (size_t i = 0; i + sizeof(char *) <= size; i += sizeof(char *)) {
    char *word;

    memcpy(&word, context + i, sizeof word);
    const uintptr_t address = (uintptr_t)word;

    if (address >= page_size && !((uint64_t)address >> 57) && !msync(word - address % page_size, 1, MS_ASYNC))
      return true;
  }
  return false;
}

// The largest difference, where equal infinities and two NaNs have none. A NULL `b` stands for zeros, and then only
// finite entries count.
static double Distance(size_t length, const CeedScalar *a, const CeedScalar *b) {
  double largest = 0;

  for (size_t i = 0; i < length; i++) {
    if (isfinite(a[i]) && (!b || isfinite(b[i]))) largest = fmax(largest, fabs((double)a[i] - (b ? b[i] : 0)));
    else if (b && (isnan(a[i]) ? !isnan(b[i]) : a[i] != b[i])) return INFINITY;
  }
  return largest;
}

// Where terms cancel, as in a residual at equilibrium, rounding errors are not small beside the result. Running the
// pointer in another rounding mode shows their size.
static void RunRoundedUp(const Trial *trial) {
  const int mode = fegetround();

  fesetround(mode == FE_UPWARD ? FE_DOWNWARD : FE_UPWARD);
  QFunctionCallPointer(trial->qf, trial->context, trial->Q, trial->in, trial->rounded_up);
  fesetround(mode);
}

static Verdict CompareOutputs(const Trial *trial, CeedScalar *const *out) {
  Verdict verdict        = {0};
  bool    has_rounded_up = false;

  for (CeedInt f = 0; f < trial->qf->num_outputs; f++) {
    const size_t length = FieldLength(trial, f);
    const double size   = Distance(length, trial->expected[f], NULL),
                 error  = Distance(length, trial->expected[f], out[f]);

    if (error > MAX_ERRORS * EPSILON * size) {
      if (!has_rounded_up) RunRoundedUp(trial);
      has_rounded_up = true;
      if (isinf(error) || error > MAX_ERRORS * Distance(length, trial->expected[f], trial->rounded_up[f]))
        return (Verdict){.objection = DISAGREEMENT};
    }
    verdict.is_evidence |= size > 0 && error <= sqrt(EPSILON) * size;
  }
  return verdict;
}

static bool ContextsDiffer(const Trial *trial, const void *context) {
  return context && memcmp(trial->context, context, trial->qf->context_size);
}

// The pointer runs first, and alone has the real context.
static int Compare(const Trial *trial, CeedQFunctionUser compiled, void *context, CeedScalar *const *out,
                   Verdict *verdict) {
  CopyOutputs(trial, out, trial->expected);
  CopyOutputs(trial, out, trial->rounded_up);
  const int result = QFunctionCallPointer(trial->qf, context, trial->Q, trial->in, trial->expected);

  if (ContextsDiffer(trial, context)) {
    verdict->objection = "it writes its context";
  } else if (!result) {
    const bool has_strayed = compiled(trial->context, trial->Q, trial->in, out) || ContextsDiffer(trial, context);

    *verdict = has_strayed ? (Verdict){.objection = DISAGREEMENT} : CompareOutputs(trial, out);
  }
  if (result || verdict->objection) CopyOutputs(trial, trial->expected, out);
  return result;
}

int CallOnTrial(CeedQFunction qf, CeedQFunctionUser compiled, void *context, CeedInt Q, const CeedScalar *const *in,
                CeedScalar *const *out, Verdict *verdict) {
  Trial trial = {.qf = qf, .Q = Q, .in = in};

  *verdict         = (Verdict){.objection =
                           context && HoldsAddress(context, qf->context_size) ? "its context holds an address" : NULL};
  const int result = !verdict->objection && Allocate(&trial, context) ? Compare(&trial, compiled, context, out, verdict)
                                                                      : QFunctionCallPointer(qf, context, Q, in, out);

  free(trial.expected);
  free(trial.values);
  free(trial.context);
  return result;
}
