// Random sequences of calls on a few vectors, checked after each against a model of what the API promises.
#include <math.h>
#include <string.h>

#include "support/test.h"

enum { LENGTH = 7, NUM_VECTORS = 3, NUM_SEEDS = 20, NUM_STEPS = 300 };

// The library picks the side on which arithmetic happens, so afterwards the model only knows that one is valid.
typedef enum { INVALID, VALID, EITHER } Validity;

typedef struct {
  CeedVector  vec;
  CeedScalar  values[LENGTH];
  bool        has_values, has_writer;
  int         num_readers;
  Validity    validity[2];
  CeedScalar *arrays[2];  // What this vector is lent on each side.
  bool        is_borrowed[2];
  CeedVector  donors[2];  // The owners of `arrays`.
} Model;

static int num_sides;

static CeedMemType RandomSide(void) { return (CeedMemType)RandomBelow(num_sides); }
static bool        IsLocked(const Model *m) { return m->has_writer || m->num_readers; }

// Device arrays can only be reached through a vector.
static CeedVector Alias(const Model *m, CeedMemType side, const CeedScalar *array) {
  CeedVector alias;

  CeedVectorCreate(CeedVectorReturnCeed(m->vec), LENGTH, &alias);
  CeedVectorSetArray(alias, side, CEED_USE_POINTER, (CeedScalar *)array);
  return alias;
}

static void ExpectHolds(const Model *m, CeedMemType side, const CeedScalar *array) {
  CeedVector alias = Alias(m, side, array);

  EXPECT_VECTOR(alias, m->values);
  CeedVectorDestroy(&alias);
}

static void Randomise(Model *m, CeedMemType side, CeedScalar *array) {
  CeedVector alias = Alias(m, side, array), source = RandomVector(CeedVectorReturnCeed(m->vec), LENGTH);

  memcpy(m->values, ValuesOf(source), sizeof m->values);
  CeedVectorCopy(source, alias);
  CeedVectorTakeArray(alias, side, NULL);
  CeedVectorDestroy(&alias);
  CeedVectorDestroy(&source);
}

static void MarkWritten(Model *m, CeedMemType side) {
  m->has_values      = true;
  m->validity[side]  = VALID;
  m->validity[!side] = INVALID;
}

static void MarkComputed(Model *m) {
  MarkWritten(m, CEED_MEM_HOST);
  if (num_sides == 2) m->validity[CEED_MEM_HOST] = m->validity[CEED_MEM_DEVICE] = EITHER;
}

// Makes `call`, which must give `code`, and is true if that is success.
#define SUCCEEDS(code, call) ((code) ? (EXPECT_ERROR(call, code, "CeedVector"), false) : (EXPECT_EQUAL(call, 0), true))

static int ReadCode(const Model *m) {
  return m->has_writer ? CEED_ERROR_ACCESS : m->has_values ? CEED_ERROR_SUCCESS : CEED_ERROR_BACKEND;
}
static int WriteCode(const Model *m) { return IsLocked(m) ? CEED_ERROR_ACCESS : CEED_ERROR_SUCCESS; }
static int UpdateCode(const Model *m) { return IsLocked(m) ? CEED_ERROR_ACCESS : ReadCode(m); }
static int BothCodes(int a, int b) { return a == CEED_ERROR_ACCESS || !b ? a : b; }

// Each step returns whether it may have changed the values of `m`.

static bool StepLend(Model *m, Model *other) {
  const CeedMemType side = RandomSide();

  if (!SUCCEEDS(WriteCode(m), CeedVectorSetArray(m->vec, side, CEED_USE_POINTER, m->arrays[side]))) return false;
  Randomise(m, side, m->arrays[side]);
  m->is_borrowed[side] = true;
  MarkWritten(m, side);
  return true;
}

static bool StepCopyIn(Model *m, Model *other) {
  CeedScalar *values = RandomArray(LENGTH);

  if (!SUCCEEDS(WriteCode(m), CeedVectorSetArray(m->vec, CEED_MEM_HOST, CEED_COPY_VALUES, values))) return false;
  memcpy(m->values, values, sizeof m->values);
  MarkWritten(m, CEED_MEM_HOST);
  return true;
}

static bool StepTake(Model *m, Model *other) {
  const CeedMemType side = RandomSide();
  const int         code = BothCodes(UpdateCode(m), m->is_borrowed[side] ? 0 : CEED_ERROR_BACKEND);
  CeedScalar       *array;

  if (!SUCCEEDS(code, CeedVectorTakeArray(m->vec, side, &array))) return false;
  EXPECT(array == m->arrays[side]);
  ExpectHolds(m, side, array);
  m->is_borrowed[side] = false;
  m->validity[side]    = INVALID;
  m->has_values        = m->validity[!side] == VALID;
  if (m->validity[!side] == EITHER) CeedVectorHasValidArray(m->vec, &m->has_values);
  m->validity[!side] = m->has_values ? VALID : INVALID;
  return false;
}

static bool StepSync(Model *m, Model *other) {
  const CeedMemType side = RandomSide();
  const int         code = m->has_writer ? CEED_ERROR_ACCESS : CEED_ERROR_SUCCESS;

  if (SUCCEEDS(code, CeedVectorSyncArray(m->vec, side)) && m->has_values) m->validity[side] = VALID;
  return false;
}

static bool StepGetRead(Model *m, Model *other) {
  const CeedMemType side = RandomSide();
  const CeedScalar *array;

  if (!SUCCEEDS(ReadCode(m), CeedVectorGetArrayRead(m->vec, side, &array))) return false;
  EXPECT((array == m->arrays[side]) == m->is_borrowed[side]);
  ExpectHolds(m, side, array);
  m->validity[side] = VALID;
  m->num_readers++;
  return false;
}

static bool StepGetWritable(Model *m, Model *other) {
  const CeedMemType side  = RandomSide();
  const bool        reads = RandomBelow(2);
  const int         code  = reads ? UpdateCode(m) : WriteCode(m);
  CeedScalar       *array;

  if (!SUCCEEDS(code, (reads ? CeedVectorGetArray : CeedVectorGetArrayWrite)(m->vec, side, &array))) return false;
  EXPECT((array == m->arrays[side]) == m->is_borrowed[side]);
  if (reads) ExpectHolds(m, side, array);
  Randomise(m, side, array);
  MarkWritten(m, side);
  m->has_writer = true;
  return true;
}

static bool StepRestore(Model *m, Model *other) {
  const CeedScalar *read_array = m->values;
  CeedScalar       *array      = m->values;
  const int         read_code  = m->num_readers ? 0 : CEED_ERROR_ACCESS;
  const int         write_code = m->has_writer ? 0 : CEED_ERROR_ACCESS;

  if (SUCCEEDS(read_code, CeedVectorRestoreArrayRead(m->vec, &read_array))) m->num_readers--;
  if (SUCCEEDS(write_code, CeedVectorRestoreArray(m->vec, &array))) m->has_writer = false;
  EXPECT(!read_array == !read_code && !array == !write_code);
  return !write_code;
}

static bool StepSetValue(Model *m, Model *other) {
  const CeedScalar value = RandomScalar();

  if (!SUCCEEDS(WriteCode(m), CeedVectorSetValue(m->vec, value))) return false;
  for (int i = 0; i < LENGTH; i++) m->values[i] = value;
  MarkComputed(m);
  return true;
}

static bool StepCopy(Model *m, Model *other) {
  if (!SUCCEEDS(BothCodes(WriteCode(m), ReadCode(other)), CeedVectorCopy(other->vec, m->vec))) return false;
  memcpy(m->values, other->values, sizeof m->values);
  MarkComputed(m);
  return true;
}

static bool StepCopyStrided(Model *m, Model *other) {
  const CeedInt start = RandomBelow(LENGTH), step = 1 + RandomBelow(3);
  const int     code = BothCodes(UpdateCode(m), ReadCode(other));

  if (!SUCCEEDS(code, CeedVectorCopyStrided(other->vec, start, -1, step, m->vec))) return false;
  for (int i = start; i < LENGTH; i += step) m->values[i] = other->values[i];
  MarkComputed(m);
  return true;
}

static bool StepAverage(Model *m, Model *other) {
  const int code = BothCodes(UpdateCode(m), ReadCode(other));

  if (!SUCCEEDS(code, CeedVectorAXPBY(m->vec, 0.25, 0.75, other->vec))) return false;
  for (int i = 0; i < LENGTH; i++) m->values[i] = (other->values[i] + 3 * m->values[i]) / 4;
  MarkComputed(m);
  return true;
}

static bool StepMultiply(Model *m, Model *other) {
  const int code = BothCodes(UpdateCode(m), ReadCode(other));

  if (!SUCCEEDS(code, CeedVectorPointwiseMult(m->vec, other->vec, m->vec))) return false;
  for (int i = 0; i < LENGTH; i++) m->values[i] *= other->values[i];
  MarkComputed(m);
  return true;
}

static bool StepNorm(Model *m, Model *other) {
  CeedScalar norm;
  double     expected = 0;

  for (int i = 0; i < LENGTH; i++) expected += fabs(m->values[i]);
  if (SUCCEEDS(ReadCode(m), CeedVectorNorm(m->vec, CEED_NORM_1, &norm))) EXPECT_CLOSE(norm, expected);
  return false;
}

// Restoring is listed often, so that vectors are mostly free.
static bool (*const steps[])(Model *, Model *) = {
    StepLend,     StepCopyIn,  StepTake,    StepSync,    StepGetRead,     StepGetWritable,
    StepSetValue, StepRestore, StepRestore, StepCopy,    StepCopyStrided, StepAverage,
    StepMultiply, StepNorm,    StepRestore, StepRestore, StepTake,        StepRestore,
};

static uint64_t StateOf(const Model *m) {
  uint64_t state;

  CeedVectorGetState(m->vec, &state);
  return state;
}

static void ExpectAgreement(Model *m) {
  bool flag;

  EXPECT_EQUAL(StateOf(m) % 2, m->has_writer);
  CeedVectorHasValidArray(m->vec, &flag);
  EXPECT_EQUAL(flag, m->has_values);
  for (int side = 0; side < num_sides; side++) {
    CeedVectorHasBorrowedArrayOfType(m->vec, (CeedMemType)side, &flag);
    EXPECT_EQUAL(flag, m->is_borrowed[side]);
    if (flag && m->validity[side] == VALID) ExpectHolds(m, (CeedMemType)side, m->arrays[side]);
  }
}

static Model NewModel(Ceed ceed) {
  Model m = {0};

  CeedVectorCreate(ceed, LENGTH, &m.vec);
  for (int side = 0; side < num_sides; side++) {
    CeedScalar *array;

    CeedVectorCreate(ceed, LENGTH, &m.donors[side]);
    CeedVectorGetArrayWrite(m.donors[side], (CeedMemType)side, &array);
    m.arrays[side] = array;
    CeedVectorRestoreArray(m.donors[side], &array);
  }
  return m;
}

static void DestroyModel(Model *m) {
  while (IsLocked(m)) {
    EXPECT_ERROR(CeedVectorDestroy(&m->vec), CEED_ERROR_ACCESS, "Cannot destroy CeedVector");
    StepRestore(m, NULL);
  }
  CeedVectorDestroy(&m->vec);
  for (int side = 0; side < num_sides; side++) CeedVectorDestroy(&m->donors[side]);
}

// Arithmetic may bring either side of a vector that it reads up to date.
static void ForgetStaleSides(Model *m) {
  for (int side = 0; side < num_sides; side++) {
    if (m->has_values && m->validity[side] == INVALID) m->validity[side] = EITHER;
  }
}

static void TestRandomSequences(Ceed ceed) {
  CeedMemType preferred;

  CeedGetPreferredMemType(ceed, &preferred);
  num_sides = preferred == CEED_MEM_DEVICE ? 2 : 1;
  for (int seed = 0; seed < NUM_SEEDS; seed++) {
    Model models[NUM_VECTORS];

    Seed((uint64_t)seed);
    for (int i = 0; i < NUM_VECTORS; i++) models[i] = NewModel(ceed);
    for (int step = 0; step < NUM_STEPS; step++) {
      const int      index = RandomBelow(NUM_VECTORS), kind = RandomBelow(COUNT_OF(steps));
      Model         *m = &models[index], *other = &models[(index + 1) % NUM_VECTORS];
      const uint64_t state = StateOf(m), other_state = StateOf(other);

      SetCase("seed %d, step %d, of kind %d", seed, step, kind);
      const bool has_written = steps[kind](m, other);

      EXPECT(has_written ? StateOf(m) > state : StateOf(m) == state);
      EXPECT(StateOf(other) == other_state);
      if (has_written) ForgetStaleSides(other);
      if (steps[kind] == StepNorm) ForgetStaleSides(m);
      ExpectAgreement(m);
      ExpectAgreement(other);
    }
    for (int i = 0; i < NUM_VECTORS; i++) DestroyModel(&models[i]);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestRandomSequences)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
