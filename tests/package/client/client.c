// Integrates (3x)^2 over [-1, 1] on each resource given, and checks that the result is 6.
#include <ceed.h>

#include "integrand.h"

// The library has a function of this name too, which must stay out of our way.
int RaiseError(const char *resource, double integral) {
  fprintf(stderr, "%s gives %g, not 6\n", resource, integral);
  return 1;
}

static double Integrate(Ceed ceed) {
  CeedElemRestriction rstr;
  CeedBasis           basis;
  CeedQFunction       qf;
  CeedOperator        op;
  CeedVector          u, v;
  CeedScalar          integral;

  CeedElemRestrictionCreate(ceed, 1, 2, 1, 1, 2, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedInt[]){0, 1}, &rstr);
  CeedBasisCreateTensorH1Lagrange(ceed, 1, 1, 2, 3, CEED_GAUSS, &basis);
  CeedQFunctionCreateInterior(ceed, 1, Square, Square_loc, &qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_INTERP);
  CeedQFunctionAddInput(qf, "weight", 1, CEED_EVAL_WEIGHT);
  CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_INTERP);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "u", rstr, basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "weight", CEED_ELEMRESTRICTION_NONE, basis, CEED_VECTOR_NONE);
  CeedOperatorSetField(op, "v", rstr, basis, CEED_VECTOR_ACTIVE);

  CeedVectorCreate(ceed, 2, &u);
  CeedVectorCreate(ceed, 2, &v);
  CeedVectorSetArray(u, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedScalar[]){-3, 3});
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(v, CEED_NORM_1, &integral);

  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  CeedBasisDestroy(&basis);
  CeedElemRestrictionDestroy(&rstr);
  return integral;
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    Ceed ceed;

    CeedInit(argv[i], &ceed);
    const double integral = Integrate(ceed);

    CeedDestroy(&ceed);
    if (!(integral > 5.9999 && integral < 6.0001)) return RaiseError(argv[i], integral);
  }
  return 0;
}
