// The words of the dialect in OpenCL C, but for those that need CeedScalar.
#pragma once

#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double           JitDouble;
#else
typedef float JitDouble;
#endif

typedef long JitSize;

#define JIT_KERNEL(name, threads, min_blocks) __kernel __attribute__((reqd_work_group_size(threads, 1, 1))) void name
#define JIT_SHARED_MEMORY(length) __local CeedScalar s_memory[length] __attribute__((aligned(16)))
#define JIT_INLINE static inline __attribute__((always_inline))
#define JIT_IN(type) const type
#define JIT_GLOBAL __global
#define JIT_SHARED __local
#define JIT_CONSTANT __constant
#define JIT_TABLE static __constant
#define JIT_RESTRICT restrict
#define JIT_THREAD ((int)get_local_id(0))
#define JIT_BLOCK ((int)get_group_id(0))
#define JIT_NUM_THREADS ((int)get_local_size(0))
#define JIT_NUM_BLOCKS ((int)get_num_groups(0))
#define JIT_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
