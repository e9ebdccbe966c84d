// A basis is listed once, as a sequence of contractions from nodes to points. Its transpose is that sequence backwards.
#include "backends/cpu/steps/basis.h"

#include "backends/cpu/steps/contraction.h"

// The longest sequence has the nine contractions of values and gradients in three dimensions.
enum { MAX_CONTRACTIONS = 9 };

typedef struct {
  LineMatrix matrix;
  CeedSize   outer, inner;
  Array      from, to;
  bool       is_in_planes;               // The arrays' strides are between z planes, and the axis is x or y.
  bool       starts_plane, starts_cube;  // A multi-axis kernel may merge it with the next one, or two.
} Contraction;

typedef struct {
  Program    *program;
  CeedBasis   basis;
  CeedInt     num_comp;
  Array       nodal, values, derivative;
  CeedSize    direction_stride;
  Contraction list[MAX_CONTRACTIONS];
  int         count;
} Sequence;

static const Array fresh = {{0}, 0};

static bool  IsSame(Array a, Array b) { return a.place.buffer == b.place.buffer && a.place.offset == b.place.offset; }
static Array Moved(Array array, CeedSize count) { return (Array){Shifted(array.place, count), array.stride}; }
static Array DirectionOf(const Sequence *sequence, Array array, int d) {
  return Moved(array, d * sequence->direction_stride);
}

// Contracts along `axis`. The faster axes already have Q entries, and the slower ones as many as the factor takes. The
// result goes to `to`, which may be `fresh` for a new buffer.
static Array Contract(Sequence *sequence, LineMatrix factor, int axis, Array from, Array to) {
  CeedBasis      basis = sequence->basis;
  const CeedSize outer = sequence->num_comp * Power(factor.num_in, basis->dim - 1 - axis);
  const CeedSize inner = sequence->program->width * Power(basis->Q, axis);

  if (!to.place.buffer) to = (Array){ProgramAddBuffer(sequence->program, outer * basis->Q * inner), 0};
  sequence->list[sequence->count++] =
      (Contraction){factor, outer, inner, from, to, .is_in_planes = axis < 2 && (from.stride || to.stride)};
  return to;
}

// Marks where a multi-axis kernel may start, after listing the contraction along `axis`. `position` counts the earlier
// contractions with the same matrix.
static void MarkMultiAxis(Sequence *sequence, int axis, int position) {
  if (axis == 1) sequence->list[sequence->count - 2].starts_plane = true;
  if (position == 2) sequence->list[sequence->count - 3].starts_cube = true;
}

// Interpolates once and differentiates at the points.
static void ListCollocated(Sequence *sequence) {
  CeedBasis basis  = sequence->basis;
  Array     values = sequence->nodal;

  for (int axis = 0; axis < basis->dim && !basis->is_collocated; axis++) {
    values = Contract(sequence, BasisFactor(basis, CEED_EVAL_INTERP, 0, axis), axis, values,
                      axis == basis->dim - 1 ? sequence->values : fresh);
    MarkMultiAxis(sequence, axis, axis);
  }
  // The order in 3D is z, x, y. The transposed x-y kernel then runs first, as it must: it overwrites its output.
  for (int k = 0; k < basis->dim && sequence->derivative.place.buffer; k++) {
    const int axis = (k + 2) % basis->dim;

    Contract(sequence,
             LineMatrixOf(basis->is_collocated ? basis->derivative : basis->collocated_grad, basis->Q, basis->Q), axis,
             values, DirectionOf(sequence, sequence->derivative, axis));
    MarkMultiAxis(sequence, axis, k);
  }
}

// Takes each derivative from the nodal values, sharing the contractions that come before it.
static void ListDirect(Sequence *sequence) {
  CeedBasis basis  = sequence->basis;
  Array     values = sequence->nodal, derivatives[MAX_AXES];

  for (int axis = 0; axis < basis->dim; axis++) {
    const bool is_last = axis == basis->dim - 1;

    for (int d = 0; d <= axis; d++) {
      derivatives[d] =
          Contract(sequence, BasisFactor(basis, CEED_EVAL_GRAD, d, axis), axis, d == axis ? values : derivatives[d],
                   is_last ? DirectionOf(sequence, sequence->derivative, d) : fresh);
    }
    if (is_last && !sequence->values.place.buffer) return;
    values = Contract(sequence, BasisFactor(basis, CEED_EVAL_INTERP, 0, axis), axis, values,
                      is_last ? sequence->values : fresh);
  }
}

static void ListDenseMode(Sequence *sequence, CeedEvalMode mode, Array array) {
  CeedBasis     basis          = sequence->basis;
  const CeedInt num_directions = BasisNumDirections(basis, mode);
  // The directions of a single component are adjacent, and one product makes them all.
  const CeedInt together = sequence->direction_stride == sequence->program->row_length ? num_directions : 1;

  for (CeedInt d = 0; d < num_directions && array.place.buffer; d += together) {
    const LineMatrix block = LineMatrixOf(BasisFactor(basis, mode, d, 0).values, together * basis->Q, basis->P);

    sequence->list[sequence->count++] = (Contraction){block, sequence->num_comp, sequence->program->width,
                                                      sequence->nodal, .to = DirectionOf(sequence, array, d)};
  }
}

static void ListDense(Sequence *sequence) {
  ListDenseMode(sequence, CEED_EVAL_INTERP, sequence->values);
  ListDenseMode(sequence, BasisDerivativeMode(sequence->basis), sequence->derivative);
}

// Vector instructions in an even-odd contraction of one line, with its loads and stores.
static CeedSize LineCost(CeedSize num_in, CeedSize num_out) { return num_in * num_out / 2 + 2 * (num_in + num_out); }

static bool PrefersCollocated(const Sequence *sequence) {
  CeedBasis basis = sequence->basis;

  if (basis->is_collocated || !sequence->derivative.place.buffer) return true;
  if (!basis->collocated_grad) return false;
  CeedSize collocated = basis->dim * Power(basis->Q, basis->dim - 1) * LineCost(basis->Q, basis->Q), direct = 0;

  for (int axis = 0; axis < basis->dim; axis++) {
    const CeedSize cost = Power(basis->Q, axis) * Power(basis->P, basis->dim - 1 - axis) * LineCost(basis->P, basis->Q);

    collocated += cost;
    direct += cost * (axis + 1 + (axis < basis->dim - 1 || sequence->values.place.buffer));
  }
  return collocated < direct;
}

// In the transpose, a contraction adds if its target already holds the QFunction's values or another's result.
static bool IsWrittenBefore(const Sequence *sequence, int l) {
  const Array target = sequence->list[l].from;

  for (int later = l + 1; later < sequence->count; later++) {
    if (IsSame(sequence->list[later].from, target)) return true;
  }
  return IsSame(sequence->values, target);
}

static KernelMatrix *MatrixOf(const Sequence *sequence, const Contraction *contraction, bool is_transposed) {
  return ProgramMatrix(sequence->program,
                       is_transposed ? LineMatrixTransposed(contraction->matrix) : contraction->matrix);
}

// Adds `count` contractions from `l` on as one step. Returns false if no kernel can do that.
static bool TryMultiAxis(const Sequence *sequence, int l, int count, bool is_transposed) {
  if (l < 0 || !(count == 2 ? sequence->list[l].starts_plane : sequence->list[l].starts_cube)) return false;
  if (is_transposed && IsWrittenBefore(sequence, l + count - 1)) return false;
  const Contraction  *first = &sequence->list[l], *last = first + count - 1;
  const bool          is_gradient = IsSame(first->from, last->from);
  const MultiAxisKind kind        = !is_gradient    ? MULTI_AXIS_INTERPOLATION
                                    : is_transposed ? MULTI_AXIS_GRADIENT_TRANSPOSE
                                                    : MULTI_AXIS_GRADIENT;
  const MultiAxis     axes = {kind, count, count == 2 ? last->outer : sequence->num_comp, sequence->direction_stride};
  const Array         to   = is_gradient ? sequence->derivative : last->to;

  return AddMultiAxis(sequence->program, MatrixOf(sequence, first, is_transposed), axes,
                      is_transposed ? to : first->from, is_transposed ? first->from : to);
}

static void AddSingleAxis(const Sequence *sequence, int l, bool is_transposed) {
  const Contraction *contraction = &sequence->list[l];
  const CeedInt      num_parts   = contraction->is_in_planes ? sequence->basis->Q : 1;
  const CeedSize     plane_size  = sequence->program->row_length;

  for (CeedInt k = 0; k < num_parts; k++) {
    Array from = contraction->from, to = contraction->to;

    if (contraction->is_in_planes) {
      from = (Array){Shifted(from.place, k * (from.stride ? from.stride : plane_size)), 0};
      to   = (Array){Shifted(to.place, k * to.stride), 0};
    }
    AddContraction(sequence->program, MatrixOf(sequence, contraction, is_transposed), contraction->outer / num_parts,
                   contraction->inner, is_transposed ? to : from, is_transposed ? from : to,
                   is_transposed && IsWrittenBefore(sequence, l));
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

Place AddNodalBuffer(Program *program, const PointArrays *arrays) {
  CeedBasis basis = arrays->eval->basis;

  if (!basis || (basis->is_collocated && arrays->values.buffer && !program->problem->points)) return arrays->values;
  return ProgramAddBuffer(program, (CeedSize)basis->num_comp * basis->num_nodes * program->width);
}

void AddBasisComponents(Program *program, CeedBasis basis, CeedInt num_comp, Place values, Place derivative,
                        CeedTransposeMode t_mode, Place nodal) {
  const CeedSize row       = program->row_length;
  const bool     in_planes = program->num_planes > 1;
  const CeedInt  together =
      in_planes
           ? 1
           : (CeedInt)SizeMax(1, program->tuning->batch.component_group_bytes / (row * (CeedSize)sizeof(CeedScalar)));
  const CeedSize plane = in_planes ? num_comp * row : 0;

  for (CeedInt c = 0; c < num_comp && !program->err; c += together) {
    Sequence sequence = {.program          = program,
                         .basis            = basis,
                         .num_comp         = (CeedInt)SizeMin(together, num_comp - c),
                         .nodal            = {Shifted(nodal, (CeedSize)c * basis->num_nodes * program->width), 0},
                         .values           = {Shifted(values, c * row), plane},
                         .derivative       = {Shifted(derivative, c * row), basis->dim * plane},
                         .direction_stride = num_comp * row};

    if (!basis->is_tensor) ListDense(&sequence);
    else if (PrefersCollocated(&sequence)) ListCollocated(&sequence);
    else ListDirect(&sequence);
    AddSequence(&sequence, t_mode == CEED_TRANSPOSE);
  }
}

void AddBasis(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal) {
  CeedBasis basis = arrays->eval->basis;

  AddBasisComponents(program, basis, basis->num_comp, arrays->values, arrays->derivative, t_mode, nodal);
}

void AddLinearPlane(Program *program, const Field *field, CeedInt plane, Place nodal, Place out) {
  CeedBasis         basis = field->basis;
  const LinearPlane task  = {.interp           = basis->interp,
                             .grad             = basis->derivative,
                             .Q                = basis->Q,
                             .z                = plane,
                             .num_comp         = basis->num_comp,
                             .width            = program->width,
                             .direction_stride = basis->num_comp * program->row_length,
                             .is_gradient      = field->mode == CEED_EVAL_GRAD};

  ProgramAddStep(program,
                 (Step){program->kernels->linear_plane, nodal, out, .data = ProgramKeep(program, &task, sizeof task)});
}
