// The standard operators, which take any action and order. Bp1 to Bp6 are the bake-off problems of the Center for
// Efficient Exascale Discretizations.
#include "../qfunctions/standard.h"

#include "common.h"

typedef struct {
  Shape        shape;
  CeedInt      num_comp;
  CeedEvalMode mode;         // CEED_EVAL_CURL stands for an H(curl) field with its curl.
  CeedInt      stored_size;  // The values stored at each point; zero if the geometry is recomputed from the vertices.
  Physics      build, apply;
  bool         is_collocated;
} Problem;

// The mesh that comes closest to the wanted number of unknowns.
static Mesh MeshFor(const Job *job, const Problem *problem) {
  const double nodes = pow(job->size / problem->num_comp, 1.0 / ShapeDimension(problem->shape));
  const double n     = problem->mode == CEED_EVAL_CURL ? cbrt(NumNedelecCubes(job)) : (nodes - 1) / job->degree;

  return MeshWithSide((CeedInt)fmax(1, round(n)), problem->shape, BY_TOUCH);
}

static Data VerticesFor(Job *job, const Mesh *mesh) {
  const CeedInt dim      = ShapeDimension(mesh->shape);
  Connectivity  vertices = ConnectLattice(mesh, 1, false);
  Data          x        = {.vector = MoveToVector(job, (CeedSize)dim * vertices.num_nodes,
                                                   VertexCoordinates(mesh, vertices, job->geometry))};

  if (job->order == ORDER_SHUFFLED) ShuffleElements(&vertices);
  x.space = InterlacedSpace(job, vertices, dim, NULL);
  free(vertices.nodes);
  return x;
}

static Space UnknownsFor(Job *job, const Mesh *mesh, const Problem *problem) {
  const bool   is_curl = problem->mode == CEED_EVAL_CURL;
  Connectivity c =
      is_curl ? ConnectNedelec(mesh, job->degree) : ConnectLattice(mesh, job->degree, job->order != ORDER_LEX);

  if (job->order == ORDER_SHUFFLED) ShuffleElements(&c);
  const Space space =
      is_curl ? OrientedSpace(job, mesh, c, NULL, true) : InterlacedSpace(job, c, problem->num_comp, NULL);

  free(c.nodes);
  return space;
}

static CeedVector InputFor(Job *job, Space space) {
  CeedScalar *u = Allocate(space.length, sizeof *u);

  for (CeedSize i = 0; i < space.length; i++) u[i] = Noise(i + 12345);
  return MoveToVector(job, space.length, u);
}

static CeedBasis BasisFor(Job *job, const Problem *problem, Space space, bool of_vertices) {
  // The sizes of rules on a tetrahedron that are exact to twice the degree and have positive weights.
  static const CeedInt tet_points[] = {0, 4, 14, 24, 46, 81, 122};
  const CeedInt        p            = job->degree;
  CeedInt              P;
  CeedBasis            basis;

  CeedElemRestrictionGetElementSize(space.restriction, &P);
  if (problem->mode == CEED_EVAL_CURL && !of_vertices) return NedelecSimplex(job, 3, P, tet_points[p]);
  if (problem->shape == SHAPE_TET) return SimplexBasis(job, 3, space.num_comp, P, tet_points[p]);
  CeedBasisCreateTensorH1Lagrange(job->ceed, ShapeDimension(problem->shape), space.num_comp, of_vertices ? 2 : p + 1,
                                  p + (problem->is_collocated ? 1 : 2),
                                  problem->is_collocated ? CEED_GAUSS_LOBATTO : CEED_GAUSS, &basis);
  return basis;
}

static CeedOperator OperatorFor(Job *job, const Problem *problem, Space space, Data x) {
  const CeedScalar lame[] = {1.2, 0.8};
  const CeedInt    dim = x.space.num_comp, size = space.num_comp * (problem->mode == CEED_EVAL_INTERP ? 1 : dim);
  const Field      u = Active(size, problem->mode, space), values = Active(size, CEED_EVAL_INTERP, space);
  const Field     *geometry = FIELDS(Passive(dim * dim, CEED_EVAL_GRAD, x), Weights(x.space));
  const Field      stored =
      problem->stored_size ? Stored(ComputePointData(job, problem->build, problem->stored_size, geometry)) : (Field){0};
  const bool    is_curl = problem->mode == CEED_EVAL_CURL;
  const Field  *in      = is_curl       ? FIELDS(values, u, stored)
                          : stored.size ? FIELDS(u, stored)
                                        : FIELDS(u, geometry[0], geometry[1]);
  const Field  *out     = is_curl ? FIELDS(values, u) : FIELDS(u);
  CeedQFunction qf      = MakeQFunction(job, problem->apply, MakeContext(job, lame, sizeof lame), in, out);

  CeedQFunctionSetContextWritable(qf, job->action == ACTION_CLIENT);
  return OperatorOf(job, qf, in, out);
}

static void TimeProblem(Job *job, Problem problem) {
  const Mesh mesh  = MeshFor(job, &problem);
  Data       x     = VerticesFor(job, &mesh);
  Space      space = UnknownsFor(job, &mesh, &problem);

  job->u                = InputFor(job, space);
  job->setup_start      = Now();
  x.space.basis         = BasisFor(job, &problem, x.space, true);
  space.basis           = BasisFor(job, &problem, space, false);
  const CeedOperator op = OperatorFor(job, &problem, space, x);

  switch (job->action) {
    case ACTION_APPLY: TimeApply(job, op, space.length, space.length); break;
    case ACTION_CLIENT: TimeFreshApply(job, MakeComposite(job, 1, &op), space.length); break;
    case ACTION_DIAGONAL: TimeDiagonal(job, op, space.length); break;
    case ACTION_ASSEMBLE:
      TimeMatrix(job, op, space.length);
      job->bytes -= space.index_bytes;  // The values of element matrices need no offsets.
      break;
  }
}

static void TimeMass(Job *job, CeedInt num_comp, Physics apply) {
  TimeProblem(job, (Problem){SHAPE_HEX, num_comp, CEED_EVAL_INTERP, 1, PHYSICS(BuildMass), apply, false});
}

static void TimeDiffusion(Job *job, Shape shape, CeedInt num_comp, bool is_collocated) {
  const Physics apply = num_comp == 1 ? PHYSICS(Diffusion1) : PHYSICS(Diffusion3);

  TimeProblem(job, (Problem){shape, num_comp, CEED_EVAL_GRAD, 6, PHYSICS(BuildMetric), apply, is_collocated});
}

void Bp1(Job *job) { TimeMass(job, 1, PHYSICS(Mass1)); }
void Bp2(Job *job) { TimeMass(job, 3, PHYSICS(Mass3)); }
void Bp3(Job *job) { TimeDiffusion(job, SHAPE_HEX, 1, false); }
void Bp4(Job *job) { TimeDiffusion(job, SHAPE_HEX, 3, false); }
void Bp5(Job *job) { TimeDiffusion(job, SHAPE_HEX, 1, true); }
void Bp6(Job *job) { TimeDiffusion(job, SHAPE_HEX, 3, true); }
void Tet(Job *job) { TimeDiffusion(job, SHAPE_TET, 1, false); }

void FromMesh(Job *job) {
  TimeProblem(job, (Problem){SHAPE_HEX, 1, CEED_EVAL_GRAD, 0, {NULL, NULL}, PHYSICS(DiffusionFromMesh), false});
}

void StoredSolid(Job *job) {
  TimeProblem(job, (Problem){SHAPE_HEX, 3, CEED_EVAL_GRAD, 19, PHYSICS(BuildSolid), PHYSICS(Kirchhoff), false});
}

void Curl(Job *job) {
  TimeProblem(job, (Problem){SHAPE_TET, 1, CEED_EVAL_CURL, 12, PHYSICS(BuildMaxwell), PHYSICS(Maxwell), false});
}

void Mass2d(Job *job) {
  TimeProblem(job, (Problem){SHAPE_QUAD, 1, CEED_EVAL_INTERP, 1, PHYSICS(BuildMass2d), PHYSICS(Mass1), false});
}

void Poisson2d(Job *job) {
  TimeProblem(job, (Problem){SHAPE_QUAD, 1, CEED_EVAL_GRAD, 3, PHYSICS(BuildDiffusion2d), PHYSICS(Diffusion2d), false});
}
