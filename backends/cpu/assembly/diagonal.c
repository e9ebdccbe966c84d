#include "backends/cpu/assembly/diagonal.h"

#include <stdlib.h>

#include "backends/cpu/assembly/points.h"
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

// A node within its range, by its index along each axis.
typedef struct {
  const NodeTerms *range;
  CeedInt          indices[MAX_AXES];
} Node;

static Node NodeOf(const Block *block, const BlockBasis *basis, CeedInt node) {
  CeedInt place = PlaceOfNode(basis->order, node);
  Node    found = {.range = basis->ranges};

  for (; place >= found.range->nodes.count; found.range++) place -= found.range->nodes.count;
  for (int axis = 0; axis < block->num_axes; place /= found.range->nodes.P[axis++]) {
    found.indices[axis] = place % found.range->nodes.P[axis];
  }
  return found;
}

// The sum over points of out[q][i] in[q][j] row[q], in which `out` and `in` are tensor products over `num_axes`.
static CeedScalar Integrate(const Block *block, const Factors *out, const Factors *in, int num_axes, const CeedInt *i,
                            const CeedInt *j, const CeedScalar *row) {
  const int      axis   = num_axes - 1;
  const CeedSize stride = SizeOfAxes(block->Q, 0, axis) * block->program->width;
  CeedScalar     sum    = 0;

  for (CeedInt q = 0; q < block->Q[axis]; q++, row += stride) {
    const CeedScalar rest = axis ? Integrate(block, out, in, axis, i, j, row) : *row;

    sum += FactorEntry(out->axes[axis], q, i[axis]) * FactorEntry(in->axes[axis], q, j[axis]) * rest;
  }
  return sum;
}

// Entry (i, j) of the matrix of the element whose D for one input component is at `response`.
static CeedScalar EntryOf(const Block *block, const Batch *batch, const CeedScalar *response, CeedInt out_comp,
                          CeedInt i, CeedInt j) {
  if (block->program->problem->points) return BlockEntryAtPoints(block, batch, response, out_comp, i, j);
  const Node row = NodeOf(block, &block->out_basis, i), column = NodeOf(block, &block->in_basis, j);
  CeedScalar entry = 0;

  for (const Factors *in = column.range->terms; in < column.range->terms + column.range->num_terms; in++) {
    for (const Factors *out = row.range->terms; out < row.range->terms + row.range->num_terms; out++) {
      entry += Integrate(block, out, in, block->num_axes, row.indices, column.indices,
                         response + ResponseOffset(block, in->direction, out->direction, out_comp, batch->row_length));
    }
  }
  return entry * ScaleOfNode(block->out_basis.order, i) * ScaleOfNode(block->in_basis.order, j);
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

  for (CeedInt l = 0; l < batch->count; l++) {
    const CeedInt e = BatchElement(batch, l);

    for (const Coupling *coupling = FirstCoupling(&diagonal->couplings, e); coupling < end && coupling->elem == e;
         coupling++) {
      if (coupling->in_comp != column->in_comp) continue;
      const CeedScalar entry =
          EntryOf(block, batch, StepInput(step, batch) + l, coupling->out_comp, coupling->out_node, coupling->in_node);

      AddTo(&batch->operands->result.data[coupling->destination], coupling->coefficient * entry, batch->is_shared);
    }
  }
}

// Adds an element matrix's own diagonal entry by entry, where no sum factorises: at points, with no basis or with two.
static void RunEntries(const Step *step, Batch *batch) {
  const Column       *column         = step->data;
  const Block        *block          = column->diagonal->block;
  CeedElemRestriction rstr           = block->out->rstr;
  const bool          is_point_block = block->program->problem->action == ACTION_POINT_BLOCK;
  const CeedInt       e = batch->first, first = block->out->basis ? 0 : batch->first_point;
  const CeedInt       end = first + (block->out->basis ? rstr->elem_size : batch->num_points);

  for (CeedInt c = is_point_block ? 0 : column->in_comp; c < (is_point_block ? rstr->num_comp : column->in_comp + 1);
       c++) {
    for (CeedInt i = first; i < end; i++) {
      const CeedScalar entry = EntryOf(block, batch, StepInput(step, batch), c, i, i);

      for (CeedInt m = i - 1; m <= i + 1; m++) {
        const int coefficient = RestrictionCoefficient(rstr, e, i, m);

        if (!coefficient) continue;
        const CeedSize index =
            is_point_block ? RestrictionPointBlockStart(rstr, e, m) + (CeedSize)c * rstr->num_comp + column->in_comp
                           : RestrictionIndex(rstr, e, c, m);

        AddTo(&batch->operands->result.data[index], (CeedScalar)(coefficient * coefficient) * entry, batch->is_shared);
      }
    }
  }
}

static void AddColumnStep(StepFunction run, Column column, Place response) {
  Block *block = column.diagonal->block;

  ProgramAddStep(block->program, (Step){run, response, .data = ProgramKeep(block->program, &column, sizeof column)});
  BlockUseTables(block);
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

  if (diagonal->couplings.count) AddColumnStep(RunCouplings, (Column){diagonal, in_comp}, response);
  if (!diagonal->couplings.is_aligned) return;
  if (program->problem->points && !BlockHasOneBasis(block)) {
    AddColumnStep(RunEntries, (Column){diagonal, in_comp}, response);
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
