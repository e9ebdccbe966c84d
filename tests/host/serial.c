// Serial resources pass each point once to a QFunction whose context is writable.
#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE

static const char *const names[] = {"/cpu/self/ref/serial", "/cpu/self/memcheck/serial", "/cpu/self/opt/serial",
                                    "/cpu/self/avx/serial", "/cpu/self/xsmm/serial"};

static int CountAndScale(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  *(CeedInt *)ctx += Q;
  for (CeedInt i = 0; i < 2 * Q; i++) out[0][i] = in[0][i] * in[1][i % Q];
  return 0;
}

static CeedQFunction Counter(Ceed ceed, CeedInt *count) {
  CeedQFunction        qf;
  CeedQFunctionContext ctx;

  CeedQFunctionCreateInterior(ceed, 1, CountAndScale, "", &qf);
  CeedQFunctionContextCreate(ceed, &ctx);
  CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_USE_POINTER, sizeof *count, count);
  CeedQFunctionSetContext(qf, Keep(ctx));
  return Keep(qf);
}

typedef struct {
  CeedInt dim, P, num_elem;
  bool    is_at_points;
} Mesh;

// Gives the result of an apply, plus the diagonal in one dimension.
static void ExpectCounts(const char *name, Mesh mesh, CeedScalar **results, CeedSize *length) {
  Ceed          ceed  = Keep(OpenCeed(name));
  CeedInt      *count = Scratch(1, sizeof *count), *counts = Scratch(mesh.num_elem, sizeof *counts), total = 0;
  const CeedInt size = CeedIntPow(mesh.P, mesh.dim), Q = CeedIntPow(mesh.P + 1, mesh.dim);

  Seed(mesh.num_elem);
  for (CeedInt e = 0; e < mesh.num_elem; e++) total += counts[e] = mesh.is_at_points ? RandomBelow(20) : Q;
  const Binding       u = {Chain(ceed, mesh.num_elem, size, 2), Lagrange(ceed, mesh.dim, 2, mesh.P, mesh.P + 1),
                           CEED_EVAL_INTERP};
  CeedElemRestriction data =
      mesh.is_at_points ? Scattered(ceed, mesh.num_elem, counts, 1) : Separate(ceed, mesh.num_elem, Q, 1);
  Sketch sketch = {Counter(ceed, count), .in = {u, {data, .vec = Noise(ceed, total)}}, .out = {u}};

  if (mesh.is_at_points) sketch.points = data, sketch.coordinates = Noise(ceed, total);
  CeedOperator op = OperatorOf(ceed, &sketch);

  CeedOperatorGetActiveVectorLengths(op, length, NULL);
  CeedVector v = Blank(ceed, *length);

  CeedOperatorApply(op, Noise(ceed, *length), v, NOW);
  EXPECT_EQUAL(*count, total);
  if (mesh.dim == 1) {
    CeedOperatorLinearAssembleAddDiagonal(op, v, NOW);
    EXPECT_EQUAL(*count, 3 * total);  // Once more for each of the two active inputs.
  }
  *results = ValuesOf(v);
}

static void TestEachPointOnce(Ceed ceed) {
  static const Mesh meshes[] = {{1, 2, 3}, {1, 3, 150}, {2, 3, 21}, {3, 2, 9}, {3, 5, 11}, {3, 8, 3}, {1, 3, 7, true}};

  for (int m = 0; m < COUNT_OF(meshes); m++) {
    CeedScalar *results[COUNT_OF(names)];
    CeedSize    length;

    for (int i = 0; i < COUNT_OF(names); i++) {
      SetCase("%s, mesh %d", names[i], m);
      ExpectCounts(names[i], meshes[m], &results[i], &length);
      EXPECT_ARRAY(length, results[i], results[0]);
    }
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestEachPointOnce)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
