#include "common.h"

#include <stddef.h>

#include "../qfunctions/solid.h"
#include "../qfunctions/standard.h"

Mesh HexMesh(Job *job, CeedInt num_comp, Numbering numbering) {
  return MakeMesh(job->size / num_comp / pow(job->degree, 3), SHAPE_HEX, numbering);
}

double NumNedelecCubes(const Job *job) {
  const CeedInt p = job->degree;

  return job->size / (p * (7 + (p - 1) * (12 + 3 * (p - 2))));  // A cube has 7 edges, 12 faces and 6 interiors.
}

Space HexSpace(Job *job, const Mesh *mesh, CeedInt num_comp, CeedInt degree, CeedInt Q_1d) {
  return InterlacedSpace(job, ConnectLagrange(mesh, degree), num_comp, LagrangeBasis(job, 3, num_comp, degree, Q_1d));
}

Data HexCoordinates(Job *job, const Mesh *mesh, CeedInt Q_1d) {
  return Coordinates(job, mesh, NULL, LagrangeBasis(job, 3, 3, 1, Q_1d));
}

Data MetricData(Job *job, Data x) {
  return ComputePointData(job, PHYSICS(BuildMetric), 6, FIELDS(Passive(9, CEED_EVAL_GRAD, x), Weights(x.space)));
}

Data VolumeData(Job *job, Data x) {
  return ComputePointData(job, PHYSICS(BuildVolume), 10, FIELDS(Passive(9, CEED_EVAL_GRAD, x), Weights(x.space)));
}

Data SurfaceData(Job *job, const Mesh *mesh, Faces faces, CeedBasis vertex_basis) {
  const Data x = Coordinates(job, mesh, &faces, vertex_basis);

  return ComputePointData(job, PHYSICS(BuildSurface), 4, FIELDS(Passive(6, CEED_EVAL_GRAD, x), Weights(x.space)));
}

CeedOperator DiffusionOperator(Job *job, Space space, Data metric, CeedScalar conductivity) {
  const Field slopes = Active(3, CEED_EVAL_GRAD, space);

  return MakeOperator(job, PHYSICS(Conduction), MakeContext(job, &conductivity, sizeof conductivity),
                      FIELDS(slopes, Stored(metric)), FIELDS(slopes));
}

Solid MakeSolid(Job *job, const Mesh *mesh) {
  const SolidContext         constants = {1.2, 0.8, 1};
  const CeedQFunctionContext context   = MakeContext(job, &constants, sizeof constants);
  const Space                space     = HexSpace(job, mesh, 3, job->degree, job->degree + 1);
  const Field                slopes    = Active(9, CEED_EVAL_GRAD, space);
  const Field                volume    = Stored(VolumeData(job, HexCoordinates(job, mesh, job->degree + 1)));
  const Field                state     = Stored(PointData(job, space, 9));
  Solid                      solid     = {.displacement = NoiseVector(job, space.length, 6), .space = space};
  CeedVector                 force     = ConstantVector(job, space.length, 0);

  CeedQFunctionContextRegisterDouble(context, "load", offsetof(SolidContext, load), 1, "scales the displacement");
  solid.residual = MakeOperator(job, PHYSICS(SolidResidual), context, FIELDS(slopes, volume), FIELDS(slopes, state));
  solid.jacobian = MakeOperator(job, PHYSICS(SolidJacobian), context, FIELDS(slopes, volume, state), FIELDS(slopes));
  CeedVectorScale(solid.displacement, 0.02 / (mesh->n * job->degree * job->degree));
  CeedOperatorApply(solid.residual, solid.displacement, force, CEED_REQUEST_IMMEDIATE);
  CeedVectorDestroy(&force);
  return solid;
}
