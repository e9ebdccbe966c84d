// Seeded random operators, described by a row of a table, and checks of them against a dense reference.
//
//   {"why this row is here", .dim = 3, .Q = 5, .num_elem = 9,
//    .spaces = {{GAUSS, .P = 4, .num_comp = 3}, {NO_BASIS, .num_comp = 6, .layout = BACKEND_STRIDES}},
//    .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(GRAD, 0)}, .device_plan = "fused tensor"}
#pragma once

#include "support/random_space.h"

enum { MAX_SPACES = 5, MAX_CASE_FIELDS = 20 };

typedef struct {
  enum { NO_FIELD, ACTIVE_FIELD, PASSIVE_FIELD } role;
  CeedEvalMode mode;
  int          space;
} FieldCase;

// The passive fields of one side share a vector if they share a space. All active spaces start at entry 0.
#define ACTIVE(mode, space) \
  { ACTIVE_FIELD, CEED_EVAL_##mode, space }
#define PASSIVE(mode, space) \
  { PASSIVE_FIELD, CEED_EVAL_##mode, space }

typedef struct {
  const char *why;
  CeedInt     dim, num_elem;
  CeedInt     Q;  // Points along an axis if any space has a tensor basis or products; otherwise in an element.
  SpaceCase   spaces[MAX_SPACES];
  FieldCase   in[MAX_CASE_FIELDS], out[MAX_CASE_FIELDS];
  // The rest is optional.
  CeedInt max_points;  // Makes an operator at points, with up to so many in an element.
  bool    in_order;    // The points are numbered element by element, and not at random.
  CeedInt vector_length;
  // A function in place of Mix, with the same context.
  CeedQFunctionUser function;
  const char       *locator;
  const char       *device_plan, *cpu_plan;  // The planner that must take the apply, on resources that have a choice.
  const char       *device_view, *cpu_view;  // Text that the plan view must hold on those resources.
  // By default, host backends assemble every row, and devices, where each kernel takes a second to compile, only do so
  // if SUMAC_TEST_THOROUGH is set.
  enum { ASSEMBLE_ON_HOST, ASSEMBLE_EVERYWHERE, ASSEMBLE_NOWHERE } assembly;
} OperatorCase;

// The vectors of a side are numbered: those of passive fields by their space, and then the active one.
enum { ACTIVE_VECTOR = MAX_SPACES, NUM_VECTORS };

typedef struct {
  const FieldCase *fields;
  int              num_fields;
  CeedVector       vectors[NUM_VECTORS];  // NULL where no field uses one.
  CeedSize         lengths[NUM_VECTORS];
} OperatorSide;

typedef struct {
  const OperatorCase *spec;
  Domain              domain;
  Space               spaces[MAX_SPACES];
  int                 num_spaces;
  OperatorSide        in, out;
  CeedOperator        op;
  CeedQFunctionUser   function;
  void               *context;
} RandomOperator;

static inline int FieldVector(const FieldCase *field) {
  return field->role == ACTIVE_FIELD ? ACTIVE_VECTOR : field->space;
}
CeedInt FieldSize(const RandomOperator *random, const FieldCase *field);

// Builds the operator and fills all its vectors. One seed gives one operator and the same inputs on every resource.
// The result is in scratch memory, and borrows `spec`.
RandomOperator *RandomOperatorCreate(Ceed ceed, const OperatorCase *spec);
void            RandomOperatorDestroy(RandomOperator *random);

// CeedOperatorApply or CeedOperatorApplyAdd, on the operator's own vectors.
void RandomOperatorApply(const RandomOperator *random, bool add);

// Adds to `outputs` what the operator should give for the active input `u` and its present passive inputs. It uses
// dense matrices, and none of the library's arithmetic. NULL outputs are left out.
void AddDenseReference(const RandomOperator *random, const CeedScalar *u, CeedScalar *const outputs[NUM_VECTORS]);

// Apply and ApplyAdd agree with the dense reference, and a deterministic resource repeats its bits.
void CheckApply(const RandomOperator *random);

// The matrix, the diagonal and the point blocks, as far as the operator has them, agree with the dense reference.
void CheckAssembly(const RandomOperator *random);

// Builds each row, with a seed that depends only on its `why`, and checks its plan, its apply and its assembly.
void CheckOperatorCases(Ceed ceed, const OperatorCase *cases, int num_cases);
