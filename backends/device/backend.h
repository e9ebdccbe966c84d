// The one backend behind every GPU resource, and the drivers that it can run on.
#pragma once

#include "core/backend.h"

extern const Backend device_backend;
extern const Driver  cuda_driver, hip_driver, opencl_driver;
