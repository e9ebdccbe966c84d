#include "actions.h"

#include "spaces.h"

static void Apply(Job *job) { CeedOperatorApply(job->op, job->u, job->v, CEED_REQUEST_IMMEDIATE); }

static void TimeAction(Job *job, void act(Job *), CeedOperator op, CeedSize unknowns, CeedSize out_length) {
  job->act      = act;
  job->op       = op;
  job->v        = ConstantVector(job, out_length, 0);
  job->unknowns = unknowns;
  job->bytes += Bytes(out_length);
}

void TimeApply(Job *job, CeedOperator op, CeedSize in_length, CeedSize out_length) {
  if (!job->u) job->u = NoiseVector(job, in_length, 5);
  job->bytes += Bytes(in_length);
  TimeAction(job, Apply, op, in_length > out_length ? in_length : out_length, out_length);
}

typedef struct {
  CeedVector u, v;
} Borrowers;

static Borrowers MakeBorrowers(Job *job, CeedSize in_length, CeedSize out_length) {
  Borrowers borrowers;

  CeedVectorCreate(job->ceed, in_length, &borrowers.u);
  CeedVectorCreate(job->ceed, out_length, &borrowers.v);
  return borrowers;
}

static void LendAndApply(Job *job, const Borrowers *borrowers) {
  CeedMemType       memory;
  const CeedScalar *x;
  CeedScalar       *y;

  CeedGetPreferredMemType(job->ceed, &memory);
  CeedVectorGetArrayRead(job->u, memory, &x);
  CeedVectorGetArrayWrite(job->v, memory, &y);
  CeedVectorSetArray(borrowers->u, memory, CEED_USE_POINTER, (CeedScalar *)x);
  CeedVectorSetArray(borrowers->v, memory, CEED_USE_POINTER, y);
  CeedOperatorApply(job->op, borrowers->u, borrowers->v, CEED_REQUEST_IMMEDIATE);
  CeedVectorTakeArray(borrowers->u, memory, NULL);
  CeedVectorTakeArray(borrowers->v, memory, NULL);
  CeedVectorRestoreArrayRead(job->u, &x);
  CeedVectorRestoreArray(job->v, &y);
}

static void ApplyBorrowed(Job *job) { LendAndApply(job, job->state); }

void TimeBorrowedApply(Job *job, CeedOperator op, CeedSize in_length, CeedSize out_length) {
  const Borrowers borrowers = MakeBorrowers(job, in_length, out_length);

  TimeApply(job, op, in_length, out_length);
  job->act   = ApplyBorrowed;
  job->state = Duplicate(&borrowers, sizeof borrowers);
}

static void ApplyFresh(Job *job) {
  Borrowers borrowers = MakeBorrowers(job, job->unknowns, job->unknowns);

  LendAndApply(job, &borrowers);
  CeedVectorDestroy(&borrowers.u);
  CeedVectorDestroy(&borrowers.v);
}

void TimeFreshApply(Job *job, CeedOperator op, CeedSize length) {
  TimeApply(job, op, length, length);
  job->act = ApplyFresh;
}

static void Diagonal(Job *job) { CeedOperatorLinearAssembleDiagonal(job->op, job->v, CEED_REQUEST_IMMEDIATE); }
static void Blocks(Job *job) { CeedOperatorLinearAssemblePointBlockDiagonal(job->op, job->v, CEED_REQUEST_IMMEDIATE); }
static void Matrix(Job *job) { CeedOperatorLinearAssemble(job->op, job->v); }

void TimeDiagonal(Job *job, CeedOperator op, CeedSize length) { TimeAction(job, Diagonal, op, length, length); }

void TimePointBlocks(Job *job, CeedOperator op, CeedSize length, CeedInt num_comp) {
  TimeAction(job, Blocks, op, length, num_comp * length);
}

void TimeMatrix(Job *job, CeedOperator op, CeedSize length) {
  CeedSize num_entries;

  CeedOperatorLinearAssembleGetNumEntries(op, &num_entries);
  TimeAction(job, Matrix, op, length, num_entries);
}
