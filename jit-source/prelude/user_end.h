// Comes after the user's source.
#pragma once

#if defined(__clang__) && !defined(JIT_OPENCL)
#pragma clang force_cuda_host_device end
#endif
