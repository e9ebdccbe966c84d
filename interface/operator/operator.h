// Operators, as the files of this folder share them. A *leaf* is an operator that is not a composite.
#pragma once

#include "core/backend.h"
#include "core/memory.h"
#include "interface/vector.h"

// The three handles are those that the caller gave, sentinels included. They are NULL until the field is set.
struct CeedOperatorField_private {
  CeedQFunctionField  declared;
  Ceed                ceed;  // Not counted.
  CeedElemRestriction rstr;
  CeedBasis           basis;
  CeedVector          vec;
};

typedef enum { INPUTS, OUTPUTS, NUM_SIDES } SideIndex;

// One array of a plan's operands: a vector that fields of one side share.
typedef struct {
  CeedVector  vec;         // Borrowed. It may be CEED_VECTOR_ACTIVE, or CEED_VECTOR_NONE by the caller's mistake.
  CeedSize    length;      // The least that it must have,
  const char *field_name;  // and a field that needs so much.
  CeedVector  locked;      // During a run: the vector to release,
  Access      access;      // and how it was acquired.
  Mirror      stand_in;    // Takes the vector's place when that overlaps another operand.
} Slot;

// The inputs, or the outputs, of a leaf.
typedef struct {
  CeedOperatorField *fields;  // In the QFunction's order. There are none until the first is set.
  int                num_fields;
  // Once the operator is ready:
  FieldList list;
  Slot     *slots;  // By Field.vector. The coordinates of an operator at points follow the last input.
  int       num_slots;
} Side;

// The plan for one action of a leaf, with what it was made for.
typedef struct {
  Problem        problem;
  void          *user_kernels[NUM_USER_KERNEL_KINDS];
  const Planner *planner;
  Plan          *plan;      // NULL until it is needed.
  Text           refusals;  // A line for each planner that declined.
} Solver;

// The place where an apply first writes a vector. A plan that overwrites there saves a pass of zeroing.
typedef struct {
  CeedVector   vec;  // Or CEED_VECTOR_ACTIVE.
  CeedOperator leaf;
  int          slot;
  bool         is_read_by_then;  // As a passive input of this leaf or of an earlier one.
} FirstWrite;

typedef struct JacobianCache JacobianCache;

struct CeedOperator_private {
  struct CeedObject_private object;
  char                     *name;
  bool                      is_composite, is_at_points, is_sequential, is_ready, is_setup_done;

  // The terms of the sum, borrowed, with nested composites opened up. A leaf lists itself.
  CeedOperator *leaves;
  int           num_leaves;
  // Once the operator is ready:
  CeedSize    active_lengths[NUM_SIDES];  // -1 for a side with no active field.
  FirstWrite *first_writes;
  int         num_first_writes;
  Mirror      input_copy;  // For CeedOperatorApplyAdd(op, u, u).

  // Of a composite.
  CeedOperator          *subs;
  CeedInt                num_subs;
  struct CompositeLabel *labels;

  // Of a leaf.
  CeedQFunction            qf, dqf, dqfT;
  Side                     sides[NUM_SIDES];
  CeedInt                  num_elem, num_points;  // At points, the latter is the most in any element.
  CeedElemRestriction      points;
  CeedVector               coordinates;
  const CeedScalar       **inputs;   // The arrays of a run, by slot.
  Target                  *outputs;  // Likewise.
  Solver                   solvers[NUM_ACTIONS];
  CeedElemRestriction      jacobian_layout;
  JacobianCache           *jacobian_cache;
  CeedOperatorAssemblyData assembly_data;
  bool                     has_fitting_blocks;  // Its point blocks have been checked.
};

#define CEED_REQUIRE_LEAF(op) \
  CEED_REQUIRE(CeedOf(op), !(op)->is_composite, CEED_ERROR_MINOR, #op " is a composite; it must be a single operator")
#define CEED_REQUIRE_COMPOSITE(op) \
  CEED_REQUIRE(CeedOf(op), (op)->is_composite, CEED_ERROR_MINOR, #op " is a single operator; it must be a composite")

static inline const char *SideName(SideIndex side) { return side == INPUTS ? "input" : "output"; }

static inline bool FieldIsActive(CeedOperatorField field) {
  return field->vec == CEED_VECTOR_ACTIVE && IsObject(field->rstr);
}

// A ready leaf with no elements or no points adds nothing, and gets no plan.
static inline bool LeafIsEmpty(CeedOperator leaf) { return !leaf->num_elem || !leaf->num_points; }

// False for an assembly that reads a stored D, which needs neither the context nor the passive inputs.
static inline bool ActionRunsQFunction(Action action, CeedElemRestriction jacobian) {
  return !jacobian || action == ACTION_JACOBIAN;
}

// operator.c

int OperatorCreate(Ceed ceed, CeedQFunction qf, bool is_at_points, CeedOperator *op);
int OperatorSetName(CeedOperator op, const char *name);

// The name that was set, or else the QFunction's, or else "".
const char *OperatorName(CeedOperator op);

// Raises an error unless the backend of `ceed` can use the object `handle`, which the message calls `name`.
int RequireUsable(Ceed ceed, const void *handle, const char *name);
int RequireUsableVector(Ceed ceed, CeedVector vec, const char *name);

// field.c

int  OperatorSetField(CeedOperator op, const char *name, CeedElemRestriction rstr, CeedBasis basis, CeedVector vec);
int  OperatorSetPoints(CeedOperator op, CeedElemRestriction points, CeedVector coordinates);
void OperatorClearFields(CeedOperator op);

// NULL if the QFunction has no such field, or no field has been set.
CeedOperatorField OperatorFindField(CeedOperator op, const char *name);

// Checks points against all the fields of an operator.
int OperatorCheckPoints(CeedOperator op, CeedElemRestriction points);

// composite.c

// Brings `leaves` up to date. A composite that has grown, at any depth, is no longer ready.
int OperatorFlatten(CeedOperator op);

// ready.c

// Checks that the operator is complete, and derives what planning needs. Cheap when nothing has changed.
int  OperatorMakeReady(CeedOperator op);
void OperatorClearSlots(CeedOperator op);

// The same for a call that refuses composites.
static inline int RequireReadyLeaf(CeedOperator op) {
  CEED_REQUIRE_LEAF(op);
  return OperatorMakeReady(op);
}

// Points the last input slot of a ready leaf at its present coordinates.
void LeafBindPoints(CeedOperator leaf);

// Gives the present lengths, also of an unfinished operator, and checks that the terms of a composite agree.
int OperatorActiveLengths(CeedOperator op, CeedSize lengths[NUM_SIDES]);

// Takes the active lengths of one more term into `lengths`, if they agree.
int MergeActiveLengths(Ceed ceed, CeedOperator term, CeedSize lengths[NUM_SIDES]);

// inspect.c

typedef enum { PART_BASIS, PART_RESTRICTION } FieldPart;

// Finds the first active field of a side. There must be one, and all others must have the same handle for `shared`.
int LeafActiveField(CeedOperator leaf, SideIndex index, FieldPart shared, CeedOperatorField *first);

// plan.c

// Makes sure that a ready leaf, which is not empty, has a current plan. `jacobian` is that of the Problem.
int  LeafPlan(CeedOperator leaf, Action action, CeedElemRestriction jacobian);
void LeafDropPlan(CeedOperator leaf, Action action);

// Writes lines on the leaf's present plan, each after `indent` spaces.
int LeafPrintPlan(CeedOperator leaf, Action action, int indent, FILE *stream);

// jacobian.c

// Lets go of the assembled QFunction, and of the settings for its reuse.
void LeafDropJacobian(CeedOperator leaf);

// After a change of the leaf's data, marks the assembled QFunction as out of date.
void LeafOutdateJacobian(CeedOperator leaf);

// After a change of its shape, lets go of it, but keeps the setting for reuse.
int LeafDetachJacobian(CeedOperator leaf);

// groups.c, context.c and view.c

void LeafDropAssemblyData(CeedOperator leaf);
void OperatorClearLabels(CeedOperator op);
int  OperatorView(CeedObject object, FILE *stream);
