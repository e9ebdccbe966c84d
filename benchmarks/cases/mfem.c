// As MFEM calls: one QFunction for all shapes, nodes numbered by entity, components apart, and borrowed arrays.
#include "../qfunctions/switched.h"
#include "common.h"

// The caller computes the 1D matrices, on [0, 1].
static CeedBasis OwnBasis(Job *job, CeedInt num_comp, CeedInt P, CeedInt Q) {
  CeedScalar nodes[MAX_POINTS_1D], points[MAX_POINTS_1D], weights[MAX_POINTS_1D];
  CeedBasis  basis;

  CeedLobattoQuadrature(P, nodes, NULL);
  CeedGaussQuadrature(Q, points, weights);
  for (CeedInt i = 0; i < P; i++) nodes[i] = (nodes[i] + 1) / 2;
  for (CeedInt i = 0; i < Q; i++) points[i] = (points[i] + 1) / 2, weights[i] /= 2;
  const Tabulation line = TabulateLagrange(P, nodes, Q, points);

  CeedBasisCreateTensorH1(job->ceed, 3, num_comp, P, Q, line.values, line.slopes, points, weights, &basis);
  return basis;
}

static CeedOperator Diffusion(Job *job, Physics physics, CeedInt num_comp, bool stores_metric) {
  const CeedInt      P = job->degree + 1, Q = P + 1;
  const ShapeContext shape = {3, num_comp, 1.5};
  const Mesh         mesh  = HexMesh(job, num_comp, BY_ENTITY);
  const Space space = SeparatedSpace(job, ConnectLagrange(&mesh, job->degree), num_comp, OwnBasis(job, num_comp, P, Q));
  const Data  x     = Coordinates(job, &mesh, NULL, OwnBasis(job, 3, 2, Q));
  const Field slopes = Active(3 * num_comp, CEED_EVAL_GRAD, space);

  return MakeOperator(job, physics, MakeContext(job, &shape, sizeof shape),
                      stores_metric ? FIELDS(slopes, Stored(MetricData(job, x)))
                                    : FIELDS(slopes, Passive(9, CEED_EVAL_GRAD, x), Weights(space)),
                      FIELDS(slopes));
}

static void TimeMult(Job *job, CeedOperator op) { TimeBorrowedApply(job, op, LengthOf(op), LengthOf(op)); }

void MfemScalar(Job *job) { TimeMult(job, Diffusion(job, PHYSICS(SwitchStored), 1, true)); }
void MfemVector(Job *job) { TimeMult(job, Diffusion(job, PHYSICS(SwitchStored), 3, true)); }
void MfemMesh(Job *job) { TimeMult(job, Diffusion(job, PHYSICS(SwitchFromMesh), 1, false)); }
void RuntimeLoops(Job *job) { TimeMult(job, Diffusion(job, PHYSICS(LoopStored), 3, true)); }

void MfemDiagonal(Job *job) {
  const CeedOperator op = Diffusion(job, PHYSICS(SwitchStored), 1, true);

  TimeDiagonal(job, op, LengthOf(op));
}
