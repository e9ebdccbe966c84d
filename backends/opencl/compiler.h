// OpenCL programs, built from source or from a cached binary.
#pragma once

#include "backends/device/runtime/driver.h"

bool OpenCLCompile(Device *device, const Compilation *compilation, Binary *binary, Text *log);
bool OpenCLLoad(Device *device, const Binary *binary, void **module);
void OpenCLUnload(Device *device, void *module);
