// The rows for QFunctions, their contexts and operators.
#include <stdlib.h>

#include "failure/arguments.h"

static int LeaveData(void *data) { return 0; }

static void CallContextFunctions(CeedQFunctionContext ctx) {
  CeedQFunctionContext  spare;
  CeedContextFieldLabel label;

  CeedQFunctionContextCreate(given.ceed, &spare);
  Keep(spare);
  CALL_COMMON_FUNCTIONS(CeedQFunctionContext, ctx, made.ctx);
  CALL(CeedQFunctionContextCreate(OBJECT(given.ceed), POINTER(&made.ctx)));
  CALL(CeedQFunctionContextView(OBJECT(ctx), POINTER(given.stream)));
  CALL(CeedQFunctionContextGetData(OR(OBJECT(ctx), spare), HOST, POINTER(&got.data)));
  CALL(CeedQFunctionContextRestoreData(OR(OBJECT(ctx), spare), POINTER(&got.data)));
  CALL(CeedQFunctionContextGetDataRead(OR(OBJECT(ctx), spare), HOST, POINTER(&got.data)));
  CALL(CeedQFunctionContextRestoreDataRead(OR(OBJECT(ctx), spare), POINTER(&got.data)));
  CALL(CeedQFunctionContextSetData(OBJECT(spare), HOST, ENUM(CEED_COPY_VALUES), OR(1, SIZE_MAX), POINTER(&got)));
  CALL(CeedQFunctionContextSetData(spare, CEED_MEM_HOST, CEED_USE_POINTER, OR(1, SIZE_MAX), &got));
  CALL(CeedQFunctionContextTakeData(OBJECT(spare), HOST, NULL));
  CALL(CeedQFunctionContextSetDataDestroy(OBJECT(spare), HOST, POINTER(LeaveData)));
  CALL(CeedQFunctionContextGetDataDestroy(OBJECT(spare), NULL, NULL));
  CALL(CeedQFunctionContextGetContextSize(OBJECT(ctx), POINTER(&got.bytes)));
  CALL(CeedQFunctionContextGetState(OBJECT(ctx), POINTER(&got.state)));
  CALL(CeedQFunctionContextHasValidData(OBJECT(ctx), POINTER(&got.flag)));
  CALL(CeedQFunctionContextHasBorrowedDataOfType(OBJECT(ctx), HOST, POINTER(&got.flag)));
  CALL(CeedQFunctionContextRegisterDouble(OBJECT(spare), POINTER("a"), 0, 1, NULL));
  CALL(CeedQFunctionContextRegisterInt32(OBJECT(spare), OR(POINTER("b"), "a"), 0, 1, NULL));
  CALL(CeedQFunctionContextRegisterBoolean(OBJECT(spare), OR(POINTER("c"), "a"), 0, 1, NULL));
  CALL(CeedQFunctionContextGetFieldLabel(OBJECT(ctx), POINTER("time"), POINTER(&label)));
  CALL(CeedQFunctionContextGetAllFieldLabels(OBJECT(ctx), NULL, NULL));
  CALL(CeedContextFieldLabelGetDescription(POINTER(label), NULL, NULL, NULL, NULL, NULL));
}

// `other` is a label of another type.
#define CALL_FIELD_FUNCTIONS(Name, type, label, other)                                                         \
  do {                                                                                                         \
    type        value = 1; /* NOLINT(bugprone-macro-parentheses) */                                            \
    const type *values;                                                                                        \
    CALL(CeedQFunctionContextSet##Name(OBJECT(ctx), OR(POINTER(label), other), POINTER(&value)));              \
    CALL(CeedQFunctionContextGet##Name##Read(OBJECT(ctx), OR(POINTER(label), other), NULL, POINTER(&values))); \
    CALL(CeedQFunctionContextRestore##Name##Read(OBJECT(ctx), OR(POINTER(label), other), POINTER(&values)));   \
    CALL(CeedOperatorSetContext##Name(OBJECT(op), OR(POINTER(label), other), POINTER(&value)));                \
    CALL(CeedOperatorGetContext##Name##Read(OBJECT(op), OR(POINTER(label), other), NULL, POINTER(&values)));   \
    CALL(CeedOperatorRestoreContext##Name##Read(OBJECT(op), OR(POINTER(label), other), POINTER(&values)));     \
  } while (0)

#define TIME OBJECT(ctx), OR(POINTER(given.time), given.flag), ENUM(CEED_CONTEXT_FIELD_DOUBLE)

static void CallFieldFunctions(CeedQFunctionContext ctx, CeedOperator op) {
  CeedContextFieldLabel label;

  CALL_FIELD_FUNCTIONS(Double, double, given.time, given.size);
  CALL_FIELD_FUNCTIONS(Int32, int32_t, given.size, given.flag);
  CALL_FIELD_FUNCTIONS(Boolean, bool, given.flag, given.time);
  CALL(CeedQFunctionContextSetGeneric(TIME, POINTER(&(double){2})));
  CALL(CeedQFunctionContextGetGenericRead(TIME, NULL, POINTER(&got.data)));
  CALL(CeedQFunctionContextRestoreGenericRead(TIME, POINTER(&got.data)));
  CALL(CeedOperatorGetContext(OR(OBJECT(op), given.composite), POINTER(&made.ctx)));
  CALL(CeedOperatorGetContextFieldLabel(OBJECT(op), POINTER("time"), POINTER(&label)));
}

static void CallQFunctionFunctions(Ceed ceed, CeedQFunction qf) {
  CeedQFunction       spare = Gallery(ceed, "Identity");
  CeedQFunctionField *fields;
  CeedQFunctionUser   function;
  CeedEvalMode        mode;

  CALL_COMMON_FUNCTIONS(CeedQFunction, qf, made.qf);
  CALL(CeedQFunctionCreateInterior(OBJECT(ceed), POSITIVE(1), NULL, OR("file:F", "F"), POINTER(&made.qf)));
  CALL(SumacQFunctionCreateFromSource(OBJECT(ceed), POINTER(""), OR(POINTER("F"), "F G"), POINTER(&made.qf)));
  CALL(CeedQFunctionCreateInteriorByName(OBJECT(ceed), OR(POINTER("MassApply"), "Mass"), POINTER(&made.qf)));
  CALL(CeedQFunctionCreateIdentity(OBJECT(ceed), COUNT(1), ENUM(CEED_EVAL_NONE), ENUM(CEED_EVAL_NONE),
                                   POINTER(&made.qf)));
  CALL(CeedQFunctionAddInput(OR(OBJECT(spare), qf), POINTER("u"), COUNT(1), ENUM(CEED_EVAL_NONE)));
  CALL(CeedQFunctionAddOutput(OBJECT(spare), OR(POINTER("v"), "u"), COUNT(1),
                              OR(ENUM(CEED_EVAL_NONE), CEED_EVAL_WEIGHT)));
  CALL(CeedQFunctionSetContext(OBJECT(spare), given.ctx));
  CALL(CeedQFunctionSetContextWritable(OBJECT(spare), false));
  CALL(CeedQFunctionSetUserFlopsEstimate(OBJECT(spare), COUNT(1)));
  CALL(CeedQFunctionApply(OBJECT(qf), INDEX(2), POINTER(((CeedVector[]){LONG(READ(given.x)), LONG(READ(given.z))})),
                          POINTER(&(CeedVector){OR(LONG(WRITE(given.y)), given.x)})));
  CALL(CeedQFunctionView(OBJECT(qf), POINTER(given.stream)));
  CALL(CeedQFunctionGetFields(OBJECT(qf), NULL, &fields, NULL, NULL));
  CALL(CeedQFunctionGetNumArgs(OBJECT(qf), NULL, NULL));
  CALL(CeedQFunctionFieldGetData(POINTER(*fields), NULL, NULL, NULL));
  CALL(CeedQFunctionFieldGetName(POINTER(*fields), POINTER(&got.text)));
  CALL(CeedQFunctionFieldGetSize(POINTER(*fields), POINTER(&got.number)));
  CALL(CeedQFunctionFieldGetEvalMode(POINTER(*fields), POINTER(&mode)));
  CALL(CeedQFunctionGetVectorLength(OBJECT(qf), POINTER(&got.number)));
  CALL(CeedQFunctionGetName(OBJECT(qf), POINTER(&got.text)));
  CALL(CeedQFunctionGetKernelName(OBJECT(qf), POINTER(&got.text)));
  CALL(CeedQFunctionGetSourcePath(OBJECT(qf), POINTER(&got.text)));
  CALL(CeedQFunctionGetUserFunction(OBJECT(qf), POINTER(&function)));
  CALL(CeedQFunctionGetFlopsEstimate(OBJECT(qf), POINTER(&got.size)));
  CALL(CeedQFunctionIsIdentity(OBJECT(qf), POINTER(&got.flag)));
  CALL(CeedQFunctionIsImmutable(OBJECT(qf), POINTER(&got.flag)));
  CALL(CeedQFunctionIsContextWritable(OBJECT(qf), POINTER(&got.flag)));
  CALL(CeedQFunctionGetContext(OBJECT(qf), POINTER(&made.ctx)));
  CALL(CeedQFunctionGetContextData(OBJECT(qf), HOST, POINTER(&got.data)));
  CALL(CeedQFunctionRestoreContextData(OBJECT(qf), POINTER(&got.data)));
  CALL(CeedQFunctionGetContextData(OBJECT(Gallery(ceed, "MassApply")), HOST, POINTER(&got.data)));
}

#define COMPOSITE OR(OBJECT(given.composite), given.op)

static void CallOperatorBuilders(Ceed ceed) {
  CeedOperator op, *terms;

  CALL(CeedOperatorCreate(OBJECT(ceed), OBJECT(given.qf), NULL, NULL, POINTER(&made.op[0])));
  CALL(CeedOperatorCreateAtPoints(OBJECT(ceed), OBJECT(given.qf), NULL, NULL, POINTER(&made.op[0])));
  CALL(CeedOperatorCreateComposite(OBJECT(ceed), POINTER(&made.op[0])));
  CeedOperatorCreateAtPoints(ceed, given.qf, NULL, NULL, &op);
  Keep(op);
  CALL(CeedOperatorCheckReady(OR(OBJECT(given.op), op)));
  CALL(CeedOperatorSetField(OR(OR(OBJECT(op), given.op), given.composite), OR(POINTER("in0"), "none"),
                            OR(OBJECT(given.rstr), given.coarse_rstr), OBJECT(given.basis), POINTER(given.x)));
  CALL(CeedOperatorSetField(op, "in1", given.points, OR(CEED_BASIS_NONE, given.basis), given.x));
  CALL(CeedOperatorSetField(op, "out0", given.rstr, given.basis, CEED_VECTOR_ACTIVE));
  CALL(CeedOperatorAtPointsSetPoints(OR(OBJECT(op), given.op), OR(OBJECT(given.points), given.rstr), OBJECT(given.x)));
  CALL(CeedOperatorAtPointsGetPoints(OR(OBJECT(op), given.op), &made.rstr[0], &made.vec[0]));
  CALL(CeedOperatorSetName(OBJECT(op), "name"));
  CALL(CeedOperatorCompositeAddSub(COMPOSITE, OR(OBJECT(given.op), given.composite)));
  CALL(CeedOperatorCompositeGetNumSub(COMPOSITE, POINTER(&got.number)));
  CALL(CeedOperatorCompositeGetSubList(COMPOSITE, POINTER(&terms)));
  CALL(CeedOperatorCompositeGetSubByName(COMPOSITE, POINTER("name"), POINTER(&op)));
  CALL(CeedOperatorCompositeSetSequential(COMPOSITE, true));
  CALL(CeedOperatorSetEnableCudaGraph(OBJECT(given.composite), true));
  CALL(CeedOperatorCompositeIsSequential(COMPOSITE, POINTER(&got.flag)));
  CALL(CeedOperatorCompositeGetMultiplicity(COMPOSITE, COUNT(1), POINTER(&(CeedInt){INDEX(0)}), LONG(WRITE(given.y))));
}

#define LEAF OR(OBJECT(op), given.composite)

static void CallOperatorGetters(CeedOperator op) {
  CeedOperatorField field;

  CALL_COMMON_FUNCTIONS(CeedOperator, op, made.op[0]);
  CALL(CeedOperatorView(OBJECT(op), POINTER(given.stream)));
  CALL(CeedOperatorViewTerse(OBJECT(op), POINTER(given.stream)));
  CALL(SumacOperatorViewPlan(OBJECT(op), POINTER(given.stream)));
  CALL(SumacOperatorSetPointCompression(OBJECT(op), ENUM(SUMAC_COMPRESSION_AUTOMATIC)));
  CALL(SumacOperatorSetPointPrecision(OBJECT(op), ENUM(CEED_SCALAR_FP64)));
  CALL(CeedOperatorGetName(OBJECT(op), POINTER(&got.text)));
  CALL(CeedOperatorIsAtPoints(OBJECT(op), POINTER(&got.flag)));
  CALL(CeedOperatorIsComposite(OBJECT(op), POINTER(&got.flag)));
  CALL(CeedOperatorIsImmutable(OBJECT(op), POINTER(&got.flag)));
  CALL(CeedOperatorIsSetupDone(OBJECT(op), POINTER(&got.flag)));
  CALL(CeedOperatorHasTensorBases(LEAF, POINTER(&got.flag)));
  CALL(CeedOperatorGetNumElements(LEAF, POINTER(&got.number)));
  CALL(CeedOperatorGetNumQuadraturePoints(LEAF, POINTER(&got.number)));
  CALL(CeedOperatorGetNumArgs(LEAF, POINTER(&got.number)));
  CALL(CeedOperatorGetActiveVectorLengths(OBJECT(op), NULL, NULL));
  CALL(CeedOperatorGetFlopsEstimate(OBJECT(op), POINTER(&got.size)));
  CALL(CeedOperatorGetQFunction(LEAF, POINTER(&made.qf)));
  CALL(CeedOperatorGetActiveBasis(LEAF, &made.basis[0]));
  CALL(CeedOperatorGetActiveBases(LEAF, &made.basis[0], &made.basis[1]));
  CALL(CeedOperatorGetActiveElemRestriction(LEAF, &made.rstr[0]));
  CALL(CeedOperatorGetActiveElemRestrictions(LEAF, &made.rstr[0], &made.rstr[1]));
  CALL(CeedOperatorGetFields(LEAF, NULL, NULL, NULL, NULL));
  CALL(CeedOperatorGetFieldByName(LEAF, POINTER("in0"), POINTER(&field)));
  CALL(CeedOperatorFieldGetData(POINTER(field), NULL, NULL, NULL, NULL));
  CALL(CeedOperatorFieldGetName(POINTER(field), POINTER(&got.text)));
  CALL(CeedOperatorFieldGetElemRestriction(POINTER(field), POINTER(&made.rstr[0])));
  CALL(CeedOperatorFieldGetBasis(POINTER(field), POINTER(&made.basis[0])));
  CALL(CeedOperatorFieldGetVector(POINTER(field), POINTER(&made.vec[0])));
}

#define INDICES POINTER(&got.size), POINTER(&got.rows), POINTER(&got.cols)
#define COARSE LEAF, LONG(READ(x)), OR(OBJECT(given.coarse_rstr), given.rstr), OBJECT(given.coarse_basis)
#define LEVEL POINTER(&made.op[0]), &made.op[1], &made.op[2]

static void CallOperatorActions(CeedOperator op, CeedVector x, CeedVector y) {
  CeedOperatorAssemblyData data;

  CALL(CeedOperatorApply(OBJECT(op), OR(LONG(READ(x)), y), LONG(WRITE(y)), NOW));
  CALL(CeedOperatorApplyAdd(OBJECT(op), LONG(READ(x)), LONG(UPDATE(y)), NOW));
  CALL(CeedOperatorApplyAddActive(OBJECT(op), LONG(READ(x)), LONG(UPDATE(y)), NOW));
  CALL(CeedOperatorLinearAssembleDiagonal(OBJECT(op), LONG(WRITE(y)), NOW));
  CALL(CeedOperatorLinearAssembleAddDiagonal(OBJECT(op), LONG(UPDATE(y)), NOW));
  CALL(CeedOperatorLinearAssemblePointBlockDiagonal(OBJECT(op), LONG(WRITE(y)), NOW));
  CALL(CeedOperatorLinearAssembleAddPointBlockDiagonal(OBJECT(op), LONG(UPDATE(y)), NOW));
  CALL(CeedOperatorLinearAssemble(OBJECT(op), LONG(WRITE(y))));
  CALL(CeedOperatorLinearAssembleGetNumEntries(OBJECT(op), POINTER(&got.size)));
  CALL(CeedOperatorLinearAssembleSymbolic(OBJECT(op), INDICES));
  free(got.rows), free(got.cols);
  CALL(CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(OBJECT(op), INDICES));
  free(got.rows), free(got.cols);
  CALL(CeedOperatorLinearAssembleQFunction(LEAF, POINTER(&made.vec[0]), POINTER(&made.rstr[0]), NOW));
  CALL(CeedOperatorLinearAssembleQFunctionBuildOrUpdate(LEAF, POINTER(&made.vec[0]), POINTER(&made.rstr[0]), NOW));
  CALL(CeedOperatorSetQFunctionAssemblyReuse(OBJECT(op), true));
  CALL(CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(OBJECT(op), true));
  CALL(CeedOperatorGetOperatorAssemblyData(LEAF, POINTER(&data)));
  CALL(CeedOperatorAssemblyDataGetBases(POINTER(data), NULL, NULL, NULL, NULL, NULL, NULL));
  CALL(CeedOperatorAssemblyDataStrip(OBJECT(op)));
  CALL(CeedOperatorMultigridLevelCreate(COARSE, LEVEL));
  CALL(CeedOperatorMultigridLevelCreateTensorH1(COARSE, POINTER(got.scalars), LEVEL));
  CALL(CeedOperatorMultigridLevelCreateH1(COARSE, POINTER(got.scalars), LEVEL));
  CALL(CeedOperatorCreateFDMElementInverse(LEAF, POINTER(&made.op[0]), NOW));
  CALL(SumacOperatorCreateJacobian(OBJECT(op), LONG(OBJECT(x)), POINTER(&made.op[0])));
  CALL(SumacOperatorCreateTranspose(OBJECT(op), POINTER(&made.op[0])));
  CALL(SumacOperatorCheckJacobian(OBJECT(op), OBJECT(op), LONG(READ(x)), POINTER(&got.scalar)));
}

void CallPhysicsFunctions(void) {
  CallContextFunctions(given.ctx);
  CallFieldFunctions(given.ctx, given.op);
  CallQFunctionFunctions(given.ceed, given.qf);
  CallOperatorBuilders(given.ceed);
  CallOperatorGetters(given.op);
  CallOperatorActions(given.op, given.x, given.y);
}
