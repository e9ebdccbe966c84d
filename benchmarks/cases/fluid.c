// Compressible flow: a volume operator and six boundaries in a composite, and the faces of a discontinuous method.
#include "../qfunctions/gas.h"
#include "common.h"

static const GasContext air = {.gamma              = 1.4,
                               .heat_capacity      = 2.5,
                               .viscosity          = 1e-3,
                               .viscosity_exponent = 0.7,
                               .conductivity       = 5e-3,
                               .gravity            = {0, 0, -0.1},
                               .time_step          = 0.01,
                               .shift              = 100,
                               .sponge             = 0.2,
                               .far_field          = {1, 0.3, 0, 0, 2.5},
                               .is_stabilised      = 1};

static CeedVector NearFarField(Job *job, CeedSize length) {
  CeedScalar *q = NoiseArray(length, 9);

  for (CeedSize i = 0; i < length; i++) q[i] = air.far_field[i % 5] + 0.05 * q[i];
  return MoveToVector(job, length, q);
}

typedef struct {
  CeedOperator residual, jacobian;
  CeedSize     length;
  double       residual_only_bytes;
} Flow;

static Flow MakeFlow(Job *job) {
  const CeedInt              Q       = job->degree + 1;
  const CeedQFunctionContext context = MakeContext(job, &air, sizeof air);
  const Mesh                 mesh    = HexMesh(job, 5, BY_TOUCH);
  const Connectivity         c       = ConnectLagrange(&mesh, job->degree);
  const Space                space   = InterlacedSpace(job, c, 5, LagrangeBasis(job, 3, 5, job->degree, Q));
  const CeedBasis on_face = LagrangeBasis(job, 2, 5, job->degree, Q), face_x = LagrangeBasis(job, 2, 3, 1, Q);
  const Data      x = HexCoordinates(job, &mesh, Q), rate = {space, NoiseVector(job, space.length, 10)};
  const Field     q = Active(5, CEED_EVAL_INTERP, space), dq = Active(15, CEED_EVAL_GRAD, space);
  const Field     volume = Stored(VolumeData(job, x)), state = Stored(PointData(job, space, 14));
  CeedOperator    residuals[7], jacobians[7];

  residuals[0] = MakeOperator(
      job, PHYSICS(GasResidual), context,
      FIELDS(q, dq, Passive(5, CEED_EVAL_INTERP, rate), volume, Passive(3, CEED_EVAL_INTERP, x)), FIELDS(q, dq, state));
  jacobians[0] = MakeOperator(job, PHYSICS(GasJacobian), context, FIELDS(q, dq, volume, state), FIELDS(q, dq));
  for (int side = 0; side < 6; side++) {
    const Faces faces = BoundaryFaces(&mesh, side);
    const Space trace = InterlacedSpace(job, TraceOf(&mesh, c, faces), 5, on_face);
    const Field value = Active(5, CEED_EVAL_INTERP, trace), kept = Stored(PointData(job, trace, 5));
    const Field surface = Stored(SurfaceData(job, &mesh, faces, face_x));

    residuals[1 + side] =
        MakeOperator(job, PHYSICS(FarFieldResidual), context, FIELDS(value, surface), FIELDS(value, kept));
    jacobians[1 + side] =
        MakeOperator(job, PHYSICS(FarFieldJacobian), context, FIELDS(value, surface, kept), FIELDS(value));
  }
  return (Flow){MakeComposite(job, 7, residuals), MakeComposite(job, 7, jacobians), space.length,
                Bytes(space.length + x.space.length) + x.space.index_bytes};
}

static Flow LinearizedFlow(Job *job) {
  const Flow flow = MakeFlow(job);

  CeedOperatorApply(flow.residual, NearFarField(job, flow.length), ConstantVector(job, flow.length, 0),
                    CEED_REQUEST_IMMEDIATE);
  job->bytes -= flow.residual_only_bytes;
  return flow;
}

void FluidResidual(Job *job) {
  const Flow flow = MakeFlow(job);

  job->u = NearFarField(job, flow.length);
  TimeBorrowedApply(job, flow.residual, flow.length, flow.length);
}

void FluidJacobian(Job *job) {
  const Flow flow = LinearizedFlow(job);

  TimeBorrowedApply(job, flow.jacobian, flow.length, flow.length);
}

void FluidBlocks(Job *job) {
  const Flow flow = LinearizedFlow(job);

  TimePointBlocks(job, flow.jacobian, flow.length, 5);
}

void FluidMatrix(Job *job) {
  const Flow flow = LinearizedFlow(job);

  TimeMatrix(job, flow.jacobian, flow.length);
}

void GalerkinFaces(Job *job) {
  const CeedInt      P = job->degree + 1, Q = P + 1;
  const Mesh         mesh  = MakeMesh(job->size / (5 * P * P * P), SHAPE_HEX, BY_TOUCH);
  const Connectivity c     = Disconnect(ConnectLagrange(&mesh, job->degree));
  const Faces        below = InteriorFaces(&mesh, false), above = InteriorFaces(&mesh, true);
  const CeedBasis    basis  = LagrangeBasis(job, 2, 5, job->degree, Q);
  const Field        left   = Active(5, CEED_EVAL_INTERP, InterlacedSpace(job, TraceOf(&mesh, c, below), 5, basis));
  const Field        right  = Active(5, CEED_EVAL_INTERP, InterlacedSpace(job, TraceOf(&mesh, c, above), 5, basis));
  const CeedSize     length = left.data.space.length;

  job->u = NearFarField(job, length);
  TimeApply(job,
            MakeOperator(job, PHYSICS(JumpFlux), MakeContext(job, &air, sizeof air),
                         FIELDS(left, right, Stored(SurfaceData(job, &mesh, below, LagrangeBasis(job, 2, 3, 1, Q)))),
                         FIELDS(left, right)),
            length, length);
}
