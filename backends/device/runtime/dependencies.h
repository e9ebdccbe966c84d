// The order that recorded commands must keep.
#pragma once

#include "backends/device/runtime/driver.h"

// Finds the commands that each must wait for. Two commands may overlap unless they use one array in different ways, or
// update it. A kernel whose uses are unknown overlaps with none. At most `max_width` commands of one level run at once.
int FindDependencies(Ceed ceed, CommandList *list, int max_width);
