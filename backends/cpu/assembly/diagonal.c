#include "backends/cpu/assembly/diagonal.h"

#include <stdlib.h>

#include "backends/cpu/assembly/couplings.h"
#include "backends/cpu/assembly/points.h"
#include "backends/cpu/steps/transfer.h"
#include "core/atomic.h"

struct Diagonal {
  Block          *block;
  bool            is_aligned;
  BatchCouplings *couplings;
  Place           nodal;
};

Diagonal *DiagonalCreate(Block *block) {
  Program  *program  = block->program;
  Diagonal *diagonal = PROGRAM_NEW(program, 1, Diagonal);
  Couplings found;

  if (!diagonal) return NULL;
  if (!ProgramCheck(program, CouplingsFind(program->problem->action, block->in->rstr, block->out->rstr, &found))) {
    return NULL;
  }
  *diagonal = (Diagonal){block, found.is_aligned, .couplings = BatchCouplingsCreate(block, &found)};
  free(found.list);
  return program->err ? NULL : diagonal;
}

// Adds an element matrix's own diagonal entry by entry, where no sum factorises: at points, with no basis or with two.
// The step's `outer` is the input component.
static void RunEntries(const Step *step, Batch *batch) {
  const Block        *block          = step->data;
  const CeedInt       in_comp        = (CeedInt)step->outer;
  CeedElemRestriction rstr           = block->out->rstr;
  const bool          is_point_block = block->program->problem->action == ACTION_POINT_BLOCK;
  const CeedInt       e = batch->first, first = block->out->basis ? 0 : batch->first_point;
  const CeedInt       end = first + (block->out->basis ? rstr->elem_size : batch->num_points);

  for (CeedInt c = is_point_block ? 0 : in_comp; c < (is_point_block ? rstr->num_comp : in_comp + 1); c++) {
    for (CeedInt i = first; i < end; i++) {
      const CeedScalar entry = BlockEntryAtPoints(block, batch, StepInput(step, batch), c, i, i);

      for (CeedInt m = i - 1; m <= i + 1; m++) {
        const int coefficient = RestrictionCoefficient(rstr, e, i, m);

        if (!coefficient) continue;
        const CeedSize index = is_point_block
                                   ? RestrictionPointBlockStart(rstr, e, m) + (CeedSize)c * rstr->num_comp + in_comp
                                   : RestrictionIndex(rstr, e, c, m);

        AddTo(&batch->operands->result.data[index], (CeedScalar)(coefficient * coefficient) * entry, batch->is_shared);
      }
    }
  }
}

// Puts the diagonal of the element matrices for one pair of components at `nodal`.
static void AddFactorised(Block *block, Place response, CeedInt out_comp, Place nodal) {
  if (block->program->problem->points) {
    AddDiagonalAtPoints(block, response, out_comp, nodal);
    return;
  }
  for (int r = 0; r < block->out_basis.num_ranges; r++) {
    const Place result   = Shifted(nodal, (CeedSize)block->out_basis.ranges[r].nodes.first * block->program->width);
    PartialSums partials = BlockPartialSums(block, r, r, response, out_comp);

    while (partials.num_axes) partials = BlockContract(block, partials, result);
  }
}

void AddDiagonalColumn(Diagonal *diagonal, CeedInt in_comp, Place response) {
  Block              *block          = diagonal->block;
  Program            *program        = block->program;
  CeedElemRestriction rstr           = block->out->rstr;
  const bool          is_point_block = program->problem->action == ACTION_POINT_BLOCK;
  const CeedSize      size = (CeedSize)rstr->elem_size * program->width, num_comp = rstr->num_comp;

  if (diagonal->couplings) AddCouplings(diagonal->couplings, in_comp, response);
  if (!diagonal->is_aligned) return;
  if (program->problem->points && !BlockHasOneBasis(block)) {
    ProgramAddStep(program, (Step){RunEntries, response, .outer = in_comp, .data = block});
    BlockUseTables(block);
    return;
  }
  if (in_comp == 0) diagonal->nodal = ProgramAddBuffer(program, (is_point_block ? num_comp : 1) * num_comp * size);
  for (CeedInt out_comp = 0; out_comp < num_comp; out_comp++) {
    if (!is_point_block && out_comp != in_comp) continue;
    AddFactorised(block, response, out_comp,
                  Shifted(diagonal->nodal, (is_point_block ? out_comp * num_comp + in_comp : in_comp) * size));
  }
  if (in_comp == num_comp - 1) AddDiagonalScatter(program, rstr, block->out_basis.order, diagonal->nodal);
}
