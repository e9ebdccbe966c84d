// Material points: a cell of degree p has (p + 1)^3 of them on average, and from half to one and a half times that.
#include "../qfunctions/solid.h"
#include "../qfunctions/standard.h"
#include "common.h"

// The points are stored cell by cell.
typedef struct {
  Space   space;  // The field on the mesh behind the points.
  CeedInt num_points, max_points, *counts, *layout;
} Swarm;

static Swarm MakeSwarm(Job *job, CeedInt num_comp) {
  const Mesh    mesh = HexMesh(job, num_comp, BY_TOUCH);
  const CeedInt mean = NumLagrangeNodes(SHAPE_HEX, job->degree), num_elem = mesh.num_elem;
  Swarm         swarm = {.space  = HexSpace(job, &mesh, num_comp, job->degree, job->degree + 1),
                         .counts = Allocate(num_elem, sizeof(CeedInt))};

  for (CeedInt e = 0; e < num_elem; e++) {
    swarm.num_points += swarm.counts[e] = mean - mean / 2 + Draw(e, mean / 2 * 2 + 1);
    if (swarm.counts[e] > swarm.max_points) swarm.max_points = swarm.counts[e];
  }
  swarm.layout    = Allocate(num_elem + 1 + (size_t)swarm.num_points, sizeof(CeedInt));
  swarm.layout[0] = num_elem + 1;
  for (CeedInt e = 0; e < num_elem; e++) swarm.layout[e + 1] = swarm.layout[e] + swarm.counts[e];
  for (CeedInt i = 0; i < swarm.num_points; i++) swarm.layout[num_elem + 1 + i] = i;
  return swarm;
}

// Value k of each point is means[k], give or take `spread`.
static Data AtPoints(Job *job, const Swarm *swarm, CeedInt size, const CeedScalar *means, CeedScalar spread) {
  Space       space  = {NULL, CEED_BASIS_NONE, swarm->space.num_elem, size, (CeedSize)size * swarm->num_points, 0};
  CeedScalar *values = NoiseArray(space.length, size);

  for (CeedSize i = 0; i < space.length; i++) values[i] = means[i % size] + spread * values[i];
  CeedElemRestrictionCreateAtPoints(job->ceed, swarm->space.num_elem, swarm->num_points, size, space.length,
                                    CEED_MEM_HOST, CEED_COPY_VALUES, swarm->layout, &space.restriction);
  return (Data){space, MoveToVector(job, space.length, values)};
}

static CeedOperator OperatorAtPoints(Job *job, const Swarm *swarm, Physics physics, CeedQFunctionContext context,
                                     const Field *in, const Field *out) {
  const CeedQFunction qf = MakeQFunction(job, physics, context, in, out);
  const Data          x  = AtPoints(job, swarm, 3, (CeedScalar[3]){0}, 1);
  CeedOperator        op;

  CeedOperatorCreateAtPoints(job->ceed, qf, NULL, NULL, &op);
  BindFields(job, op, qf, in, out);
  CeedOperatorAtPointsSetPoints(op, x.space.restriction, x.vector);
  job->bytes += Bytes(x.space.length) + 4.0 * (swarm->space.num_elem + swarm->num_points);
  return op;
}

void PointsMass(Job *job) {
  const Swarm        swarm  = MakeSwarm(job, 1);
  const Field        u      = Active(1, CEED_EVAL_INTERP, swarm.space);
  const Field        masses = Stored(AtPoints(job, &swarm, 1, (CeedScalar[]){1}, 0.5));
  const CeedOperator op     = OperatorAtPoints(job, &swarm, PHYSICS(Mass1), NULL, FIELDS(u, masses), FIELDS(u));

  TimeApply(job, op, swarm.space.length, swarm.space.length);
}

static CeedOperator SolidAtPoints(Job *job) {
  const SolidContext constants = {1.2, 0.8, 1};
  const Swarm        swarm     = MakeSwarm(job, 3);
  const Field        slopes    = Active(9, CEED_EVAL_GRAD, swarm.space);
  const Data         volume    = AtPoints(job, &swarm, 10, (CeedScalar[]){1, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 0.1);
  const Data         state     = AtPoints(job, &swarm, 9, (CeedScalar[9]){0}, 0.05);

  return OperatorAtPoints(job, &swarm, PHYSICS(SolidJacobian), MakeContext(job, &constants, sizeof constants),
                          FIELDS(slopes, Stored(volume), Stored(state)), FIELDS(slopes));
}

void PointsSolid(Job *job) {
  const CeedOperator op = SolidAtPoints(job);

  TimeApply(job, op, LengthOf(op), LengthOf(op));
}

void PointsDiagonal(Job *job) {
  const CeedOperator op = SolidAtPoints(job);

  TimeDiagonal(job, op, LengthOf(op));
}

// CeedBasisApplyAtPoints takes all cells at once on a GPU, padded to one count, and a single cell on a CPU.
typedef struct {
  CeedBasis      basis;
  CeedInt        num_elem, num_nodes, max_points;
  const CeedInt *counts;
  CeedVector     x, values, cell_x, cell_u, cell_v;
} PointsCall;

static void ThereAndBack(const PointsCall *call, CeedInt first, CeedInt count, CeedVector x, CeedVector u,
                         CeedVector v) {
  CeedBasisApplyAtPoints(call->basis, count, call->counts + first, CEED_NOTRANSPOSE, CEED_EVAL_INTERP, x, u,
                         call->values);
  CeedBasisApplyAtPoints(call->basis, count, call->counts + first, CEED_TRANSPOSE, CEED_EVAL_INTERP, x, call->values,
                         v);
}

static void AllCells(Job *job) {
  const PointsCall *call = job->state;

  ThereAndBack(call, 0, call->num_elem, call->x, job->u, job->v);
}

static void EachCell(Job *job) {
  const PointsCall *call = job->state;
  CeedScalar       *x, *u, *v;

  CeedVectorGetArray(call->x, CEED_MEM_HOST, &x);
  CeedVectorGetArray(job->u, CEED_MEM_HOST, &u);
  CeedVectorGetArray(job->v, CEED_MEM_HOST, &v);
  for (CeedInt e = 0; e < call->num_elem; e++) {
    CeedVectorSetArray(call->cell_x, CEED_MEM_HOST, CEED_USE_POINTER, x + (size_t)e * 3 * call->max_points);
    CeedVectorSetArray(call->cell_u, CEED_MEM_HOST, CEED_USE_POINTER, u + (size_t)e * 3 * call->num_nodes);
    CeedVectorSetArray(call->cell_v, CEED_MEM_HOST, CEED_USE_POINTER, v + (size_t)e * 3 * call->num_nodes);
    ThereAndBack(call, e, 1, call->cell_x, call->cell_u, call->cell_v);
  }
  CeedVectorRestoreArray(call->x, &x);
  CeedVectorRestoreArray(job->u, &u);
  CeedVectorRestoreArray(job->v, &v);
}

// The position of entry i of cell e, whose three components each have `room` and use `used` of it.
static size_t Position(const Job *job, size_t e, size_t i, size_t room, size_t used) {
  const PointsCall *call = job->state;

  return job->on_gpu ? (i / used * call->num_elem + e) * room + i % used : e * 3 * room + i;
}

static size_t NodePosition(const Job *job, size_t i) {
  const size_t P = ((const PointsCall *)job->state)->num_nodes;

  return Position(job, i / (3 * P), i % (3 * P), P, P);
}

static double CellChecksum(Job *job) { return ChecksumInOrder(job, job->v, NodePosition); }

static CeedVector CellNoise(Job *job, CeedInt num_elem, CeedInt room, const CeedInt *used) {
  CeedScalar *noise = Allocate((size_t)num_elem * 3 * room, sizeof *noise);

  for (CeedInt e = 0, k = 0; e < num_elem; e++) {
    const CeedInt count = used ? used[e] : room;

    for (CeedInt i = 0; i < 3 * count; i++) noise[Position(job, e, i, room, count)] = Noise(k++);
  }
  return MoveToVector(job, (CeedSize)num_elem * 3 * room, noise);
}

void PointsBasis(Job *job) {
  const Swarm   swarm    = MakeSwarm(job, 3);
  const CeedInt num_elem = swarm.space.num_elem, P = NumLagrangeNodes(SHAPE_HEX, job->degree);
  PointsCall   *call = job->state = Allocate(1, sizeof *call);

  *call         = (PointsCall){swarm.space.basis, num_elem, P, swarm.max_points, .counts = swarm.counts};
  call->x       = CellNoise(job, num_elem, swarm.max_points, swarm.counts);
  call->values  = ConstantVector(job, (CeedSize)(job->on_gpu ? num_elem : 1) * 3 * swarm.max_points, 0);
  call->cell_x  = ConstantVector(job, 3 * swarm.max_points, 0);
  call->cell_u  = ConstantVector(job, 3 * P, 0);
  call->cell_v  = ConstantVector(job, 3 * P, 0);
  job->u        = CellNoise(job, num_elem, P, NULL);
  job->v        = ConstantVector(job, (CeedSize)num_elem * 3 * P, 0);
  job->act      = job->on_gpu ? AllCells : EachCell;
  job->checksum = CellChecksum;
  job->unknowns = swarm.space.length;
  job->bytes    = Bytes(3 * (2.0 * num_elem * P + 4.0 * swarm.num_points));
}
