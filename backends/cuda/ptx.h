// What a kernel does with the arrays that it is given, as its PTX shows. The source cannot tell: a QFunction's context
// is writable by default, although few QFunctions write it.
#pragma once

#include "backends/device/runtime/driver.h"

// Fills in `attributes->uses`, if the module has one kernel. In any doubt an array counts as updated.
bool PtxFindUses(Device *device, const char *ptx, KernelAttributes *attributes);
