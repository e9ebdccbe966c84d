#include "backends/cpu/assembly/diagonal.h"

#include <stdlib.h>

#include "backends/cpu/steps/transfer.h"
#include "core/analysis/couplings.h"
#include "core/atomic.h"

struct Diagonal {
  Block    *block;
  Couplings couplings;
  Place     nodal;
};

Diagonal *DiagonalCreate(Block *block) {
  Program  *program  = block->program;
  Diagonal *diagonal = PROGRAM_NEW(program, 1, Diagonal);
  Couplings found;

  if (!diagonal) return NULL;
  if (!ProgramCheck(program, CouplingsFind(program->problem->action, block->in->rstr, block->out->rstr, &found))) {
    return NULL;
  }
  *diagonal = (Diagonal){block, .couplings = found};
  if (found.count) diagonal->couplings.list = ProgramKeep(program, found.list, found.count * sizeof *found.list);
  free(found.list);
  return program->err ? NULL : diagonal;
}

// The sum over points of out[q][i] in[q][j] row[q], in which `out` and `in` are tensor products over `num_axes`.
static CeedScalar Integrate(const Block *block, const Factors *out, const Factors *in, int num_axes, CeedSize i,
                            CeedSize j, const CeedScalar *row) {
  const int        axis       = num_axes - 1;
  const LineMatrix out_factor = out->axes[axis], in_factor = in->axes[axis];
  const CeedSize   out_stride = Power(out_factor.num_in, axis), in_stride = Power(in_factor.num_in, axis);
  const CeedSize   stride   = Power(block->Q, axis) * block->program->width;
  const CeedInt    out_node = (CeedInt)(i / out_stride), in_node = (CeedInt)(j / in_stride);
  CeedScalar       sum = 0;

  for (CeedInt q = 0; q < block->Q; q++, row += stride) {
    const CeedScalar rest = axis ? Integrate(block, out, in, axis, i % out_stride, j % in_stride, row) : *row;

    sum += FactorEntry(out_factor, q, out_node) * FactorEntry(in_factor, q, in_node) * rest;
  }
  return sum;
}

// The first coupling of element `e` or of a later element.
static const Coupling *FirstCoupling(const Couplings *couplings, CeedInt e) {
  CeedSize low = 0;

  for (CeedSize high = couplings->count; low < high;) {
    const CeedSize middle = (low + high) / 2;

    if (couplings->list[middle].elem < e) low = middle + 1;
    else high = middle;
  }
  return &couplings->list[low];
}

typedef struct {
  const Diagonal *diagonal;
  CeedInt         in_comp;
} Column;

// Adds, for one input component, the off-diagonal entries of element matrices that land on the operator's diagonal.
static void RunCouplings(const Step *step, Batch *batch) {
  const Column   *column   = step->data;
  const Diagonal *diagonal = column->diagonal;
  const Block    *block    = diagonal->block;
  const Coupling *end      = diagonal->couplings.list + diagonal->couplings.count;

  for (const Coupling *coupling = FirstCoupling(&diagonal->couplings, batch->first);
       coupling < end && coupling->elem < batch->first + batch->count; coupling++) {
    const CeedScalar *response = StepInput(step, batch) + (coupling->elem - batch->first);
    CeedScalar        entry    = 0;

    if (coupling->in_comp != column->in_comp) continue;
    for (int a = 0; a < block->in->num_directions; a++) {
      for (int b = 0; b < block->out->num_directions; b++) {
        entry += Integrate(block, &block->out_factors[b], &block->in_factors[a], block->num_axes, coupling->out_node,
                           coupling->in_node, response + ResponseOffset(block, a, b, coupling->out_comp));
      }
    }
    AddTo(&batch->operands->result.data[coupling->destination], coupling->coefficient * entry, batch->is_shared);
  }
}

void AddDiagonalColumn(Diagonal *diagonal, CeedInt in_comp, Place response) {
  Block              *block          = diagonal->block;
  Program            *program        = block->program;
  CeedElemRestriction rstr           = block->out->rstr;
  const bool          is_point_block = program->problem->action == ACTION_POINT_BLOCK;
  const CeedSize      size = (CeedSize)rstr->elem_size * program->width, num_comp = rstr->num_comp;

  if (diagonal->couplings.count) {
    const Column column = {diagonal, in_comp};

    ProgramAddStep(program, (Step){RunCouplings, response, .data = ProgramKeep(program, &column, sizeof column)});
  }
  if (!diagonal->couplings.is_aligned) return;
  if (in_comp == 0) diagonal->nodal = ProgramAddBuffer(program, (is_point_block ? num_comp : 1) * num_comp * size);
  for (CeedInt out_comp = 0; out_comp < num_comp; out_comp++) {
    if (!is_point_block && out_comp != in_comp) continue;
    const Place entry = Shifted(diagonal->nodal, (is_point_block ? out_comp * num_comp + in_comp : in_comp) * size);

    for (PartialSums partials = BlockPartialSums(block, response, out_comp); partials.num_axes;)
      partials = BlockContract(block, partials, entry);
  }
  if (in_comp == num_comp - 1) AddDiagonalScatter(program, rstr, diagonal->nodal);
}
