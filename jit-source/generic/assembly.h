// Entries of element matrices, a thread for each, for any input and output field. A launch has one input component. Row
// d_in * d_step + d_out * num_comp + c_out of `d` holds the QFunction's derivative at the chunk's points. At points,
// `starts` has the offsets of the restriction that counts them.
#pragma once

#define JIT_AXIS_LOOP JIT_ROLLED
#include "jit-source/common/shapes.h"
#include "jit-source/generic/restriction_parameters.h"
#include "jit-source/generic/rows.h"

typedef struct {
  Restriction rstr;
  JitShapes   shapes;
  int         is_derivative, num_directions;
} Side;

#define SIDE_PARAMETERS(s)                                                                                     \
  RESTRICTION_PARAMETERS(s##_rstr), int s##_kind, int s##_dim, int s##_P, int s##_Q,                           \
      JIT_GLOBAL const CeedScalar *s##_table, JitSize s##_values, JitSize s##_derivatives, JitSize s##_stride, \
      int s##_is_derivative, int s##_num_directions

#define DECLARE_SIDE(s)                                                                                               \
  DECLARE_RESTRICTION(s##_rstr);                                                                                      \
  const Side s = {s##_rstr,                                                                                           \
                  {s##_kind, s##_dim, s##_P, s##_Q, s##_table + s##_values, s##_table + s##_derivatives, s##_stride}, \
                  s##_is_derivative,                                                                                  \
                  s##_num_directions}

typedef struct {
  Side                         in, out;
  int                          first, max_points, is_at_points;
  JIT_GLOBAL const int        *starts;
  JIT_GLOBAL const CeedScalar *d;
  JitSize                      d_stride, d_step;
} Form;

#define FORM_PARAMETERS                                                                   \
  SIDE_PARAMETERS(in), SIDE_PARAMETERS(out), int first, int max_points, int is_at_points, \
      JIT_GLOBAL const int *starts, JIT_ROWS(d), JitSize d_step

#define DECLARE_FORM(form) \
  DECLARE_SIDE(in);        \
  DECLARE_SIDE(out);       \
  const Form form = {in, out, first, max_points, is_at_points, starts, d + d_offset, d_stride, d_step}

JIT_INLINE CeedScalar SideShape(Side side, int d, int e, int e_in_chunk, int q, int n) {
  return JitOrientedShape(side.shapes, side.rstr, side.is_derivative, d, e, e_in_chunk, q, n);
}

// The entry for output unknown `i` and input unknown `j`, with both orientations.
JIT_INLINE CeedScalar Entry(Form form, int e_in_chunk, int c_out, int i, int j) {
  const int e = form.first + e_in_chunk;
  // With no basis, an unknown reaches only its own point and, through an orientation, the two beside it.
  const int  node  = form.out.shapes.kind == JIT_SHAPES_IDENTITY  ? i
                     : form.in.shapes.kind == JIT_SHAPES_IDENTITY ? j
                                                                  : -1;
  const int  count = form.is_at_points ? form.starts[e + 1] - form.starts[e] : form.max_points;
  const int  end   = node >= 0 && node + 2 < count ? node + 2 : count;
  CeedScalar r_sum = 0;

  JIT_ROLLED for (int q = node > 0 ? node - 1 : 0; q < end; q++) {
    JIT_GLOBAL const CeedScalar *d = form.d + (JitSize)e_in_chunk * form.max_points + q;

    JIT_ROLLED for (int b = 0; b < form.out.num_directions; b++) {
      const JitSize row    = b * form.out.rstr.num_comp + c_out;
      CeedScalar    r_flux = 0;

      JIT_ROLLED for (int a = 0; a < form.in.num_directions; a++) {
        r_flux += d[(a * form.d_step + row) * form.d_stride] * SideShape(form.in, a, e, e_in_chunk, q, j);
      }
      r_sum += SideShape(form.out, b, e, e_in_chunk, q, i) * r_flux;
    }
  }
  return r_sum;
}

// The first node from `j` on whose component `c` has the L-vector index `index`; or the number of nodes.
JIT_INLINE int FindNode(Restriction r, int e, int c, JitSize index, int j) {
  while (j < RestrictionElemSize(r, e) && RestrictionIndex(r, e, c, j) != index) j++;
  return j;
}

// Adds to an E-vector of the diagonal (block_width 1) or of the point blocks. Each thread searches the element for
// the input unknowns that are its entry's column, so repeated nodes and differing restrictions come out exact.
GENERIC_KERNEL(BlockEntries)
(JitSize count, JitSize row_length, FORM_PARAMETERS, int c_in, int block_width, JIT_ROWS(v)) {
  DECLARE_FORM(form);
  const JitSize t = JitGlobalThread(), column = t % row_length;

  if (t >= count) return;
  const int row = (int)(t / row_length), c_out = row / block_width;
  const int e_in_chunk = (int)(column / out.rstr.elem_size), i = (int)(column % out.rstr.elem_size),
            e = first + e_in_chunk;

  if (i >= RestrictionElemSize(out.rstr, e)) return;
  const JitSize index = RestrictionIndex(out.rstr, e, block_width > 1 ? row % block_width : c_out, i);

  for (int j = FindNode(in.rstr, e, c_in, index, 0); j < RestrictionElemSize(in.rstr, e);
       j     = FindNode(in.rstr, e, c_in, index, j + 1)) {
    JIT_ROW_ENTRY(v, row, column) += Entry(form, e_in_chunk, c_out, i, j);
  }
}

// Row `e_in_chunk` of `v` is that element's [c_out][i][j].
GENERIC_KERNEL(MatrixEntries)(JitSize count, JitSize row_length, FORM_PARAMETERS, int add, JIT_ROWS(v)) {
  DECLARE_FORM(form);
  const JitSize t = JitGlobalThread(), e_in_chunk = t / row_length, column = t % row_length,
                line = column / in.rstr.elem_size;

  if (t >= count) return;
  const CeedScalar entry = Entry(form, (int)e_in_chunk, (int)(line / out.rstr.elem_size),
                                 (int)(line % out.rstr.elem_size), (int)(column % in.rstr.elem_size));

  JIT_ROW_ENTRY(v, e_in_chunk, column) = add ? JIT_ROW_ENTRY(v, e_in_chunk, column) + entry : entry;
}
