// A kernel that the caller has loaded, in place of a QFunction's source. The driver is opened by hand, so that the test
// builds without CUDA's headers.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "support/small_operator.h"

int CeedQFunctionSetCUDAUserFunction(CeedQFunction qf, void *function);

#ifdef CEED_SCALAR_IS_FP64
#define REAL "f64"
#define BYTES "8"
#else
#define REAL "f32"
#define BYTES "4"
#endif

// out[0][i] = in[0][i] in[1][i] for i < Q. It does not loop, and it takes at most 64 threads in a block.
static const char ptx[] =
    ".version 7.0\n.target sm_60\n.address_size 64\n"
    ".visible .entry Product(.param .u64 context, .param .u32 Q, .param .align 8 .b8 fields[256]) .maxntid 64 {\n"
    "  .reg .pred %done; .reg .u32 %i, %block, %width, %count; .reg .u64 %at, %u, %w, %v; .reg ." REAL
    " %a, %b;\n"
    "  mov.u32 %i, %tid.x; mov.u32 %block, %ctaid.x; mov.u32 %width, %ntid.x; mad.lo.u32 %i, %block, %width, %i;\n"
    "  ld.param.u32 %count, [Q]; setp.ge.u32 %done, %i, %count; @%done ret;\n"
    "  ld.param.u64 %u, [fields]; ld.param.u64 %w, [fields+8]; ld.param.u64 %v, [fields+128];\n"
    "  mul.wide.u32 %at, %i, " BYTES
    "; add.u64 %u, %u, %at; add.u64 %w, %w, %at; add.u64 %v, %v, %at;\n"
    "  ld." REAL " %a, [%u]; ld." REAL " %b, [%w]; mul." REAL " %a, %a, %b; st." REAL
    " [%v], %a;\n"
    "  ret;\n}\n";

static void Bind(void *function, const char *name) {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY), *symbol = library ? dlsym(library, name) : NULL;

  if (!symbol) abort();
  memcpy(function, &symbol, sizeof symbol);
}

// The module lives in the first device's primary context until the program ends.
static CeedQFunction UsersProduct(Ceed ceed) {
  int (*retain)(void **context, int device), (*set_current)(void *context);
  int (*load)(void **module, const void *image), (*find)(void **function, void *module, const char *name);
  void         *context, *module, *function;
  CeedQFunction qf;

  Bind(&retain, "cuDevicePrimaryCtxRetain");
  Bind(&set_current, "cuCtxSetCurrent");
  Bind(&load, "cuModuleLoadData");
  Bind(&find, "cuModuleGetFunction");
  if (retain(&context, 0) || set_current(context) || load(&module, ptx) || find(&function, module, "Product")) abort();
  CeedQFunctionCreateInterior(ceed, 1, NULL, "", &qf);
  CeedQFunctionSetCUDAUserFunction(qf, function);
  return Keep(qf);
}

static void TestAlone(Ceed ceed) {
  enum { Q = 1001 };
  CeedQFunction qf       = UsersProduct(ceed);
  CeedVector    inputs[] = {Noise(ceed, Q), Noise(ceed, Q)}, output = Blank(ceed, Q);
  CeedScalar   *products = ValuesOf(inputs[0]), *factors = ValuesOf(inputs[1]);

  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddInput(qf, "w", 1, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE);
  CeedQFunctionApply(qf, Q, inputs, &output);
  for (int i = 0; i < Q; i++) products[i] *= factors[i];
  EXPECT_VECTOR(output, products);
}

static void TestInAnOperator(Ceed ceed) {
  enum { NUM_ELEM = 30, P = 3, Q = 4, LENGTH = NUM_ELEM * (P - 1) + 1 };
  const Binding field   = {Chain(ceed, NUM_ELEM, P, 1), Lagrange(ceed, 1, 1, P, Q), CEED_EVAL_INTERP};
  const Binding density = {Separate(ceed, NUM_ELEM, Q, 1), NULL, CEED_EVAL_NONE, Noise(ceed, NUM_ELEM * Q)};
  CeedOperator  op      = OPERATOR(ceed, .qf = UsersProduct(ceed), .in = {field, density}, .out = {field});

  EXPECT_ARRAY(LENGTH * LENGTH, AppliedMatrix(op), AppliedMatrix(LineMass(ceed, NUM_ELEM, P, Q, density.vec)));
  ExpectExactDiagonal(op);
  ExpectExactMatrix(op);
  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), "the user's kernel");
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestAlone), TEST(TestInAnOperator)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
