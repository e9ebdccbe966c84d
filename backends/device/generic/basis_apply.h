// A basis applied to the caller's own arrays.
#pragma once

#include "backends/device/runtime/device.h"

int GenericApplyBasis(const BasisApplication *application);
