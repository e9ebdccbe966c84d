#include "core/analysis/basis_view.h"

static void AppendGrid(int num_axes, const CeedInt *sizes, Text *text) {
  for (int axis = 0; axis < num_axes; axis++) TextAppend(text, "%s%d", axis ? "x" : "", sizes[axis]);
}

void DescribeFactorisedBasis(const KroneckerBasis *factors, Text *text) {
  for (int b = 0; b < factors->num_blocks; b++) {
    TextAppend(text, "%s", b ? " + " : "basis: factorised, ");
    AppendGrid(factors->num_axes, factors->blocks[b].P, text);
  }
  TextAppend(text, " nodes at ");
  AppendGrid(factors->num_axes, factors->Q, text);
  TextAppend(text, " points\n");
}

void DescribeDenseBasis(const ZeroBlocks *zeros, const char *reason, Text *text) {
  TextAppend(text, "basis: dense, ");
  for (int c = 0; zeros && c < zeros->num_classes; c++) {
    TextAppend(text, "%s%d", c ? " + " : "skipping zeros in classes of ", zeros->classes[c].count);
  }
  TextAppend(text, "%sbecause %s\n", zeros ? " nodes, " : "", reason);
}
