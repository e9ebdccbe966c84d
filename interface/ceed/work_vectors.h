// A context's pool of scratch vectors. They are pooled objects, so one is idle exactly when it has no references.
#pragma once

#include "core/backend.h"

void WorkVectorsClear(Ceed ceed);
