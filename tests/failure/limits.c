// Requests that no machine can meet are refused before any of their work is done. A test that waits here has failed.
#include "failure/failure.h"

#define EXPECT_REFUSAL(call) (errors = (Errors){0}, ExpectRefusal(#call, call))

static void ExpectRefusal(const char *call, int result) {
  SetCase("%s", call);
  EXPECT(result && errors.count == 1 && errors.code == result);
}

// Lists no offsets, so it costs nothing however large it is.
static CeedElemRestriction Strided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreateStrided(ceed, num_elem, elem_size, num_comp, (CeedSize)num_elem * elem_size * num_comp,
                                   CEED_STRIDES_BACKEND, &rstr);
  return Keep(rstr);
}

static CeedOperator Identity(Ceed ceed, CeedElemRestriction rstr) {
  return OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {{rstr}}, .out = {{rstr}});
}

static void RefuseData(Ceed ceed) {
  CeedVector          vast = Blank(ceed, (CeedSize)1 << 50);
  CeedElemRestriction rstr;
  CeedBasis           basis;
  const CeedScalar   *matrix;
  CeedScalar         *array;
  bool                has_values;

  EXPECT_REFUSAL(CeedVectorSetValue(vast, 0));
  EXPECT_REFUSAL(CeedVectorGetArrayWrite(vast, CEED_MEM_HOST, &array));
  EXPECT_REFUSAL(CeedVectorSetArray(vast, CEED_MEM_HOST, CEED_COPY_VALUES, NULL));
  EXPECT_REFUSAL(CeedElemRestrictionGetMultiplicity(Strided(ceed, 1 << 30, 1 << 20, 1), vast));
  CeedVectorHasValidArray(vast, &has_values);
  EXPECT(!has_values);
  EXPECT_REFUSAL(
      CeedElemRestrictionCreate(ceed, 1 << 30, 1 << 20, 1, 1, 1, CEED_MEM_HOST, CEED_COPY_VALUES, INTS(0), &rstr));
  EXPECT_REFUSAL(
      CeedElemRestrictionCreateStrided(ceed, INT32_MAX, INT32_MAX, INT32_MAX, PTRDIFF_MAX, INTS(1, 1, 1), &rstr));
  EXPECT_REFUSAL(
      CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TET, 1, INT32_MAX, INT32_MAX, NULL, NULL, NULL, NULL, &basis));
  EXPECT_REFUSAL(CeedBasisCreateH1(ceed, CEED_TOPOLOGY_TET, 1, 1 << 25, 1 << 25, NULL, NULL, NULL, NULL, &basis));
  CeedBasisCreateTensorH1(ceed, 3, 1, 256, 255, NULL, NULL, NULL, NULL, &basis);
  EXPECT_REFUSAL(CeedBasisGetGrad(Keep(basis), &matrix));
}

static void RefuseOperators(Ceed ceed) {
  CeedOperator        wide = Identity(ceed, Strided(ceed, 1, 1 << 25, 1));
  CeedOperator        vast = Identity(ceed, Strided(ceed, 1 << 30, 1 << 20, 1));
  CeedVector          vec, values = Blank(ceed, (CeedSize)1 << 50);
  CeedElemRestriction rstr;
  CeedSize            count;
  CeedInt            *rows, *cols;

  EXPECT_REFUSAL(CeedOperatorLinearAssembleSymbolic(wide, &count, &rows, &cols));
  EXPECT_REFUSAL(CeedOperatorLinearAssemble(wide, values));
  EXPECT_REFUSAL(CeedOperatorLinearAssembleGetNumEntries(vast, &count));
  EXPECT_REFUSAL(CeedOperatorLinearAssembleDiagonal(vast, values, NOW));
  EXPECT_REFUSAL(CeedOperatorLinearAssemblePointBlockDiagonal(vast, values, NOW));
  EXPECT_REFUSAL(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(vast, &count, &rows, &cols));
  EXPECT_REFUSAL(CeedOperatorLinearAssembleQFunction(vast, &vec, &rstr, NOW));
  EXPECT_REFUSAL(CeedOperatorCompositeGetMultiplicity(SUM(ceed, vast), 0, NULL, values));

  CeedOperator thick = Identity(ceed, Strided(ceed, 1 << 10, 1 << 10, 1 << 30));

  EXPECT_REFUSAL(CeedOperatorLinearAssembleQFunction(thick, &vec, &rstr, NOW));
  EXPECT_REFUSAL(CeedOperatorLinearAssemblePointBlockDiagonal(thick, values, NOW));
}

// Each level holds the one below twice, so a walk that does not remember its visits never ends.
static CeedOperator Doubled(Ceed ceed, CeedOperator op, int times) {
  for (int i = 0; i < times; i++) op = SUM(ceed, op, op);
  return op;
}

static void RefuseComposites(Ceed ceed) {
  CeedOperator bottom = SUM(ceed, Identity(ceed, Strided(ceed, 1, 1, 1)));
  CeedOperator top    = Doubled(ceed, bottom, 31);
  CeedSize     length;

  EXPECT_REFUSAL(CeedOperatorCheckReady(top));
  top = Doubled(ceed, top, 39);
  EXPECT_REFUSAL(CeedOperatorCheckReady(top));
  EXPECT_REFUSAL(CeedOperatorGetActiveVectorLengths(top, &length, NULL));
  EXPECT_REFUSAL(CeedOperatorCompositeAddSub(bottom, top));
}

void TestRequestsThatCannotFit(Ceed shared) {
  Ceed ceed = Keep(OpenCeed(TestResource()));

  CeedSetErrorHandler(ceed, NoteError);
  RefuseData(ceed);
  RefuseOperators(ceed);
  RefuseComposites(ceed);
}
