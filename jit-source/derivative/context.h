// Gives a source its context in the layout that it expects once each CeedScalar is a dual number.
//
// Only the source knows the context's type, when it casts the pointer. So its `void *` has become a JitPointer (see
// backends/jit/retype.c), and the cast makes a wider copy. JIT_CONTEXT_SIZE is the size of the context in bytes.
#pragma once

#include "jit-source/derivative/dual.h"

// A copy is on the stack, and on the host up to 33 times as large as the context.
#define JIT_MAX_COPIED_BYTES 8192

enum { JIT_CONTEXT_WORDS = JIT_CONTEXT_SIZE > JIT_MAX_COPIED_BYTES ? 0 : JIT_CONTEXT_SIZE / sizeof(JitScalar) };

struct alignas(16) JitContextCopy {
  char   jit_bytes[(JIT_CONTEXT_WORDS + 1) * sizeof(JitDual)];
  size_t jit_type_size = 0;  // Of the largest type that has been cast to. Smaller ones are its first members.
};

// A dual number is aligned as a scalar is, and longer by a multiple of any alignment, so all else keeps its order and
// its padding. The marks in a new object show where the dual numbers are. A longer context is an array of such objects.
template <typename JitType>
static JIT_METHOD void JitWiden(const char *context, char *copy) {
  static_assert(__is_constructible(JitType),
                "A context with a CeedScalar may have no const member, nor one in a union");
  static_assert(sizeof(JitType) && JIT_CONTEXT_SIZE <= JIT_MAX_COPIED_BYTES,
                "A context of more than 8 kB must declare its real numbers double");
  static constexpr JitType model{};
  size_t                   end = 0;

  // Unrolled, the copy of a small context dissolves into the loads that the source makes.
  JIT_UNROLL for (int word = 0; word < JIT_CONTEXT_WORDS; word++) {
    JitScalar value;
    int       mark;

    memcpy(&value, context + word * sizeof value, sizeof value);
    memcpy(&mark, (const char *)&model + end % sizeof model, sizeof mark);
    const JitDual dual = JitConstant(JitSplat(value));

    if (mark == JIT_CONSTANT_MARK) memcpy(copy + end, &dual, sizeof dual);
    else memcpy(copy + end, context + word * sizeof value, sizeof value);
    end += mark == JIT_CONSTANT_MARK ? sizeof dual : sizeof value;
  }
}

// Whether a type may hold a dual number, the only thing in C that has a constructor to run.
template <typename JitType>
constexpr bool jit_has_duals = !__is_trivially_constructible(JitType);
template <typename JitType>
constexpr bool jit_has_duals<const JitType> = jit_has_duals<JitType>;
template <>
constexpr bool jit_has_duals<void> = false;

struct JitPointer {
  void           *jit_address;
  JitContextCopy *jit_copy;  // NULL unless the address is the context's.

  JIT_METHOD JitPointer(const void *address = 0, JitContextCopy *copy = 0)
      : jit_address((void *)address), jit_copy(copy) {}

  JIT_METHOD explicit operator bool() const { return jit_address; }

  template <typename JitType>
  JIT_METHOD operator JitType *() const {
    if constexpr (jit_has_duals<JitType>) {
      if (jit_copy && jit_copy->jit_type_size < sizeof(JitType)) {
        jit_copy->jit_type_size = sizeof(JitType);
        JitWiden<JitType>((const char *)jit_address, jit_copy->jit_bytes);
      }
      if (jit_copy) return (JitType *)jit_copy->jit_bytes;
    }
    return (JitType *)jit_address;
  }
};

static JIT_METHOD bool operator==(JitPointer a, const void *b) { return a.jit_address == b; }
static JIT_METHOD bool operator!=(JitPointer a, const void *b) { return a.jit_address != b; }

// A source that copies its context tells the type by the destination.
template <typename JitType, typename JitFrom, typename = decltype(JitFrom::jit_copy)>
static JIT_METHOD void memcpy(JitType *to, JitFrom from, size_t bytes) {
  memcpy(to, (const JitType *)from, bytes);
}
