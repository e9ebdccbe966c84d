#include "core/atomic.h"

#include "core/openmp.h"

_Thread_local bool is_in_own_region;

static bool HasOpenRegion(const OpenMpRuntime *runtime, void *unused) {
  return OpenMpHasStarted(runtime) && runtime->in_parallel();
}

bool IsInParallelRegion(void) { return is_in_own_region || AnyOpenMpRuntime(HasOpenRegion, NULL); }
