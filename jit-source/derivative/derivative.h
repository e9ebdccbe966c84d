// What precedes a QFunction's source in the text of its derivative, which interface/operator/derived/ writes.
#pragma once

#if !defined(CEED_RUNNING_JIT_PASS)
#include <string.h>
#define restrict __restrict__
#define _Static_assert static_assert
#undef CeedPragmaSIMD
#define CeedPragmaSIMD
#undef CEED_Q_VLA
#define CEED_Q_VLA 1
#define JIT_UNROLL _Pragma("GCC unroll 64")
#endif

// Precedes each loop of the source. Clang needs no help, and would refuse a second pragma beside the source's own.
#if defined(__clang__)
#define JIT_UNROLL_SOURCE
#elif defined(CEED_RUNNING_JIT_PASS)
#define JIT_UNROLL_SOURCE JIT_UNROLL
#else
#define JIT_UNROLL_SOURCE _Pragma("GCC unroll 16")
#endif

#include "jit-source/derivative/context.h"
#include "jit-source/derivative/functions.h"

// A field of the source at one block of points. An output that the source leaves unwritten is zero.
template <int size>
struct JitField {
  JitDual jit_entries[size];

  JIT_METHOD void JitLoad(const JitBlock &block, const JitScalar *values) {
    JIT_UNROLL for (int k = 0; k < size; k++) jit_entries[k] = JitConstant(block.JitLoad(values, k));
  }

  JIT_METHOD void JitLoad(const JitBlock &block, const JitScalar *values, const JitScalar *tangents) {
    JIT_UNROLL for (int k = 0; k < size; k++) {
      jit_entries[k] = JitVariable(block.JitLoad(values, k), block.JitLoad(tangents, k));
#if defined(JIT_IS_PROBED)
      // In a transpose on a device, the compiler knows which one entry moves.
      if (tangents[k] == 0) jit_entries[k].jit_mark = JIT_CONSTANT_MARK;
#endif
    }
  }

  JIT_METHOD void JitStoreValues(const JitBlock &block, JitScalar *values) const {
    JIT_UNROLL for (int k = 0; k < size; k++) block.JitStore(jit_entries[k].jit_value, values, k);
  }

  JIT_METHOD void JitStoreTangents(const JitBlock &block, JitScalar *tangents) const {
    JIT_UNROLL for (int k = 0; k < size; k++) block.JitStore(jit_entries[k].jit_tangent, tangents, k);
  }
};
