// A vector's life, and its getters.
#pragma once

#include "interface/vector/vector.h"

int VectorCreate(Ceed ceed, CeedSize length, CeedVector *vec);
