#include "support/random_space.h"

CeedInt IntegerPower(CeedInt base, CeedInt exponent) { return exponent ? base * IntegerPower(base, exponent - 1) : 1; }

static CeedInt DomainTotalPoints(const Domain *domain) {
  return domain->point_offsets[domain->num_elem] - domain->point_offsets[0];
}

void DomainScatterPoints(Domain *domain, bool in_order) {
  const CeedInt num_elem = domain->num_elem, most = domain->num_points;
  CeedInt      *offsets = domain->point_offsets = Scratch(num_elem * (most + 1) + 1, sizeof *offsets);

  offsets[0] = num_elem + 1;
  for (CeedInt e = 0; e < num_elem; e++)
    offsets[e + 1] = offsets[e] + (e == 0 ? most : e == 1 ? 0 : RandomBelow(most + 1));
  const CeedInt total = DomainTotalPoints(domain);

  for (CeedInt p = 0; p < total; p++) offsets[offsets[0] + p] = p;
  if (!in_order) Shuffle(total, total, &offsets[offsets[0]]);
  domain->coordinates = RandomArray(total * domain->dim);
}

CeedInt DomainNumPoints(const Domain *domain, CeedInt e) {
  return domain->point_offsets ? domain->point_offsets[e + 1] - domain->point_offsets[e] : domain->num_points;
}

// Tensor elements stand two abreast; others form a chain. Returns the number of nodes.
static CeedInt NumberGrid(Space *space) {
  const CeedInt dim = IsTensorKind(space->spec.basis) ? space->domain->dim : 1, num_elem = space->domain->num_elem;
  const CeedInt P = dim > 1 ? space->spec.P : space->elem_size, step = P > 1 ? P - 1 : 1;
  const CeedInt abreast = dim > 1 && num_elem > 1 ? 2 : 1;
  const CeedInt num_x = (abreast - 1) * step + P, num_y = (num_elem - 1) / abreast * step + P;
  CeedInt      *cells = Identity(num_elem);

  if (space->spec.numbering == SHUFFLED) Shuffle(num_elem, num_elem, cells);
  for (CeedInt e = 0; e < num_elem; e++) {
    for (CeedInt n = 0; n < space->elem_size; n++) {
      const CeedInt x = cells[e] % abreast * step + n % P, y = cells[e] / abreast * step + n / P % P, z = n / P / P;

      space->offsets[e * space->elem_size + n] = dim == 1 ? cells[e] * step + n : (z * num_y + y) * num_x + x;
    }
  }
  return dim == 1 ? num_y : num_x * num_y * IntegerPower(P, dim - 2);
}

// Leaves gaps between the first nodes, so that the first elements reach far into the vector. Returns the new count.
static CeedInt SpreadFirstNodes(Space *space, CeedInt num_nodes) {
  enum { GAP = 15 };
  const CeedInt num_spread = num_nodes / 8;

  for (CeedInt i = 0; i < space->domain->num_elem * space->elem_size; i++) {
    space->offsets[i] += GAP * (space->offsets[i] < num_spread ? space->offsets[i] : num_spread);
  }
  return num_nodes + GAP * num_spread;
}

static CeedInt NumberAtRandom(Space *space) {
  const CeedInt size = space->elem_size, num_nodes = size + 1 + space->domain->num_elem * size / 2;
  CeedInt      *pool = Identity(num_nodes);

  for (CeedInt e = 0; e < space->domain->num_elem; e++) {
    CeedInt *nodes = &space->offsets[e * size];

    Shuffle(num_nodes, size, pool);
    for (CeedInt n = 0; n < size; n++) {
      const bool repeats = space->spec.numbering == REPEATING && n > 0 && (n == size - 1 || !RandomBelow(4));

      nodes[n] = repeats ? nodes[RandomBelow(n)] : pool[n];
    }
  }
  return num_nodes;
}

static void DrawOffsets(Space *space) {
  const CeedInt count = space->domain->num_elem * space->elem_size, num_comp = space->spec.num_comp;

  space->offsets       = Scratch(count, sizeof *space->offsets);
  const bool is_grid   = space->spec.numbering == GRID || space->spec.numbering == SHUFFLED;
  CeedInt    num_nodes = is_grid ? NumberGrid(space) : NumberAtRandom(space);

  if (space->spec.numbering == SHUFFLED) num_nodes = SpreadFirstNodes(space, num_nodes);
  space->l_size      = (CeedSize)num_nodes * num_comp;
  space->comp_stride = space->spec.layout == SEPARATE ? num_nodes : 1;
  for (CeedInt i = 0; space->spec.layout == INTERLACED && i < count; i++) space->offsets[i] *= num_comp;
}

// The corners of a tridiagonal matrix are drawn too, since the library must ignore them.
static void DrawTransforms(Space *space) {
  const CeedInt count = 3 * space->domain->num_elem * space->elem_size;

  space->transforms = Scratch(count, sizeof *space->transforms);
  for (CeedInt i = 0; i < count; i++) {
    if (space->spec.orientation == TRIDIAGONAL) space->transforms[i] = (CeedInt8)(RandomBelow(4) - 1);
    else if (i % 3 == 1) space->transforms[i] = space->spec.orientation == SIGNS && RandomBelow(2) ? -1 : 1;
  }
}

static CeedFESpace FunctionSpace(BasisKind kind) {
  return kind == DENSE_HDIV ? CEED_FE_SPACE_HDIV : kind == DENSE_HCURL ? CEED_FE_SPACE_HCURL : CEED_FE_SPACE_H1;
}

Space SpaceDraw(const Domain *domain, SpaceCase spec) {
  Space space = {.spec = spec, .domain = domain, .elem_size = spec.basis == NO_BASIS ? domain->num_points : spec.P};

  if (IsTensorKind(spec.basis)) space.elem_size = IntegerPower(spec.P, domain->dim);
  if (spec.structure.kind)
    space.elem_size = StructureNumNodes(&spec.structure, FunctionSpace(spec.basis), domain->dim, spec.P);
  if (spec.layout == INTERLACED || spec.layout == SEPARATE) DrawOffsets(&space);
  else if (spec.layout == AT_POINTS) space.l_size = (CeedSize)DomainTotalPoints(domain) * spec.num_comp;
  else space.l_size = (CeedSize)domain->num_elem * space.elem_size * spec.num_comp;
  DrawTransforms(&space);
  return space;
}

static void CreateOffsetRestriction(Ceed ceed, Space *space) {
  const CeedInt num_elem = space->domain->num_elem, size = space->elem_size, num_comp = space->spec.num_comp;

  if (space->spec.orientation == UNORIENTED) {
    CeedElemRestrictionCreate(ceed, num_elem, size, num_comp, space->comp_stride, space->l_size, CEED_MEM_HOST,
                              CEED_COPY_VALUES, space->offsets, &space->rstr);
  } else if (space->spec.orientation == TRIDIAGONAL) {
    CeedElemRestrictionCreateCurlOriented(ceed, num_elem, size, num_comp, space->comp_stride, space->l_size,
                                          CEED_MEM_HOST, CEED_COPY_VALUES, space->offsets, space->transforms,
                                          &space->rstr);
  } else {
    bool *flips = Scratch(num_elem * size, sizeof *flips);

    for (CeedInt i = 0; i < num_elem * size; i++) flips[i] = space->transforms[3 * i + 1] < 0;
    CeedElemRestrictionCreateOriented(ceed, num_elem, size, num_comp, space->comp_stride, space->l_size, CEED_MEM_HOST,
                                      CEED_COPY_VALUES, space->offsets, flips, &space->rstr);
  }
}

static void CreateRestriction(Ceed ceed, Space *space) {
  const Domain *domain   = space->domain;
  const CeedInt num_comp = space->spec.num_comp, interlaced[3] = {num_comp, 1, space->elem_size * num_comp};

  if (space->offsets) {
    CreateOffsetRestriction(ceed, space);
  } else if (space->spec.layout == AT_POINTS) {
    CeedElemRestrictionCreateAtPoints(ceed, domain->num_elem, DomainTotalPoints(domain), num_comp, space->l_size,
                                      CEED_MEM_HOST, CEED_COPY_VALUES, domain->point_offsets, &space->rstr);
  } else {
    CeedElemRestrictionCreateStrided(ceed, domain->num_elem, space->elem_size, num_comp, space->l_size,
                                     space->spec.layout == USER_STRIDES ? interlaced : CEED_STRIDES_BACKEND,
                                     &space->rstr);
    CeedElemRestrictionGetLLayout(space->rstr, space->strides);
  }
}

static void CreateRandomTensorBasis(Ceed ceed, Space *space) {
  const CeedInt P = space->spec.P, Q = space->domain->Q;
  CeedScalar   *interp = RandomMatrix(Q, P), *grad = RandomMatrix(Q, P), *points = RandomArray(Q);

  for (CeedInt q = 0; q < Q; q++) {
    points[q] = (2 * q + 1 + points[q] / 2) / Q - 1;  // Apart, so that evaluation at other points is well conditioned.
    if (space->spec.basis == SINGULAR) interp[q * P] = interp[q * P + P - 1];
  }
  CeedBasisCreateTensorH1(ceed, space->domain->dim, space->spec.num_comp, P, Q, interp, grad, points, RandomArray(Q),
                          &space->basis);
}

static void CreateDenseBasis(Ceed ceed, Space *space) {
  static const CeedElemTopology simplices[] = {CEED_TOPOLOGY_LINE, CEED_TOPOLOGY_TRIANGLE, CEED_TOPOLOGY_TET};
  const BasisKind               kind        = space->spec.basis;
  const CeedInt                 dim = space->domain->dim, P = space->spec.P, Q = space->domain->num_points;
  // Each has room for the most directions that any space has.
  const CeedScalar *interp = RandomMatrix(dim * Q, P), *derivative = RandomMatrix(dim * Q, P);

  (kind == DENSE_H1     ? CeedBasisCreateH1
   : kind == DENSE_HDIV ? CeedBasisCreateHdiv
                        : CeedBasisCreateHcurl)(ceed, simplices[dim - 1], space->spec.num_comp, P, Q, interp,
                                                derivative, NULL, RandomArray(Q), &space->basis);
}

void SpaceCreateObjects(Ceed ceed, Space *space) {
  const SpaceCase *spec = &space->spec;

  CreateRestriction(ceed, space);
  if (spec->basis == NO_BASIS) {
    space->basis = CEED_BASIS_NONE;
  } else if (spec->basis == GAUSS || spec->basis == LOBATTO) {
    CeedBasisCreateTensorH1Lagrange(ceed, space->domain->dim, spec->num_comp, spec->P, space->domain->Q,
                                    spec->basis == GAUSS ? CEED_GAUSS : CEED_GAUSS_LOBATTO, &space->basis);
  } else if (IsTensorKind(spec->basis)) {
    CreateRandomTensorBasis(ceed, space);
  } else if (spec->structure.kind) {
    space->basis =
        StructuredBasis(ceed, &spec->structure, FunctionSpace(spec->basis), space->domain->dim, spec->num_comp, spec->P,
                        HasProducts(&spec->structure) ? space->domain->Q : space->domain->num_points);
  } else {
    CreateDenseBasis(ceed, space);
  }
}

void SpaceDestroy(Space *space) {
  CeedElemRestrictionDestroy(&space->rstr);
  CeedBasisDestroy(&space->basis);
}

CeedInt SpaceNumNodes(const Space *space, CeedInt e) {
  return space->spec.layout == AT_POINTS ? DomainNumPoints(space->domain, e) : space->elem_size;
}

CeedInt SpaceNumDirections(const Space *space, CeedEvalMode mode) {
  const bool is_vector_valued = space->spec.basis == DENSE_HDIV || space->spec.basis == DENSE_HCURL;

  if (mode == CEED_EVAL_GRAD || (mode == CEED_EVAL_INTERP && is_vector_valued)) return space->domain->dim;
  return mode == CEED_EVAL_CURL && space->domain->dim == 3 ? 3 : 1;
}

CeedSize SpaceIndex(const Space *space, CeedInt e, CeedInt c, CeedInt n) {
  const CeedInt *points = space->domain->point_offsets;

  if (space->offsets) return space->offsets[e * space->elem_size + n] + c * space->comp_stride;
  if (space->spec.layout == AT_POINTS) return points[points[e] + n] * space->spec.num_comp + c;
  return n * space->strides[0] + c * space->strides[1] + e * space->strides[2];
}
