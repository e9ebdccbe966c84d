// Variables that outlive a call, which mean something else on a device, or do not exist there.
#pragma once

#include "backends/device/source/outline.h"

// Declines a source that changes such a variable: threads would race for it, and each kernel would have its own. With
// `must_be_automatic`, also takes `static` from a function's constants, or declines where a pointer could outlive one.
void EditStatics(Outline *outline, bool must_be_automatic);
