// NVRTC, the compiler of the CUDA driver.
#pragma once

#include "backends/device/runtime/driver.h"

// Loads the newest NVRTC whose code the driver can run, unless one is loaded.
bool NvrtcLoad(Device *device);

// Appends to Device.identity all that the compiler adds to a binary.
void NvrtcIdentify(Device *device);

bool NvrtcCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log);
