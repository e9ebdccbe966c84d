// The tuned host backend: SIMD kernels chosen at run time, and threads on request.
#pragma once

#include "core/backend.h"

extern const Backend cpu_backend;
