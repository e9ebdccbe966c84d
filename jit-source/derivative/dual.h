// The dual number that takes the place of CeedScalar: a value, and its derivative along one direction, the tangent.
#pragma once

#include "jit-source/derivative/lanes.h"

// The mark of a number that does not depend on the state. No compiler may drop a product with a tangent of zero, but
// all can follow a constant, and so drop the work that the mark turns off.
enum { JIT_CONSTANT_MARK = 0x5a5a5a5a };

// The value comes last, so that a source that reads the bytes as a plain scalar fails the check of its values.
struct JitDual {
  int      jit_mark;
  JitLanes jit_tangent, jit_value;

  constexpr JIT_METHOD JitDual(double value = 0)
      : jit_mark(JIT_CONSTANT_MARK), jit_tangent(), jit_value(JitSplat((JitScalar)value)) {}
  constexpr JIT_METHOD JitDual(JitLanes value, JitLanes tangent, int mark)
      : jit_mark(mark), jit_tangent(tangent), jit_value(value) {}

  JIT_METHOD explicit operator bool() const { return JitDecide(jit_value != 0); }

  // No conversion is implicit, so that nothing can take the value and leave the tangent behind.
  template <typename JitInteger>
  JIT_METHOD explicit operator JitInteger() const {
    static_assert((JitInteger)0.5 == 0, "A CeedScalar may be cast to an integer, but never to a double or a float");
    const JitLanes x = jit_value;

    return (JitInteger)JitPickWhole(JIT_MAP(x, trunc(x)));
  }
};

#define JIT_OPERATION static constexpr JIT_METHOD

JIT_OPERATION bool    JitVaries(const JitDual &x) { return x.jit_mark != JIT_CONSTANT_MARK; }
JIT_OPERATION JitDual JitConstant(JitLanes value) { return JitDual(value, JitLanes{}, JIT_CONSTANT_MARK); }
JIT_OPERATION JitDual JitVariable(JitLanes value, JitLanes tangent) { return JitDual(value, tangent, 0); }

// The result of an operation on `a` and `b`, whose tangent is the sum of the parts of those that vary.
JIT_OPERATION JitDual JitChain(JitLanes value, const JitDual &a, JitLanes a_part, const JitDual &b, JitLanes b_part) {
  if (JitVaries(a)) return JitVariable(value, JitVaries(b) ? a_part + b_part : a_part);
  return JitVaries(b) ? JitVariable(value, b_part) : JitConstant(value);
}

JIT_OPERATION JitDual operator+(const JitDual &a) { return a; }
JIT_OPERATION JitDual operator-(const JitDual &a) { return JitDual(-a.jit_value, -a.jit_tangent, a.jit_mark); }

JIT_OPERATION JitDual operator+(const JitDual &a, const JitDual &b) {
  return JitChain(a.jit_value + b.jit_value, a, a.jit_tangent, b, b.jit_tangent);
}

JIT_OPERATION JitDual operator-(const JitDual &a, const JitDual &b) {
  return JitChain(a.jit_value - b.jit_value, a, a.jit_tangent, b, -b.jit_tangent);
}

JIT_OPERATION JitDual operator*(const JitDual &a, const JitDual &b) {
  return JitChain(a.jit_value * b.jit_value, a, a.jit_tangent * b.jit_value, b, a.jit_value * b.jit_tangent);
}

// Quotients with one divisor, as in an inverse matrix, share the reciprocal in their tangents.
JIT_OPERATION JitDual operator/(const JitDual &a, const JitDual &b) {
  const JitLanes quotient = a.jit_value / b.jit_value;
  const JitDual  scaled   = JitChain(quotient, a, a.jit_tangent, b, -quotient * b.jit_tangent);

  return JitVaries(scaled) ? JitVariable(quotient, scaled.jit_tangent * (1 / b.jit_value)) : scaled;
}

#define JIT_ASSIGNMENT(op) \
  JIT_OPERATION JitDual &operator op##=(JitDual &a, const JitDual &b) { return a = a op b; }
#define JIT_STEP(op)                                                        \
  JIT_OPERATION JitDual &operator op##op(JitDual &a) { return a = a op 1; } \
  JIT_OPERATION JitDual  operator op##op(JitDual &a, int) {                 \
     const JitDual before = a;                                              \
     a                    = a         op 1;                                 \
     return before;                                                         \
  }
#define JIT_COMPARISON(op)                                                 \
  static JIT_METHOD bool operator op(const JitDual &a, const JitDual &b) { \
    return JitDecide(a.jit_value op b.jit_value);                          \
  }

// The formatter takes these lines for one statement.
// clang-format off
JIT_ASSIGNMENT(+) JIT_ASSIGNMENT(-) JIT_ASSIGNMENT(*) JIT_ASSIGNMENT(/) JIT_STEP(+) JIT_STEP(-)
JIT_COMPARISON(<) JIT_COMPARISON(<=) JIT_COMPARISON(>) JIT_COMPARISON(>=) JIT_COMPARISON(==) JIT_COMPARISON(!=)
    // clang-format on
