// Most elements of a batch need the same entries, such as those between the nodes that an orientation mixes. So each
// entry is integrated once, for all the lanes.
#include "backends/cpu/assembly/couplings.h"

#include <stdlib.h>

#include "backends/cpu/assembly/points.h"
#include "core/atomic.h"

struct BatchCouplings {
  Block    *block;
  Coupling *list;    // By batch, and then by entry. Each `elem` is a lane.
  CeedSize *starts;  // For each batch, and for the end.
};

static int ByEntry(const void *left, const void *right) {
  const Coupling *a = left, *b = right;

  if (a->in_comp != b->in_comp) return a->in_comp - b->in_comp;
  if (a->out_comp != b->out_comp) return a->out_comp - b->out_comp;
  return a->in_node != b->in_node ? a->in_node - b->in_node : a->out_node - b->out_node;
}

// The first coupling of element `e` or of a later element.
static CeedSize FirstCoupling(const Couplings *couplings, CeedInt e) {
  CeedSize low = 0;

  for (CeedSize high = couplings->count; low < high;) {
    const CeedSize middle = (low + high) / 2;

    if (couplings->list[middle].elem < e) low = middle + 1;
    else high = middle;
  }
  return low;
}

// Writes the couplings of one batch to `list`, and counts them.
static CeedSize ListBatch(const Program *program, const Couplings *couplings, CeedInt batch, Coupling *list) {
  const CeedSize first = (CeedSize)batch * program->width;
  CeedSize       count = 0;

  for (CeedInt l = 0; l < SizeMin(program->width, program->problem->num_elem - first); l++) {
    const CeedInt e = ElementAt(program->order.elements, first + l);

    for (CeedSize k = FirstCoupling(couplings, e); k < couplings->count && couplings->list[k].elem == e; k++) {
      list[count]        = couplings->list[k];
      list[count++].elem = l;
    }
  }
  qsort(list, count, sizeof *list, ByEntry);
  return count;
}

BatchCouplings *BatchCouplingsCreate(Block *block, const Couplings *couplings) {
  if (!couplings->count) return NULL;
  Program  *program = block->program;
  Coupling *list    = PROGRAM_NEW(program, couplings->count, Coupling);
  CeedSize *starts  = PROGRAM_NEW(program, (CeedSize)program->num_batches + 1, CeedSize);

  for (CeedInt b = 0; starts && b < program->num_batches; b++) {
    starts[b + 1] = starts[b] + ListBatch(program, couplings, b, list + starts[b]);
  }
  return ProgramKeep(program, &(BatchCouplings){block, list, starts}, sizeof(BatchCouplings));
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

// weights[q] = scale out[q][i] in[q][j]. Each axis multiplies out the faster ones, in place and so from the back.
static void WriteWeights(const Block *block, const Factors *out, const CeedInt *i, const Factors *in, const CeedInt *j,
                         CeedScalar scale, CeedScalar *weights) {
  CeedSize size = 1;

  weights[0] = scale;
  for (int axis = 0; axis < block->num_axes; size *= block->Q[axis++]) {
    for (CeedInt q = block->Q[axis] - 1; q >= 0; q--) {
      const CeedScalar factor = FactorEntry(out->axes[axis], q, i[axis]) * FactorEntry(in->axes[axis], q, j[axis]);

      for (CeedSize k = 0; k < size; k++) weights[q * size + k] = factor * weights[k];
    }
  }
}

// Puts a coupling's entry of each element's matrix in `entries`, after which there is room for a weight at each point.
static void Integrate(const Block *block, Batch *batch, const CeedScalar *response, const Coupling *coupling,
                      CeedScalar *entries) {
  const CeedInt    width = block->program->width, i = coupling->out_node, j = coupling->in_node;
  const Node       row = NodeOf(block, &block->out_basis, i), column = NodeOf(block, &block->in_basis, j);
  const CeedScalar scale   = ScaleOfNode(block->out_basis.order, i) * ScaleOfNode(block->in_basis.order, j);
  Product          product = {.a           = entries + width,
                              .c           = entries,
                              .num_rows    = 1,
                              .depth       = block->program->problem->num_points,
                              .num_columns = width,
                              .b_stride    = width};

  for (const Factors *in = column.range->terms; in < column.range->terms + column.range->num_terms; in++) {
    for (const Factors *out = row.range->terms; out < row.range->terms + row.range->num_terms; out++) {
      WriteWeights(block, out, row.indices, in, column.indices, scale, entries + width);
      product.b =
          response + ResponseOffset(block, in->direction, out->direction, coupling->out_comp, batch->row_length);
      batch->kernels->product(&product, &batch->cursor);
      product.add = true;
    }
  }
}

// The step's `outer` is the input component.
static void RunCouplings(const Step *step, Batch *batch) {
  const BatchCouplings *couplings = step->data;
  const Block          *block     = couplings->block;
  const Coupling       *first     = couplings->list + couplings->starts[batch->index];
  const Coupling       *end       = couplings->list + couplings->starts[batch->index + 1];
  const CeedScalar     *response  = StepInput(step, batch);
  CeedScalar           *entries   = StepOutput(step, batch);

  for (const Coupling *c = first; c < end; c++) {
    if (c->in_comp != step->outer) continue;
    if (block->program->problem->points) {
      *entries = BlockEntryAtPoints(block, batch, response, c->out_comp, c->out_node, c->in_node);
    } else if (c == first || ByEntry(c - 1, c)) {
      Integrate(block, batch, response, c, entries);
    }
    AddTo(&batch->operands->result.data[c->destination], (CeedScalar)c->coefficient * entries[c->elem],
          batch->is_shared);
  }
}

void AddCouplings(const BatchCouplings *couplings, CeedInt in_comp, Place response) {
  Program    *program = couplings->block->program;
  const Place work    = ProgramAddBuffer(program, program->width + program->row_length / program->width);

  ProgramAddStep(program, (Step){RunCouplings, response, work, .outer = in_comp, .data = couplings});
  BlockUseTables(couplings->block);
}
