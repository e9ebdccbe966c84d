// The parts of an operator, called on their own, and the assembly of QFunctions and of sparsity patterns.
#include "../qfunctions/solid.h"
#include "common.h"

typedef struct {
  CeedElemRestriction restriction;
  CeedVector          elements;
} RestrictionCall;

static void Gather(Job *job) {
  const RestrictionCall *call = job->state;

  CeedElemRestrictionApply(call->restriction, CEED_NOTRANSPOSE, job->u, call->elements, CEED_REQUEST_IMMEDIATE);
}

static void Scatter(Job *job) {
  const RestrictionCall *call = job->state;

  CeedElemRestrictionApply(call->restriction, CEED_TRANSPOSE, call->elements, job->v, CEED_REQUEST_IMMEDIATE);
}

// An E-vector's layout is the backend's own, so its checksum is taken after a scatter.
static double ScatteredChecksum(Job *job) {
  Scatter(job);
  return Checksum(job->v);
}

void CallGather(Job *job) {
  const Mesh  mesh  = HexMesh(job, 3, BY_TOUCH);
  const Space space = InterlacedSpace(job, ConnectLagrange(&mesh, job->degree), 3, NULL);
  CeedSize    length;

  CeedElemRestrictionGetEVectorSize(space.restriction, &length);
  const RestrictionCall call = {space.restriction, ConstantVector(job, length, 0)};

  TimeApply(job, NULL, space.length, space.length);
  job->state    = Duplicate(&call, sizeof call);
  job->act      = Gather;
  job->checksum = ScatteredChecksum;
  job->bytes    = Bytes(space.length + length) + space.index_bytes;
}

void CallScatter(Job *job) {
  CallGather(job);
  Gather(job);
  job->act      = Scatter;
  job->checksum = NULL;
  job->bytes += Bytes(job->unknowns);
}

// A GPU takes all elements in one call. A CPU takes batches, because libCEED puts its scratch arrays on the stack.
enum { BATCH = 32 };

typedef struct {
  CeedBasis    basis;
  CeedEvalMode mode;
  CeedInt      num_elem, num_comp, num_nodes;
  CeedVector   at_points, batch_u, batch_v;
} BasisCall;

static void ThereAndBack(const BasisCall *call, CeedInt num_elem, CeedVector u, CeedVector v) {
  CeedBasisApply(call->basis, num_elem, CEED_NOTRANSPOSE, call->mode, u, call->at_points);
  CeedBasisApply(call->basis, num_elem, CEED_TRANSPOSE, call->mode, call->at_points, v);
}

static void AllElements(Job *job) {
  const BasisCall *call = job->state;

  ThereAndBack(call, call->num_elem, job->u, job->v);
}

static void EachBatch(Job *job) {
  const BasisCall *call = job->state;
  CeedScalar      *u, *v;

  CeedVectorGetArray(job->u, CEED_MEM_HOST, &u);
  CeedVectorGetArray(job->v, CEED_MEM_HOST, &v);
  for (CeedSize first = 0; first < job->unknowns; first += BATCH * call->num_comp * call->num_nodes) {
    CeedVectorSetArray(call->batch_u, CEED_MEM_HOST, CEED_USE_POINTER, u + first);
    CeedVectorSetArray(call->batch_v, CEED_MEM_HOST, CEED_USE_POINTER, v + first);
    ThereAndBack(call, BATCH, call->batch_u, call->batch_v);
  }
  CeedVectorRestoreArray(job->u, &u);
  CeedVectorRestoreArray(job->v, &v);
}

// CeedBasisApply takes [component][element][node] on a GPU and [component][node][element] on a CPU. Returns the
// position of what the first layout has at i.
static size_t Position(const Job *job, size_t i) {
  const BasisCall *call = job->state;
  const size_t     P = call->num_nodes, node = i % P, e = i / P % call->num_elem, c = i / P / call->num_elem;

  return job->on_gpu ? i : ((e / BATCH * call->num_comp + c) * P + node) * BATCH + e % BATCH;
}

static double ElementChecksum(Job *job) { return ChecksumInOrder(job, job->v, Position); }

// The unknowns are those of the elements, none of them shared.
static void TimeBasis(Job *job, CeedBasis basis, CeedEvalMode mode) {
  CeedInt num_comp, P, Q;

  CeedBasisGetNumComponents(basis, &num_comp);
  CeedBasisGetNumNodes(basis, &P);
  CeedBasisGetNumQuadraturePoints(basis, &Q);
  const CeedInt  batch_length = BATCH * num_comp * P, num_elem = BATCH * (CeedInt)ceil(job->size / batch_length);
  const CeedSize per_call = job->on_gpu ? num_elem : BATCH, length = (CeedSize)num_elem * num_comp * P;
  const CeedSize at_points = per_call * num_comp * Q * (mode == CEED_EVAL_GRAD ? 3 : 1);
  BasisCall      call      = {.basis = basis, .mode = mode, .num_elem = num_elem, .num_comp = num_comp, .num_nodes = P};
  CeedScalar    *u         = Allocate(length, sizeof *u);

  call.at_points = ConstantVector(job, at_points, 0);
  call.batch_u   = ConstantVector(job, batch_length, 0);
  call.batch_v   = ConstantVector(job, batch_length, 0);
  job->state     = Duplicate(&call, sizeof call);
  for (CeedSize i = 0; i < length; i++) u[Position(job, i)] = Noise(i + 7);
  job->u = MoveToVector(job, length, u);
  TimeApply(job, NULL, length, length);
  job->act      = job->on_gpu ? AllElements : EachBatch;
  job->checksum = ElementChecksum;
  job->bytes += Bytes(2.0 * at_points);
}

void CallInterp(Job *job) { TimeBasis(job, LagrangeBasis(job, 3, 1, job->degree, job->degree + 2), CEED_EVAL_INTERP); }
void CallGrad(Job *job) { TimeBasis(job, LagrangeBasis(job, 3, 3, job->degree, job->degree + 1), CEED_EVAL_GRAD); }

void CallDense(Job *job) {
  const CeedInt P = NumLagrangeNodes(SHAPE_TET, job->degree), Q = NumSimplexPoints(3, job->degree);

  TimeBasis(job, SimplexBasis(job, 3, 1, P, Q), CEED_EVAL_GRAD);
}

typedef struct {
  CeedQFunction qf;
  CeedVector    inputs[16], outputs[16];
} QFunctionCall;

static void ApplyQFunction(Job *job) {
  QFunctionCall *call = job->state;

  CeedQFunctionApply(call->qf, (CeedInt)job->unknowns, call->inputs, call->outputs);
}

// The unknowns are the points.
void CallQFunction(Job *job) {
  const SolidContext constants = {1.2, 0.8, 1};
  const CeedSize     Q         = (CeedSize)ceil(job->size);
  const Field        nine = {.size = 9, .mode = CEED_EVAL_NONE}, ten = {.size = 10, .mode = CEED_EVAL_NONE};
  QFunctionCall     *call = job->state = Allocate(1, sizeof *call);

  call->qf = MakeQFunction(job, PHYSICS(SolidJacobian), MakeContext(job, &constants, sizeof constants),
                           FIELDS(nine, ten, nine), FIELDS(nine));
  for (int i = 0; i < 3; i++) call->inputs[i] = NoiseVector(job, (i == 1 ? 10 : 9) * Q, i);
  CeedVectorScale(call->inputs[2], 0.05);
  job->v = call->outputs[0] = ConstantVector(job, 9 * Q, 0);
  job->act                  = ApplyQFunction;
  job->unknowns             = Q;
  job->bytes                = Bytes(37.0 * Q);
}

static void TimeSolid(Job *job, void act(Job *), double checksum(Job *)) {
  const Mesh mesh = HexMesh(job, 3, BY_TOUCH);

  job->op       = MakeSolid(job, &mesh).jacobian;
  job->act      = act;
  job->checksum = checksum;
  job->unknowns = LengthOf(job->op);
}

static void Linearize(Job *job) {
  CeedElemRestriction restriction = job->state;

  CeedElemRestrictionDestroy(&restriction);
  CeedVectorDestroy(&job->v);
  CeedOperatorLinearAssembleQFunction(job->op, &job->v, &restriction, CEED_REQUEST_IMMEDIATE);
  job->state = restriction;
}

// The result's layout is the backend's own, so its checksum does not depend on the order.
static double UnorderedChecksum(Job *job) {
  CeedScalar sum, length;

  CeedVectorNorm(job->v, CEED_NORM_1, &sum);
  CeedVectorNorm(job->v, CEED_NORM_2, &length);
  return sum * length;
}

void CallLinearize(Job *job) {
  CeedInt num_elem;

  TimeSolid(job, Linearize, UnorderedChecksum);
  CeedOperatorGetNumElements(job->op, &num_elem);
  job->bytes += Bytes(81.0 * num_elem * NumLagrangeNodes(SHAPE_HEX, job->degree));
}

typedef struct {
  CeedSize num_entries;
  CeedInt *rows, *columns;
} Pattern;

static void Symbolic(Job *job) {
  Pattern *pattern = job->state;

  free(pattern->rows);
  free(pattern->columns);
  CeedOperatorLinearAssembleSymbolic(job->op, &pattern->num_entries, &pattern->rows, &pattern->columns);
}

static double PatternChecksum(Job *job) {
  const Pattern *pattern = job->state;
  long double    sum     = 0;

  for (CeedSize i = 0; i < pattern->num_entries; i++) {
    sum += (1.5 + Noise(i)) * Noise((uint64_t)pattern->rows[i] << 32 | pattern->columns[i]);
  }
  return (double)sum;
}

void CallSymbolic(Job *job) {
  TimeSolid(job, Symbolic, PatternChecksum);
  job->state = Allocate(1, sizeof(Pattern));
  job->bytes = 0;
}
