// The dialect's words for global memory in OpenCL C, with the device's own instructions where they can be reached.
#pragma once

#if defined(CEED_SCALAR_IS_FP64)
#define JIT_BY_PRECISION(for_double, for_float) for_double
#else
#define JIT_BY_PRECISION(for_double, for_float) for_float
#endif

#if defined(JIT_HAS_PTX)

JIT_INLINE void JitAtomicAdd(__global CeedScalar *address, CeedScalar value) {
  asm volatile("red.global.add." JIT_BY_PRECISION("f64", "f32") " [%0], %1;" ::"l"(address),
               JIT_BY_PRECISION("d", "f")(value));
}

// Volatile, so that it is not moved out of the test that guards it.
JIT_INLINE CeedScalar JitLoadOnce(__global const CeedScalar *address) {
  CeedScalar value;

  asm volatile("ld.global.cs." JIT_BY_PRECISION("f64", "f32") " %0, [%1];"
               : JIT_BY_PRECISION("=d", "=f")(value)
               : "l"(address));
  return value;
}

#else

#define JitLoadOnce(address) (*(address))

#if defined(JIT_LACKS_ATOMIC_SUMS)

// All sums are ordered on such a device. Kernels that offer both kinds must still compile.
JIT_INLINE void JitAtomicAdd(__global CeedScalar *address, CeedScalar value) { *address = NAN; }

#elif defined(CEED_SCALAR_IS_FP64) ? defined(__opencl_c_ext_fp64_global_atomic_add) \
                                   : defined(__opencl_c_ext_fp32_global_atomic_add)

JIT_INLINE void JitAtomicAdd(__global CeedScalar *address, CeedScalar value) {
  atomic_fetch_add_explicit((volatile __global JIT_BY_PRECISION(atomic_double, atomic_float) *)address, value,
                            memory_order_relaxed, memory_scope_device);
}

#else

#if defined(CEED_SCALAR_IS_FP64)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// The first guess is zero and not a plain read, which would be a data race.
JIT_INLINE void JitAtomicAdd(__global CeedScalar *address, CeedScalar value) {
  typedef JIT_BY_PRECISION(ulong, uint) Bits;
  Bits guess, found = 0;

  do {
    guess = found;
    found = JIT_BY_PRECISION(atom_cmpxchg, atomic_cmpxchg)(
        (volatile __global Bits *)address, guess,
        JIT_BY_PRECISION(as_ulong(as_double(guess) + value), as_uint(as_float(guess) + value)));
  } while (found != guess);
}

#endif
#endif
