// A QFunction as a stage of its own. Its inputs are the rows of one array, field after field, and so are its outputs;
// so any number of fields fits a kernel's arguments.
#pragma once

#include "backends/device/generic/kernels.h"

// With no kernel, the host function runs, on copies.
typedef struct {
  Ceed          ceed;  // Runs the kernel.
  CeedQFunction qf;
  CeedSize      in_size, out_size;  // The values at one point.
  Kernel       *kernel;
  bool          is_users_kernel;
  Text          objection;  // Why the host function runs.
  void         *device_copy;
  CeedScalar   *host_copy, **host_fields;
} QFunctionStage;

// Takes the user's kernel, else the compiled source, else the host function. `stage` is zeroed, and needs
// QFunctionStageClear even after a failure.
int QFunctionStageCreate(QFunctionStage *stage, Ceed ceed, CeedQFunction qf, size_t context_size);

static inline bool QFunctionStageIsOnHost(const QFunctionStage *stage) { return !stage->kernel; }

// The number of points in a run must be a multiple of this.
CeedInt QFunctionStageMultiple(const QFunctionStage *stage);

// Allocates, once, what runs of up to `num_points` need.
int QFunctionStageReserve(QFunctionStage *stage, CeedSize num_points);

// The number of points is the stride of both arrays. `context` is on the side where the function runs.
int QFunctionStageRun(QFunctionStage *stage, void *context, Rows in, Rows out);

void QFunctionStageDescribe(const QFunctionStage *stage, Text *description);
void QFunctionStageClear(QFunctionStage *stage);
