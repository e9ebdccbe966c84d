// Ranges for NVIDIA's profilers.
#pragma once

#include "backends/device/runtime/driver.h"

void NvtxMarkRange(Device *device, const char *label);
