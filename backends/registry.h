// The resources that this build offers.
#pragma once

#include "core/backend.h"

// A resource whose `backend` is NULL is known, but was left out of this build.
extern const Resource resources[];
extern const int      num_resources;
