// Two contractions at once, along x and y, on planes of fixed size. What lies between them stays in registers or close.
#pragma once

#include "backends/cpu/kernels/folded.h"

enum { MAX_PLANE = 11 };

INLINE LineOutput WholeOutput(CeedScalar *y, CeedSize stride, bool add) {
  return (LineOutput){y, stride, WholeWindow(0), add, NULL};
}

// `count` lines of a plane that has an element in each lane. The distances between lines and along them count vectors.
INLINE void ContractAcross(Folded m, int count, const CeedScalar *x, int x_between, int along, CeedScalar *y,
                           int y_between, bool add, Lookahead *ahead) {
#define CONTRACT_LINE(k)                                    \
  ContractLine(m, x + (k)*x_between * LANES, along * LANES, \
               WholeOutput(y + (k)*y_between * LANES, along * LANES, add), ahead)
  if (m.num_in * m.num_out <= 16) {
    UNROLLED for (int k = 0; k < count; k++) CONTRACT_LINE(k);
  } else {
    ROLLED for (CeedSize k = 0; k < count; k++) CONTRACT_LINE(k);
  }
}

// The batch is one vector wide.
INLINE void ContractLanePlanes(const Step *step, Batch *batch, PlaneKind kind, int N, int M) {
  CeedScalar   held[NUM_REGISTERS];
  const Folded m               = FoldedOf(step, N, M, kind == PLANE_INTERPOLATION ? 1 : -1, N + 3, held);
  const CeedScalar *restrict x = StepInput(step, batch);
  CeedScalar *restrict y       = StepOutput(step, batch);
  const CeedSize second        = step->inner;
  Lookahead      ahead         = batch->ahead;

  ROLLED for (CeedSize k = step->outer; k > 0; k--, x += step->in_stride, y += step->out_stride) {
    Lanes between[MAX_PLANE * MAX_PLANE];

    if (kind == PLANE_INTERPOLATION) {
      ContractAcross(m, N, x, N, 1, (CeedScalar *)between, M, false, &ahead);
      ContractAcross(m, M, (CeedScalar *)between, 1, M, y, 1, false, &ahead);
    } else {
      ContractAcross(m, N, x, N, 1, y, N, false, &ahead);
      if (kind == PLANE_GRADIENT) ContractAcross(m, N, x, 1, N, y + second, 1, false, &ahead);
      else ContractAcross(m, N, x + second, 1, N, y, 1, true, &ahead);
    }
  }
}

// rows[r] = sum over i of x[r][i] columns[i]: a window of a plane's contraction along x, from broadcast data.
INLINE void ContractRows(int N, const CeedScalar *x, const CeedScalar *columns, CeedSize column_length, Lanes *rows,
                         Lookahead *ahead) {
  UNROLLED for (int i = 0; i < N; i++) {
    const Lanes column = Load(columns + i * column_length);

    Fetch(ahead);
    UNROLLED for (int r = 0; r < N; r++) rows[r] = i ? rows[r] + x[r * N + i] * column : x[r * N + i] * column;
  }
}

// The batch is one element, and vectors run along its rows.
INLINE void ContractRowPlanes(const Step *step, Batch *batch, PlaneKind kind, int N, int M) {
  CeedScalar        held[NUM_REGISTERS];
  const Folded      m       = FoldedOf(step, N, M, kind == PLANE_INTERPOLATION ? 1 : -1, 2 * N + 2, held);
  const CeedScalar *columns = ((const Matrix *)step->data)->columns;
  const CeedSize    second = step->inner, column_length = RoundUp(M, LANES);
  Lookahead         ahead = batch->ahead;

  ROLLED for (CeedSize j = 0; j < M; j += LANES) {
    const Window      window = j + LANES < M ? WholeWindow(j) : LastWindow(M);
    const CeedScalar *x      = StepInput(step, batch);
    CeedScalar       *y      = StepOutput(step, batch) + window.start;

    ROLLED for (CeedSize k = step->outer; k > 0; k--, x += N * N, y += M * M) {
      Lanes      rows[MAX_PLANE];
      LineOutput out = {y, M, window, false, NULL};

      ContractRows(N, x, columns + window.start, column_length, rows, &ahead);
      if (kind == PLANE_INTERPOLATION) {
        ContractLine(m, (CeedScalar *)rows, LANES, out, &ahead);
      } else if (kind == PLANE_GRADIENT) {
        UNROLLED for (int r = 0; r < N; r++) Put(out, r, rows[r]);
        out.y += second;
        ContractLine(m, x + window.start, N, out, &ahead);
      } else {
        out.addend = rows;
        ContractLine(m, x + second + window.start, N, out, &ahead);
      }
    }
  }
}
