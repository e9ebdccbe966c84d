// Runtimes that reach no device. The idle runtime serves a Ceed that only compiles: everything succeeds and nothing
// runs, so that a whole program can be tried for its plans and its compile errors.
#pragma once

#include "backends/device/runtime/driver.h"

extern const Runtime idle_runtime;

// The runtime of a forked child, where every call fails because the vendor's runtime is the parent's.
extern const Runtime forked_runtime;
