// Meshes that the backend reorders, against the reference backend, which keeps the caller's order.
#include <string.h>

#include "support/random_space.h"

// A square mesh, and a gallery function on it.
typedef struct {
  const char *why, *function;
  CeedInt     side, Q;
  SpaceCase   nodes, data;  // Without components there is no point data.
  enum { IN_ORDER, SHUFFLED_ELEMENTS, ALL_SHUFFLED } disorder;
  bool is_reordered;
} OrderCase;

#define NODES(size, count, ...) \
  { GAUSS, .P = (size), .num_comp = (count), .layout = SEPARATE, __VA_ARGS__ }
#define DATA(strides) \
  { NO_BASIS, .num_comp = 1, .layout = (strides) }

static const OrderCase cases[] = {
    {"point data in", "Vector3MassApply", 201, 2, NODES(3, 3, .orientation = TRIDIAGONAL), DATA(BACKEND_STRIDES),
     SHUFFLED_ELEMENTS, true},
    {"point data out", "Mass2DBuild", 251, 2, NODES(4, 2), DATA(USER_STRIDES), SHUFFLED_ELEMENTS, true},
    {"only clusters help",
     "Identity",
     sizeof(CeedScalar) > sizeof(float) ? 317 : 449,
     2,
     NODES(2, 1, .orientation = SIGNS),
     {0},
     ALL_SHUFFLED,
     true},
    {"already in order", "Identity", 101, 2, NODES(3, 1), {0}, IN_ORDER, false},
    {"much point data", "MassApply", 201, 4, NODES(2, 1), DATA(BACKEND_STRIDES), SHUFFLED_ELEMENTS, false},
};

static CeedInt *Permutation(CeedInt count, bool is_shuffled) {
  CeedInt *values = Scratch(count, sizeof *values);

  for (CeedInt i = 0; i < count; i++) {
    const CeedInt j = is_shuffled ? RandomBelow(i + 1) : i;

    values[i] = values[j];
    values[j] = i;
  }
  return values;
}

static Space DrawSquare(const OrderCase *spec, const Domain *domain) {
  Space          space = SpaceDraw(domain, spec->nodes);
  const CeedInt  P = spec->nodes.P, width = spec->side * (P - 1) + 1;
  const CeedInt *cells = Permutation(domain->num_elem, spec->disorder != IN_ORDER);
  const CeedInt *nodes = Permutation(width * width, spec->disorder == ALL_SHUFFLED);

  for (CeedInt e = 0; e < domain->num_elem; e++) {
    const CeedInt corner = (cells[e] / spec->side * width + cells[e] % spec->side) * (P - 1);

    for (CeedInt n = 0; n < P * P; n++) space.offsets[e * P * P + n] = nodes[corner + n / P * width + n % P];
  }
  space.comp_stride = width * width;
  space.l_size      = (CeedSize)space.comp_stride * spec->nodes.num_comp;
  return space;
}

static bool IsBuild(const OrderCase *spec) { return strstr(spec->function, "Build"); }

// Most elements have a constant, so that sorted batches also read packed data and its exceptions.
static CeedVector Density(Ceed ceed, const Space *data) {
  CeedScalar *values = RandomArray(data->l_size);

  for (CeedInt e = 0; e < data->domain->num_elem; e++) {
    for (CeedInt q = 1; q < data->elem_size && e % 9; q++)
      values[SpaceIndex(data, e, 0, q)] = values[SpaceIndex(data, e, 0, 0)];
  }
  return Keep(VectorOf(ceed, data->l_size, values));
}

static CeedOperator CreateOperator(Ceed ceed, const OrderCase *spec, const Space *nodes, const Space *data) {
  CeedQFunction qf;
  CeedOperator  op;

  if (data->rstr) CeedQFunctionCreateInteriorByName(ceed, spec->function, &qf);
  else CeedQFunctionCreateIdentity(ceed, 1, CEED_EVAL_INTERP, CEED_EVAL_INTERP, &qf);
  CeedOperatorCreate(ceed, Keep(qf), NULL, NULL, &op);
  if (IsBuild(spec)) {
    CeedOperatorSetField(op, "dx", nodes->rstr, nodes->basis, CEED_VECTOR_ACTIVE);
    CeedOperatorSetField(op, "weights", CEED_ELEMRESTRICTION_NONE, nodes->basis, CEED_VECTOR_NONE);
  } else {
    CeedOperatorSetField(op, data->rstr ? "u" : "input", nodes->rstr, nodes->basis, CEED_VECTOR_ACTIVE);
    CeedOperatorSetField(op, data->rstr ? "v" : "output", nodes->rstr, nodes->basis, CEED_VECTOR_ACTIVE);
  }
  if (data->rstr) {
    CeedOperatorSetField(op, "qdata", data->rstr, CEED_BASIS_NONE,
                         IsBuild(spec) ? CEED_VECTOR_ACTIVE : Density(ceed, data));
  }
  return Keep(op);
}

// Gives the results of an apply and, where there is one, the diagonal.
static void Run(Ceed ceed, const OrderCase *spec, bool is_reordered, CeedVector *results) {
  const Domain domain = {2, spec->Q, spec->side * spec->side, .num_points = spec->Q * spec->Q};

  Seed(1);
  Space nodes = DrawSquare(spec, &domain),
        data  = SpaceDraw(&domain, spec->data.num_comp ? spec->data : (SpaceCase)DATA(USER_STRIDES));

  SpaceCreateObjects(ceed, &nodes);
  if (spec->data.num_comp) SpaceCreateObjects(ceed, &data);
  const CeedSize length = IsBuild(spec) ? data.l_size : nodes.l_size;
  CeedOperator   op     = CreateOperator(ceed, spec, &nodes, &data);
  CeedVector     u      = Keep(RandomVector(ceed, nodes.l_size));

  for (int r = 0; r < 2; r++) {
    results[r] = Keep(RandomVector(ceed, length));
    CeedOperatorApply(op, u, results[r], CEED_REQUEST_IMMEDIATE);
  }
  EXPECT(!memcmp(ValuesOf(results[0]), ValuesOf(results[1]), length * sizeof(CeedScalar)));
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_EQUAL(strstr(EndCapture(), "sorted by their nodes") != NULL, is_reordered);
  if (!IsBuild(spec)) CeedOperatorLinearAssembleDiagonal(op, results[1], CEED_REQUEST_IMMEDIATE);
  SpaceDestroy(&nodes);
  SpaceDestroy(&data);
}

static void TestOrders(Ceed ceed) {
  Ceed reference = Keep(OpenCeed("/cpu/self/ref/serial"));

  for (const OrderCase *spec = cases; spec < cases + COUNT_OF(cases); spec++) {
    CeedVector actual[2], expected[2];

    SetCase("%s", spec->why);
    Run(ceed, spec, spec->is_reordered, actual);
    Run(reference, spec, false, expected);
    for (int r = 0; r < 2; r++) EXPECT_VECTOR(actual[r], ValuesOf(expected[r]));
    FreeScratch();
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestOrders)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
