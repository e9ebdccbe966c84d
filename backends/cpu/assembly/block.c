#include "backends/cpu/assembly/block.h"

#include <stdlib.h>
#include <string.h>

static bool AreEqual(CeedInt count, const CeedInt *a, const CeedInt *b) { return !memcmp(a, b, count * sizeof *a); }

static bool HaveSameAxes(const FactoredBasis *a, const FactoredBasis *b) {
  return a->num_axes == b->num_axes && AreEqual(a->num_axes, a->Q, b->Q);
}

static bool HaveSameOrder(const NodeOrder *a, const NodeOrder *b) {
  if (!a || !b) return a == b;
  if (a->num_nodes != b->num_nodes || !AreEqual(a->num_nodes, a->places, b->places)) return false;
  for (CeedInt n = 0; n < a->num_nodes; n++) {
    if (ScaleOfNode(a, n) != ScaleOfNode(b, n)) return false;
  }
  return true;
}

static bool HaveSameNodes(const FactoredBasis *a, const FactoredBasis *b) {
  if (a->num_blocks != b->num_blocks || !HaveSameOrder(a->order, b->order)) return false;
  for (int r = 0; r < a->num_blocks; r++) {
    if (!AreEqual(a->num_axes, a->blocks[r].P, b->blocks[r].P)) return false;
  }
  return true;
}

// With one axis, matrices are one dense product. A diagonal pairs each node with itself, so it needs the same order and
// ranges on both sides, as two tensor bases have wherever it pairs any.
static bool UsesFactors(const Block *block, CeedBasis in_basis, CeedBasis out_basis) {
  const FactoredBasis *in = FactoredBasisOf(in_basis), *out = FactoredBasisOf(out_basis);

  if (!HaveSameAxes(in, out)) return false;
  if (block->program->problem->action == ACTION_MATRIX) return in->num_axes > 1;
  if (in->is_tensor && out->is_tensor && !in->order && !out->order) return true;
  return block->in->basis && block->out->basis && HaveSameNodes(in, out);
}

static LineMatrix DenseFactorOf(Program *program, const Direction *direction) {
  CeedBasis         basis  = direction->field->basis;
  const CeedScalar *values = NULL;

  if (!program->err && ProgramCheck(program, BasisDenseMatrix(basis, direction->field->mode, &values))) {
    values += (CeedSize)direction->index * basis->num_points * basis->num_nodes;
  }
  return LineMatrixOf(values, basis->num_points, basis->num_nodes);
}

// One range with a term for each direction: the dense matrix, or the identity if the group has no basis.
static BlockBasis WholeBasisOf(const Block *block, const Group *group) {
  const CeedInt count = group->rstr->elem_size, *Q = block->Q;
  NodeTerms     range = {{0, count, {group->basis ? count : Q[0], Q[1], Q[2]}},
                         PROGRAM_NEW(block->program, group->num_directions, Factors),
                         group->num_directions};

  for (int d = 0; range.terms && d < group->num_directions; d++) {
    range.terms[d].direction = d;
    for (int axis = 0; axis < block->num_axes; axis++) {
      range.terms[d].axes[axis] =
          group->basis ? DenseFactorOf(block->program, &group->directions[d]) : LineMatrixOf(NULL, Q[axis], Q[axis]);
    }
  }
  return (BlockBasis){{range}, .num_ranges = 1};
}

static NodeTerms TermsOf(Program *program, const Group *group, const FactoredBasis *basis, int block) {
  NodeTerms range = {basis->blocks[block], .terms = PROGRAM_NEW(program, group->num_directions, Factors)};

  for (int d = 0; range.terms && d < group->num_directions; d++) {
    const Direction *direction = &group->directions[d];

    for (const BasisTerm *term = basis->terms; term < basis->terms + basis->num_terms; term++) {
      if (term->block != block || term->direction != direction->index) continue;
      if (term->is_derivative != FieldIsDerivative(direction->field)) continue;
      range.terms[range.num_terms++] = (Factors){d, {term->factors[0], term->factors[1], term->factors[2]}};
    }
  }
  return range;
}

static BlockBasis BlockBasisOf(const Block *block, const Group *group, bool uses_factors) {
  if (!uses_factors || !group->basis) return WholeBasisOf(block, group);
  const FactoredBasis *factored = FactoredBasisOf(group->basis);
  BlockBasis           basis    = {.num_ranges = factored->num_blocks, .order = factored->order};

  for (int r = 0; r < basis.num_ranges; r++) basis.ranges[r] = TermsOf(block->program, group, factored, r);
  return basis;
}

void BlockFactorize(Block *block) {
  CeedBasis  in           = block->in->basis ? block->in->basis : block->out->basis;
  CeedBasis  out          = block->out->basis ? block->out->basis : in;
  const bool uses_factors = in && UsesFactors(block, in, out);

  block->num_axes = uses_factors ? FactoredBasisOf(in)->num_axes : 1;
  for (int axis = 0; axis < block->num_axes; axis++) {
    block->Q[axis] = uses_factors ? FactoredBasisOf(in)->Q[axis] : block->program->problem->num_points;
  }
  block->in_basis  = BlockBasisOf(block, block->in, uses_factors);
  block->out_basis = BlockBasisOf(block, block->out, uses_factors);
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

static KernelMatrix **ProductsOf(const Block *block, const NodeTerms *in, const NodeTerms *out) {
  KernelMatrix **products =
      PROGRAM_NEW(block->program, in->num_terms * out->num_terms * block->num_axes, KernelMatrix *);
  KernelMatrix **product = products;

  for (int a = 0; products && a < in->num_terms; a++) {
    for (int b = 0; b < out->num_terms; b++) {
      for (int axis = 0; axis < block->num_axes; axis++) {
        *product++ = ProductOf(block->program, out->terms[b].axes[axis], in->terms[a].axes[axis]);
      }
    }
  }
  return products;
}

PartialSums BlockPartialSums(Block *block, int in_range, int out_range, Place response, CeedInt out_comp) {
  const NodeTerms *in = &block->in_basis.ranges[in_range], *out = &block->out_basis.ranges[out_range];
  KernelMatrix  ***products = &block->products[in_range][out_range];
  const int        count    = in->num_terms * out->num_terms;

  if (!*products) *products = ProductsOf(block, in, out);
  PartialSum *list = PROGRAM_NEW(block->program, count, PartialSum);

  for (int t = 0; list && t < count; t++) {
    const int a = in->terms[t / out->num_terms].direction, b = out->terms[t % out->num_terms].direction;

    list[t] = (PartialSum){Shifted(response, ResponseOffset(block, a, b, out_comp, block->program->row_length)),
                           *products + t * block->num_axes};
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
  const CeedSize inner   = SizeOfAxes(block->Q, 0, axis) * program->width;
  PartialSums    sums    = {PROGRAM_NEW(program, partials.count, PartialSum), 0, axis, 0};

  for (int t = 0; sums.list && t < partials.count; t++) {
    const PartialSum *partial = &partials.list[t];
    KernelMatrix     *matrix  = partial->products[axis];
    int               s       = 0;

    while (s < sums.count && !NeedSameProducts(&sums.list[s], partial, axis)) s++;
    const bool add = s < sums.count;

    sums.outer = partials.outer * (matrix ? matrix->num_out : block->Q[axis]);
    if (!add) {
      const Place place = !axis && result.buffer ? result : ProgramAddBuffer(program, sums.outer * inner);

      sums.list[sums.count++] = (PartialSum){place, partial->products};
    }
    AddContraction(program, matrix, matrix ? partials.outer : sums.outer, inner, (Array){partial->place, 0},
                   (Array){sums.list[s].place, 0}, add);
  }
  return sums;
}
