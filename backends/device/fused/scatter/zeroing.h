// In-kernel zeroing: the fused kernel that adds to an output also zeroes it. jit-source/fused/zeroing.h explains the
// scheme.
#pragma once

#include "backends/device/runtime/signature.h"
#include "core/analysis/element_order.h"
#include "core/analysis/index_map.h"

typedef struct {
  const Evaluation *eval;            // The output that is zeroed; NULL if none is.
  int               first_position;  // The position of the first zeroing parameter.
  void             *counters, *captured_counters;
  size_t            counter_bytes;  // The size of either array of counters.
  bool              sense;          // The top bit of all `counters`, once the launches so far have ended.
  int               num_head, num_per_wave, num_waves;
} KernelZeroing;

// Whether the device allows in-kernel zeroing, and the user has not turned it off.
bool KernelZeroingIsAvailable(Ceed ceed);

// Adds the parameters for zeroing the vector of `eval`, which must be its only writer.
void KernelZeroingDeclare(KernelZeroing *zeroing, const Evaluation *eval, Signature *signature);

// Fits the waves to the element order of the output's restriction, for blocks of `batch_size` elements of which the
// device holds `num_resident` at a time.
int KernelZeroingArrange(KernelZeroing *zeroing, Ceed ceed, const ElementOrder *element_order, Signature *signature,
                         int batch_size, int num_threads, int num_resident);

// Opens a kernel: each block gets a `Role role`, and zeroing blocks do their work. They also prefetch their piece of
// the vector `input`, unless that is negative.
void EmitZeroing(Text *source, const KernelZeroing *zeroing, int num_threads, int input);

// Launches the workers in `grid` and, if the launch `zeroes` and does not only add, the zeroing blocks among them.
int KernelZeroingLaunch(KernelZeroing *zeroing, Ceed ceed, bool zeroes, Signature *signature, Kernel *kernel, Grid grid,
                        const Operands *operands);

void KernelZeroingFree(KernelZeroing *zeroing, Ceed ceed);
