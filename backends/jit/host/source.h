// The source that the host's compiler gets: the user's, and the entry through which the library calls it.
#pragma once

#include "backends/jit/includes.h"

#define ENTRY_NAME "JitEntry"  // A CeedQFunctionUser, for a context of the size that the source was made for.

// Needs SourcesFree after failure too.
int GatherHostSources(CeedQFunction qf, Sources *sources);
