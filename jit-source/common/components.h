// Sets of the components of point data, as in core/packing.h.
#pragma once

enum { MAX_PACKED_COMPONENTS = 64 };

typedef unsigned long ComponentMask;

JIT_INLINE bool HasComponent(ComponentMask mask, int c) { return c < MAX_PACKED_COMPONENTS && (mask >> c & 1); }

// Member `n` of a set that has more than `n`.
JIT_INLINE int NthComponent(ComponentMask mask, int n) {
  int c = 0;

  JIT_ROLLED for (; (n -= (int)(mask & 1)) >= 0; mask >>= 1) c++;
  return c;
}
