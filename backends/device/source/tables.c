#include "backends/device/source/tables.h"

#include "backends/device/source/qfunction.h"

// Entry (out, in) of the matrix between lines in even-odd form, where a difference stands in the place of its mirror
// image.
static CeedScalar EvenOddEntry(LineMatrix m, int parity, CeedInt out, CeedInt in) {
  const bool    gives_sum = 2 * out < m.num_out, takes_sum = 2 * in < m.num_in;
  const CeedInt row = gives_sum ? out : m.num_out - 1 - out;

  if ((gives_sum == takes_sum) != (parity > 0)) return 0;
  return takes_sum ? LineMatrixEven(m, row, in) : LineMatrixOdd(m, row, m.num_in - 1 - in);
}

static const char *FormName(LineMatrix m, int parity) {
  return LineMatrixIsIdentity(m) ? "IDENTITY" : parity > 0 ? "EVEN" : parity < 0 ? "ODD" : "PLAIN";
}

// The even-odd decomposition costs an addition for each entry of the two lines, and saves half of the products.
static int PayingParity(LineMatrix m) {
  const bool pays = m.num_out * m.num_in >= 2 * (m.num_out + m.num_in) - 2 && m.num_out > 2 && m.num_in > 2;

  return pays ? LineMatrixParity(m) : 0;
}

static void EmitTable(Text *source, LineMatrix m, const char *storage, bool is_plain, const char *name, int number) {
  if (!m.values) {
    Emit(source, "#define %s%d {0}", name, number);
    return;
  }
  const int parity = is_plain ? 0 : PayingParity(m);

  Emit(source, "%s CeedScalar %s_table%d[] = {", storage, name, number);
  for (CeedInt o = 0; o < m.num_out; o++) {
    for (CeedInt i = 0; i < m.num_in; i++) {
      TextAppend(source, "%s", i ? " " : "  ");
      AppendLiteral(source, parity ? EvenOddEntry(m, parity, o, i) : LineMatrixEntry(m, o, i));
      TextAppend(source, ",");
    }
    TextAppend(source, "\n");
  }
  Emit(source, "};");
  Emit(source,
       "#define %s%d {/*form=*/MATRIX_%s, /*num_out=*/%d, /*num_in=*/%d, /*out_stride=*/%d, /*in_stride=*/1, "
       "/*values=*/%s_table%d}",
       name, number, is_plain ? "PLAIN" : FormName(m, parity), m.num_out, m.num_in, m.num_in, name, number);
}

void EmitLineMatrix(Text *source, LineMatrix m, const char *name, int number) {
  EmitTable(source, m, "JIT_TABLE", false, name, number);
}

void EmitPlainLineMatrix(Text *source, LineMatrix m, const char *name, int number) {
  EmitTable(source, m, "JIT_TABLE", true, name, number);
}

void EmitBankLineMatrix(Text *source, LineMatrix m, const char *name, int number) {
  EmitTable(source, m, "JIT_BANK_TABLE", false, name, number);
}
