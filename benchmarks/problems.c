#include "problems.h"

#include <math.h>
#include <stdlib.h>

#include "physics.h"

#define PHYSICS(name) \
  { name, name##_loc }

// bp1 to bp6 are the bake-off problems of the Center for Efficient Exascale Discretizations.
const Problem problems[] = {
    {"bp1", SHAPE_HEX, 1, CEED_EVAL_INTERP, 1, PHYSICS(BuildMass), PHYSICS(Mass1), false},
    {"bp2", SHAPE_HEX, 3, CEED_EVAL_INTERP, 1, PHYSICS(BuildMass), PHYSICS(Mass3), false},
    {"bp3", SHAPE_HEX, 1, CEED_EVAL_GRAD, 6, PHYSICS(BuildDiffusion), PHYSICS(Diffusion1), false},
    {"bp4", SHAPE_HEX, 3, CEED_EVAL_GRAD, 6, PHYSICS(BuildDiffusion), PHYSICS(Diffusion3), false},
    {"bp5", SHAPE_HEX, 1, CEED_EVAL_GRAD, 6, PHYSICS(BuildDiffusion), PHYSICS(Diffusion1), true},
    {"bp6", SHAPE_HEX, 3, CEED_EVAL_GRAD, 6, PHYSICS(BuildDiffusion), PHYSICS(Diffusion3), true},
    {"mesh", SHAPE_HEX, 1, CEED_EVAL_GRAD, 0, {NULL, NULL}, PHYSICS(DiffusionFromMesh), false},
    {"solid", SHAPE_HEX, 3, CEED_EVAL_GRAD, 19, PHYSICS(BuildSolid), PHYSICS(Solid), false},
    {"tet", SHAPE_TET, 1, CEED_EVAL_GRAD, 6, PHYSICS(BuildDiffusion), PHYSICS(Diffusion1), false},
    {"curl", SHAPE_TET, 1, CEED_EVAL_CURL, 12, PHYSICS(BuildMaxwell), PHYSICS(Maxwell), false},
    {"mass2d", SHAPE_QUAD, 1, CEED_EVAL_INTERP, 1, PHYSICS(BuildMass2d), PHYSICS(Mass1), false},
    {"diffusion2d", SHAPE_QUAD, 1, CEED_EVAL_GRAD, 3, PHYSICS(BuildDiffusion2d), PHYSICS(Diffusion2d), false},
};
const int num_problems = sizeof problems / sizeof *problems;

// The sizes of quadrature rules on a tetrahedron that are exact to twice the degree.
static const CeedInt tet_points[] = {0, 4, 14, 24, 46, 81, 122};

static bool IsCurl(const Problem *problem) { return problem->mode == CEED_EVAL_CURL; }

CeedInt ProblemMaxDegree(const Problem *problem) { return IsCurl(problem) ? 4 : problem->shape == SHAPE_TET ? 6 : 31; }

Case CaseCreate(Ceed ceed, const Problem *problem, CeedInt degree, double num_unknowns, Order order) {
  Case         c     = {.problem = problem, .degree = degree, .mesh = {problem->shape, order, 1}};
  const double nodes = pow(num_unknowns / problem->num_comp, 1.0 / MeshDimension(c.mesh));
  const double edges = cbrt(num_unknowns / (degree * (3 * degree * degree + 3 * degree + 1)));

  c.mesh.n      = (CeedInt)fmax(1, round(IsCurl(problem) ? edges : (nodes - 1) / degree));
  c.coordinates = MeshCoordinates(ceed, c.mesh);
  c.vertex_rstr = MeshVertices(ceed, c.mesh);
  c.rstr = IsCurl(problem) ? MeshEdges(ceed, c.mesh, degree) : MeshNodes(ceed, c.mesh, degree, problem->num_comp);
  return c;
}

// The linear basis is the true one. Others have matrices of the true size, filled with noise, which costs the same.
static CeedBasis TetBasis(Ceed ceed, CeedElemRestriction rstr, CeedInt Q, bool is_curl) {
  CeedInt   P, num_comp;
  CeedBasis basis;

  CeedElemRestrictionGetElementSize(rstr, &P);
  CeedElemRestrictionGetNumComponents(rstr, &num_comp);
  CeedScalar *values = Allocate(3 * Q * P, sizeof *values), *derivative = Allocate(3 * Q * P, sizeof *derivative);
  CeedScalar *points = Allocate(3 * Q, sizeof *points), *weights = Allocate(Q, sizeof *weights);

  for (CeedInt i = 0; i < Q; i++) weights[i] = (1 + 0.5 * Noise(i)) / (6 * Q);
  for (CeedInt i = 0; i < 3 * Q * P; i++) {
    values[i]     = Noise(i + 3 * Q * P);
    derivative[i] = P > 4 ? Noise(i) : (i % P == i / (Q * P) + 1) - (i % P == i / (Q * P));
  }
  (is_curl ? CeedBasisCreateHcurl : CeedBasisCreateH1)(ceed, CEED_TOPOLOGY_TET, num_comp, P, Q, values, derivative,
                                                       points, weights, &basis);
  free(values);
  free(derivative);
  free(points);
  free(weights);
  return basis;
}

static CeedBasis BasisFor(Ceed ceed, const Case *c, bool of_vertices) {
  const Problem *problem = c->problem;
  const CeedInt  dim     = MeshDimension(c->mesh);
  CeedBasis      basis;

  if (problem->shape == SHAPE_TET) {
    return TetBasis(ceed, of_vertices ? c->vertex_rstr : c->rstr, tet_points[c->degree],
                    IsCurl(problem) && !of_vertices);
  }
  CeedBasisCreateTensorH1Lagrange(ceed, dim, of_vertices ? dim : problem->num_comp, of_vertices ? 2 : c->degree + 1,
                                  c->degree + (problem->is_collocated ? 1 : 2),
                                  problem->is_collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS, &basis);
  return basis;
}

static void AddGeometry(const Case *c, CeedQFunction qf) {
  CeedQFunctionAddInput(qf, "dx", MeshDimension(c->mesh) * MeshDimension(c->mesh), CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "weight", 1, CEED_EVAL_WEIGHT);
}

static void SetGeometry(const Case *c, CeedOperator op, CeedVector coordinates) {
  CeedOperatorSetField(op, "dx", c->vertex_rstr, c->vertex_basis, coordinates);
  CeedOperatorSetField(op, "weight", CEED_ELEMRESTRICTION_NONE, c->vertex_basis, CEED_VECTOR_NONE);
}

void CasePrepare(Ceed ceed, Case *c) {
  const CeedInt size = c->problem->stored_size;
  CeedInt       num_elem, Q;
  CeedQFunction qf;
  CeedOperator  op;

  c->vertex_basis = BasisFor(ceed, c, true);
  c->basis        = BasisFor(ceed, c, false);
  if (!size) return;
  CeedElemRestrictionGetNumElements(c->rstr, &num_elem);
  CeedBasisGetNumQuadraturePoints(c->basis, &Q);
  CeedElemRestrictionCreateStrided(ceed, num_elem, Q, size, (CeedSize)num_elem * Q * size, CEED_STRIDES_BACKEND,
                                   &c->stored_rstr);
  CeedElemRestrictionCreateVector(c->stored_rstr, &c->stored, NULL);
  CeedQFunctionCreateInterior(ceed, 1, c->problem->build.function, c->problem->build.source, &qf);
  AddGeometry(c, qf);
  CeedQFunctionAddOutput(qf, "stored", size, CEED_EVAL_NONE);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  SetGeometry(c, op, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "stored", c->stored_rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, c->coordinates, c->stored, CEED_REQUEST_IMMEDIATE);
  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
}

static CeedQFunction ApplyFunction(Ceed ceed, const Case *c) {
  const Problem *problem = c->problem;
  const CeedInt  size    = problem->num_comp * (problem->mode == CEED_EVAL_INTERP ? 1 : MeshDimension(c->mesh));
  CeedQFunction  qf;

  CeedQFunctionCreateInterior(ceed, 1, problem->apply.function, problem->apply.source, &qf);
  if (IsCurl(problem)) {
    CeedQFunctionAddInput(qf, "u values", size, CEED_EVAL_INTERP);
    CeedQFunctionAddOutput(qf, "v values", size, CEED_EVAL_INTERP);
  }
  CeedQFunctionAddInput(qf, "u", size, problem->mode);
  CeedQFunctionAddOutput(qf, "v", size, problem->mode);
  if (problem->stored_size) {
    CeedQFunctionAddInput(qf, "stored", problem->stored_size, CEED_EVAL_NONE);
  } else {
    AddGeometry(c, qf);
  }
  return qf;
}

CeedOperator CaseOperator(Ceed ceed, const Case *c, bool has_writable_context) {
  static const char *const active[] = {"u", "v", "u values", "v values"};
  CeedScalar               lame[]   = {1.2, 0.8};
  CeedQFunction            qf       = ApplyFunction(ceed, c);
  CeedQFunctionContext     context;
  CeedOperator             op;

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof lame, lame);
  CeedQFunctionSetContext(qf, context);
  CeedQFunctionSetContextWritable(qf, has_writable_context);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  for (int i = 0; i < (IsCurl(c->problem) ? 4 : 2); i++)
    CeedOperatorSetField(op, active[i], c->rstr, c->basis, CEED_VECTOR_ACTIVE);
  if (c->stored) {
    CeedOperatorSetField(op, "stored", c->stored_rstr, CEED_BASIS_NONE, c->stored);
  } else {
    SetGeometry(c, op, c->coordinates);
  }
  CeedQFunctionContextDestroy(&context);
  CeedQFunctionDestroy(&qf);
  return op;
}

static double NumNodes(CeedElemRestriction rstr) {
  CeedInt num_elem, elem_size;

  CeedElemRestrictionGetNumElements(rstr, &num_elem);
  CeedElemRestrictionGetElementSize(rstr, &elem_size);
  return (double)num_elem * elem_size;
}

double CaseGeometryBytes(const Case *c) {
  CeedSize length;

  CeedVectorGetLength(c->stored ? c->stored : c->coordinates, &length);
  return (double)length * sizeof(CeedScalar) + (c->stored ? 0 : NumNodes(c->vertex_rstr) * sizeof(CeedInt));
}

double CaseIndexBytes(const Case *c) {
  return NumNodes(c->rstr) * (double)(sizeof(CeedInt) + (IsCurl(c->problem) ? 3 : 0));
}

void CaseDestroy(Case *c) {
  CeedElemRestrictionDestroy(&c->vertex_rstr);
  CeedElemRestrictionDestroy(&c->rstr);
  CeedElemRestrictionDestroy(&c->stored_rstr);
  CeedVectorDestroy(&c->coordinates);
  CeedVectorDestroy(&c->stored);
  CeedBasisDestroy(&c->vertex_basis);
  CeedBasisDestroy(&c->basis);
}
