// A context's error handler and stored message, and its debug output.
#pragma once

#include "core/backend.h"

void ForgetError(Ceed ceed);
