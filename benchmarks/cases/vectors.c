// Arithmetic on vectors.
#include "common.h"

static void Update(Job *job) { CeedVectorAXPY(job->v, 0.5, job->u); }

// A long update moves its bytes as fast as the memory allows, which gives the roofline.
void Stream(Job *job) {
  const CeedSize length = (CeedSize)job->size;

  TimeApply(job, NULL, length, length);
  job->act   = Update;
  job->bytes = Bytes(3.0 * length);
}

static void Arithmetic(Job *job) {
  CeedScalar norm;

  CeedVectorPointwiseMult(job->v, job->u, job->state);
  Update(job);
  CeedVectorNorm(job->v, CEED_NORM_2, &norm);
  CeedVectorScale(job->v, 1 / norm);
}

void CallVector(Job *job) {
  const CeedSize length = (CeedSize)ceil(job->size);

  TimeApply(job, NULL, length, length);
  job->state = NoiseVector(job, length, 8);
  job->act   = Arithmetic;
  job->bytes = Bytes(9.0 * length);
}
