// Multigrid levels, the multiplicity of composites, and the FDM inverse.
#include "support/small_operator.h"

#define NOW CEED_REQUEST_IMMEDIATE
#define INTERP CEED_EVAL_INTERP

typedef struct {
  CeedOperator coarse, prolongation, restriction;
} Level;

static Level KeepLevel(Level level) {
  return (Level){Keep(level.coarse), Keep(level.prolongation), Keep(level.restriction)};
}

static Level LevelOf(CeedOperator fine, CeedVector multiplicity, CeedElemRestriction rstr, CeedBasis basis) {
  Level level;

  CeedOperatorMultigridLevelCreate(fine, multiplicity, rstr, basis, &level.coarse, &level.prolongation,
                                   &level.restriction);
  return KeepLevel(level);
}

static const char *NameOf(CeedOperator op) {
  const char *name;

  CeedOperatorGetName(op, &name);
  return name;
}

static void TestThreeVariantsAgree(Ceed ceed) {
  const CeedScalar   *interpolation = SCALARS(1, 0, 0.5, 0.5, 0, 1);
  CeedVector          density = Noise(ceed, 6), ones = Filled(ceed, 5, 1);
  CeedOperator        fine  = LineMass(ceed, 2, 3, 3, density);
  CeedElemRestriction rstr  = Chain(ceed, 2, 2, 1);
  CeedBasis           basis = Lagrange(ceed, 1, 1, 2, 3);
  Level               levels[3];

  CeedOperatorSetName(fine, "mass");
  CeedOperatorMultigridLevelCreate(fine, ones, rstr, basis, &levels[0].coarse, &levels[0].prolongation,
                                   &levels[0].restriction);
  CeedOperatorMultigridLevelCreateTensorH1(fine, ones, rstr, basis, interpolation, &levels[1].coarse,
                                           &levels[1].prolongation, &levels[1].restriction);
  CeedOperatorMultigridLevelCreateH1(fine, ones, rstr, basis, interpolation, &levels[2].coarse, &levels[2].prolongation,
                                     &levels[2].restriction);
  CeedVectorSetValue(ones, 9);
  for (int i = 0; i < COUNT_OF(levels); i++) {
    const Level level = KeepLevel(levels[i]);
    bool        is_tensor;

    SetCase("variant %d", i);
    EXPECT_ARRAY(9, AppliedMatrix(level.coarse), AppliedMatrix(LineMass(ceed, 2, 2, 3, density)));
    EXPECT_ARRAY(15, AppliedMatrix(level.prolongation), SCALARS(1, 0, 0, 0.5, 0.5, 0, 0, 1, 0, 0, 0.5, 0.5, 0, 0, 1));
    EXPECT_ARRAY(15, AppliedMatrix(level.restriction), SCALARS(1, 0.5, 0, 0, 0, 0, 0.5, 1, 0.5, 0, 0, 0, 0, 0.5, 1));
    EXPECT_STRING(NameOf(level.coarse), "mass");
    EXPECT_STRING(NameOf(level.prolongation), "prolongation for mass");
    EXPECT_STRING(NameOf(level.restriction), "restriction for mass");
    EXPECT(!CeedOperatorHasTensorBases(level.prolongation, &is_tensor) && is_tensor == (i < 2));
  }
}

static void TestSignsAndMultiplicityOfEachComponent(Ceed ceed) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreateOriented(ceed, 1, 3, 2, 1, 6, CEED_MEM_HOST, CEED_COPY_VALUES, INTS(0, 2, 4),
                                    (const bool[]){false, true, false}, &rstr);
  const Binding u     = {Keep(rstr), Lagrange(ceed, 1, 2, 3, 3), INTERP, NULL};
  const Level   level = LevelOf(OPERATOR(ceed, .in = {u}, .out = {u}), VECTOR(ceed, 1, 2, 1, 4, 0, 1),
                                Chain(ceed, 1, 2, 2), Lagrange(ceed, 1, 2, 2, 3));
  CeedVector    fine  = Blank(ceed, 6);

  CeedOperatorApply(level.prolongation, Filled(ceed, 4, 1), fine, NOW);
  EXPECT_VECTOR(fine, SCALARS(1, 0.5, -1, -0.25, 0, 1));
  EXPECT_STRING(NameOf(level.prolongation), "prolongation");
}

static void TestLevelsShareTheCache(Ceed ceed) {
  CeedVector   density = Filled(ceed, 3, 1);
  CeedOperator fine    = LineMass(ceed, 1, 3, 3, density), coarse;

  CeedOperatorMultigridLevelCreate(fine, NULL, Chain(ceed, 1, 2, 1), Lagrange(ceed, 1, 1, 2, 3), &coarse, NULL, NULL);
  CeedOperatorSetQFunctionAssemblyReuse(fine, true);
  EXPECT_CLOSE(*AssembledMatrix(Keep(coarse)), 1.05);
  CeedVectorSetValue(density, 2);
  EXPECT_CLOSE(*AssembledMatrix(coarse), 1.05);
  CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(fine, true);
  CeedOperatorAssemblyDataStrip(fine);
  EXPECT_CLOSE(*AssembledMatrix(coarse), 2.1);
  CeedVectorSetValue(density, 3);
  EXPECT_CLOSE(*AssembledMatrix(coarse), 2.1);
}

static void TestLevelAtPoints(Ceed ceed) {
  const Binding u = {Chain(ceed, 1, 3, 1), Lagrange(ceed, 1, 1, 3, 3), INTERP, NULL};
  CeedOperator  fine =
      OPERATOR(ceed, Gallery(ceed, "Identity"), .in = {u}, .out = {u}, Scattered(ceed, 1, INTS(1), 1), VECTOR(ceed, 0));
  const Level level = LevelOf(fine, Filled(ceed, 3, 1), Chain(ceed, 1, 2, 1), Lagrange(ceed, 1, 1, 2, 3));

  EXPECT_ARRAY(4, AppliedMatrix(level.coarse), SCALARS(0.25, 0.25, 0.25, 0.25));
}

static CeedOperator OnSpace(Ceed ceed, CeedElemRestriction rstr, CeedBasis basis) {
  const Binding u = {rstr, basis, basis ? INTERP : CEED_EVAL_NONE, NULL};

  return OPERATOR(ceed, .in = {u}, .out = {u});
}

static void TestRefusedLevels(Ceed ceed) {
  CeedElemRestriction nodes = Chain(ceed, 1, 3, 1), rstr = Chain(ceed, 1, 2, 1), curl;
  CeedBasis           quadratic = Lagrange(ceed, 1, 1, 3, 3), basis = Lagrange(ceed, 1, 1, 2, 3);
  CeedOperator        fine = OnSpace(ceed, nodes, quadratic), coarse = NULL, transfer = NULL;
  CeedVector          ones   = Filled(ceed, 3, 1);
  const CeedScalar   *matrix = RandomArray(6);

  CeedElemRestrictionCreateCurlOriented(ceed, 1, 3, 1, 1, 3, CEED_MEM_HOST, CEED_COPY_VALUES, INTS(0, 1, 2),
                                        (const CeedInt8[9]){0}, &curl);
  const struct {
    CeedOperator      fine;
    CeedVector        multiplicity;
    CeedBasis         basis;
    const CeedScalar *matrix;
    int               code;
    const char       *message;
  } cases[] = {
      {SUM(ceed, fine), ones, basis, matrix, CEED_ERROR_MINOR, "composite"},
      {OPERATOR(ceed, .in = {{nodes, quadratic, INTERP}, {nodes}}), ones, basis, matrix, CEED_ERROR_MINOR,
       "different bases"},
      {fine, ones, Lagrange(ceed, 1, 1, 2, 2), matrix, CEED_ERROR_DIMENSION, "of 2 points"},
      {fine, ones, quadratic, matrix, CEED_ERROR_DIMENSION, "2 nodes"},
      {fine, NULL, basis, matrix, CEED_ERROR_INCOMPATIBLE, "p_mult_fine is NULL"},
      {fine, Filled(ceed, 2, 1), basis, matrix, CEED_ERROR_DIMENSION, "p_mult_fine"},
      {fine, Blank(ceed, 3), basis, matrix, CEED_ERROR_BACKEND, "valid data"},
      {fine, ones, basis, NULL, CEED_ERROR_INCOMPATIBLE, "interp_c_to_f is NULL"},
      {OnSpace(ceed, Keep(curl), quadratic), ones, basis, matrix, CEED_ERROR_UNSUPPORTED, "curl-oriented"},
      {OnSpace(ceed, nodes, DenseLine(ceed, 3, 3)), ones, basis, matrix, CEED_ERROR_MINOR, "not a tensor product"},
  };

  for (int i = 0; i < COUNT_OF(cases); i++) {
    EXPECT_ERROR(CeedOperatorMultigridLevelCreateTensorH1(cases[i].fine, cases[i].multiplicity, rstr, cases[i].basis,
                                                          cases[i].matrix, &coarse, NULL, &transfer),
                 cases[i].code, cases[i].message);
  }
  EXPECT_ERROR(CeedOperatorMultigridLevelCreate(SUM(ceed, fine), NULL, rstr, basis, &coarse, NULL, NULL),
               CEED_ERROR_UNSUPPORTED, "composite");
  EXPECT(!coarse && !transfer);
}

static void TestMultiplicity(Ceed ceed) {
  CeedOperator left  = OnSpace(ceed, Listed(ceed, 2, 2, 1, 1, 5, INTS(0, 1, 1, 2)), NULL);
  CeedOperator right = OnSpace(ceed, Listed(ceed, 1, 2, 1, 1, 5, INTS(2, 3)), NULL);
  CeedOperator op    = SUM(ceed, left, SUM(ceed, right, right));
  CeedVector   mult  = Noise(ceed, 5);

  CeedOperatorCompositeGetMultiplicity(op, 0, NULL, mult);
  EXPECT_VECTOR(mult, SCALARS(1, 1, 3, 2, 0));
  CeedOperatorCompositeGetMultiplicity(op, 1, &(CeedInt){1}, mult);
  EXPECT_ERROR(CeedOperatorCompositeGetMultiplicity(op, 1, &(CeedInt){2}, mult), CEED_ERROR_DIMENSION, "2 terms");
  EXPECT_ERROR(CeedOperatorCompositeGetMultiplicity(left, 0, NULL, mult), CEED_ERROR_MINOR, "must be a composite");
  EXPECT_ERROR(CeedOperatorCompositeGetMultiplicity(SUM(ceed, left, Pointwise(ceed, mult, mult, NULL)), 0, NULL, mult),
               CEED_ERROR_INCOMPLETE, "no active input");
  EXPECT_VECTOR(mult, SCALARS(1, 1, 1, 0, 0));
}

static CeedOperator InverseOf(CeedOperator op) {
  CeedOperator inverse;

  CeedOperatorCreateFDMElementInverse(op, &inverse, NOW);
  return Keep(inverse);
}

// With two Gauss points the weights are 1, so constant data gives a multiple of the reference element's matrix.
static void TestFDMInvertsMass(Ceed ceed) {
  CeedElemRestriction rstr    = Separate(ceed, 2, 4, 2);
  const Binding       u       = {rstr, Lagrange(ceed, 2, 2, 2, 2), INTERP, NULL};
  CeedVector          density = VECTOR(ceed, 2, 2, 2, 2, 5, 5, 5, 5), x = Noise(ceed, 16), y = Blank(ceed, 16),
             z = Blank(ceed, 16);
  CeedOperator mass =
      OPERATOR(ceed, Gallery(ceed, "Scale (scalar)"), .in = {u, {Separate(ceed, 2, 4, 1), .vec = density}}, .out = {u});
  CeedOperator inverse = InverseOf(mass);

  CeedOperatorApply(mass, x, y, NOW);
  CeedOperatorApply(inverse, y, z, NOW);
  EXPECT_VECTOR(z, ValuesOf(x));
  EXPECT_STRING(NameOf(inverse), "Scale");
}

// The reference element's stiffness, shifted by 1e-4, plus its mass; times the mean of a D that is not square.
static void TestFDMOfValuesAndGradients(Ceed ceed) {
  CeedElemRestriction rstr  = Chain(ceed, 1, 2, 1), layout;
  CeedBasis           basis = Lagrange(ceed, 1, 1, 2, 2);
  CeedOperator        op =
      OPERATOR(ceed, .in = {{rstr, basis, INTERP}, {rstr, basis, CEED_EVAL_GRAD}}, .out = {{rstr, basis, INTERP}});
  CeedVector jacobian, x = Blank(ceed, 2);

  CeedOperatorLinearAssembleQFunction(op, &jacobian, &layout, NOW);
  Keep(layout);
  const CeedScalar *D = ValuesOf(Keep(jacobian)), mean = (D[0] + D[1] + D[2] + D[3]) / 4;

  CeedOperatorApply(InverseOf(op), VECTOR(ceed, mean * (2. / 3 + 0.5001), mean * (1. / 3 - 0.5)), x, NOW);
  EXPECT_VECTOR(x, SCALARS(1, 0));
}

static void TestRefusedFDM(Ceed ceed) {
  const Binding u         = {Chain(ceed, 1, 3, 1), Lagrange(ceed, 1, 1, 3, 3), INTERP, NULL};
  CeedOperator  dense     = OnSpace(ceed, u.rstr, DenseLine(ceed, 3, 3)), inverse;
  CeedOperator  at_points = OPERATOR(ceed, .in = {u}, .out = {u}, Scattered(ceed, 1, INTS(1), 1), VECTOR(ceed, 0));

  EXPECT_ERROR(CeedOperatorCreateFDMElementInverse(SUM(ceed, dense), &inverse, NOW), CEED_ERROR_MINOR, "composite");
  EXPECT_ERROR(CeedOperatorCreateFDMElementInverse(dense, &inverse, NOW), CEED_ERROR_MINOR, "tensor basis");
  EXPECT_ERROR(CeedOperatorCreateFDMElementInverse(at_points, &inverse, NOW), CEED_ERROR_UNSUPPORTED, "at points");
  EXPECT_ERROR(CeedOperatorCreateFDMElementInverse(OPERATOR(ceed, .out = {u}), &inverse, NOW), CEED_ERROR_BACKEND,
               "no active input");
}

int main(int argc, char **argv) {
  static const Test tests[] = {
      TEST(TestThreeVariantsAgree),  TEST(TestSignsAndMultiplicityOfEachComponent),
      TEST(TestLevelsShareTheCache), TEST(TestLevelAtPoints),
      TEST(TestRefusedLevels),       TEST(TestMultiplicity),
      TEST(TestFDMInvertsMass),      TEST(TestFDMOfValuesAndGradients),
      TEST(TestRefusedFDM),
  };

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
