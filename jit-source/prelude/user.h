// For the user's source: the rest of C that devices lack, and what the adapted source calls.
#pragma once

#undef assert
#define assert(condition) ((void)0)

// A function of <math.h>, with its arguments converted as its C prototype would.
#define JIT_CALL_1(function, type, x) function((type)(x))
#define JIT_CALL_2(function, type, x, y) function((type)(x), (type)(y))
#define JIT_CALL_3(function, type, x, y, z) function((type)(x), (type)(y), (type)(z))

#if defined(JIT_OPENCL)

#define memcpy __builtin_memcpy
#define memset __builtin_memset
#define static_assert _Static_assert

// It keeps its argument's type, as in C++.
#define JitAbs(x)                       \
  ({                                    \
    const __typeof__(+(x)) jit_x = (x); \
    jit_x < 0 ? -jit_x : jit_x;         \
  })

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
