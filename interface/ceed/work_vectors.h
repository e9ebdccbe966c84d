// A context's pool of scratch vectors. A pooled vector is idle exactly when it has no references.
#pragma once

#include "core/backend.h"

void WorkVectorsClear(Ceed ceed);
