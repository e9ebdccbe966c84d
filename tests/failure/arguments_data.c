// The rows for vectors, restrictions and bases.
#include "failure/arguments.h"

static void CallVectorAccess(Ceed ceed, CeedVector x, CeedVector y) {
  static CeedScalar lent[LENGTH];
  CeedVector        work, borrower = Blank(ceed, LENGTH);

  CALL_COMMON_FUNCTIONS(CeedVector, x, made.vec[0]);
  CALL(CeedVectorCreate(OBJECT(ceed), OR(COUNT(1), PTRDIFF_MAX), POINTER(&made.vec[0])));
  CALL(CeedVectorSetArray(WRITE(borrower), HOST, ENUM(CEED_USE_POINTER), lent));
  CALL(CeedVectorHasBorrowedArrayOfType(OBJECT(x), HOST, POINTER(&got.flag)));
  CALL(CeedVectorTakeArray(OR(UPDATE(borrower), x), HOST, NULL));
  CALL(CeedVectorSyncArray(OR(OBJECT(x), given.written), HOST));
  CALL(CeedVectorGetArrayWrite(WRITE(borrower), HOST, POINTER(&got.array)));
  CALL(CeedVectorRestoreArray(OR(OBJECT(borrower), x), POINTER(&got.array)));
  CALL(CeedVectorGetArray(UPDATE(y), HOST, POINTER(&got.array)));
  CALL(CeedVectorRestoreArray(OR(y, given.read), &got.array));
  CALL(CeedVectorGetArrayRead(READ(x), HOST, POINTER(&got.values)));
  CALL(CeedVectorRestoreArrayRead(OR(OBJECT(x), y), POINTER(&got.values)));
  CALL(CeedVectorGetLength(POINTER(x), POINTER(&got.size)));
  CALL(CeedVectorHasValidArray(OBJECT(x), POINTER(&got.flag)));
  CALL(CeedVectorGetState(OBJECT(x), POINTER(&got.state)));
  CALL(CeedVectorView(READ(x), OR("%g", "%s"), POINTER(given.stream)));
  CALL(CeedVectorViewRange(READ(x), 0, 2, OR(1, 0), OR("%g", "%g%n"), POINTER(given.stream)));
  CALL(CeedGetWorkVector(OBJECT(ceed), OR(COUNT(1), PTRDIFF_MAX), POINTER(&work)));
  CALL(CeedRestoreWorkVector(OBJECT(ceed), OR(POINTER(&work), &x)));
  CALL(CeedGetWorkVectorMemoryUsage(OBJECT(ceed), POINTER(&got.scalar)));
  CALL(CeedClearWorkVectors(OBJECT(ceed), 2));
}

#define RANGE COUNT(0), OR(OR(2, -2), LENGTH + 1), POSITIVE(1)

static void CallVectorArithmetic(CeedVector x, CeedVector y, CeedVector z) {
  CALL(CeedVectorSetValue(WRITE(y), 1));
  CALL(CeedVectorSetValueStrided(UPDATE(y), RANGE, 1));
  CALL(CeedVectorCopy(LONG(READ(x)), LONG(WRITE(y))));
  CALL(CeedVectorCopyStrided(LONG(READ(x)), RANGE, LONG(UPDATE(y))));
  CALL(CeedVectorNorm(READ(x), ENUM(CEED_NORM_2), POINTER(&got.scalar)));
  CALL(SumacVectorDot(LONG(READ(x)), LONG(READ(y)), POINTER(&got.scalar)));
  CALL(CeedVectorScale(UPDATE(y), 1));
  CALL(CeedVectorAXPY(LONG(UPDATE(y)), 1, OR(LONG(READ(x)), y)));
  CALL(CeedVectorAXPBY(LONG(UPDATE(y)), 1, 0, OR(LONG(READ(x)), y)));
  CALL(CeedVectorPointwiseMult(WRITE(z), LONG(READ(x)), LONG(READ(y))));
  CALL(CeedVectorReciprocal(UPDATE(y)));
  CALL(CeedVectorFilter(UPDATE(y), 0));
}

#define SHAPE OBJECT(ceed), COUNT(1), POSITIVE(2)
#define NODES \
  POSITIVE(2), POSITIVE(2), OR(COUNT(4), 3), HOST, ENUM(CEED_COPY_VALUES), OR(POINTER(INTS(0, 1)), INTS(0, -1))
#define STRIDES POSITIVE(2), OR(COUNT(4), 3), OR(OR(POINTER(INTS(1, 2, 4)), INTS(1, 3, 4)), INTS(-1, 2, 4))
#define RESULT POINTER(&made.rstr[0])

static void CallRestrictionConstructors(Ceed ceed) {
  static const bool     signs[2];
  static const CeedInt8 rows[6];

  CALL(CeedElemRestrictionCreate(SHAPE, NODES, RESULT));
  CALL(CeedElemRestrictionCreateOriented(SHAPE, NODES, POINTER(signs), RESULT));
  CALL(CeedElemRestrictionCreateCurlOriented(SHAPE, NODES, POINTER(rows), RESULT));
  CALL(CeedElemRestrictionCreateStrided(SHAPE, STRIDES, RESULT));
  CALL(CeedElemRestrictionCreateBlocked(SHAPE, POSITIVE(2), NODES, RESULT));
  CALL(CeedElemRestrictionCreateBlockedOriented(SHAPE, POSITIVE(2), NODES, POINTER(signs), RESULT));
  CALL(CeedElemRestrictionCreateBlockedCurlOriented(SHAPE, POSITIVE(2), NODES, POINTER(rows), RESULT));
  CALL(CeedElemRestrictionCreateBlockedStrided(SHAPE, POSITIVE(2), STRIDES, RESULT));
  CALL(CeedElemRestrictionCreateAtPoints(OBJECT(ceed), INDEX(1), INDEX(1), POSITIVE(1), POSITIVE(1), HOST,
                                         ENUM(CEED_COPY_VALUES),
                                         OR(OR(POINTER(INTS(2, 3, 0)), INTS(2, 3, 1)), INTS(2, 4, 0)), RESULT));
  CALL(CeedElemRestrictionCreateUnsignedCopy(OBJECT(given.rstr), RESULT));
  CALL(CeedElemRestrictionCreateUnorientedCopy(OBJECT(given.rstr), RESULT));
}

#define STRIDED OR(OBJECT(given.strided), rstr)
#define POINTS OR(OBJECT(given.points), rstr)
#define FORWARD ENUM(CEED_NOTRANSPOSE)
#define BACKWARD ENUM(CEED_TRANSPOSE)

static void CallRestrictionFunctions(CeedElemRestriction rstr, CeedVector x, CeedVector y) {
  CeedRestrictionType type;
  const CeedInt      *offsets;
  const bool         *signs;
  const CeedInt8     *rows;

  CALL_COMMON_FUNCTIONS(CeedElemRestriction, rstr, made.rstr[0]);
  CALL(CeedElemRestrictionView(OBJECT(rstr), POINTER(given.stream)));
  CALL(CeedElemRestrictionCreateVector(OBJECT(rstr), &made.vec[0], &made.vec[1]));
  CALL(CeedElemRestrictionApply(OBJECT(rstr), FORWARD, OR(LONG(READ(x)), y), LONG(WRITE(y)), NOW));
  CALL(CeedElemRestrictionApply(rstr, CEED_TRANSPOSE, LONG(READ(x)), LONG(UPDATE(y)), NOW));
  CALL(CeedElemRestrictionApplyBlock(OBJECT(rstr), OR(INDEX(1), 2), FORWARD, LONG(READ(x)), LONG(WRITE(y)), NOW));
  CALL(CeedElemRestrictionApplyAtPointsInElement(POINTS, INDEX(0), BACKWARD, LONG(READ(x)), LONG(UPDATE(y)), NOW));
  CALL(CeedElemRestrictionGetMultiplicity(OBJECT(rstr), LONG(WRITE(y))));
  CALL(CeedElemRestrictionGetType(OBJECT(rstr), POINTER(&type)));
  CALL(CeedElemRestrictionIsStrided(OBJECT(rstr), POINTER(&got.flag)));
  CALL(CeedElemRestrictionIsAtPoints(OBJECT(rstr), POINTER(&got.flag)));
  CALL(CeedElemRestrictionGetNumElements(OBJECT(rstr), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetElementSize(OBJECT(rstr), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetNumComponents(OBJECT(rstr), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetCompStride(OBJECT(rstr), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetNumBlocks(OBJECT(rstr), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetBlockSize(OBJECT(rstr), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetLVectorSize(OBJECT(rstr), POINTER(&got.size)));
  CALL(CeedElemRestrictionGetEVectorSize(OBJECT(rstr), POINTER(&got.size)));
  CALL(CeedElemRestrictionGetFlopsEstimate(OBJECT(rstr), FORWARD, POINTER(&got.size)));
  CALL(CeedElemRestrictionGetELayout(OBJECT(rstr), POINTER(got.numbers)));
  CALL(CeedElemRestrictionGetLLayout(STRIDED, POINTER(got.numbers)));
  CALL(CeedElemRestrictionGetStrides(STRIDED, POINTER(got.numbers)));
  CALL(CeedElemRestrictionHasBackendStrides(STRIDED, POINTER(&got.flag)));
  CALL(CeedElemRestrictionGetNumPoints(POINTS, POINTER(&got.number)));
  CALL(CeedElemRestrictionGetNumPointsInElement(POINTS, OR(INDEX(1), 2), POINTER(&got.number)));
  CALL(CeedElemRestrictionGetAtPointsElementOffset(POINTS, OR(INDEX(1), 2), POINTER(&got.size)));
  CALL(CeedElemRestrictionGetMinPointsInElement(POINTS, POINTER(&got.number)));
  CALL(CeedElemRestrictionGetMaxPointsInElement(POINTS, POINTER(&got.number)));
  CALL(CeedElemRestrictionGetMinMaxPointsInElement(POINTS, NULL, NULL));
  CALL(CeedElemRestrictionAtPointsAreCompatible(POINTS, POINTS, POINTER(&got.flag)));
  CALL(CeedElemRestrictionGetOffsets(OBJECT(rstr), HOST, POINTER(&offsets)));
  CALL(CeedElemRestrictionRestoreOffsets(OR(OBJECT(rstr), given.points), POINTER(&offsets)));
  CALL(CeedElemRestrictionGetOrientations(OBJECT(rstr), HOST, POINTER(&signs)));
  CALL(CeedElemRestrictionRestoreOrientations(OR(OBJECT(rstr), given.points), POINTER(&signs)));
  CALL(CeedElemRestrictionGetCurlOrientations(OBJECT(rstr), HOST, POINTER(&rows)));
  CALL(CeedElemRestrictionRestoreCurlOrientations(OR(OBJECT(rstr), given.points), POINTER(&rows)));
}

#define DIM OR(POSITIVE(2), 9)
#define TABLES NULL, NULL, NULL, NULL, POINTER(&made.basis[0])
#define DENSE OBJECT(ceed), ENUM(CEED_TOPOLOGY_TET), POSITIVE(1), POSITIVE(2), POSITIVE(2), TABLES
#define LINE OR(POSITIVE(2), INT32_MAX)

static void CallBasisConstructors(Ceed ceed) {
  CALL(CeedBasisCreateTensorH1Lagrange(OBJECT(ceed), DIM, POSITIVE(1), LINE, OR(LINE, 1), ENUM(CEED_GAUSS_LOBATTO),
                                       POINTER(&made.basis[0])));
  CALL(CeedBasisCreateTensorH1(OBJECT(ceed), DIM, POSITIVE(1), LINE, LINE, TABLES));
  CALL(CeedBasisCreateH1(DENSE));
  CALL(CeedBasisCreateHdiv(DENSE));
  CALL(CeedBasisCreateHcurl(DENSE));
  CALL(CeedBasisCreateProjection(OBJECT(given.coarse_basis), OBJECT(given.basis), POINTER(&made.basis[0])));
  CALL(CeedBasisGetTopologyDimension(ENUM(CEED_TOPOLOGY_HEX), POINTER(&got.number)));
  CALL(CeedGaussQuadrature(POSITIVE(2), POINTER(got.scalars), NULL));
  CALL(CeedLobattoQuadrature(OR(POSITIVE(2), 1), POINTER(got.scalars), NULL));
}

#define TENSOR OR(OBJECT(basis), dense)
#define MODE OR(OR(ENUM(CEED_EVAL_GRAD), CEED_EVAL_INTERP | CEED_EVAL_GRAD), CEED_EVAL_CURL)
#define TWO_POINTS COUNT(1), OR(OR(POINTER(INTS(2)), INTS(-1)), INTS(INT32_MAX))

static void CallBasisFunctions(CeedBasis basis, CeedBasis dense, CeedVector x, CeedVector y) {
  CeedElemTopology topology;
  CeedFESpace      space;

  CALL_COMMON_FUNCTIONS(CeedBasis, basis, made.basis[0]);
  CALL(CeedBasisView(OBJECT(basis), POINTER(given.stream)));
  CALL(CeedBasisApply(OBJECT(basis), INDEX(1), FORWARD, MODE, OR(LONG(READ(x)), y), LONG(WRITE(y))));
  CALL(CeedBasisApplyAdd(OBJECT(basis), INDEX(1), OR(BACKWARD, 0), MODE, LONG(READ(x)), LONG(UPDATE(y))));
  CALL(CeedBasisApplyAtPoints(TENSOR, TWO_POINTS, FORWARD, MODE, LONG(READ(x)), LONG(READ(x)), LONG(WRITE(y))));
  CALL(CeedBasisApplyAddAtPoints(TENSOR, TWO_POINTS, BACKWARD, MODE, LONG(READ(x)), LONG(READ(x)), LONG(UPDATE(y))));
  CALL(CeedBasisGetDimension(OBJECT(basis), POINTER(&got.number)));
  CALL(CeedBasisGetTopology(OBJECT(basis), POINTER(&topology)));
  CALL(CeedBasisGetFESpace(OBJECT(basis), POINTER(&space)));
  CALL(CeedBasisIsTensor(OBJECT(basis), POINTER(&got.flag)));
  CALL(CeedBasisIsCollocated(OBJECT(basis), POINTER(&got.flag)));
  CALL(CeedBasisGetNumComponents(OBJECT(basis), POINTER(&got.number)));
  CALL(CeedBasisGetNumNodes(OBJECT(basis), POINTER(&got.number)));
  CALL(CeedBasisGetNumNodes1D(TENSOR, POINTER(&got.number)));
  CALL(CeedBasisGetNumQuadraturePoints(OBJECT(basis), POINTER(&got.number)));
  CALL(CeedBasisGetNumQuadraturePoints1D(TENSOR, POINTER(&got.number)));
  CALL(CeedBasisGetNumQuadratureComponents(OBJECT(basis), ENUM(CEED_EVAL_GRAD), POINTER(&got.number)));
  CALL(CeedBasisGetFlopsEstimate(TENSOR, FORWARD, MODE, true, COUNT(1), POINTER(&got.size)));
  CALL(CeedBasisGetQRef(OBJECT(basis), POINTER(&got.values)));
  CALL(CeedBasisGetQWeights(OBJECT(basis), POINTER(&got.values)));
  CALL(CeedBasisGetInterp(OBJECT(basis), POINTER(&got.values)));
  CALL(CeedBasisGetInterp1D(TENSOR, POINTER(&got.values)));
  CALL(CeedBasisGetGrad(OBJECT(basis), POINTER(&got.values)));
  CALL(CeedBasisGetGrad1D(TENSOR, POINTER(&got.values)));
  CALL(CeedBasisGetDiv(OBJECT(basis), POINTER(&got.values)));
  CALL(CeedBasisGetCurl(OBJECT(basis), POINTER(&got.values)));
  CALL(CeedBasisGetCollocatedGrad(TENSOR, POINTER(got.scalars)));
  CALL(CeedBasisGetChebyshevInterp1D(TENSOR, POINTER(got.scalars)));
}

static void CallDenseAlgebra(Ceed ceed) {
  CeedScalar A[] = {2}, B[] = {1}, C[1], D[1];

  CALL(CeedQRFactorization(OBJECT(ceed), POINTER(A), POINTER(C), POSITIVE(1), INDEX(1)));
  CALL(CeedHouseholderApplyQ(POINTER(B), POINTER(A), POINTER(C), FORWARD, POSITIVE(1), COUNT(1), INDEX(1), 1, 1));
  CALL(CeedMatrixPseudoinverse(OBJECT(ceed), POINTER(A), POSITIVE(1), INDEX(1), POINTER(C)));
  CALL(CeedSymmetricSchurDecomposition(OBJECT(ceed), POINTER(A), POINTER(C), INDEX(1)));
  CALL(CeedSimultaneousDiagonalization(OBJECT(ceed), POINTER(A), POINTER(B), POINTER(C), POINTER(D), INDEX(1)));
}

void CallDataFunctions(void) {
  CallVectorAccess(given.ceed, given.x, given.y);
  CallVectorArithmetic(given.x, given.y, given.z);
  CallRestrictionConstructors(given.ceed);
  CallRestrictionFunctions(given.rstr, given.x, given.y);
  CallBasisConstructors(given.ceed);
  CallBasisFunctions(given.basis, DenseLine(given.ceed, 3, 4), given.x, given.y);
  CallDenseAlgebra(given.ceed);
}
