#include "backends/cuda/ranges.h"

// NVTX is only headers, which every toolkit has. Among NVIDIA's wheels it is one of its own.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>

void NvtxMarkRange(Device *device, const char *label) {
  if (label) nvtxRangePushA(label);
  else nvtxRangePop();
}
#else
void NvtxMarkRange(Device *device, const char *label) {}
#endif
