#include "backends/ref/memcheck.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/text.h"
#include "core/warning.h"

// A guard after a field has as many rows as the field, and at least GUARD_ROWS, unless those would pass GUARD_LENGTH.
enum { GUARD_ROWS = 16, GUARD_LENGTH = 1 << 16, NUM_UNDECLARED = 16, MAX_SHOWN = 12 };

// The payload of a guard's NaNs is the number of its array, counted from FIRST_ARRAY.
enum { POISON = 0x7FD50000, PAYLOAD_MASK = 0xFFFF, UNWRITTEN = 0, FIRST_ARRAY = 1 };

// A field, or with no field what lies behind all pointers that one side has not declared.
typedef struct {
  CeedQFunctionField field;
  bool               is_input;
  CeedScalar        *values;
  CeedSize           length, guard_length;
} Array;

typedef struct {
  Ceed            ceed;
  const CallSite *site;
  CeedQFunction   qf;
  CeedSize        Q;
  int             num_arrays;
  Array          *arrays;  // The inputs, the outputs, and the undeclared of each side.
  CeedScalar     *storage;
  CeedScalar    **pointers;  // Those of the inputs, and then those of the outputs.
} Check;

// Arithmetic keeps a NaN's payload, and so does a conversion between float and double.
static CeedScalar Poison(int payload) {
  const uint32_t bits = POISON | (payload & PAYLOAD_MASK);
  float          value;

  memcpy(&value, &bits, sizeof value);
  return value;
}

// Negative if `value` is no poison.
static int PayloadOf(CeedScalar value) {
  const float narrow = isnan(value) ? (float)value : 0;
  uint32_t    bits;

  memcpy(&bits, &narrow, sizeof bits);
  return (bits & INT32_MAX & ~PAYLOAD_MASK) == POISON ? (int)(bits & PAYLOAD_MASK) : -1;
}

static bool HaveSameBits(CeedSize count, const void *a, const void *b) {
  return !count || !memcmp(a, b, count * sizeof(CeedScalar));
}

static void Fill(CeedScalar *values, CeedSize count, CeedScalar value) {
  for (CeedSize i = 0; i < count; i++) values[i] = value;
}

static CeedScalar **OutputPointers(const Check *check) {
  return check->pointers + check->qf->num_inputs + NUM_UNDECLARED;
}

// The guard before each array is one row.
static int CreateArrays(Check *check) {
  const CeedQFunction qf         = check->qf;
  const int           num_fields = qf->num_inputs + qf->num_outputs;
  CeedSize            total      = 0;

  check->num_arrays = num_fields + 2;
  CEED_CALL(CEED_NEW(check->ceed, check->num_arrays, &check->arrays));
  CEED_CALL(CEED_NEW(check->ceed, num_fields + 2 * NUM_UNDECLARED, &check->pointers));
  for (int a = 0; a < check->num_arrays; a++) {
    Array *array = &check->arrays[a];

    array->is_input = a < qf->num_inputs || a == num_fields;
    if (a < num_fields) array->field = array->is_input ? qf->inputs[a] : qf->outputs[a - qf->num_inputs];
    array->length       = array->field ? array->field->size * check->Q : 0;
    array->guard_length = SizeMax(SizeMax(array->length, check->Q), SizeMin(GUARD_ROWS * check->Q, GUARD_LENGTH));
    total += check->Q + array->length + array->guard_length;
  }
  return CEED_NEW_ALIGNED(check->ceed, total, &check->storage);
}

static void FillArrays(const Check *check, const CeedScalar *const *in) {
  const int   num_in = check->qf->num_inputs, num_out = check->qf->num_outputs;
  CeedScalar *next = check->storage;

  for (int a = 0; a < check->num_arrays; a++) {
    Array *array = &check->arrays[a];

    array->values = next + check->Q;
    Fill(next, check->Q + array->length + array->guard_length, Poison(FIRST_ARRAY + a));
    if (a < num_in && array->length) memcpy(array->values, in[a], array->length * sizeof *next);
    else Fill(array->values, array->length, Poison(UNWRITTEN));
    next = array->values + array->length + array->guard_length;
  }
  for (int f = 0; f < num_in + NUM_UNDECLARED; f++)
    check->pointers[f] = check->arrays[f < num_in ? f : num_in + num_out].values;
  for (int f = 0; f < num_out + NUM_UNDECLARED; f++)
    OutputPointers(check)[f] = check->arrays[num_in + (f < num_out ? f : num_out + 1)].values;
}

static void AppendInputs(const Check *check, CeedSize point, Text *message) {
  TextAppend(message, "\nIts inputs at that point:");
  for (const Array *array = check->arrays; array < check->arrays + check->qf->num_inputs; array++) {
    TextAppend(message, "\n  %s:", array->field->name);
    for (CeedSize k = 0; k < SizeMin(array->field->size, MAX_SHOWN); k++)
      TextAppend(message, " %g", array->values[k * check->Q + point]);
    if (array->field->size > MAX_SHOWN) TextAppend(message, " ...");
  }
}

// A negative `point` is none.
__attribute__((format(printf, 3, 4))) static int Raise(const Check *check, CeedSize point, const char *format, ...) {
  Text    message = {0};
  va_list args;

  TextAppend(&message, "QFunction \"%s\"", QFunctionName(check->qf));
  if (point >= 0) TextAppend(&message, " at point %td", point);
  if (check->site) TextAppend(&message, " in element %d of operator \"%s\"", check->site->element, check->site->name);
  TextAppend(&message, " ");
  va_start(args, format);
  TextAppendList(&message, format, args);
  va_end(args);
  if (point >= 0) AppendInputs(check, point, &message);
  check->ceed->qfunction_has_failed = true;
  const int err                     = CEED_RAISE(check->ceed, CEED_ERROR_BACKEND, "%s", TextString(&message));

  TextFree(&message);
  return err;
}

static const char *SideOf(const Array *array) { return array->is_input ? "input" : "output"; }

static int NumDeclared(const Check *check, const Array *array) {
  return array->is_input ? check->qf->num_inputs : check->qf->num_outputs;
}

static int CheckGuards(const Check *check, int number) {
  const Array     *array  = &check->arrays[number];
  const CeedScalar poison = Poison(FIRST_ARRAY + number);

  for (CeedSize i = -check->Q; i < array->length + array->guard_length; i++) {
    if (i == 0) i = array->length;
    if (HaveSameBits(1, &array->values[i], &poison)) continue;
    if (!array->field) {
      return Raise(check, -1, "wrote to an undeclared %s; it has only %d", SideOf(array), NumDeclared(check, array));
    }
    return Raise(check, -1, "wrote past its %s \"%s\", at index %td; the field has size %d, and Q is %td",
                 SideOf(array), array->field->name, i, array->field->size, check->Q);
  }
  return CEED_ERROR_SUCCESS;
}

static bool HasFiniteInputs(const Check *check, CeedSize point) {
  for (const Array *array = check->arrays; array < check->arrays + check->qf->num_inputs; array++) {
    for (CeedSize i = point; i < array->length; i += check->Q) {
      if (!isfinite(array->values[i])) return false;
    }
  }
  return true;
}

// An infinity that only passes through is the caller's own.
static int CheckEntry(const Check *check, const Array *output, CeedSize entry, CeedSize point) {
  const CeedScalar value   = output->values[entry * check->Q + point];
  const int        payload = PayloadOf(value);
  const char      *name    = output->field->name;

  if (isfinite(value) || (isinf(value) && !HasFiniteInputs(check, point))) return CEED_ERROR_SUCCESS;
  if (payload == UNWRITTEN) {
    return Raise(check, point, "left entry %td of output \"%s\" unwritten, or read an output before writing it", entry,
                 name);
  }
  if (payload < FIRST_ARRAY || payload >= FIRST_ARRAY + check->num_arrays) {
    return Raise(check, point, "gave %s for entry %td of output \"%s\"%s", isinf(value) ? "infinity" : "NaN", entry,
                 name, HasFiniteInputs(check, point) ? "" : ", from an input that is not finite");
  }
  const Array *source = &check->arrays[payload - FIRST_ARRAY];

  if (!source->field) {
    return Raise(check, point, "read an undeclared %s, for entry %td of output \"%s\"; it has only %d", SideOf(source),
                 entry, name, NumDeclared(check, source));
  }
  return Raise(check, point, "read past its %s \"%s\", of size %d, for entry %td of output \"%s\"", SideOf(source),
               source->field->name, source->field->size, entry, name);
}

static int CheckArrays(const Check *check, const CeedScalar *const *in) {
  const Array *outputs = check->arrays + check->qf->num_inputs;

  for (int a = 0; a < check->num_arrays; a++) CEED_CALL(CheckGuards(check, a));
  for (const Array *input = check->arrays; input < outputs; input++) {
    if (HaveSameBits(input->length, input->values, in[input - check->arrays])) continue;
    return Raise(check, -1, "wrote to its input \"%s\"", input->field->name);
  }
  for (const Array *output = outputs; output < outputs + check->qf->num_outputs; output++) {
    for (CeedSize i = 0; i < output->length; i++) CEED_CALL(CheckEntry(check, output, i / check->Q, i % check->Q));
  }
  return CEED_ERROR_SUCCESS;
}

// On one thread, a QFunction may count or sum in its context.
static int ReportWrittenContext(const Check *check) {
  const int num_threads = check->ceed->settings.num_threads;

  if (!QFunctionRoot(check->qf)->is_context_writable) {
    return Raise(check, -1, "wrote its context, which is read-only");
  }
  if (num_threads > 1) return Raise(check, -1, "wrote its context, on which %d threads would race", num_threads);
  WarnOnce(
      QFunctionName(check->qf), "context",
      "QFunction \"%s\" of operator \"%s\" writes its context, on which threads, and those of a device, would race",
      QFunctionName(check->qf), check->site->name);
  return CEED_ERROR_SUCCESS;
}

int MemcheckCall(Ceed ceed, const CallSite *site, CeedQFunction qf, void *context, CeedInt Q,
                 const CeedScalar *const *in, CeedScalar *const *out) {
  const size_t   watched_bytes = site && context ? qf->context_size : 0;
  const uint64_t before        = Fingerprint(context, watched_bytes);
  Check          check         = {.ceed = ceed, .site = site, .qf = qf, .Q = Q};
  int            err;

  CEED_TRY(CreateArrays(&check));
  FillArrays(&check, in);
  CEED_TRY(QFunctionRaise(
      qf, site, QFunctionCall(qf, context, Q, (const CeedScalar *const *)check.pointers, OutputPointers(&check))));
  for (int f = 0; f < qf->num_outputs; f++) {
    const Array *output = &check.arrays[qf->num_inputs + f];

    if (output->length) memcpy(out[f], output->values, output->length * sizeof **out);
  }
  CEED_TRY(CheckArrays(&check, in));
  if (Fingerprint(context, watched_bytes) != before) CEED_TRY(ReportWrittenContext(&check));
done:
  free(check.arrays);
  free(check.storage);
  free(check.pointers);
  return err;
}
