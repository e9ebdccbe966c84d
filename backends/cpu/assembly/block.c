#include "backends/cpu/assembly/block.h"

#include <stdlib.h>

static bool HaveSameAxes(CeedBasis a, CeedBasis b) { return BasisNumAxes(a) == BasisNumAxes(b) && a->Q == b->Q; }

static LineMatrix FactorOf(const Block *block, const Direction *direction, int axis) {
  CeedBasis         basis  = direction->field->basis;
  const CeedScalar *values = NULL;

  if (!basis) return LineMatrixOf(NULL, block->Q, block->Q);
  if (BasisNumAxes(basis) == block->num_axes) return BasisFactor(basis, direction->field->mode, direction->index, axis);
  if (!block->program->err && ProgramCheck(block->program, BasisDenseMatrix(basis, direction->field->mode, &values))) {
    values += (CeedSize)direction->index * basis->num_points * basis->num_nodes;
  }
  return LineMatrixOf(values, basis->num_points, basis->num_nodes);
}

static Factors *FactorsOf(const Block *block, const Group *group) {
  Factors *factors = PROGRAM_NEW(block->program, group->num_directions, Factors);

  for (int d = 0; factors && d < group->num_directions; d++) {
    for (int axis = 0; axis < block->num_axes; axis++)
      factors[d].axes[axis] = FactorOf(block, &group->directions[d], axis);
  }
  return factors;
}

void BlockFactorize(Block *block) {
  CeedBasis  in         = block->in->basis ? block->in->basis : block->out->basis;
  CeedBasis  out        = block->out->basis ? block->out->basis : in;
  const bool factorises = in && HaveSameAxes(in, out);

  block->num_axes    = factorises ? BasisNumAxes(in) : 1;
  block->Q           = factorises ? in->Q : block->program->problem->num_points;
  block->in_factors  = FactorsOf(block, block->in);
  block->out_factors = FactorsOf(block, block->out);
}

// Entry ((i, j), q) of the product is out[q][i] in[q][j], with all pairs (i, j) for a matrix and only i = j for a
// diagonal. Returns NULL for the identity, or after an error.
static KernelMatrix *ProductOf(Program *program, LineMatrix out, LineMatrix in) {
  const bool    is_diagonal = program->problem->action != ACTION_MATRIX;
  const CeedInt Q = in.num_out, num_pairs = is_diagonal ? in.num_in : out.num_in * in.num_in;
  CeedScalar   *values;

  if ((is_diagonal && !out.values && !in.values) || program->err) return NULL;
  if (!ProgramCheck(program, CEED_NEW(program->problem->ceed, (CeedSize)num_pairs * Q, &values))) return NULL;
  for (CeedInt pair = 0; pair < num_pairs; pair++) {
    const CeedInt i = is_diagonal ? pair : pair / in.num_in, j = pair % in.num_in;

    for (CeedInt q = 0; q < Q; q++) values[(CeedSize)pair * Q + q] = FactorEntry(out, q, i) * FactorEntry(in, q, j);
  }
  KernelMatrix *matrix = ProgramMatrix(program, LineMatrixOf(values, num_pairs, Q));

  free(values);
  return matrix;
}

static void FindProducts(Block *block) {
  const int      num_in = block->in->num_directions, num_out = block->out->num_directions;
  KernelMatrix **product = block->products =
      PROGRAM_NEW(block->program, num_in * num_out * block->num_axes, KernelMatrix *);

  for (int a = 0; product && a < num_in; a++) {
    for (int b = 0; b < num_out; b++) {
      for (int axis = 0; axis < block->num_axes; axis++) {
        *product++ = ProductOf(block->program, block->out_factors[b].axes[axis], block->in_factors[a].axes[axis]);
      }
    }
  }
}

PartialSums BlockPartialSums(Block *block, Place response, CeedInt out_comp) {
  const int num_out = block->out->num_directions, count = block->in->num_directions * num_out;

  if (!block->products) FindProducts(block);
  PartialSum *list = PROGRAM_NEW(block->program, count, PartialSum);

  for (int t = 0; list && t < count; t++) {
    list[t] = (PartialSum){
        Shifted(response, ResponseOffset(block, t / num_out, t % num_out, out_comp, block->program->row_length)),
        &block->products[t * block->num_axes]};
  }
  return (PartialSums){list, list ? count : 0, block->num_axes, 1};
}

static bool NeedSameProducts(const PartialSum *a, const PartialSum *b, int num_axes) {
  for (int axis = 0; axis < num_axes; axis++) {
    if (a->products[axis] != b->products[axis]) return false;
  }
  return true;
}

PartialSums BlockContract(const Block *block, PartialSums partials, Place result) {
  Program       *program = block->program;
  const int      axis    = partials.num_axes - 1;
  const CeedSize inner   = Power(block->Q, axis) * program->width;
  PartialSums    sums    = {PROGRAM_NEW(program, partials.count, PartialSum), 0, axis, 0};

  for (int t = 0; sums.list && t < partials.count; t++) {
    const PartialSum *partial = &partials.list[t];
    KernelMatrix     *matrix  = partial->products[axis];
    int               s       = 0;

    while (s < sums.count && !NeedSameProducts(&sums.list[s], partial, axis)) s++;
    const bool add = s < sums.count;

    sums.outer = partials.outer * (matrix ? matrix->num_out : block->Q);
    if (!add) {
      const Place place = !axis && result.buffer ? result : ProgramAddBuffer(program, sums.outer * inner);

      sums.list[sums.count++] = (PartialSum){place, partial->products};
    }
    AddContraction(program, matrix, matrix ? partials.outer : sums.outer, inner, (Array){partial->place, 0},
                   (Array){sums.list[s].place, 0}, add);
  }
  return sums;
}
