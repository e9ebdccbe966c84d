// Zeroing an output inside the fused kernel that adds to it. jit-source/clearing.h explains the scheme.
#pragma once

#include "backends/device/restriction.h"
#include "backends/device/signature.h"
#include "core/analysis/element_order.h"

typedef struct {
  const Evaluation *channel;         // The output that is cleared; NULL if none is.
  int               first_position;  // Of its parameters.
  void             *counters, *captured_counters;
  size_t            counter_bytes;  // Of each.
  bool              sense;          // The top bit of all `counters`, once the launches so far have ended.
  int               num_head, num_per_wave, num_waves;
} Clearing;

// Whether the device can do it, and the user has not turned it off.
bool ClearingIsAvailable(Ceed ceed);

// Adds the parameters for clearing the vector of `channel`, which must be its only writer.
void ClearingDeclare(Clearing *clearing, const Evaluation *channel, Signature *signature);

// Fits the waves to the route of the channel's restriction, for blocks of `batch_size` elements of which the device
// holds `num_resident` at a time.
int ClearingArrange(Clearing *clearing, Ceed ceed, const ElementOrder *route, Signature *signature, int batch_size,
                    int num_threads, int num_resident);

// Opens a kernel: each block gets a `Role role`, and clearers do their work.
void EmitClearing(Text *source, const Clearing *clearing, int num_threads);

// Launches the workers in `grid` and, if the launch `clears` and does not only add, the clearers among them.
int ClearingLaunch(Clearing *clearing, Ceed ceed, bool clears, Signature *signature, Kernel *kernel, Grid grid,
                   const Operands *operands);

void ClearingFree(Clearing *clearing, Ceed ceed);
