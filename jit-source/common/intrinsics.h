// Portable names for the special instructions of the fused kernels, beyond the names in prelude.h.
//
//   JitFence()                         Acquires and releases, among all threads of the device.
//   JitAcquire()                       Only acquires, where that costs less.
//   JitGlobalBarrier()                 JIT_BARRIER, which also orders the block's accesses to global memory.
//   JitPoll(address)                   Reads a counter, a global `volatile unsigned`. Counter accesses are relaxed.
//   JitCounterAdd(address, value), JitCounterFetchAdd(address, value)   Add to a counter; the second gives the old one.
//   JitCounterReplace(address, expected, value)   Compares and swaps, and says whether it swapped.
//   JitStoreZero(address)              Zeroes a scalar that other blocks of the launch will add to.
//   JitLoadNow(address), JitLoadIntNow(address)   Read what the kernel does not write. The compiler may not put the
//       load off until its value is needed, which it otherwise likes to.
//   JitLoadOnceIf(condition, address, value), JitLoadFloatOnceIf(...)   Are `condition ? JitLoadOnce(address) : value`
//       with no branch, behind which the compiler would work out each address afresh.
//   JitPrefetchRange(address, bytes)   Starts to bring a range into L2, where one instruction can.
//   JitCopyToShared(from, to)          Copies a scalar, which has arrived after JitAwaitCopies() and a barrier.
//   JitTileProduct(upper, lower, b, r_sums)   Only with matrix cores. A warp adds the product of a 16 x 4 and a
//       4 x 8 matrix to a 16 x 8 one. Lane 4 i + j gives entries (i, j) and (i + 8, j) of the first and (j, i) of the
//       second, and holds entries (i, 2 j), (i, 2 j + 1), (i + 8, 2 j) and (i + 8, 2 j + 1) of the sum.
#pragma once

#if defined(JIT_CUDA)
#define JIT_PTX_ARCHITECTURE (__CUDA_ARCH__ / 10)
#elif !defined(JIT_PTX_ARCHITECTURE)
#define JIT_PTX_ARCHITECTURE 0
#endif

#if defined(JIT_OPENCL)
#define JitGlobalBarrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define JitCounterFetchAdd(address, value) atomic_add(address, (unsigned)(value))
#define JitCounterReplace(address, expected, value) (atomic_cmpxchg(address, expected, value) == (expected))
#else
#define JitGlobalBarrier() JIT_BARRIER()
#define JitCounterFetchAdd(address, value) atomicAdd((unsigned *)(address), (unsigned)(value))
#define JitCounterReplace(address, expected, value) (atomicCAS((unsigned *)(address), expected, value) == (expected))
#endif

// The other functions for counters exist only where DeviceLimits.blocks_can_wait may be set.
#if JIT_PTX_ARCHITECTURE >= 70
#define JitFence() asm volatile("fence.acq_rel.gpu;" ::: "memory")
#define JitCounterAdd(address, value) \
  asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(address), "r"((unsigned)(value)) : "memory")
#define JitStoreZero(address) (*(address) = 0)

JIT_INLINE unsigned JitPoll(JIT_GLOBAL volatile unsigned *address) {
  unsigned value;

  asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}
#elif defined(JIT_OPENCL)
// OpenCL 1.2 keeps only atomic accesses consistent between blocks.
#define JitFence() mem_fence(CLK_GLOBAL_MEM_FENCE)
#define JitCounterAdd(address, value) ((void)JitCounterFetchAdd(address, value))
#define JitPoll(address) atomic_or(address, 0u)
#define JitStoreZero(address) JIT_BY_PRECISION(atom_xchg((__global ulong *)(address), 0ul), atomic_xchg(address, 0.f))
#endif

// The fence that only acquires came with CUDA 12.8.
#if JIT_PTX_ARCHITECTURE >= 90 && defined(JIT_CUDA) && 100 * __CUDACC_VER_MAJOR__ + __CUDACC_VER_MINOR__ >= 1208
#define JitAcquire() asm volatile("fence.acquire.gpu;" ::: "memory")
#else
#define JitAcquire() JitFence()
#endif

#if JIT_PTX_ARCHITECTURE
#define JIT_LOAD_NOW(type, constraint, address, result) \
  asm volatile("ld.global.nc." type " %0, [%1];" : "=" constraint(result) : "l"(address))
#define JIT_LOAD_ONCE_IF(type, constraint, condition, address, result)                 \
  asm("{\n.reg .pred p;\nsetp.ne.b32 p, %2, 0;\n@p ld.global.cs." type " %0, [%1];\n}" \
      : "+" constraint(result)                                                         \
      : "l"(address), "r"((int)(condition)))
#else
#define JIT_LOAD_NOW(type, constraint, address, result) result = *(address)
#define JIT_LOAD_ONCE_IF(type, constraint, condition, address, result) \
  result = (condition) ? JitLoadOnce(address) : (result)
#endif

// The value itself. NVIDIA's optimiser can draw no conclusion about it from the result.
JIT_INLINE int JitOpaque(int value) {
#if JIT_PTX_ARCHITECTURE
  asm("mov.b32 %0, %0;" : "+r"(value));
#endif
  return value;
}

JIT_INLINE int JitLoadIntNow(JIT_GLOBAL const int *address) {
  int value;

  JIT_LOAD_NOW("s32", "r", address, value);
  return value;
}

JIT_INLINE CeedScalar JitLoadNow(JIT_GLOBAL const CeedScalar *address) {
  CeedScalar value;

#if defined(CEED_SCALAR_IS_FP64)
  JIT_LOAD_NOW("f64", "d", address, value);
#else
  JIT_LOAD_NOW("f32", "f", address, value);
#endif
  return value;
}

JIT_INLINE float JitLoadFloatOnceIf(bool condition, JIT_GLOBAL const float *address, float value) {
  JIT_LOAD_ONCE_IF("f32", "f", condition, address, value);
  return value;
}

JIT_INLINE CeedScalar JitLoadOnceIf(bool condition, JIT_GLOBAL const CeedScalar *address, CeedScalar value) {
#if defined(CEED_SCALAR_IS_FP64)
  JIT_LOAD_ONCE_IF("f64", "d", condition, address, value);
#else
  value = JitLoadFloatOnceIf(condition, address, value);
#endif
  return value;
}

JIT_INLINE void JitPrefetchRange(JIT_GLOBAL const void *address, int bytes) {
#if JIT_PTX_ARCHITECTURE >= 90 && !(defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 12)
  // The instruction takes whole units of 16 bytes.
  const int skipped = -(int)(JitSize)address & 15, size = (bytes - skipped) & ~15;

  if (size > 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"((JitSize)address + skipped), "r"(size));
#endif
}

#if JIT_PTX_ARCHITECTURE >= 80 && defined(JIT_CUDA)
#define JitCopyToShared(from, to)                                                                                    \
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"((unsigned)__cvta_generic_to_shared(to)), "l"(from), \
               "n"(sizeof(CeedScalar)))
#define JitAwaitCopies() asm volatile("cp.async.wait_all;" ::: "memory")
#else
#define JitCopyToShared(from, to) (*(to) = *(from))
#define JitAwaitCopies()
#endif

#if JIT_PTX_ARCHITECTURE >= 80
JIT_INLINE void JitTileProduct(double upper, double lower, double b, double *r_sums) {
#if JIT_PTX_ARCHITECTURE >= 90
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+d"(r_sums[0]), "+d"(r_sums[1]), "+d"(r_sums[2]), "+d"(r_sums[3])
      : "d"(upper), "d"(lower), "d"(b));
#else
  JIT_UNROLL for (int part = 0; part < 2; part++) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(r_sums[2 * part]), "+d"(r_sums[2 * part + 1])
        : "d"(part ? lower : upper), "d"(b));
  }
#endif
}
#endif
