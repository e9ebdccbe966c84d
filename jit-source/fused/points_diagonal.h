// Diagonals and point blocks at points. A point probes the QFunction with unit inputs, and leaves the derivative D in
// its record. A node then sums D(b, a) times the product of directions a and b of its own shape function, which is
// again a product over the axes. The directions are the value and then the gradient. Directions (a, b) and (b, a) have
// the same factor, and so are one term; a record has D as [term][component].
#pragma once

#include "jit-source/fused/points_shapes.h"

// Along one axis, a product of two directions has 0, 1 or 2 slopes.
enum { NUM_ORDERS = 3 };

JIT_INLINE int NumDirections(Evaluation eval) { return eval.has_values + eval.has_grad * eval.dim; }
JIT_INLINE int NumTerms(Evaluation eval) { return NumDirections(eval) * (NumDirections(eval) + 1) / 2; }
JIT_INLINE int TermOf(int b, int a) { return a <= b ? b * (b + 1) / 2 + a : a * (a + 1) / 2 + b; }

// A probe sets direction `a` of component `c`. It gives one entry of a diagonal, or a column of a point block.
typedef struct JIT_BY_VALUE {
  int num_comp, column_length, c, a;
} Probe;

// SetUnit and AddResponse serve a field with `count` directions from `first` on. Components are chosen by comparing,
// because a private array with a varying index cannot stay in registers.
JIT_INLINE void SetUnit(Probe probe, int first, int count, CeedScalar *r_field) {
  JIT_UNROLL for (int i = 0; i < count * probe.num_comp; i++) {
    r_field[i] = first + i / probe.num_comp == probe.a && i % probe.num_comp == probe.c ? 1 : 0;
  }
}

JIT_INLINE void AddResponse(Probe probe, int first, int count, const CeedScalar *r_field, CeedScalar *r_terms) {
  JIT_UNROLL for (int i = 0; i < count * probe.column_length; i++) {
    const int  d = i / probe.column_length, row = i % probe.column_length;
    CeedScalar chosen = r_field[d * probe.num_comp + row];

    JIT_UNROLL for (int c = 1; c < probe.num_comp / probe.column_length; c++) {
      const CeedScalar other = r_field[d * probe.num_comp + c];

      chosen = c == probe.c ? other : chosen;
    }
    r_terms[TermOf(first + d, probe.a) * probe.column_length + row] += chosen;
  }
}

// Keeps what the probes of component `c` have found.
JIT_INLINE void KeepTerms(Evaluation eval, Point point, int c, int column_length, const CeedScalar *r_terms) {
  JIT_UNROLL for (int i = 0; i < NumTerms(eval) * column_length; i++) {
    point.s_record[eval.in_record + i * (eval.num_comp / column_length) + c] = r_terms[i];
  }
}

JIT_INLINE int OrderAlong(Evaluation eval, int axis, int b, int a) {
  return (a - eval.has_values == axis) + (b - eval.has_values == axis);
}

JIT_INLINE CeedScalar ProductOf(Shape shape, int order) {
  return (order > 0 ? shape.slope : shape.value) * (order > 1 ? shape.slope : shape.value);
}

// Adds what one point gives to a box, which has no modal axes. `s_terms` is the point's first term of the box's
// component.
JIT_INLINE void AddProductsToBox(Evaluation eval, JIT_SHARED const CeedScalar *s_terms, const BoxShapes *r_box,
                                 CeedScalar *r_sums) {
  JIT_UNROLL for (int line = 0; line < eval.box_planes * eval.box_rows; line++) {
    const Shape y = r_box->y[line % eval.box_rows], z = r_box->z[line / eval.box_rows];
    CeedScalar  r_by_order[NUM_ORDERS] = {EMPTY_SUM, EMPTY_SUM, EMPTY_SUM};

    JIT_UNROLL for (int pair = 0; pair < NumDirections(eval) * NumDirections(eval); pair++) {
      const int b = pair / NumDirections(eval), a = pair % NumDirections(eval);

      if (a > b) continue;
      r_by_order[OrderAlong(eval, 0, b, a)] +=
          ProductOf(y, OrderAlong(eval, 1, b, a)) *
          (ProductOf(z, OrderAlong(eval, 2, b, a)) * s_terms[TermOf(b, a) * eval.num_comp]);
    }
    JIT_UNROLL for (int order = 0; order < (eval.has_grad ? NUM_ORDERS : 1); order++) {
      JIT_UNROLL for (int i = 0; i < eval.P; i++) {
        r_sums[line * eval.P + i] += ProductOf(r_box->x[i], order) * r_by_order[order];
      }
    }
  }
}
