#include "core/math/line_matrix.h"

#include <math.h>

bool LineMatrixIsIdentity(LineMatrix m) {
  if (m.num_out != m.num_in) return false;
  for (CeedInt o = 0; o < m.num_out; o++) {
    for (CeedInt i = 0; i < m.num_in; i++) {
      if (!(fabs(LineMatrixEntry(m, o, i) - (o == i)) <= 10 * CEED_EPSILON)) return false;
    }
  }
  return true;
}

int LineMatrixParity(LineMatrix m) {
  double largest = 0, even_defect = 0, odd_defect = 0;

  for (CeedInt o = 0; o < m.num_out; o++) {
    for (CeedInt i = 0; i < m.num_in; i++) {
      const double entry = LineMatrixEntry(m, o, i), image = LineMatrixEntry(m, m.num_out - 1 - o, m.num_in - 1 - i);

      if (!isfinite(entry)) return 0;
      largest     = fmax(largest, fabs(entry));
      even_defect = fmax(even_defect, fabs(entry - image));
      odd_defect  = fmax(odd_defect, fabs(entry + image));
    }
  }
  // Callers tabulate their own matrices, with an error that grows with the degree.
  const double tolerance = 8 * CEED_EPSILON * (m.num_in + m.num_out) * largest;

  return even_defect <= tolerance ? 1 : odd_defect <= tolerance ? -1 : 0;
}

CeedScalar LineMatrixEven(LineMatrix m, CeedInt out, CeedInt in) {
  return (LineMatrixEntry(m, out, in) + LineMatrixEntry(m, out, m.num_in - 1 - in)) / 2;
}

CeedScalar LineMatrixOdd(LineMatrix m, CeedInt out, CeedInt in) {
  return (LineMatrixEntry(m, out, in) - LineMatrixEntry(m, out, m.num_in - 1 - in)) / 2;
}
