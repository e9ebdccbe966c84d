// The tuned host backend: SIMD kernels chosen at run time, and threads on request.
#pragma once

#include "backends/cpu/kernels.h"
#include "backends/cpu/tuning.h"
#include "core/backend.h"

extern const Backend cpu_backend;

// The backend's state in a Ceed.
typedef struct {
  const Kernels   *kernels;
  const CpuTuning *tuning;
  int              num_threads;
} Cpu;

static inline const Cpu *CpuOf(Ceed ceed) { return ceed->backend_state; }

// The entries of its table.
int CpuUpdateVector(Ceed ceed, const VectorUpdate *update);
int CpuReduceVector(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                    CeedScalar *result);

extern const Planner batched_planner;
