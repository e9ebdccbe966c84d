// Applies a basis by itself: an operator's steps for B or B^T, between copies from and to the caller's arrays.
#pragma once

#include "core/backend.h"

// Several threads may apply one basis at once.
int CpuApplyBasis(const BasisApplication *application);
