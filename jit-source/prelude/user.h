// For the user's source: the rest of C that devices lack, and what the adapted source calls.
#pragma once

#if defined(JIT_OPENCL)

#define memcpy __builtin_memcpy
#define memset __builtin_memset

// For a device on which a plain pointer can only point to private memory. What the function changes is written back.
#define JIT_CALL_WITH_CONTEXT_COPY(size)                                       \
  __global char *bytes = (__global char *)context;                             \
  char           r_before[size], r_context[size] __attribute__((aligned(16))); \
  for (int i = 0; i < (size); i++) r_context[i] = r_before[i] = bytes[i];      \
  JitUserFunction(r_context, in, out);                                         \
  for (int i = 0; i < (size); i++)                                             \
    if (r_context[i] != r_before[i]) bytes[i] = r_context[i]

#else

#define restrict __restrict__
#define register
#define _Bool bool
#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#define _Noreturn

// Lets `void *` convert to any pointer, and leaves other values as they are.
struct JitAnyPointer {
  void *pointer;
  template <typename T>
  __device__ operator T *() const {
    return (T *)pointer;
  }
};
JIT_INLINE JitAnyPointer JitConvert(void *pointer) { return {pointer}; }
template <typename T>
JIT_INLINE T JitConvert(T value) {
  return value;
}

#endif

// Between these, unmarked functions run on the device. NVRTC has an option for that, and in OpenCL all do.
#if defined(__clang__) && !defined(JIT_OPENCL)
#define JIT_BEGIN_DEVICE_CODE _Pragma("clang force_cuda_host_device begin")
#define JIT_END_DEVICE_CODE _Pragma("clang force_cuda_host_device end")
#else
#define JIT_BEGIN_DEVICE_CODE
#define JIT_END_DEVICE_CODE
#endif
