// A basis is listed once, as a sequence of contractions from nodes to points. Its transpose is that sequence backwards.
#include "backends/cpu/steps/basis.h"

#include "backends/cpu/steps/contraction.h"
#include "backends/cpu/steps/transfer.h"

typedef struct {
  LineMatrix matrix;
  CeedSize   outer, inner;
  Array      from, to;
  bool       adds;                       // An earlier contraction has written `to`.
  bool       is_in_planes;               // The arrays' strides are between z planes, and the axis is x or y.
  bool       starts_plane, starts_cube;  // A multi-axis kernel may merge it with the next one, or two.
} Contraction;

typedef struct {
  Program             *program;
  const FactoredBasis *basis;
  CeedInt              num_comp;
  Array                nodal, values, derivative;
  CeedSize             direction_stride;
  // With one axis, a term is one contraction. Bases with more axes have far fewer terms.
  Contraction list[MAX_TERMS];
  int         count;
  bool        is_written[2][MAX_AXES];  // For each direction of the values, and of the derivative.
} Sequence;

static const Array fresh = {{0}, 0};

static bool  IsSame(Array a, Array b) { return a.place.buffer == b.place.buffer && a.place.offset == b.place.offset; }
static Array Moved(Array array, CeedSize count) { return (Array){Shifted(array.place, count), array.stride}; }

static Array NodesOf(const Sequence *sequence, int block) {
  return Moved(sequence->nodal, (CeedSize)sequence->basis->blocks[block].first * sequence->program->width);
}

// The array to which a term belongs, which is `fresh` if no field has its mode.
static Array TargetOfTerm(const Sequence *sequence, const BasisTerm *term) {
  const Array array = term->is_derivative ? sequence->derivative : sequence->values;

  return array.place.buffer ? Moved(array, term->direction * sequence->direction_stride) : fresh;
}

static bool IsWanted(const Sequence *sequence, const BasisTerm *term) {
  return TargetOfTerm(sequence, term).place.buffer;
}

// Contracts along `axis`. The faster axes already have Q entries, and the slower ones those in `sizes`. The result is
// the whole of `term`, or if that is NULL goes to a new buffer.
static Array Contract(Sequence *sequence, LineMatrix factor, int axis, const CeedInt *sizes, Array from,
                      const BasisTerm *term) {
  const FactoredBasis *basis = sequence->basis;
  const CeedSize       outer = sequence->num_comp * SizeOfAxes(sizes, axis + 1, basis->num_axes);
  const CeedSize       inner = sequence->program->width * SizeOfAxes(basis->Q, 0, axis);
  Array                to    = term ? TargetOfTerm(sequence, term) : fresh;
  const bool           adds  = term && sequence->is_written[term->is_derivative][term->direction];

  if (term) sequence->is_written[term->is_derivative][term->direction] = true;
  if (!to.place.buffer) to = (Array){ProgramAddBuffer(sequence->program, outer * factor.num_out * inner), 0};
  sequence->list[sequence->count++] =
      (Contraction){factor, outer, inner, from, to, adds, .is_in_planes = axis < 2 && (from.stride || to.stride)};
  return to;
}

// Marks where a multi-axis kernel may start, after listing the contraction along `axis`. `position` counts the earlier
// contractions of the same interpolation or gradient.
static void MarkMultiAxis(Sequence *sequence, int axis, int position) {
  if (axis == 1) sequence->list[sequence->count - 2].starts_plane = true;
  if (position == 2) sequence->list[sequence->count - 3].starts_cube = true;
}

// Interpolates a block once and differentiates it at the points. `first` and `last` are among the block's terms.
static void ListCollocatedBlock(Sequence *sequence, const BasisTerm *first, const BasisTerm *last) {
  const FactoredBasis *basis  = sequence->basis;
  Array                values = NodesOf(sequence, last->block);
  // The multi-axis kernels put the derivative along each axis in the direction of that number.
  const bool is_gradient = basis->num_blocks == 1 && first[0].axis == 0 && first[1].axis == 1;

  for (int axis = 0; axis < basis->num_axes && !basis->is_collocated; axis++) {
    values = Contract(sequence, last->factors[axis], axis, basis->blocks[last->block].P, values,
                      axis == basis->num_axes - 1 ? last : NULL);
    MarkMultiAxis(sequence, axis, axis);
  }
  // The order in 3D is z, x, y. The transposed x-y kernel then runs first, as it must: it overwrites its output.
  for (int k = 0; k < basis->num_axes && sequence->derivative.place.buffer; k++) {
    const int axis = (k + 2) % basis->num_axes;

    for (const BasisTerm *term = first; term < last; term++) {
      if (term->axis == axis) Contract(sequence, term->collocated, axis, basis->Q, values, term);
    }
    if (is_gradient) MarkMultiAxis(sequence, axis, k);
  }
}

// A block's last term is that of its values.
static void ListCollocated(Sequence *sequence) {
  const BasisTerm *first = sequence->basis->terms, *end = first + sequence->basis->num_terms;

  for (const BasisTerm *last = first; last < end; last++) {
    if (last->is_derivative) continue;
    ListCollocatedBlock(sequence, first, last);
    first = last + 1;
  }
}

// Returns the product of `factor` and `from`, which it lists unless an earlier term has needed it.
static Array ContractOnce(Sequence *sequence, LineMatrix factor, int axis, const CeedInt *sizes, Array from) {
  for (const Contraction *known = sequence->list; known < sequence->list + sequence->count; known++) {
    if (known->matrix.values == factor.values && IsSame(known->from, from)) return known->to;
  }
  return Contract(sequence, factor, axis, sizes, from, NULL);
}

// Takes each term from the nodal values.
static void ListDirect(Sequence *sequence) {
  const FactoredBasis *basis = sequence->basis;
  const int            last  = basis->num_axes - 1;

  for (const BasisTerm *term = basis->terms; term < basis->terms + basis->num_terms; term++) {
    const CeedInt *P     = basis->blocks[term->block].P;
    Array          array = NodesOf(sequence, term->block);

    if (!IsWanted(sequence, term)) continue;
    for (int axis = 0; axis < last; axis++) array = ContractOnce(sequence, term->factors[axis], axis, P, array);
    Contract(sequence, term->factors[last], last, P, array, term);
  }
}

// Whether both the matrix and the result of `next` directly follow those of `first`.
static bool Continues(const Contraction *first, const Contraction *next) {
  const LineMatrix matrix = first->matrix;

  return IsSame(next->from, first->from) && next->adds == first->adds && first->outer == 1 &&
         IsSame(next->to, Moved(first->to, matrix.num_out * first->inner)) &&
         next->matrix.values == matrix.values + (CeedSize)matrix.num_out * matrix.out_stride;
}

// The directions of a single component are adjacent, so with one axis, one product makes several.
static void MergeDirections(Sequence *sequence) {
  Contraction *last = sequence->list;

  for (const Contraction *next = last + 1; next < sequence->list + sequence->count; next++) {
    if (Continues(last, next)) last->matrix.num_out += next->matrix.num_out;
    else *++last = *next;
  }
  sequence->count = (int)(last + 1 - sequence->list);
}

static CeedSize CostOf(const Sequence *sequence) {
  CeedSize cost = 0;

  for (const Contraction *c = sequence->list; c < sequence->list + sequence->count; c++) {
    cost += c->outer * c->inner * LineCost(c->matrix);
  }
  return cost;
}

static bool CanDifferentiateAtPoints(const FactoredBasis *basis) {
  for (const BasisTerm *term = basis->terms; term < basis->terms + basis->num_terms; term++) {
    if (term->is_derivative && !term->collocated.values) return false;
  }
  return true;
}

// Lists the cheaper of the two ways. The buffers of the other are never used, and take no memory.
static void List(Sequence *sequence) {
  const FactoredBasis *basis      = sequence->basis;
  Sequence             collocated = *sequence;

  if (basis->is_collocated || (basis->num_axes > 1 && !sequence->derivative.place.buffer)) {
    ListCollocated(sequence);
    return;
  }
  ListDirect(sequence);
  if (basis->num_axes == 1) MergeDirections(sequence);
  if (!CanDifferentiateAtPoints(basis)) return;
  ListCollocated(&collocated);
  if (CostOf(&collocated) < CostOf(sequence)) *sequence = collocated;
}

// In the transpose, a contraction adds if its target already holds the QFunction's values or another's result.
static bool IsWrittenBefore(const Sequence *sequence, int l) {
  const Array target = sequence->list[l].from;

  for (int later = l + 1; later < sequence->count; later++) {
    if (IsSame(sequence->list[later].from, target)) return true;
  }
  return target.place.buffer == sequence->values.place.buffer;
}

static KernelMatrix *MatrixOf(const Sequence *sequence, const Contraction *contraction, bool is_transposed) {
  return ProgramMatrix(sequence->program,
                       is_transposed ? LineMatrixTransposed(contraction->matrix) : contraction->matrix);
}

// Adds `count` contractions from `l` on as one step. Returns false if no kernel can do that.
static bool TryMultiAxis(const Sequence *sequence, int l, int count, bool is_transposed) {
  if (l < 0 || !(count == 2 ? sequence->list[l].starts_plane : sequence->list[l].starts_cube)) return false;
  if (is_transposed && IsWrittenBefore(sequence, l + count - 1)) return false;
  const Contraction *first = &sequence->list[l], *last = first + count - 1;
  KernelMatrix      *matrix = MatrixOf(sequence, first, is_transposed);

  for (const Contraction *next = first + 1; next <= last; next++) {
    if (MatrixOf(sequence, next, is_transposed) != matrix) return false;
  }
  const bool          is_gradient = IsSame(first->from, last->from);
  const MultiAxisKind kind        = !is_gradient    ? MULTI_AXIS_INTERPOLATION
                                    : is_transposed ? MULTI_AXIS_GRADIENT_TRANSPOSE
                                                    : MULTI_AXIS_GRADIENT;
  const MultiAxis     axes = {kind, count, count == 2 ? last->outer : sequence->num_comp, sequence->direction_stride};
  const Array         to   = is_gradient ? sequence->derivative : last->to;

  return AddMultiAxis(sequence->program, matrix, axes, is_transposed ? to : first->from,
                      is_transposed ? first->from : to);
}

static void AddSingleAxis(const Sequence *sequence, int l, bool is_transposed) {
  const Contraction *contraction = &sequence->list[l];
  const CeedInt      num_parts   = contraction->is_in_planes ? sequence->program->num_planes : 1;
  const CeedSize     plane_size  = sequence->program->row_length;

  for (CeedInt k = 0; k < num_parts; k++) {
    Array from = contraction->from, to = contraction->to;

    if (contraction->is_in_planes) {
      from = (Array){Shifted(from.place, k * (from.stride ? from.stride : plane_size)), 0};
      to   = (Array){Shifted(to.place, k * to.stride), 0};
    }
    AddContraction(sequence->program, MatrixOf(sequence, contraction, is_transposed), contraction->outer / num_parts,
                   contraction->inner, is_transposed ? to : from, is_transposed ? from : to,
                   is_transposed ? IsWrittenBefore(sequence, l) : contraction->adds);
  }
}

static void AddSequence(const Sequence *sequence, bool is_transposed) {
  for (int k = 0, count; k < sequence->count; k += count) {
    const int l = is_transposed ? sequence->count - 1 - k : k;

    for (count = MAX_AXES; count > 1; count--) {
      if (TryMultiAxis(sequence, is_transposed ? l - count + 1 : l, count, is_transposed)) break;
    }
    if (count == 1) AddSingleAxis(sequence, l, is_transposed);
  }
}

// The place for nodal values in block order.
static Place AddBlockBuffer(Program *program, CeedBasis basis, CeedInt num_comp, Place values) {
  if (FactoredBasisOf(basis)->is_collocated && values.buffer && !program->problem->points) return values;
  return ProgramAddBuffer(program, (CeedSize)num_comp * basis->num_nodes * program->width);
}

Place AddNodalBuffer(Program *program, const PointArrays *arrays) {
  CeedBasis basis = arrays->eval->basis;

  return basis ? AddBlockBuffer(program, basis, basis->num_comp, arrays->values) : arrays->values;
}

// A contraction takes several components only if nothing lies between them, at the nodes or at the points.
static CeedInt ComponentsTogether(const Program *program, const FactoredBasis *basis) {
  const CeedSize row_bytes = program->row_length * (CeedSize)sizeof(CeedScalar);

  if (program->num_planes > 1 || basis->num_blocks > 1) return 1;
  return (CeedInt)SizeMax(1, program->tuning->batch.component_group_bytes / row_bytes);
}

// The nodal values are in block order.
static void AddContractions(Program *program, CeedBasis basis, CeedInt num_comp, Place values, Place derivative,
                            bool is_transposed, Place nodal) {
  const FactoredBasis *factored = FactoredBasisOf(basis);
  const CeedInt        together = ComponentsTogether(program, factored);
  const CeedSize       row = program->row_length, plane = program->num_planes > 1 ? num_comp * row : 0;

  for (CeedInt c = 0; c < num_comp && !program->err; c += together) {
    Sequence sequence = {
        .program    = program,
        .basis      = factored,
        .num_comp   = (CeedInt)SizeMin(together, num_comp - c),
        .nodal      = {Shifted(nodal, (CeedSize)c * basis->num_nodes * program->width), 0},
        .values     = {Shifted(values, c * row), BasisNumDirections(basis, CEED_EVAL_INTERP) * plane},
        .derivative = {Shifted(derivative, c * row), BasisNumDirections(basis, BasisDerivativeMode(basis)) * plane},
        .direction_stride = num_comp * row};

    List(&sequence);
    AddSequence(&sequence, is_transposed);
  }
}

void AddBasisComponents(Program *program, CeedBasis basis, CeedInt num_comp, Place values, Place derivative,
                        CeedTransposeMode t_mode, Place nodal) {
  const NodeOrder *order         = NodeOrderOf(basis);
  const bool       is_transposed = t_mode == CEED_TRANSPOSE;
  const Place      blocks        = order ? AddBlockBuffer(program, basis, num_comp, values) : nodal;

  if (order && !is_transposed) AddPermutation(program, (Permutation){.order = *order}, num_comp, nodal, blocks);
  AddContractions(program, basis, num_comp, values, derivative, is_transposed, blocks);
  if (order && is_transposed)
    AddPermutation(program, (Permutation){*order, .is_transposed = true}, num_comp, blocks, nodal);
}

void AddBasis(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal) {
  CeedBasis basis = arrays->eval->basis;

  AddContractions(program, basis, basis->num_comp, arrays->values, arrays->derivative, t_mode == CEED_TRANSPOSE, nodal);
}

void AddLinearPlane(Program *program, const Field *field, CeedInt plane, Place nodal, Place out) {
  CeedBasis         basis   = field->basis;
  const LineMatrix *along_x = FactoredBasisOf(basis)->terms[0].factors;  // The slopes, and then the values twice.
  const LinearPlane task    = {.interp           = along_x[1].values,
                               .grad             = along_x[0].values,
                               .Q                = program->num_planes,
                               .z                = plane,
                               .num_comp         = basis->num_comp,
                               .width            = program->width,
                               .direction_stride = basis->num_comp * program->row_length,
                               .is_gradient      = field->mode == CEED_EVAL_GRAD};

  ProgramAddStep(program,
                 (Step){program->kernels->linear_plane, nodal, out, .data = ProgramKeep(program, &task, sizeof task)});
}
