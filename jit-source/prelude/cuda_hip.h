// The words of the dialect in CUDA and in HIP.
#pragma once

#define JIT_KERNEL(name, threads, min_blocks) \
  extern "C" __global__ void __launch_bounds__(threads, JIT_OCCUPANCY(threads, min_blocks)) name
#define JIT_SHARED_MEMORY(length) extern __shared__ __attribute__((aligned(16))) CeedScalar s_memory[]
#define JIT_INLINE static inline __device__ __attribute__((always_inline))
#define JIT_IN(type) const type &
#define JIT_GLOBAL
#define JIT_SHARED
#define JIT_CONSTANT
#define JIT_TABLE static __device__ const
#define JIT_RESTRICT __restrict__
#define JIT_THREAD ((int)threadIdx.x)
#define JIT_BLOCK ((int)blockIdx.x)
#define JIT_NUM_THREADS ((int)blockDim.x)
#define JIT_NUM_BLOCKS ((int)gridDim.x)
#define JIT_BARRIER() __syncthreads()

typedef long   JitSize;
typedef double JitDouble;

#if defined(JIT_CUDA)
// In a kernel that has a fence, atomicAdd would wait for a result that nobody wants.
JIT_INLINE void JitAtomicAdd(double *address, double value) {
  asm volatile("red.global.add.f64 [%0], %1;" ::"l"(address), "d"(value));
}
JIT_INLINE void JitAtomicAdd(float *address, float value) {
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(address), "f"(value));
}
#define JIT_OCCUPANCY(threads, min_blocks) ((min_blocks) > 1 ? (min_blocks) : 1)
#define JitLoadOnce(address) __ldcs(address)
#else
// HIP counts wavefronts on each of a compute unit's four SIMD units, where CUDA counts blocks.
#define JIT_WAVEFRONTS(threads, min_blocks) (((threads) + 63) / 64 * (min_blocks) / 4)
#define JIT_OCCUPANCY(threads, min_blocks)       \
  (JIT_WAVEFRONTS(threads, min_blocks) < 1   ? 1 \
   : JIT_WAVEFRONTS(threads, min_blocks) > 8 ? 8 \
                                             : JIT_WAVEFRONTS(threads, min_blocks))
#define JitAtomicAdd(address, value) ((void)atomicAdd(address, (CeedScalar)(value)))
#define JitLoadOnce(address) __builtin_nontemporal_load(address)
#endif
