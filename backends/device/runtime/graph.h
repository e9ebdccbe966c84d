// Running independent launches side by side. Between GraphBegin and GraphEnd, launches and zeroings are recorded; they
// then run as one of the vendor's graphs, ordered only by the arrays that they share. Plans need not know of it.
#pragma once

#include "backends/device/runtime/driver.h"

// Whether the device has graphs, and the user has not turned them off.
bool GraphsAreAvailable(Ceed ceed);

// The hooks of Backend.graph.
const char *GraphObjection(Ceed ceed);
bool        GraphZeroesFirst(Ceed ceed, CeedSize length);
int         GraphBegin(Ceed ceed, Graph **graph);
int         GraphEnd(Ceed ceed, Graph *graph);
void        GraphDescribe(const Graph *graph, Text *description);
void        GraphDestroy(Ceed ceed, Graph *graph);

bool GraphIsRecording(Ceed ceed);

// Promises that the next launch only adds atomically to `data`, although its kernel has code that stores there.
void GraphExpectSums(Ceed ceed, const void *data);

// The rest serves the runtime.

// Adds a command to the recording, which must be under way.
int GraphRecord(Ceed ceed, Command command, const Argument *arguments);

// Whether a recorded command that has yet to run uses `memory`.
bool GraphWillUse(Ceed ceed, const void *memory);

// Ends any recording early, for work that a graph cannot hold, and runs its commands in turn. Fails as a driver does.
bool GraphAbandon(Ceed ceed);
