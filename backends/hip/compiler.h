// hipRTC, the compiler of the HIP driver.
#pragma once

#include "backends/device/runtime/driver.h"

// Appends to Device.identity all that the compiler adds to a binary.
void HiprtcIdentify(Device *device);

bool HiprtcCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log);
