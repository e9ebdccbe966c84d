// What solvers do around an apply, and meshes that nobody has put in order.
#include "common.h"

static void TimeLevel(Job *job, bool prolongs) {
  const Mesh   mesh  = HexMesh(job, 3, BY_TOUCH);
  const Solid  solid = MakeSolid(job, &mesh);
  const Space  fine = solid.space, coarse = HexSpace(job, &mesh, 3, job->degree / 2, job->degree + 1);
  CeedOperator coarse_op, up, down;

  CeedOperatorMultigridLevelCreate(solid.jacobian, ConstantVector(job, fine.length, 1), coarse.restriction,
                                   coarse.basis, &coarse_op, &up, &down);
  job->bytes = fine.index_bytes + coarse.index_bytes + Bytes(fine.length);  // The last are the multiplicities.
  if (prolongs) TimeApply(job, up, coarse.length, fine.length);
  else TimeApply(job, down, fine.length, coarse.length);
}

void Prolong(Job *job) { TimeLevel(job, true); }
void Restrict(Job *job) { TimeLevel(job, false); }

static CeedOperator Poisson(Job *job, Numbering numbering) {
  const Mesh  mesh  = HexMesh(job, 1, numbering);
  const Space space = HexSpace(job, &mesh, 1, job->degree, job->degree + 2);

  return DiffusionOperator(job, space, MetricData(job, HexCoordinates(job, &mesh, job->degree + 2)), 1);
}

void FastDiagonalization(Job *job) {
  CeedOperator inverse;

  CeedOperatorCreateFDMElementInverse(Poisson(job, BY_TOUCH), &inverse, CEED_REQUEST_IMMEDIATE);
  TimeApply(job, inverse, LengthOf(inverse), LengthOf(inverse));
  job->bytes = 0;
}

void RandomHex(Job *job) {
  const CeedOperator op = Poisson(job, AT_RANDOM);

  TimeApply(job, op, LengthOf(op), LengthOf(op));
}

void RandomTet(Job *job) {
  const CeedInt p = job->degree, P = NumLagrangeNodes(SHAPE_TET, p), Q = NumSimplexPoints(3, p - 1);
  const Mesh    mesh   = MakeMesh(job->size / (p * p * p), SHAPE_TET, AT_RANDOM);
  const Space   space  = InterlacedSpace(job, ConnectLagrange(&mesh, p), 1, SimplexBasis(job, 3, 1, P, Q));
  const Data    metric = MetricData(job, Coordinates(job, &mesh, NULL, SimplexBasis(job, 3, 3, 4, Q)));

  TimeApply(job, DiffusionOperator(job, space, metric, 1), space.length, space.length);
}

typedef struct {
  Solid                 solid;
  CeedContextFieldLabel load;
  int                   num_steps;
} Loading;

// A step has a new load, a residual that stores a new state, its norm, and three applies of the Jacobian.
static void NewtonStep(Job *job) {
  Loading    *loading = job->state;
  const Solid solid   = loading->solid;
  double      factor  = 1 + 0.1 * (loading->num_steps++ % 3);
  CeedScalar  norm;

  CeedOperatorSetContextDouble(solid.residual, loading->load, &factor);
  CeedOperatorApply(solid.residual, solid.displacement, job->u, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(job->u, CEED_NORM_2, &norm);
  CeedOperatorApply(solid.jacobian, job->u, job->v, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(solid.jacobian, job->v, job->u, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApply(solid.jacobian, job->u, job->v, CEED_REQUEST_IMMEDIATE);
}

void Newton(Job *job) {
  const Mesh mesh    = HexMesh(job, 3, BY_TOUCH);
  Loading    loading = {.solid = MakeSolid(job, &mesh)};

  CeedOperatorGetContextFieldLabel(loading.solid.residual, "load", &loading.load);
  TimeApply(job, NULL, loading.solid.space.length, loading.solid.space.length);
  job->state = Duplicate(&loading, sizeof loading);
  job->act   = NewtonStep;
  job->bytes *= 4;
}

static void ApplyBothHalves(Job *job) {
  const CeedOperator second_half = job->state;

  CeedOperatorApply(job->op, job->u, job->v, CEED_REQUEST_IMMEDIATE);
  CeedOperatorApplyAdd(second_half, job->u, job->v, CEED_REQUEST_IMMEDIATE);
}

// Twenty materials are in two composites because libCEED's hold at most 16 parts.
void ManyParts(Job *job) {
  const CeedInt      Q    = job->degree + 2;
  const Mesh         mesh = HexMesh(job, 1, BY_TOUCH);
  const Connectivity c = ConnectLagrange(&mesh, job->degree), vertices = ConnectLagrange(&mesh, 1);
  const CeedBasis    basis = LagrangeBasis(job, 3, 1, job->degree, Q);
  const Data         all_x = HexCoordinates(job, &mesh, Q);
  CeedOperator       parts[20];

  for (int i = 0; i < 20; i++) {
    const CeedInt first = i * mesh.num_elem / 20, end = (i + 1) * mesh.num_elem / 20;
    const Data    x = {InterlacedSpace(job, SliceOf(vertices, first, end), 3, all_x.space.basis), all_x.vector};

    parts[i] =
        DiffusionOperator(job, InterlacedSpace(job, SliceOf(c, first, end), 1, basis), MetricData(job, x), 1 + i);
  }
  job->state = MakeComposite(job, 10, parts + 10);
  TimeApply(job, MakeComposite(job, 10, parts), c.num_nodes, c.num_nodes);
  job->act = ApplyBothHalves;
}

typedef struct {
  CeedVector jacobi, r, z, p, Ap, work;
} Krylov;

// The API has no dot product, but 4 x.y = |x + y|^2 - |x - y|^2.
static CeedScalar Dot(CeedVector x, CeedVector y, CeedVector work) {
  CeedScalar plus, minus;

  CeedVectorCopy(x, work);
  CeedVectorAXPY(work, 1, y);
  CeedVectorNorm(work, CEED_NORM_2, &plus);
  CeedVectorAXPY(work, -2, y);
  CeedVectorNorm(work, CEED_NORM_2, &minus);
  return (plus - minus) * (plus + minus) / 4;
}

static void TenIterations(Job *job) {
  const Krylov *k = job->state;
  CeedScalar    rz, old_rz = 1;

  CeedVectorSetValue(job->v, 0);
  CeedVectorSetValue(k->p, 0);
  CeedVectorCopy(job->u, k->r);
  for (int i = 0; i < 10; i++) {
    CeedVectorPointwiseMult(k->z, k->jacobi, k->r);
    CeedVectorPointwiseMult(k->work, k->r, k->z);
    CeedVectorNorm(k->work, CEED_NORM_1, &rz);  // No term is negative.
    CeedVectorAXPBY(k->p, 1, rz / old_rz, k->z);
    CeedOperatorApply(job->op, k->p, k->Ap, CEED_REQUEST_IMMEDIATE);
    const CeedScalar alpha = rz / Dot(k->p, k->Ap, k->work);

    CeedVectorAXPY(job->v, alpha, k->p);
    CeedVectorAXPY(k->r, -alpha, k->Ap);
    old_rz = rz;
  }
}

void ConjugateGradients(Job *job) {
  const CeedOperator op     = Poisson(job, BY_TOUCH);
  const CeedSize     length = LengthOf(op);
  Krylov            *k = job->state = Allocate(1, sizeof *k);
  CeedVector *const  vectors[]      = {&k->jacobi, &k->r, &k->z, &k->p, &k->Ap, &k->work};

  for (int i = 0; i < 6; i++) *vectors[i] = ConstantVector(job, length, 0);
  CeedOperatorLinearAssembleDiagonal(op, k->jacobi, CEED_REQUEST_IMMEDIATE);
  CeedVectorReciprocal(k->jacobi);
  TimeApply(job, op, length, length);
  job->act   = TenIterations;
  job->bytes = 10 * (job->bytes + Bytes(26.0 * length));
}
