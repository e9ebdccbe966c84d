// Fits the user's part of a source to a device compiler, and keeps its names apart from those of the kernel around it.
#pragma once

#include "backends/device/source/reading.h"
#include "backends/jit/includes.h"

// Appends the main text of `sources` to that of `adapted`, which has no headers yet, and gives it the headers. Every
// line of the user's keeps its number. `adapted` needs SourcesFree after a failure too.
int AdaptSources(Ceed ceed, const Sources *sources, Reading reading, Sources *adapted);
