// The dialect of all kernels: the C that CUDA, HIP and OpenCL share, and a word for each thing that they do not.
// The driver defines one of JIT_CUDA, JIT_HIP and JIT_OPENCL. Names that start with r_ are private to a thread and
// meant for registers; those that start with s_ are in a block's shared memory.
//
//   JIT_KERNEL(name, threads, min_blocks)(parameters)   Starts a kernel that runs with exactly `threads` to a block.
//   JIT_SHARED_MEMORY(length)                           Opens a kernel that uses `JIT_SHARED CeedScalar s_memory[]`.
//   JIT_EXACT_OCCUPANCY(min_blocks)                     In a kernel: `min_blocks` is the best, and not just enough.
//   JIT_INLINE                                          Starts a function, which is always inlined.
//   JIT_IN(type)                                        A large, read-only parameter. Its copies compile slowly.
//   JIT_BY_VALUE                                        Marks a copied struct of literals. Take no member's address.
//   JIT_GLOBAL, JIT_SHARED, JIT_CONSTANT                Qualify what a pointer points to; a plain one is private.
//   JIT_TABLE                                           Starts a constant array at file scope, which is JIT_CONSTANT.
//   JIT_BANK_TABLE                                      The same, but CUDA reads it as operands from a constant bank.
//   JIT_RESTRICT, JIT_UNROLL                            `restrict`; and, before a loop, a request to unroll it fully.
//   JIT_ROLLED                                          Before a loop, keeps it rolled, for registers or compile time.
//   JIT_THREAD, JIT_BLOCK, JIT_NUM_THREADS, JIT_NUM_BLOCKS   The place in the launch, as ints.
//   JIT_BARRIER()                                       Orders shared memory. Every thread of the block must reach it.
//   JitSize                                             A signed 64-bit integer.
//   JitAtomicAdd(address, value)                        Adds to a global scalar.
//   JitLoadOnce(address)                                Reads a global scalar that no cache needs to keep.
#pragma once

#if defined(JIT_OPENCL)
#include "jit-source/prelude/opencl.h"
#else
#include "jit-source/prelude/cuda_hip.h"
#endif

// Clang optimises a function before inlining it, and would unroll in part each loop whose count it does not know yet.
#if defined(__clang__)
#define JIT_UNROLL _Pragma("clang loop unroll(full)")
#else
#define JIT_UNROLL _Pragma("unroll")
#endif
#define JIT_ROLLED _Pragma("unroll 1")

// NVIDIA's OpenCL compiler keeps a struct in memory if it is copied and has padding. Its members are then no literals,
// so loops stay rolled, and kernels run ten times slower. Packing misaligns members, so it does not suit arrays.
#if defined(JIT_HAS_PTX)
#define JIT_BY_VALUE __attribute__((packed))
#else
#define JIT_BY_VALUE
#endif

// NVIDIA's OpenCL compiler takes no occupancy from JIT_KERNEL, so backends/opencl/compiler.c finds it in this comment.
#if defined(JIT_HAS_PTX)
#define JIT_EXACT_OCCUPANCY(min_blocks) asm volatile("// .minnctapersm " #min_blocks)
#else
#define JIT_EXACT_OCCUPANCY(min_blocks)
#endif

// A literal double costs two instructions at each use. With `const`, the compiler would make literals of the entries.
#if defined(JIT_CUDA)
#define JIT_BANK_TABLE __constant__
#else
#define JIT_BANK_TABLE JIT_TABLE
#endif

// The stand-ins define again what a compiler may have, and Oclgrind warns of that even when told to be quiet.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wmacro-redefined"
#endif

#include "jit-source/prelude/types.h"
#include "jit-source/prelude/user.h"
// A user's file may count on the program to have included these. Including one again restores what was hidden of it.
#include "jit-source/standard/assert.h"
#include "jit-source/standard/float.h"
#include "jit-source/standard/limits.h"
#include "jit-source/standard/math.h"
#include "jit-source/standard/stdbool.h"
#include "jit-source/standard/stddef.h"
#include "jit-source/standard/stdint.h"
#undef JIT_INCLUDED_MATH

#define CEED_RUNNING_JIT_PASS 1
#define CEED_Q_VLA 1
#define CEED_QFUNCTION(name) JIT_INLINE int name
#define CEED_QFUNCTION_HELPER JIT_INLINE
#define CeedPragmaSIMD
#include "ceed/types.h"

#if defined(JIT_OPENCL)
#include "jit-source/prelude/opencl_memory.h"
#endif
