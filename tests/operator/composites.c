// Seeded composites against `ref`, which runs their terms in turn. Large terms come among small ones, so that a term
// that failed to wait for another would overtake it.
#include <string.h>

#include "support/sum_of_terms.h"

enum { NUM_NODES = 20011, NUM_TERMS = 9, MANY_TERMS = 60, NUM_CALLS = 7 };

typedef struct {
  Sum        sum;
  CeedVector u[2], v[2];
} Client;

static TermCase RandomTerm(bool is_dependent) {
  TermCase term = {.first_node = RandomBelow(NUM_NODES / 100)};

  term.node_step    = RandomBelow(2) ? 1 : 1 + RandomBelow(NUM_NODES - 1);
  term.num_elem     = RandomBelow(3) ? 1 + RandomBelow(200) : NUM_NODES / 2;
  term.shares_nodes = RandomBelow(2);
  if (!is_dependent) return term;
  term.writes_context = term.shares_nodes && !RandomBelow(4);
  term.in             = RandomBelow(2) ? 0 : 1 + RandomBelow(NUM_PASSIVE);
  term.out            = RandomBelow(2) ? 0 : 1 + RandomBelow(NUM_PASSIVE);
  return term;
}

// Only the last terms can be dependent, so that many terms make a wide graph.
static Client CreateClient(Ceed ceed, uint64_t seed, int num_terms, bool is_dependent) {
  Seed(seed);
  Client client = {.sum = SumCreate(ceed, NUM_NODES, is_dependent)};

  for (int i = 0; i < num_terms; i++) SumAddTerm(&client.sum, RandomTerm(is_dependent && i > num_terms - NUM_TERMS));
  for (int i = 0; i < 2; i++) {
    client.u[i] = SumRandomVector(&client.sum);
    client.v[i] = SumRandomVector(&client.sum);
  }
  return client;
}

// The calls repeat, change their vectors, change their kind and come back, and at last update a vector in place.
static void MakeCall(const Client *client, int call) {
  const int which = call == 2 || call == 4;

  SumSetGains(&client->sum, (CeedScalar)0.5, (CeedScalar)(call - 3) / 8);
  if (call == NUM_CALLS - 1) CeedOperatorApplyAdd(client->sum.op, client->v[0], client->v[0], CEED_REQUEST_IMMEDIATE);
  else if (call == 3) CeedOperatorApplyAdd(client->sum.op, client->u[1], client->v[0], CEED_REQUEST_IMMEDIATE);
  else CeedOperatorApply(client->sum.op, client->u[which], client->v[which], CEED_REQUEST_IMMEDIATE);
}

static void ExpectSameVector(CeedVector actual, CeedVector expected, bool is_exact) {
  EXPECT_VECTOR(actual, ValuesOf(expected));
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
  if (is_exact) EXPECT(!memcmp(ValuesOf(actual), ValuesOf(expected), sizeof(CeedScalar) * 2 * NUM_NODES));
}

static void CompareCalls(const Client *client, const Client *model, uint64_t seed, bool is_exact) {
  for (int call = 0; call < NUM_CALLS; call++) {
    SetCase("seed %d, call %d", (int)seed, call);
    MakeCall(client, call);
    MakeCall(model, call);
    for (int i = 0; i < 2; i++) ExpectSameVector(client->v[i], model->v[i], is_exact);
    for (int i = 1; i <= NUM_PASSIVE; i++) ExpectSameVector(client->sum.vectors[i], model->sum.vectors[i], is_exact);
    FreeScratch();
  }
}

static void CompareWithReference(Ceed ceed, int num_seeds, int num_terms, bool is_dependent) {
  Ceed ref = Keep(OpenCeed("/cpu/self/ref/serial"));

  for (int seed = 1; seed <= num_seeds; seed++) {
    const Client client = CreateClient(ceed, seed, num_terms, is_dependent),
                 model  = CreateClient(ref, seed, num_terms, is_dependent);

    CompareCalls(&client, &model, seed, false);
  }
}

static void TestIndependentTerms(Ceed ceed) { CompareWithReference(ceed, 1, NUM_TERMS, false); }

static void TestDependentTerms(Ceed ceed) { CompareWithReference(ceed, 4, NUM_TERMS, true); }

static void TestManyTerms(Ceed ceed) { CompareWithReference(ceed, 1, MANY_TERMS, true); }

static void TestSequentialGivesTheSame(Ceed ceed) {
  const Client client = CreateClient(ceed, 5, MANY_TERMS, true), model = CreateClient(ceed, 5, MANY_TERMS, true);
  bool         is_deterministic;

  CeedIsDeterministic(ceed, &is_deterministic);
  CeedOperatorCompositeSetSequential(model.sum.op, true);
  CompareCalls(&client, &model, 5, is_deterministic);
}

static void TestDiagonal(Ceed ceed) {
  const Client client = CreateClient(ceed, 6, NUM_TERMS, false),
               model  = CreateClient(Keep(OpenCeed("/cpu/self/ref/serial")), 6, NUM_TERMS, false);

  for (int i = 0; i < 2; i++) {
    CeedOperatorLinearAssembleDiagonal(client.sum.op, client.v[i], CEED_REQUEST_IMMEDIATE);
    CeedOperatorLinearAssembleDiagonal(model.sum.op, model.v[i], CEED_REQUEST_IMMEDIATE);
    ExpectSameVector(client.v[i], model.v[i], false);
  }
}

// The gain is an entry of the vector that the first term writes. Each element has the matrix gain / 3 * [2 1; 1 2].
static void TestContextWithinVector(Ceed ceed) {
  const Sum   sum = SumCreate(ceed, NUM_NODES, true), reader = SumCreate(ceed, NUM_NODES, true);
  CeedVector  u = SumRandomVector(&sum), v = SumRandomVector(&sum);
  CeedMemType side;
  CeedScalar *values;

  CeedGetPreferredMemType(ceed, &side);
  // A device that lends no memory gives the vector and the context a copy each.
  if (side == CEED_MEM_HOST && !strncmp(TestResource(), "/gpu", 4)) return;
  SumAddTerm(&sum, (TermCase){0, 1, NUM_NODES - 1, .shares_nodes = true, .out = 1});
  SumAddTerm(&reader, (TermCase){0, 1, 1, .shares_nodes = true});
  CeedOperatorCompositeAddSub(sum.op, reader.op);
  CeedVectorGetArray(sum.vectors[1], side, &values);
  CeedQFunctionContextSetData(reader.context, side, CEED_USE_POINTER, 2 * sizeof *values, values + 2);
  CeedVectorRestoreArray(sum.vectors[1], &values);
  CeedVectorSetValue(u, 1);
  CeedOperatorApply(sum.op, u, v, CEED_REQUEST_IMMEDIATE);
  EXPECT_CLOSE(ValuesOf(v)[0], 2);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestIndependentTerms), TEST(TestDependentTerms),
                               TEST(TestManyTerms),        TEST(TestSequentialGivesTheSame),
                               TEST(TestDiagonal),         TEST(TestContextWithinVector)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
