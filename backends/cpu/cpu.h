// What the CPU backend keeps for a Ceed.
#pragma once

#include "backends/cpu/kernels/kernels.h"
#include "backends/cpu/tuning.h"
#include "core/backend.h"

typedef struct {
  const Kernels *kernels;
  CpuTuning      tuning;
  int            num_threads;
} Cpu;

static inline const Cpu *CpuOf(Ceed ceed) { return ceed->backend_state; }
