// What a kernel does with the arrays that it is given, as its PTX shows. The source cannot tell: a QFunction's context
// is writable by default, although few QFunctions write it.
#pragma once

#include "backends/device/runtime/driver.h"

#define PTX_ANALYSIS_VERSION "2"  // The kernel cache stores the findings, so this is part of its keys.

// Fills in `attributes->uses`, if the module has one kernel and that reaches no array but through its parameters.
bool PtxFindUses(Device *device, const char *ptx, KernelAttributes *attributes);
