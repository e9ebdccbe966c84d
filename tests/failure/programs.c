#include "failure/programs.h"

#include <ceed/ceed-env.h>
#include <stdlib.h>

#include "support/random_qfunction.h"
#include "support/text.h"

enum { NUM_ELEM = 3, MAX_LENGTH = 1024 };

// Distinct values between 0 and 1.
static const CeedScalar *Ramp(void) {
  static CeedScalar ramp[MAX_LENGTH];

  for (int i = 0; i < MAX_LENGTH && !ramp[MAX_LENGTH - 1]; i++) ramp[i] = (CeedScalar)(1 + 37 * i % 1031) / 1032;
  return ramp;
}

static CeedVector NewVector(Ceed ceed, CeedSize length) {
  CeedVector vec;

  DO(CeedVectorCreate(ceed, length, &vec));
  Hold(vec);
  DO(CeedVectorSetArray(vec, CEED_MEM_HOST, CEED_COPY_VALUES, (CeedScalar *)Ramp()));
  return vec;
}

static void RecordVector(CeedVector vec) {
  const CeedScalar *values;
  CeedSize          length;

  DO(CeedVectorGetLength(vec, &length));
  DO(CeedVectorGetArrayRead(vec, CEED_MEM_HOST, &values));
  Record(length, values);
  DO(CeedVectorRestoreArrayRead(vec, &values));
}

static CeedVector NewLVector(CeedElemRestriction rstr) {
  CeedSize length;

  DO(CeedElemRestrictionGetLVectorSize(rstr, &length));
  return NewVector(CeedElemRestrictionReturnCeed(rstr), length);
}

// Neighbours share a node. With `transforms` the restriction is curl-oriented.
static CeedElemRestriction NewChain(Ceed ceed, CeedInt size, CeedInt num_comp, const CeedInt8 *transforms) {
  const CeedInt       num_nodes = NUM_ELEM * (size - 1) + 1;
  CeedInt             offsets[MAX_LENGTH];
  CeedElemRestriction rstr;

  for (CeedInt i = 0; i < NUM_ELEM * size; i++) offsets[i] = i - i / size;
  DO(transforms ? CeedElemRestrictionCreateCurlOriented(ceed, NUM_ELEM, size, num_comp, num_nodes, num_nodes * num_comp,
                                                        CEED_MEM_HOST, CEED_COPY_VALUES, offsets, transforms, &rstr)
                : CeedElemRestrictionCreate(ceed, NUM_ELEM, size, num_comp, num_nodes, num_nodes * num_comp,
                                            CEED_MEM_HOST, CEED_COPY_VALUES, offsets, &rstr));
  return Hold(rstr);
}

static CeedElemRestriction NewStrided(Ceed ceed, CeedInt size, CeedInt num_comp) {
  CeedElemRestriction rstr;

  DO(CeedElemRestrictionCreateStrided(ceed, NUM_ELEM, size, num_comp, NUM_ELEM * size * num_comp, CEED_STRIDES_BACKEND,
                                      &rstr));
  return Hold(rstr);
}

static CeedElemRestriction NewPoints(Ceed ceed, CeedInt num_comp) {
  CeedElemRestriction rstr;

  DO(CeedElemRestrictionCreateAtPoints(ceed, NUM_ELEM, 3, num_comp, 3 * num_comp, CEED_MEM_HOST, CEED_COPY_VALUES,
                                       INTS(4, 6, 6, 7, 2, 0, 1), &rstr));
  return Hold(rstr);
}

static CeedBasis NewLagrange(Ceed ceed, CeedInt P) {
  CeedBasis basis;

  DO(CeedBasisCreateTensorH1Lagrange(ceed, 2, 1, P, 3, CEED_GAUSS, &basis));
  return Hold(basis);
}

static CeedQFunction NewGallery(Ceed ceed, const char *name) {
  CeedQFunction qf;

  DO(CeedQFunctionCreateInteriorByName(ceed, name, &qf));
  return Hold(qf);
}

// A user's QFunction with a context, an active input and output of size 2, and a passive input of size 1.
static CeedQFunction NewUserFunction(Ceed ceed, CeedEvalMode mode) {
  static MixContext    mix = {.num_inputs       = 2,
                              .num_outputs      = 1,
                              .input_sizes      = {2, 1},
                              .output_sizes     = {2},
                              .is_active        = {true},
                              .has_active_input = true,
                              .vector_length    = 1};
  CeedQFunction        qf;
  CeedQFunctionContext ctx;

  DO(CeedQFunctionCreateInterior(ceed, 1, Mix, Mix_loc, &qf));
  Hold(qf);
  DO(CeedQFunctionAddInput(qf, "u", 2, mode));
  DO(CeedQFunctionAddInput(qf, "qdata", 1, CEED_EVAL_NONE));
  DO(CeedQFunctionAddOutput(qf, "v", 2, mode));
  DO(CeedQFunctionContextCreate(ceed, &ctx));
  Hold(ctx);
  DO(CeedQFunctionContextSetData(ctx, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof mix, &mix));
  DO(CeedQFunctionContextRegisterInt32(ctx, "length", offsetof(MixContext, vector_length), 1, "of vectors"));
  DO(CeedQFunctionSetContext(qf, ctx));
  return qf;
}

// With the fields "u", "qdata" and "v". It is at points if its data are.
static CeedOperator NewOperator(CeedQFunction qf, CeedElemRestriction rstr, CeedBasis basis, CeedElemRestriction data) {
  Ceed         ceed  = CeedQFunctionReturnCeed(qf);
  CeedVector   qdata = NewLVector(data);
  CeedOperator op;
  bool         is_at_points;

  DO(CeedElemRestrictionIsAtPoints(data, &is_at_points));
  DO((is_at_points ? CeedOperatorCreateAtPoints : CeedOperatorCreate)(ceed, qf, NULL, NULL, &op));
  Hold(op);
  DO(CeedOperatorSetName(op, "mass"));
  DO(CeedOperatorSetField(op, "u", rstr, basis, CEED_VECTOR_ACTIVE));
  DO(CeedOperatorSetField(op, "qdata", data, CEED_BASIS_NONE, qdata));
  DO(CeedOperatorSetField(op, "v", rstr, basis, CEED_VECTOR_ACTIVE));
  return op;
}

static CeedOperator NewMass(Ceed ceed) {
  CeedElemRestriction rstr = NewChain(ceed, 9, 1, NULL), data = NewStrided(ceed, 9, 1);
  CeedBasis           basis = NewLagrange(ceed, 3);

  return NewOperator(NewGallery(ceed, "MassApply"), rstr, basis, data);
}

static CeedOperator NewCurlOperator(Ceed ceed) {
  static const CeedInt8 transforms[NUM_ELEM * 3 * 3] = {0, 1, 0, 1, 1, 0, 0, -1, 0, 0, 0, 1, 1, 0,
                                                        0, 0, 1, 0, 0, 1, 0, 0,  1, 0, 0, 1, 0};
  CeedElemRestriction   rstr = NewChain(ceed, 3, 1, transforms), data = NewStrided(ceed, 4, 1);
  CeedBasis             basis;

  DO(CeedBasisCreateHcurl(ceed, CEED_TOPOLOGY_TRIANGLE, 1, 3, 4, Ramp(), Ramp(), Ramp(), Ramp(), &basis));
  Hold(basis);
  return NewOperator(NewUserFunction(ceed, CEED_EVAL_INTERP), rstr, basis, data);
}

static CeedOperator NewOperatorAtPoints(Ceed ceed) {
  CeedElemRestriction rstr = NewChain(ceed, 4, 1, NULL), data = NewPoints(ceed, 1), points = NewPoints(ceed, 2);
  CeedBasis           basis       = NewLagrange(ceed, 2);
  CeedVector          coordinates = NewLVector(points);
  CeedOperator        op          = NewOperator(NewUserFunction(ceed, CEED_EVAL_GRAD), rstr, basis, data);

  DO(CeedOperatorAtPointsSetPoints(op, points, coordinates));
  return op;
}

static void Apply(CeedOperator op) {
  CeedSize in_length, out_length;

  DO(CeedOperatorGetActiveVectorLengths(op, &in_length, &out_length));
  CeedVector u = NewVector(CeedOperatorReturnCeed(op), in_length),
             v = NewVector(CeedOperatorReturnCeed(op), out_length);

  DO(CeedOperatorApply(op, u, v, NOW));
  RecordVector(v);
}

static void AssembleDiagonals(CeedOperator op) {
  CeedVector values = NewVector(CeedOperatorReturnCeed(op), 32);

  DO(CeedOperatorLinearAssembleDiagonal(op, values, NOW));
  RecordVector(values);
  DO(CeedOperatorLinearAssemblePointBlockDiagonal(op, values, NOW));
  RecordVector(values);
}

static void AssembleMatrix(CeedOperator op) {
  CeedSize count;
  CeedInt *rows, *cols;

  DO(CeedOperatorLinearAssembleSymbolic(op, &count, &rows, &cols));
  Record(2, SCALARS(rows[count - 1], cols[count - 2]));
  free(rows);
  free(cols);
  CeedVector values = NewVector(CeedOperatorReturnCeed(op), count);

  DO(CeedOperatorLinearAssemble(op, values));
  RecordVector(values);
}

// The programs

static void UseVectors(Ceed ceed) {
  static CeedScalar lent[8];
  CeedVector        x = NewVector(ceed, 8), y = NewVector(ceed, 8), work;
  CeedScalar        norm;

  DO(CeedVectorAXPY(y, 2, x));
  DO(CeedVectorSetValueStrided(y, 1, -1, 2, 3));
  DO(CeedVectorNorm(y, CEED_NORM_1, &norm));
  Record(1, &norm);
  DO(CeedVectorSetArray(x, CEED_MEM_HOST, CEED_USE_POINTER, lent));
  DO(CeedVectorCopy(y, x));
  DO(CeedVectorTakeArray(x, CEED_MEM_HOST, NULL));
  Record(8, lent);
  DO(CeedGetWorkVector(ceed, 8, &work));
  DO(CeedRestoreWorkVector(ceed, &work));
  DO(CeedClearWorkVectors(ceed, 9));
}

static void UseRestrictions(Ceed ceed) {
  static const bool   signs[] = {true, false, false, true, true, false};
  CeedElemRestriction rstrs[] = {NewChain(ceed, 2, 2, NULL), NewPoints(ceed, 2), NULL, NULL};
  CeedVector          l_vec = NewVector(ceed, 8), e_vec = NewVector(ceed, 32);
  const CeedInt      *offsets;

  DO(CeedElemRestrictionCreateBlockedOriented(ceed, NUM_ELEM, 2, 2, 1, 1, 4, CEED_MEM_HOST, CEED_COPY_VALUES,
                                              INTS(0, 1, 1, 2, 2, 3), signs, &rstrs[2]));
  Hold(rstrs[2]);
  DO(CeedElemRestrictionCreateUnsignedCopy(rstrs[2], &rstrs[3]));
  Hold(rstrs[3]);
  for (int i = 0; i < COUNT_OF(rstrs); i++) {
    DO(CeedElemRestrictionApply(rstrs[i], CEED_NOTRANSPOSE, l_vec, e_vec, NOW));
    DO(CeedElemRestrictionApply(rstrs[i], CEED_TRANSPOSE, e_vec, l_vec, NOW));
    DO(CeedElemRestrictionGetOffsets(rstrs[i], CEED_MEM_HOST, &offsets));
    Record(1, SCALARS(offsets[2]));
    DO(CeedElemRestrictionRestoreOffsets(rstrs[i], &offsets));
  }
  RecordVector(l_vec);
  DO(CeedElemRestrictionGetMultiplicity(rstrs[0], l_vec));
  RecordVector(l_vec);
}

static void UseBases(Ceed ceed) {
  CeedBasis         coarse = NewLagrange(ceed, 2), fine = NewLagrange(ceed, 3), projection;
  CeedVector        x = NewVector(ceed, 4), u = NewVector(ceed, 9), v = NewVector(ceed, 32);
  const CeedScalar *matrix;

  DO(CeedBasisCreateProjection(coarse, fine, &projection));
  Hold(projection);
  DO(CeedBasisGetInterp(projection, &matrix));
  Record(36, matrix);
  DO(CeedBasisApply(fine, 1, CEED_NOTRANSPOSE, CEED_EVAL_GRAD, u, v));
  RecordVector(v);
  DO(CeedBasisApplyAtPoints(fine, 1, INTS(2), CEED_TRANSPOSE, CEED_EVAL_INTERP, x, v, u));
  RecordVector(u);
}

static void UseQFunctions(Ceed ceed) {
  CeedVector    inputs[] = {NewVector(ceed, 4), NewVector(ceed, 2)}, v = NewVector(ceed, 4);
  CeedQFunction user = NewUserFunction(ceed, CEED_EVAL_NONE), identity;

  DO(CeedQFunctionApply(user, 2, inputs, &v));
  RecordVector(v);
  DO(CeedQFunctionCreateIdentity(ceed, 2, CEED_EVAL_NONE, CEED_EVAL_NONE, &identity));
  Hold(identity);
  DO(CeedQFunctionApply(identity, 2, inputs, &v));
  RecordVector(v);
}

static void UseComposite(Ceed ceed) {
  CeedOperator          term   = NewCurlOperator(ceed), sum;
  CeedVector            counts = NewVector(ceed, 7);
  CeedContextFieldLabel label;

  DO(CeedOperatorCreateComposite(ceed, &sum));
  Hold(sum);
  DO(CeedOperatorCompositeAddSub(sum, term));
  DO(CeedOperatorCompositeAddSub(sum, term));
  DO(CeedOperatorGetContextFieldLabel(sum, "length", &label));
  DO(CeedOperatorSetContextInt32(sum, label, &(int32_t){1}));
  Apply(sum);
  DO(CeedOperatorCompositeGetMultiplicity(sum, 0, NULL, counts));
  RecordVector(counts);
}

// The terms touch a few scattered nodes of a long vector. The second apply has new vectors, for which a graph is
// updated.
static void UseSmallTerms(Ceed ceed) {
  CeedElemRestriction rstr;
  CeedOperator        sum;

  DO(CeedElemRestrictionCreate(ceed, NUM_ELEM, 4, 1, 1, 100, CEED_MEM_HOST, CEED_COPY_VALUES,
                               INTS(0, 9, 1, 19, 1, 19, 2, 49, 2, 49, 3, 99), &rstr));
  Hold(rstr);
  CeedElemRestriction data  = NewStrided(ceed, 9, 1);
  CeedBasis           basis = NewLagrange(ceed, 2);
  CeedQFunction       qf    = NewGallery(ceed, "MassApply");

  DO(CeedOperatorCreateComposite(ceed, &sum));
  Hold(sum);
  for (int i = 0; i < 2; i++) {
    CeedOperator term = NewOperator(qf, rstr, basis, data);

    DO(CeedOperatorCompositeAddSub(sum, term));
  }
  Apply(sum);
  Apply(sum);
}

static void UseStoredQFunction(Ceed ceed) {
  CeedOperator             op     = NewMass(ceed);
  CeedVector               values = NULL;
  CeedElemRestriction      layout = NULL;
  CeedOperatorAssemblyData data;
  const CeedScalar       **matrices;

  DO(CeedOperatorSetQFunctionAssemblyReuse(op, true));
  DO(CeedOperatorLinearAssembleQFunctionBuildOrUpdate(op, &values, &layout, NOW));
  Hold(values);
  Hold(layout);
  RecordVector(values);
  AssembleMatrix(op);
  DO(CeedOperatorGetOperatorAssemblyData(op, &data));
  DO(CeedOperatorAssemblyDataGetBases(data, NULL, NULL, &matrices, NULL, NULL, NULL));
  Record(9, matrices[0]);
}

static void UseMultigrid(Ceed ceed) {
  CeedOperator        fine   = NewMass(ceed), level[3];
  CeedElemRestriction rstr   = NewChain(ceed, 4, 1, NULL);
  CeedBasis           basis  = NewLagrange(ceed, 2);
  CeedVector          counts = NewVector(ceed, 25);

  DO(CeedOperatorMultigridLevelCreate(fine, counts, rstr, basis, &level[0], &level[1], &level[2]));
  for (int i = 0; i < COUNT_OF(level); i++) Hold(level[i]);
  Apply(level[2]);
}

static void UseInverse(Ceed ceed) {
  CeedOperator op = NewMass(ceed), inverse;

  DO(CeedOperatorCreateFDMElementInverse(op, &inverse, NOW));
  Apply(Hold(inverse));
}

static void UseTranspose(Ceed ceed) {
  CeedOperator term  = NewCurlOperator(ceed), sum, transpose;
  CeedVector   state = NewVector(ceed, 7);
  CeedScalar   error;

  DO(CeedOperatorCreateComposite(ceed, &sum));
  Hold(sum);
  DO(CeedOperatorCompositeAddSub(sum, term));
  DO(SumacOperatorCreateTranspose(sum, &transpose));
  Apply(Hold(transpose));
  DO(SumacOperatorCheckJacobian(sum, transpose, state, &error));
  Record(1, &error);
}

// The Ceed keeps what the host has compiled, so only the first run starts a compiler. A device would take far longer.
static void UseJacobian(Ceed ceed) {
  CeedOperator residual = NewMass(ceed), jacobian;
  CeedVector   state    = NewVector(ceed, 25);

  DO(SumacOperatorCreateJacobian(residual, state, &jacobian));
  Hold(jacobian);
  DO(CeedVectorSetValue(state, 1));
  if (HAS_CXX_COMPILER && IsHost()) Apply(jacobian);
}

static void AssembleTensor(Ceed ceed) { AssembleDiagonals(NewMass(ceed)); }
static void AssembleDense(Ceed ceed) { AssembleDiagonals(NewCurlOperator(ceed)); }
static void ApplyAtPoints(Ceed ceed) { Apply(NewOperatorAtPoints(ceed)); }
static void AssembleAtPoints(Ceed ceed) { AssembleMatrix(NewOperatorAtPoints(ceed)); }

static void ApplyTensor(Ceed ceed) { Apply(NewMass(ceed)); }

void CreateAndApply(Ceed ceed) {
  CeedElemRestriction rstr = NewChain(ceed, 2, 1, NULL), data = NewStrided(ceed, 2, 1);
  CeedBasis           basis;

  DO(CeedBasisCreateH1(ceed, CEED_TOPOLOGY_LINE, 1, 2, 2, Ramp(), Ramp(), Ramp(), Ramp(), &basis));
  Hold(basis);
  Apply(NewOperator(NewGallery(ceed, "MassApply"), rstr, basis, data));
}

static Ceed NewCeed(const char *resource) {
  Ceed ceed;

  DO(CeedInit(resource, &ceed));
  DO(CeedSetErrorHandler(Hold(ceed), NoteError));
  DO(CeedAddJitSourceRoot(ceed, TESTS_FOLDER));
  DO(CeedAddJitDefine(ceed, "UNUSED=1"));
  return ceed;
}

static void CallUserFunction(Ceed ceed) {
  CeedVector    inputs[] = {NewVector(ceed, 4), NewVector(ceed, 2)}, v = NewVector(ceed, 4);
  CeedQFunction qf = NewUserFunction(ceed, CEED_EVAL_NONE);

  DO(CeedQFunctionApply(qf, 2, inputs, &v));
  RecordVector(v);
}

void StartAndApply(Ceed unused) { CallUserFunction(NewCeed(TestResource())); }

static void CompileFile(Ceed unused) { CallUserFunction(NewCeed("/cpu/self/gen")); }

static void FailToCompile(Ceed unused) {
  Ceed ceed = NewCeed("/cpu/self/gen");

  DO(CeedSetCpuJitCxx(ceed, "false"));
  CallUserFunction(ceed);
}

static void CompileText(Ceed unused) {
  Ceed          ceed = NewCeed(TestResource());
  CeedVector    u = NewVector(ceed, 2), v = NewVector(ceed, 2);
  CeedQFunction qf;

  DO(SumacQFunctionCreateFromSource(ceed, SOURCE_OF("2 * u"), "F", &qf));
  Hold(qf);
  DO(CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE));
  DO(CeedQFunctionAddOutput(qf, "v", 1, CEED_EVAL_NONE));
  DO(CeedQFunctionApply(qf, 2, &u, &v));
  RecordVector(v);
}

const Script compiling_scripts[]   = {TEST(CompileFile), TEST(FailToCompile), TEST(CompileText)};
const int    num_compiling_scripts = COUNT_OF(compiling_scripts);

const Script scripts[] = {
    TEST(UseVectors),         TEST(UseRestrictions), TEST(UseBases),       TEST(UseQFunctions), TEST(ApplyTensor),
    TEST(UseComposite),       TEST(ApplyAtPoints),   TEST(AssembleTensor), TEST(AssembleDense), TEST(AssembleAtPoints),
    TEST(UseStoredQFunction), TEST(UseMultigrid),    TEST(UseInverse),     TEST(StartAndApply), TEST(UseSmallTerms),
    TEST(UseTranspose),       TEST(UseJacobian),
};
const int num_scripts = COUNT_OF(scripts);
