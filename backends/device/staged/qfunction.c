#include "backends/device/staged/qfunction.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/generic/vector.h"
#include "backends/device/source/adapt.h"
#include "backends/device/source/qfunction.h"
#include "backends/jit/host/function.h"
#include "core/warning.h"

enum {
  COMPILED_THREADS = 128,  // A block so small that each thread may have all the registers that a thread can use.
  USER_THREADS     = 256,
  USER_FIELDS      = 16,  // The pointers that a user kernel's third parameter has for inputs, and again for outputs.
};

static CeedSize SummedSize(const CeedQFunctionField *fields, CeedInt count) {
  CeedSize size = 0;

  for (CeedInt i = 0; i < count; i++) size += fields[i]->size;
  return size;
}

static int Compile(QFunctionStage *stage, size_t context_size) {
  const Ceed ceed   = stage->ceed;
  int        err    = CEED_ERROR_SUCCESS;
  Text       source = {0};

  Emit(&source, "#include \"jit-source/generic/rows.h\"");
  CEED_TRY(EmitQFunction(&source, stage->qf, context_size));
  Emit(&source, "JIT_KERNEL(StagedQFunction, %d, 1)(JIT_GLOBAL void *context, JIT_ROWS(in), JIT_ROWS(out)) {",
       COMPILED_THREADS);
  Emit(&source, "const JitSize point = JitGlobalThread();");
  Emit(&source, "CeedScalar r_in[%td], r_out[%td];", SizeMax(stage->in_size, 1), SizeMax(stage->out_size, 1));
  Emit(&source, "if (point >= in_stride) return;");
  Emit(&source, "JitLoadPoint(%td, in + in_offset + point, in_stride, r_in);", stage->in_size);
  Emit(&source, "QFunction(context, r_in, r_out);");
  Emit(&source, "JitStorePoint(%td, r_out, out + out_offset + point, out_stride);", stage->out_size);
  Emit(&source, "}");
  CEED_TRY(KernelBuild(ceed, stage->qf, &source, "StagedQFunction", &stage->kernel, &stage->objection));
done:
  TextFree(&source);
  return err;
}

// Prints one line, with the reason for declining the source, or else the compiler's first error.
static void WarnOfHost(const QFunctionStage *stage) {
  const char *log = TextString(&stage->objection), *reason = strstr(log, DECLINED);

  if (!reason) reason = strstr(log, "error");
  if (!reason) reason = log;
  while (reason > log && reason[-1] != '\n') reason--;
  WarnOnce(stage->qf->source.file, stage->qf->source.function, "the QFunction %s runs on the host, not on %s: %.*s",
           stage->qf->source.function, stage->ceed->resource->name, (int)strcspn(reason, "\n"), reason);
}

int QFunctionStageCreate(QFunctionStage *stage, Ceed ceed, CeedQFunction qf, size_t context_size) {
  stage->ceed     = ceed;
  stage->qf       = qf;
  stage->in_size  = SummedSize(qf->inputs, qf->num_inputs);
  stage->out_size = SummedSize(qf->outputs, qf->num_outputs);
  CEED_CALL(KernelFromUser(ceed, qf, &stage->kernel));
  stage->is_users_kernel = stage->kernel;
  CEED_REQUIRE(ceed, !stage->kernel || (qf->num_inputs <= USER_FIELDS && qf->num_outputs <= USER_FIELDS),
               CEED_ERROR_UNSUPPORTED,
               "The QFunction has %d inputs and %d outputs; a user kernel takes at most %d of each", qf->num_inputs,
               qf->num_outputs, USER_FIELDS);
  if (stage->kernel) return CEED_ERROR_SUCCESS;
  if (qf->source.kind != SOURCE_NONE) CEED_CALL(Compile(stage, context_size));
  else TextAppend(&stage->objection, "The QFunction has no source.");
  if (stage->kernel) return CEED_ERROR_SUCCESS;
  CEED_CALL(TextCheck(ceed, &stage->objection));
  CEED_REQUIRE(ceed, qf->user || qf->source.kind == SOURCE_TEXT, CEED_ERROR_BACKEND,
               "The QFunction has no host function, and cannot run on the device: %s", TextString(&stage->objection));
  CEED_REQUIRE(ceed, qf->source.kind == SOURCE_NONE || !ceed->options[OPTION_JIT_ERROR_ON_FAILURE].flag,
               CEED_ERROR_BACKEND, "The QFunction must run on the device, as JitErrorOnFailure is set, but %s",
               TextString(&stage->objection));
  CEED_CALL(PrepareHostFunction(qf));
  if (qf->source.file[0]) WarnOfHost(stage);
  return GenericBuild(ceed, GENERIC_VECTOR);
}

CeedInt QFunctionStageMultiple(const QFunctionStage *stage) {
  return stage->kernel && !stage->is_users_kernel ? 1 : stage->qf->vector_length;
}

int QFunctionStageReserve(QFunctionStage *stage, CeedSize num_points) {
  const Ceed     ceed    = stage->ceed;
  const CeedSize largest = SizeProduct(num_points, SizeMax(stage->in_size, stage->out_size));

  CEED_REQUIRE(ceed, num_points <= INT32_MAX, CEED_ERROR_UNSUPPORTED,
               "One call of the QFunction would have %td points; the most is %d", num_points, INT32_MAX);
  if (stage->kernel) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, SizeProduct(num_points, stage->in_size + stage->out_size), &stage->host_copy));
  CEED_CALL(CEED_NEW(ceed, (CeedSize)stage->qf->num_inputs + stage->qf->num_outputs, &stage->host_fields));
  return DeviceAllocate(ceed, (size_t)largest * sizeof(CeedScalar), &stage->device_copy);
}

// Stores where each field starts, if they follow each other from `data`.
static void LocateFields(const CeedQFunctionField *fields, CeedInt count, const CeedScalar *data, CeedSize num_points,
                         CeedScalar **starts) {
  for (CeedInt i = 0; i < count; data += fields[i++]->size * num_points) starts[i] = (CeedScalar *)data;
}

// The driver copies only from the start of an array, so the rows pass through `device_copy`.
static int RunOnHost(QFunctionStage *stage, void *context, Rows in, Rows out) {
  const CeedQFunction qf         = stage->qf;
  const Ceed          ceed       = stage->ceed;
  const CeedSize      num_points = in.stride;
  const size_t        row_bytes  = (size_t)num_points * sizeof(CeedScalar);
  const Rows          copy       = {stage->device_copy, 0, num_points};
  CeedScalar *const   host_out   = stage->host_copy + stage->in_size * num_points;
  CeedScalar **const  outputs    = stage->host_fields + qf->num_inputs;

  LocateFields(qf->inputs, qf->num_inputs, stage->host_copy, num_points, stage->host_fields);
  LocateFields(qf->outputs, qf->num_outputs, host_out, num_points, outputs);
  CEED_CALL(CopyRows(ceed, stage->in_size, num_points, in, copy));
  CEED_CALL(DeviceCopy(ceed, stage->host_copy, CEED_MEM_HOST, copy.data, CEED_MEM_DEVICE, stage->in_size * row_bytes));
  if (stage->out_size) memset(host_out, 0, stage->out_size * row_bytes);
  CEED_CALL(QFunctionRaise(
      qf, NULL,
      QFunctionCall(qf, context, (CeedInt)num_points, (const CeedScalar *const *)stage->host_fields, outputs)));
  CEED_CALL(
      DeviceCopy(ceed, stage->device_copy, CEED_MEM_DEVICE, host_out, CEED_MEM_HOST, stage->out_size * row_bytes));
  return CopyRows(ceed, stage->out_size, num_points, copy, out);
}

static Grid GridOf(const QFunctionStage *stage, CeedSize num_points) {
  const int num_threads = stage->is_users_kernel
                              ? (int)SizeMin(USER_THREADS, KernelAttributesOf(stage->kernel)->max_threads)
                              : COMPILED_THREADS;

  return (Grid){DivideUp(num_points, num_threads), num_threads, 0};
}

// Only CUDA and HIP have user kernels, and there device memory is a true address.
static int RunUsersKernel(QFunctionStage *stage, void *context, Rows in, Rows out) {
  const CeedQFunction qf                      = stage->qf;
  CeedScalar         *fields[2 * USER_FIELDS] = {0};
  const Argument      arguments[]             = {
                       MemoryArgument(context), IntArgument((int32_t)in.stride), {ARGUMENT_STRUCT, .structure = fields}};

  LocateFields(qf->inputs, qf->num_inputs, in.data + in.offset, in.stride, fields);
  LocateFields(qf->outputs, qf->num_outputs, out.data + out.offset, out.stride, fields + USER_FIELDS);
  CEED_CALL(DeviceZero(stage->ceed, fields[USER_FIELDS], stage->out_size * out.stride * sizeof(CeedScalar)));
  return KernelLaunch(stage->kernel, GridOf(stage, in.stride), arguments, COUNT_OF(arguments));
}

int QFunctionStageRun(QFunctionStage *stage, void *context, Rows in, Rows out) {
  const Argument arguments[] = {MemoryArgument(context), ROWS_ARGUMENTS(in), ROWS_ARGUMENTS(out)};

  if (!in.stride) return CEED_ERROR_SUCCESS;
  if (!stage->kernel) return RunOnHost(stage, context, in, out);
  if (stage->is_users_kernel) return RunUsersKernel(stage, context, in, out);
  return KernelLaunch(stage->kernel, GridOf(stage, in.stride), arguments, COUNT_OF(arguments));
}

void QFunctionStageDescribe(const QFunctionStage *stage, Text *description) {
  if (!stage->kernel) Emit(description, "QFunction: the host function, because:\n%s", TextString(&stage->objection));
  else if (stage->is_users_kernel) Emit(description, "QFunction: the user's kernel");
  else KernelDescribe(stage->kernel, GridOf(stage, 0), description);
}

void QFunctionStageClear(QFunctionStage *stage) {
  if (stage->ceed) DeviceFree(stage->ceed, stage->device_copy);
  free(stage->host_copy);
  free(stage->host_fields);
  TextFree(&stage->objection);
}
