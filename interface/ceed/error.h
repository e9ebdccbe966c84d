// A context's error handler and stored message, and its debug output.
#pragma once

#include "core/backend.h"

// Resets the stored message to "No error message stored".
void ForgetError(Ceed ceed);
