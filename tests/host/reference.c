// What the reference backend does besides computing: checking QFunctions, and sharing an output between threads.
#include <pthread.h>

#include "support/random_operator.h"

enum { NUM_THREADS = 2, NUM_ROUNDS = 5000 };

static _Thread_local int is_in_region;

// Stands in for the OpenMP runtime, so that the test needs none. The library finds it by name.
int omp_in_parallel(void) { return is_in_region; }

typedef struct {
  RandomOperator *random;
  CeedVector      diagonal;
} Share;

static void *AddRepeatedly(void *data) {
  const Share *share = data;

  is_in_region = 1;
  for (int round = 0; round < NUM_ROUNDS; round++) {
    RandomOperatorApply(share->random, true);
    CeedOperatorLinearAssembleAddDiagonal(share->random->op, share->diagonal, CEED_REQUEST_IMMEDIATE);
  }
  return NULL;
}

static void TestThreadsShareAnOutput(Ceed ceed) {
  const OperatorCase spec           = {"cheap elements, so that much of the time goes to adding",
                                       .dim      = 1,
                                       .Q        = 1,
                                       .num_elem = 200,
                                       .spaces   = {{NO_BASIS, .num_comp = 1}},
                                       .in       = {ACTIVE(NONE, 0)},
                                       .out      = {ACTIVE(NONE, 0)}};
  const CeedSize     length         = spec.num_elem;
  CeedScalar        *sums[2]        = {Scratch(length, sizeof(CeedScalar)), Scratch(length, sizeof(CeedScalar))};
  CeedScalar        *ones           = Scratch(length, sizeof *ones),
             *expected[NUM_VECTORS] = {[ACTIVE_VECTOR] = Scratch(length, sizeof *ones)};
  Share     shares[NUM_THREADS];
  pthread_t threads[NUM_THREADS];

  for (CeedSize i = 0; i < length; i++) ones[i] = 1;
  for (Share *share = shares; share < shares + NUM_THREADS; share++) {
    Ceed own = OpenCeed(TestResource());

    *share = (Share){RandomOperatorCreate(own, &spec), RandomVector(own, length)};
    CeedVectorSetValue(share->random->in.vectors[ACTIVE_VECTOR], 1);
    CeedVectorSetArray(share->random->out.vectors[ACTIVE_VECTOR], CEED_MEM_HOST, CEED_USE_POINTER, sums[0]);
    CeedVectorSetArray(share->diagonal, CEED_MEM_HOST, CEED_USE_POINTER, sums[1]);
    CeedDestroy(&own);
  }
  for (int t = 0; t < NUM_THREADS; t++) EXPECT_EQUAL(pthread_create(&threads[t], NULL, AddRepeatedly, &shares[t]), 0);
  for (int t = 0; t < NUM_THREADS; t++) pthread_join(threads[t], NULL);

  // The operator is diagonal, so its product with ones is also its diagonal.
  AddDenseReference(shares[0].random, ones, expected);
  for (CeedSize i = 0; i < length; i++) expected[ACTIVE_VECTOR][i] *= NUM_THREADS * NUM_ROUNDS;
  EXPECT_ARRAY(length, sums[0], expected[ACTIVE_VECTOR]);
  EXPECT_ARRAY(length, sums[1], expected[ACTIVE_VECTOR]);
  for (int t = 0; t < NUM_THREADS; t++) {
    CeedVectorDestroy(&shares[t].diagonal);
    RandomOperatorDestroy(shares[t].random);
  }
}

// Writes its second entry only where the input is positive.
static int Forgetful(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  for (CeedInt q = 0; q < Q; q++) {
    out[0][q] = in[0][q];
    if (in[0][Q + q] > 0) out[0][Q + q] = in[0][Q + q];
  }
  return 0;
}

// The gap is in the second element, where a value from the first could hide it.
static void TestMemcheckFindsUnwrittenOutputs(Ceed unchecked) {
  const CeedScalar    values[] = {1, 2, 3, 4, 5, 6, 7, -8};
  Ceed                ceed     = OpenCeed("/cpu/self/memcheck/serial");
  CeedVector          u = VectorOf(ceed, 8, values), v = RandomVector(ceed, 8);
  CeedElemRestriction rstr;
  CeedQFunction       qf;
  CeedOperator        op;

  CeedElemRestrictionCreateStrided(ceed, 2, 2, 2, 8, (CeedInt[]){1, 2, 4}, &rstr);
  CeedQFunctionCreateInterior(ceed, 1, Forgetful, "", &qf);
  CeedQFunctionAddInput(qf, "u", 2, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 2, CEED_EVAL_NONE);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "v", rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);

  EXPECT_ERROR(CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE), CEED_ERROR_BACKEND,
               "at point 1 in element 1 of operator \"\" left entry 1 of output \"v\" unwritten");
  EXPECT_ERROR(CeedOperatorLinearAssembleDiagonal(op, v, CEED_REQUEST_IMMEDIATE), CEED_ERROR_BACKEND, "unwritten");
  CeedVectorSetValue(u, 3);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(v, ValuesOf(u));

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  CeedElemRestrictionDestroy(&rstr);
  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedDestroy(&ceed);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestThreadsShareAnOutput), TEST(TestMemcheckFindsUnwrittenOutputs)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
