// A basis is written down once, as a chain of contractions from nodes to points. Its transpose is that chain backwards.
#include "backends/cpu/steps/basis.h"

#include "backends/cpu/steps/contraction.h"

// The longest chain has the nine contractions of values and gradients in three dimensions.
enum { MAX_LINKS = 9 };

typedef struct {
  LineMatrix matrix;
  CeedSize   outer, inner;
  Array      from, to;
  bool       is_in_planes;               // The strides of the arrays are those of z, which is not its axis.
  bool       starts_plane, starts_cube;  // It may go together with the next link, or the next two.
} Link;

typedef struct {
  Program  *program;
  CeedBasis basis;
  CeedInt   num_comp;
  Array     nodal, values, derivative;
  CeedSize  direction_stride;
  Link      links[MAX_LINKS];
  int       num_links;
} Chain;

static const Array fresh = {{0}, 0};

static bool  IsSame(Array a, Array b) { return a.place.buffer == b.place.buffer && a.place.offset == b.place.offset; }
static Array Moved(Array array, CeedSize count) { return (Array){Shifted(array.place, count), array.stride}; }
static Array DirectionOf(const Chain *chain, Array array, int d) { return Moved(array, d * chain->direction_stride); }

// Contracts along `axis`. The faster axes already have Q entries, and the slower ones as many as the factor takes. The
// result goes to `to`, which may be `fresh` for a new buffer.
static Array Contract(Chain *chain, LineMatrix factor, int axis, Array from, Array to) {
  CeedBasis      basis = chain->basis;
  const CeedSize outer = chain->num_comp * Power(factor.num_in, basis->dim - 1 - axis);
  const CeedSize inner = chain->program->width * Power(basis->Q, axis);

  if (!to.place.buffer) to = (Array){ProgramAddBuffer(chain->program, outer * basis->Q * inner), 0};
  chain->links[chain->num_links++] =
      (Link){factor, outer, inner, from, to, .is_in_planes = axis < 2 && (from.stride || to.stride)};
  return to;
}

// After the link along `axis`, which is number `position` of those with one matrix.
static void MarkMultiAxis(Chain *chain, int axis, int position) {
  if (axis == 1) chain->links[chain->num_links - 2].starts_plane = true;
  if (position == 2) chain->links[chain->num_links - 3].starts_cube = true;
}

// Interpolates once and differentiates at the points.
static void LinkCollocated(Chain *chain) {
  CeedBasis basis  = chain->basis;
  Array     values = chain->nodal;

  for (int axis = 0; axis < basis->dim && !basis->is_collocated; axis++) {
    values = Contract(chain, BasisFactor(basis, CEED_EVAL_INTERP, 0, axis), axis, values,
                      axis == basis->dim - 1 ? chain->values : fresh);
    MarkMultiAxis(chain, axis, axis);
  }
  // The transpose then starts with the planes, which cannot add.
  for (int k = 0; k < basis->dim && chain->derivative.place.buffer; k++) {
    const int axis = (k + 2) % basis->dim;

    Contract(chain, LineMatrixOf(basis->is_collocated ? basis->derivative : basis->collocated_grad, basis->Q, basis->Q),
             axis, values, DirectionOf(chain, chain->derivative, axis));
    MarkMultiAxis(chain, axis, k);
  }
}

// Takes each derivative from the nodal values, sharing the contractions that come before it.
static void LinkDirect(Chain *chain) {
  CeedBasis basis  = chain->basis;
  Array     values = chain->nodal, derivatives[MAX_AXES];

  for (int axis = 0; axis < basis->dim; axis++) {
    const bool is_last = axis == basis->dim - 1;

    for (int d = 0; d <= axis; d++) {
      derivatives[d] =
          Contract(chain, BasisFactor(basis, CEED_EVAL_GRAD, d, axis), axis, d == axis ? values : derivatives[d],
                   is_last ? DirectionOf(chain, chain->derivative, d) : fresh);
    }
    if (is_last && !chain->values.place.buffer) return;
    values =
        Contract(chain, BasisFactor(basis, CEED_EVAL_INTERP, 0, axis), axis, values, is_last ? chain->values : fresh);
  }
}

static void LinkDenseMode(Chain *chain, CeedEvalMode mode, Array array) {
  CeedBasis     basis          = chain->basis;
  const CeedInt num_directions = BasisNumDirections(basis, mode);
  const CeedInt together = basis->num_comp == 1 ? num_directions : 1;  // Directions that are adjacent in the array.

  for (CeedInt d = 0; d < num_directions && array.place.buffer; d += together) {
    const LineMatrix block = LineMatrixOf(BasisFactor(basis, mode, d, 0).values, together * basis->Q, basis->P);

    chain->links[chain->num_links++] =
        (Link){block, chain->num_comp, chain->program->width, chain->nodal, .to = DirectionOf(chain, array, d)};
  }
}

static void LinkDense(Chain *chain) {
  LinkDenseMode(chain, CEED_EVAL_INTERP, chain->values);
  LinkDenseMode(chain, BasisDerivativeMode(chain->basis), chain->derivative);
}

// Vector instructions in an even-odd contraction of one line, with its loads and stores.
static CeedSize LineCost(CeedSize num_in, CeedSize num_out) { return num_in * num_out / 2 + 2 * (num_in + num_out); }

static bool PrefersCollocated(CeedBasis basis, const PointArrays *arrays) {
  if (basis->is_collocated || !arrays->derivative.buffer) return true;
  if (!basis->collocated_grad) return false;
  CeedSize collocated = basis->dim * Power(basis->Q, basis->dim - 1) * LineCost(basis->Q, basis->Q), direct = 0;

  for (int axis = 0; axis < basis->dim; axis++) {
    const CeedSize cost = Power(basis->Q, axis) * Power(basis->P, basis->dim - 1 - axis) * LineCost(basis->P, basis->Q);

    collocated += cost;
    direct += cost * (axis + 1 + (axis < basis->dim - 1 || arrays->values.buffer));
  }
  return collocated < direct;
}

// Backwards, a link adds if its target already holds something: the QFunction's values, or a later link's result.
static bool IsWrittenBefore(const Chain *chain, int l) {
  const Array target = chain->links[l].from;

  for (int later = l + 1; later < chain->num_links; later++) {
    if (IsSame(chain->links[later].from, target)) return true;
  }
  return IsSame(chain->values, target);
}

static Matrix *MatrixOf(const Chain *chain, const Link *link, bool is_transposed) {
  return ProgramMatrix(chain->program, is_transposed ? LineMatrixTransposed(link->matrix) : link->matrix);
}

// Adds `count` links from `l` on as one step, if that is possible.
static bool AddMultiAxisLinks(const Chain *chain, int l, int count, bool is_transposed) {
  if (l < 0 || !(count == 2 ? chain->links[l].starts_plane : chain->links[l].starts_cube)) return false;
  if (is_transposed && IsWrittenBefore(chain, l + count - 1)) return false;
  const Link         *first = &chain->links[l], *last = first + count - 1;
  const bool          is_gradient = IsSame(first->from, last->from);
  const MultiAxisKind kind        = !is_gradient    ? MULTI_AXIS_INTERPOLATION
                                    : is_transposed ? MULTI_AXIS_GRADIENT_TRANSPOSE
                                                    : MULTI_AXIS_GRADIENT;
  const MultiAxis     axes        = {kind, count, count == 2 ? last->outer : chain->num_comp, chain->direction_stride};
  const Array         to          = is_gradient ? chain->derivative : last->to;

  return AddMultiAxis(chain->program, MatrixOf(chain, first, is_transposed), axes, is_transposed ? to : first->from,
                      is_transposed ? first->from : to);
}

static void AddLink(const Chain *chain, int l, bool is_transposed) {
  const Link    *link       = &chain->links[l];
  const CeedInt  num_parts  = link->is_in_planes ? chain->basis->Q : 1;
  const CeedSize plane_size = chain->program->row_length;

  for (CeedInt k = 0; k < num_parts; k++) {
    Array from = link->from, to = link->to;

    if (link->is_in_planes) {
      from = (Array){Shifted(from.place, k * (from.stride ? from.stride : plane_size)), 0};
      to   = (Array){Shifted(to.place, k * to.stride), 0};
    }
    AddContraction(chain->program, MatrixOf(chain, link, is_transposed), link->outer / num_parts, link->inner,
                   is_transposed ? to : from, is_transposed ? from : to, is_transposed && IsWrittenBefore(chain, l));
  }
}

static void AddChain(const Chain *chain, bool is_transposed) {
  for (int k = 0, count; k < chain->num_links; k += count) {
    const int l = is_transposed ? chain->num_links - 1 - k : k;

    for (count = MAX_AXES; count > 1; count--) {
      if (AddMultiAxisLinks(chain, is_transposed ? l - count + 1 : l, count, is_transposed)) break;
    }
    if (count == 1) AddLink(chain, l, is_transposed);
  }
}

Place AddNodalBuffer(Program *program, const PointArrays *arrays) {
  CeedBasis basis = arrays->eval->basis;

  if (!basis || (basis->is_collocated && arrays->values.buffer && !program->problem->points)) return arrays->values;
  return ProgramAddBuffer(program, (CeedSize)basis->num_comp * basis->num_nodes * program->width);
}

void AddBasis(Program *program, const PointArrays *arrays, CeedTransposeMode t_mode, Place nodal) {
  CeedBasis      basis     = arrays->eval->basis;
  const CeedSize row       = program->row_length;
  const bool     in_planes = program->num_planes > 1;
  const CeedInt  together =
      in_planes ? 1 : (CeedInt)SizeMax(1, program->tuning->batch.chain_bytes / (row * (CeedSize)sizeof(CeedScalar)));
  const CeedSize plane = in_planes ? basis->num_comp * row : 0;

  for (CeedInt c = 0; c < basis->num_comp && !program->err; c += together) {
    Chain chain = {.program          = program,
                   .basis            = basis,
                   .num_comp         = (CeedInt)SizeMin(together, basis->num_comp - c),
                   .nodal            = {Shifted(nodal, (CeedSize)c * basis->num_nodes * program->width), 0},
                   .values           = {Shifted(arrays->values, c * row), plane},
                   .derivative       = {Shifted(arrays->derivative, c * row), basis->dim * plane},
                   .direction_stride = basis->num_comp * row};

    if (!basis->is_tensor) LinkDense(&chain);
    else if (PrefersCollocated(basis, arrays)) LinkCollocated(&chain);
    else LinkDirect(&chain);
    AddChain(&chain, t_mode == CEED_TRANSPOSE);
  }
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
