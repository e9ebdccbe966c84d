// Creating, counting and destroying vectors, and their getters.
#pragma once

#include "interface/vector/vector.h"

int VectorCreate(Ceed ceed, CeedSize length, CeedVector *vec);
