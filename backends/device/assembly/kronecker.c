#include "backends/device/assembly/kronecker.h"

#include "backends/device/source/qfunction.h"
#include "backends/device/source/tables.h"

// The tables of the input's basis are number 0, and those of an output that has another basis number 1.
static int OutputNumber(const AssemblyConfig *config) { return config->in->basis != config->out->basis; }

// The number that names the matrices of a block along x. Those along y and z follow.
static int MatrixNumber(int number, int block) { return (number * MAX_NODE_BLOCKS + block) * MAX_AXES; }

static void EmitBasis(CeedBasis basis, const KroneckerBasis *factors, int number, Text *source) {
  static const CeedScalar one = 1;

  for (int b = 0; b < factors->num_blocks; b++) {
    for (int axis = 0; axis < MAX_AXES; axis++) {
      const LineMatrix values = axis < factors->num_axes ? factors->blocks[b].values[axis] : LineMatrixOf(&one, 1, 1);

      EmitPlainLineMatrix(source, values, "ASSEMBLY_VALUES", MatrixNumber(number, b) + axis);
      EmitPlainLineMatrix(source, factors->blocks[b].slopes[axis], "ASSEMBLY_SLOPES", MatrixNumber(number, b) + axis);
    }
  }
  TextAppend(source, "JIT_TABLE int ASSEMBLY_NODES%d[] = {", number);
  for (CeedInt i = 0; i < basis->num_nodes; i++) TextAppend(source, "%d, ", factors->nodes ? factors->nodes[i] : i);
  TextAppend(source, "};\nJIT_TABLE CeedScalar ASSEMBLY_SCALES%d[] = {", number);
  for (CeedInt i = 0; i < basis->num_nodes; i++) {
    AppendLiteral(source, factors->scales ? factors->scales[i] : 1);
    TextAppend(source, ", ");
  }
  TextAppend(source, "};\n");
}

void EmitKroneckerTables(const AssemblyConfig *config, Text *source) {
  Emit(source, "#define MAX_LINE %td", SizeMax(LongestLine(&config->in_factors), LongestLine(&config->out_factors)));
  EmitBasis(config->in->basis, &config->in_factors, 0, source);
  if (OutputNumber(config)) EmitBasis(config->out->basis, &config->out_factors, 1, source);
}

static void DeclareBlocks(const Group *group, const KroneckerBasis *factors, const char *name, int number, Text *body) {
  for (int b = 0; b < factors->num_blocks; b++) {
    const BlockTerms terms = GroupTerms(group, factors, b);
    const int        x = MatrixNumber(number, b), first = factors->blocks[b].first;

    Emit(body,
         "const AssemblyBlock %s%d = {/*value=*/%d, /*dx=*/%d, /*dy=*/%d, /*dz=*/%d, "
         "{ASSEMBLY_VALUES%d, ASSEMBLY_VALUES%d, ASSEMBLY_VALUES%d}, "
         "{ASSEMBLY_SLOPES%d, ASSEMBLY_SLOPES%d, ASSEMBLY_SLOPES%d}, ASSEMBLY_NODES%d + %d, ASSEMBLY_SCALES%d + %d};",
         name, b, terms.value, terms.slopes[0], terms.slopes[1], terms.slopes[2], x, x + 1, x + 2, x, x + 1, x + 2,
         number, first, number, first);
  }
}

void EmitKroneckerPairs(const AssemblyConfig *config, bool is_matrix, Text *body) {
  DeclareBlocks(config->in, &config->in_factors, "in_block", 0, body);
  DeclareBlocks(config->out, &config->out_factors, "out_block", OutputNumber(config), body);
  for (int out = 0; out < config->out_factors.num_blocks; out++) {
    for (int in = 0; in < config->in_factors.num_blocks; in++) {
      if (is_matrix || in == out) Emit(body, "AssemblyWritePair(args, out_block%d, in_block%d, s_memory);", out, in);
    }
  }
}
