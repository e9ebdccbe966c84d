#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/random_operator.h"

static void SetStep(const RandomOperator *random, const char *step) { SetCase("%s: %s", random->spec->why, step); }

static void Refill(CeedVector vec, CeedSize length) {
  if (vec) CeedVectorSetArray(vec, CEED_MEM_HOST, CEED_COPY_VALUES, RandomArray(length));
}

// Guards against a case whose results are so small that any answer would pass.
static bool IsSizeable(CeedSize length, const CeedScalar *values) {
  for (CeedSize i = 0; i < length; i++) {
    if (fabs(values[i]) > 0.01) return true;
  }
  return false;
}

// All vectors get new values first, so that nothing can be left over from an earlier call.
static void CheckOneApply(const RandomOperator *random, bool add) {
  const OperatorSide *in = &random->in, *out = &random->out;
  CeedScalar         *expected[NUM_VECTORS] = {0};

  for (int v = 0; v < NUM_VECTORS; v++) {
    Refill(in->vectors[v], in->lengths[v]);
    Refill(out->vectors[v], out->lengths[v]);
    if (out->vectors[v]) expected[v] = add ? ValuesOf(out->vectors[v]) : Scratch(out->lengths[v], sizeof(CeedScalar));
  }
  AddDenseReference(random, in->vectors[ACTIVE_VECTOR] ? ValuesOf(in->vectors[ACTIVE_VECTOR]) : NULL, expected);
  RandomOperatorApply(random, add);
  for (int v = 0; v < NUM_VECTORS; v++) {
    if (!out->vectors[v]) continue;
    SetCase("%s: %s, %s output %d", random->spec->why, add ? "ApplyAdd" : "Apply",
            v == ACTIVE_VECTOR ? "active" : "passive", v);
    EXPECT(IsSizeable(out->lengths[v], expected[v]));
    EXPECT_VECTOR(out->vectors[v], expected[v]);
  }
}

static void CheckRepeatedBits(const RandomOperator *random) {
  const OperatorSide *out                = &random->out;
  const CeedScalar   *first[NUM_VECTORS] = {0};

  SetStep(random, "repeated bits");
  for (int v = 0; v < NUM_VECTORS; v++) first[v] = out->vectors[v] ? ValuesOf(out->vectors[v]) : NULL;
  for (int round = 0; round < 3; round++) {
    RandomOperatorApply(random, false);
    for (int v = 0; v < NUM_VECTORS; v++) {
      if (first[v])
        EXPECT(
            !memcmp((void *)ValuesOf(out->vectors[v]), (const void *)first[v], out->lengths[v] * sizeof(CeedScalar)));
    }
  }
}

void CheckApply(const RandomOperator *random) {
  bool is_deterministic;

  CheckOneApply(random, true);
  CheckOneApply(random, false);
  CeedIsDeterministic(CeedOperatorReturnCeed(random->op), &is_deterministic);
  if (is_deterministic) CheckRepeatedBits(random);
}

static CeedScalar *ActiveReference(const RandomOperator *random, const CeedScalar *u) {
  CeedScalar *outputs[NUM_VECTORS] = {[ACTIVE_VECTOR] = Scratch(random->out.lengths[ACTIVE_VECTOR], sizeof *u)};

  AddDenseReference(random, u, outputs);
  return outputs[ACTIVE_VECTOR];
}

typedef struct {
  CeedSize    count;
  CeedInt    *rows, *columns;
  CeedScalar *values;
} Triples;

// A matrix that is wrong in any entry gives a wrong product with a random vector.
static Triples CheckMatrix(const RandomOperator *random) {
  const CeedSize    num_rows = random->out.lengths[ACTIVE_VECTOR];
  const CeedScalar *u        = RandomArray(random->in.lengths[ACTIVE_VECTOR]);
  CeedScalar       *product  = Scratch(num_rows, sizeof *product);
  Triples           matrix;

  SetStep(random, "matrix");
  CeedOperatorLinearAssembleSymbolic(random->op, &matrix.count, &matrix.rows, &matrix.columns);
  CeedVector values = RandomVector(CeedOperatorReturnCeed(random->op), matrix.count);

  CeedOperatorLinearAssemble(random->op, values);
  matrix.values = ValuesOf(values);
  CeedVectorDestroy(&values);
  for (CeedSize k = 0; k < matrix.count; k++) product[matrix.rows[k]] += matrix.values[k] * u[matrix.columns[k]];
  EXPECT_ARRAY(num_rows, product, ActiveReference(random, u));
  return matrix;
}

typedef int (*Assembler)(CeedOperator op, CeedVector assembled, CeedRequest *request);

// Assembles over garbage, and then adds the same again.
static void CheckAssembler(const RandomOperator *random, Assembler overwrite, Assembler add, CeedSize length,
                           CeedScalar *expected) {
  CeedVector assembled = RandomVector(CeedOperatorReturnCeed(random->op), length);

  EXPECT(IsSizeable(length, expected));
  overwrite(random->op, assembled, CEED_REQUEST_IMMEDIATE);
  EXPECT_VECTOR(assembled, expected);
  add(random->op, assembled, CEED_REQUEST_IMMEDIATE);
  CeedScalar *doubled = Scratch(length, sizeof *doubled);

  for (CeedSize i = 0; i < length; i++) doubled[i] = 2 * expected[i];
  EXPECT_VECTOR(assembled, doubled);
  CeedVectorDestroy(&assembled);
}

// From the checked matrix if there is one, and otherwise from the reference, a column at a time.
static CeedScalar *ExpectedDiagonal(const RandomOperator *random, const Triples *matrix) {
  const CeedSize length   = random->in.lengths[ACTIVE_VECTOR];
  CeedScalar    *diagonal = Scratch(length, sizeof *diagonal), *unit = Scratch(length, sizeof *unit);

  for (CeedSize k = 0; k < matrix->count; k++) {
    if (matrix->rows[k] == matrix->columns[k]) diagonal[matrix->rows[k]] += matrix->values[k];
  }
  for (CeedSize i = 0; !matrix->count && i < length; i++) {
    unit[i]     = 1;
    diagonal[i] = ActiveReference(random, unit)[i];
    unit[i]     = 0;
  }
  return diagonal;
}

static void CheckDiagonal(const RandomOperator *random, const Triples *matrix) {
  const CeedSize length   = random->in.lengths[ACTIVE_VECTOR];
  CeedScalar    *expected = ExpectedDiagonal(random, matrix);

  for (int reuse = 0; reuse < 2; reuse++) {
    SetStep(random, reuse ? "diagonal from a stored QFunction" : "diagonal");
    CeedOperatorSetQFunctionAssemblyReuse(random->op, reuse);
    CheckAssembler(random, CeedOperatorLinearAssembleDiagonal, CeedOperatorLinearAssembleAddDiagonal, length, expected);
  }
  CeedOperatorAssemblyDataStrip(random->op);
}

static void CheckPointBlocks(const RandomOperator *random, const Space *space, const Triples *matrix) {
  const CeedInt  num_comp = space->spec.num_comp, comp_stride = space->comp_stride;
  const CeedInt  node_stride = comp_stride == 1 ? num_comp : 1, num_nodes = (CeedInt)(space->l_size / num_comp);
  const CeedSize length   = space->l_size * num_comp;
  CeedScalar    *expected = Scratch(length, sizeof *expected);

  SetStep(random, "point blocks");
  for (CeedSize k = 0; k < matrix->count; k++) {
    const CeedInt row = matrix->rows[k], column = matrix->columns[k], node = row / node_stride % num_nodes;

    if (node != column / node_stride % num_nodes) continue;
    expected[(node * num_comp + row / comp_stride % num_comp) * num_comp + column / comp_stride % num_comp] +=
        matrix->values[k];
  }
  CheckAssembler(random, CeedOperatorLinearAssemblePointBlockDiagonal, CeedOperatorLinearAssembleAddPointBlockDiagonal,
                 length, expected);
}

// A bit for each space that has an active field on this side.
static unsigned ActiveSpaces(const OperatorSide *side) {
  unsigned spaces = 0;

  for (int f = 0; f < side->num_fields; f++)
    spaces |= (unsigned)(side->fields[f].role == ACTIVE_FIELD) << side->fields[f].space;
  return spaces;
}

void CheckAssembly(const RandomOperator *random) {
  const unsigned in = ActiveSpaces(&random->in), out = ActiveSpaces(&random->out);
  bool           has_matrix = true;  // The API defines none for unknowns at points.
  Triples        matrix     = {0};

  if (!in || !out) return;
  for (int s = 0; s < random->num_spaces; s++)
    has_matrix &= !((in | out) >> s & 1) || random->spaces[s].spec.layout != AT_POINTS;
  if (has_matrix) matrix = CheckMatrix(random);
  if (random->in.lengths[ACTIVE_VECTOR] == random->out.lengths[ACTIVE_VECTOR]) CheckDiagonal(random, &matrix);
  for (int s = 0; s < random->num_spaces; s++) {
    if (in == 1U << s && out == in && random->spaces[s].offsets) CheckPointBlocks(random, &random->spaces[s], &matrix);
  }
  free(matrix.rows);
  free(matrix.columns);
}

static void CheckPlan(const RandomOperator *random, const char *resource, bool is_device) {
  const char *planner  = is_device ? random->spec->device_plan : random->spec->cpu_plan;
  const char *words    = is_device ? random->spec->device_view : random->spec->cpu_view;
  char        line[64] = "";

  if (strstr(resource, "/ref") || strstr(resource, "/memcheck")) {
    planner = is_device ? "staged" : "reference";
    words   = NULL;
  }
  if (!planner && !words) return;
  SetStep(random, "plan");
  if (planner) snprintf(line, sizeof line, "plan: %s\n", planner);
  SumacOperatorViewPlan(random->op, StartCapture());
  const char *view = EndCapture();

  EXPECT_CONTAINS(view, line);
  if (words) EXPECT_CONTAINS(view, words);
}

void CheckOperatorCases(Ceed ceed, const OperatorCase *cases, int num_cases) {
  const char *resource;

  CeedGetResource(ceed, &resource);
  const bool is_device = !strncmp(resource, "/gpu", 4), is_thorough = !is_device || getenv("SUMAC_TEST_THOROUGH");
  // A staged plan has a kernel for each stage, and PoCL takes half a second to compile each.
  const int stride = !is_thorough && !strncmp(resource, "/gpu/opencl/ref", strlen("/gpu/opencl/ref")) ? 2 : 1;

  for (int i = 0; i < num_cases; i += stride) {
    const OperatorCase *spec = &cases[i];
    uint64_t            seed = 0;

    for (const char *letter = spec->why; *letter; letter++) seed = 31 * seed + (unsigned char)*letter;
    Seed(seed);
    SetCase("%s", spec->why);
    RandomOperator *random = RandomOperatorCreate(ceed, spec);

    CheckApply(random);
    CheckPlan(random, resource, is_device);
    if (spec->assembly == ASSEMBLE_EVERYWHERE || (spec->assembly == ASSEMBLE_ON_HOST && is_thorough))
      CheckAssembly(random);
    RandomOperatorDestroy(random);
  }
}
