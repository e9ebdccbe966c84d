// hipRTC, the compiler of the HIP driver.
#pragma once

#include "backends/device/runtime/driver.h"

// Appends to Device.identity what shapes a binary besides its source: HIP's version, architecture and options.
void HiprtcIdentify(Device *device);

// Implements Driver.compile. A rejected source returns true, with a log and no code.
bool HiprtcCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log);
