// A basis is written down once, as a chain of contractions from nodes to points. Its transpose is that chain backwards.
#include "backends/cpu/basis.h"

#include "backends/cpu/contraction.h"

// The longest chain has the nine contractions of values and gradients in three dimensions.
enum { MAX_LINKS = 9 };

// Components go through a chain together as long as one array of them all is no larger than this.
enum { CHAIN_BYTES = 4096 };

typedef struct {
  LineMatrix matrix;
  CeedSize   outer, inner;
  Place      from, to;
} Link;

typedef struct {
  Program  *program;
  CeedBasis basis;
  CeedInt   num_comp;
  Place     nodal, values, derivative;
  CeedSize  direction_stride;
  Link      links[MAX_LINKS];
  int       num_links;
} Chain;

static bool IsSamePlace(Place a, Place b) { return a.buffer == b.buffer && a.offset == b.offset; }

static Place Direction(const Chain *chain, Place array, int d) { return Shifted(array, d * chain->direction_stride); }

// Contracts along `axis`. The faster axes already have Q entries, and the slower ones have `num_slow`. The result goes
// to `to`, or to a new buffer if that is no place.
static Place Contract(Chain *chain, const CeedScalar *values, int axis, CeedInt num_slow, Place from, Place to) {
  CeedBasis      basis = chain->basis;
  const CeedSize outer = chain->num_comp * Power(num_slow, basis->dim - 1 - axis);
  const CeedSize inner = chain->program->width * Power(basis->Q, axis);

  if (!to.buffer) to = ProgramAddBuffer(chain->program, outer * basis->Q * inner);
  chain->links[chain->num_links++] = (Link){LineMatrixOf(values, basis->Q, num_slow), outer, inner, from, to};
  return to;
}

// Interpolates once and differentiates at the points.
static void LinkCollocated(Chain *chain) {
  CeedBasis basis  = chain->basis;
  Place     values = chain->nodal;

  for (int axis = 0; axis < basis->dim && !basis->is_collocated; axis++) {
    values =
        Contract(chain, basis->interp, axis, basis->P, values, axis == basis->dim - 1 ? chain->values : (Place){0});
  }
  // The transpose then starts along y, where adding to partly filled vectors would cost most.
  for (int k = 0; k < basis->dim && chain->derivative.buffer; k++) {
    const int axis = (k + 2) % basis->dim;

    Contract(chain, basis->is_collocated ? basis->derivative : basis->collocated_grad, axis, basis->Q, values,
             Direction(chain, chain->derivative, axis));
  }
}

// Takes each derivative from the nodal values, sharing the contractions that come before it.
static void LinkDirect(Chain *chain) {
  CeedBasis basis  = chain->basis;
  Place     values = chain->nodal, derivatives[MAX_AXES];

  for (int axis = 0; axis < basis->dim; axis++) {
    const bool is_last = axis == basis->dim - 1;

    for (int d = 0; d <= axis; d++) {
      derivatives[d] =
          Contract(chain, d == axis ? basis->derivative : basis->interp, axis, basis->P,
                   d == axis ? values : derivatives[d], is_last ? Direction(chain, chain->derivative, d) : (Place){0});
    }
    if (is_last && !chain->values.buffer) return;
    values = Contract(chain, basis->interp, axis, basis->P, values, is_last ? chain->values : (Place){0});
  }
}

static void LinkDenseMode(Chain *chain, const CeedScalar *matrix, CeedInt num_directions, Place array) {
  CeedBasis     basis    = chain->basis;
  const CeedInt together = basis->num_comp == 1 ? num_directions : 1;  // Directions that are adjacent in the array.

  for (CeedInt d = 0; d < num_directions && array.buffer; d += together) {
    const LineMatrix block = LineMatrixOf(matrix + (CeedSize)d * basis->Q * basis->P, together * basis->Q, basis->P);

    chain->links[chain->num_links++] =
        (Link){block, chain->num_comp, chain->program->width, chain->nodal, Direction(chain, array, d)};
  }
}

static void LinkDense(Chain *chain) {
  CeedBasis          basis = chain->basis;
  const CeedEvalMode mode  = basis->space == CEED_FE_SPACE_H1     ? CEED_EVAL_GRAD
                             : basis->space == CEED_FE_SPACE_HDIV ? CEED_EVAL_DIV
                                                                  : CEED_EVAL_CURL;

  LinkDenseMode(chain, basis->interp, BasisNumDirections(basis, CEED_EVAL_INTERP), chain->values);
  LinkDenseMode(chain, basis->derivative, BasisNumDirections(basis, mode), chain->derivative);
}

// Vector instructions in an even-odd contraction of one line, with its loads and stores.
static CeedSize LineCost(CeedSize num_in, CeedSize num_out) { return num_in * num_out / 2 + 2 * (num_in + num_out); }

static bool PrefersCollocated(CeedBasis basis, const Space *space) {
  if (basis->is_collocated || !space->derivative.buffer) return true;
  if (!basis->collocated_grad) return false;
  CeedSize collocated = basis->dim * Power(basis->Q, basis->dim - 1) * LineCost(basis->Q, basis->Q), direct = 0;

  for (int axis = 0; axis < basis->dim; axis++) {
    const CeedSize cost = Power(basis->Q, axis) * Power(basis->P, basis->dim - 1 - axis) * LineCost(basis->P, basis->Q);

    collocated += cost;
    direct += cost * (axis + 1 + (axis < basis->dim - 1 || space->values.buffer));
  }
  return collocated < direct;
}

// Backwards, a link adds if its target already holds something: the QFunction's values, or a later link's result.
static bool IsWrittenBefore(const Chain *chain, int l) {
  const Place target = chain->links[l].from;

  for (int later = l + 1; later < chain->num_links; later++) {
    if (IsSamePlace(chain->links[later].from, target)) return true;
  }
  return IsSamePlace(chain->values, target);
}

static void AddChain(const Chain *chain, CeedTransposeMode t_mode) {
  Program *program = chain->program;

  for (int k = 0; k < chain->num_links; k++) {
    const int   l    = t_mode == CEED_TRANSPOSE ? chain->num_links - 1 - k : k;
    const Link *link = &chain->links[l];

    if (t_mode == CEED_TRANSPOSE) {
      AddContraction(program, ProgramMatrix(program, LineMatrixTransposed(link->matrix)), link->outer, link->inner,
                     link->to, link->from, IsWrittenBefore(chain, l));
    } else {
      AddContraction(program, ProgramMatrix(program, link->matrix), link->outer, link->inner, link->from, link->to,
                     false);
    }
  }
}

Place AddNodalBuffer(Program *program, const Space *space) {
  CeedBasis basis = space->field->basis;

  if (!basis || (basis->is_collocated && space->values.buffer && !program->problem->points)) return space->values;
  return ProgramAddBuffer(program, (CeedSize)basis->num_comp * basis->num_nodes * program->width);
}

void AddBasis(Program *program, const Space *space, CeedTransposeMode t_mode, Place nodal) {
  CeedBasis      basis    = space->field->basis;
  const CeedSize row      = program->row_length;
  const CeedInt  together = (CeedInt)SizeMax(1, CHAIN_BYTES / (row * (CeedSize)sizeof(CeedScalar)));

  for (CeedInt c = 0; c < basis->num_comp && !program->err; c += together) {
    Chain chain = {.program          = program,
                   .basis            = basis,
                   .num_comp         = (CeedInt)SizeMin(together, basis->num_comp - c),
                   .nodal            = Shifted(nodal, (CeedSize)c * basis->num_nodes * program->width),
                   .values           = Shifted(space->values, c * row),
                   .derivative       = Shifted(space->derivative, c * row),
                   .direction_stride = basis->num_comp * row};

    if (!basis->is_tensor) LinkDense(&chain);
    else if (PrefersCollocated(basis, space)) LinkCollocated(&chain);
    else LinkDirect(&chain);
    AddChain(&chain, t_mode);
  }
}
