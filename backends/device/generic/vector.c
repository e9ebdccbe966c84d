#include "backends/device/generic/vector.h"

#include <math.h>

#include "backends/device/generic/kernels.h"

enum {
  VECTOR_BATCH = 4,     // Entries for each thread, as in jit-source/generic/vector.h.
  MAX_PARTIALS = 1024,  // Blocks of a reduction: enough to fill a large GPU, and few enough to finish on the host.
};

int DeviceUpdateVector(Ceed ceed, const VectorUpdate *update) {
  const bool   is_prefix = update->start == 0 && update->step == 1;
  const size_t bytes     = (size_t)update->count * sizeof(CeedScalar);

  // The driver does zeroing and copying without compiling anything.
  if (is_prefix && update->kind == UPDATE_FILL && update->alpha == 0 && !signbit(update->alpha)) {
    return DeviceZero(ceed, update->w, bytes);
  }
  if (is_prefix && update->kind == UPDATE_COPY) {
    if (update->w == update->x) return CEED_ERROR_SUCCESS;
    return DeviceCopy(ceed, update->w, CEED_MEM_DEVICE, update->x, CEED_MEM_DEVICE, bytes);
  }
  return GENERIC_LAUNCH(ceed, KERNEL_UPDATE, DivideUp(update->count, VECTOR_BATCH), IntArgument(update->kind),
                        SizeArgument(update->start), SizeArgument(update->step), SizeArgument(update->count),
                        ScalarArgument(update->alpha), ScalarArgument(update->beta), MemoryArgument(update->x),
                        MemoryArgument(update->y), MemoryArgument(update->w));
}

int DeviceReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                       CeedScalar *result) {
  const CeedSize num_blocks             = SizeMin(DivideUp(length, GENERIC_THREADS * VECTOR_BATCH), MAX_PARTIALS);
  CeedScalar     partials[MAX_PARTIALS] = {0};
  double         total                  = 0;

  CEED_CALL(WorkspaceReserve(ceed, MAX_PARTIALS));
  CEED_CALL(GENERIC_LAUNCH(ceed, KERNEL_REDUCE, num_blocks * GENERIC_THREADS, IntArgument(kind), SizeArgument(length),
                           MemoryArgument(x), MemoryArgument(y), MemoryArgument(Workspace(ceed))));
  CEED_CALL(DeviceCopy(ceed, partials, CEED_MEM_HOST, Workspace(ceed), CEED_MEM_DEVICE,
                       (size_t)num_blocks * sizeof *partials));
  for (CeedSize i = 0; i < num_blocks; i++) {
    if (kind != REDUCTION_MAX_ABS) total += partials[i];
    else if (partials[i] > total || isnan(partials[i])) total = partials[i];
  }
  *result = (CeedScalar)total;
  return CEED_ERROR_SUCCESS;
}

int CopyRows(Ceed ceed, CeedSize num_rows, CeedSize row_length, Rows from, Rows to) {
  const CeedSize count = num_rows * row_length;

  return GENERIC_LAUNCH(ceed, KERNEL_COPY_ROWS, count, SizeArgument(count), SizeArgument(row_length),
                        ROWS_ARGUMENTS(from), ROWS_ARGUMENTS(to));
}

int FillRows(Ceed ceed, CeedSize num_rows, CeedScalar value, Rows rows) {
  const VectorUpdate fill = {.kind  = UPDATE_FILL,
                             .start = rows.offset,
                             .step  = 1,
                             .count = num_rows * rows.stride,
                             .alpha = value,
                             .w     = (CeedScalar *)rows.data};

  return fill.count ? DeviceUpdateVector(ceed, &fill) : CEED_ERROR_SUCCESS;
}
