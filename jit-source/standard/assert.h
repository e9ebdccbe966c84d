// A device has nowhere to report a failed assertion.
#pragma once

#undef assert
#define assert(condition) ((void)0)

#if defined(JIT_OPENCL)
#define static_assert _Static_assert
#endif
