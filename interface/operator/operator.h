// The structure of an operator, its name, and the checks that the files of this folder share.
// A *term* is a single (non-composite) operator, also as part of a sum. A *sub-operator* is a composite's direct child.
#pragma once

#include "core/backend.h"
#include "core/memory.h"
#include "interface/vector/vector.h"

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
  CeedVector  vec;         // Borrowed; may be CEED_VECTOR_ACTIVE, or CEED_VECTOR_NONE by the caller's mistake.
  CeedSize    length;      // The least length that the vector must have.
  const char *field_name;  // A field that needs this length, for messages.
  CeedVector  locked;      // During a run, the vector to release afterwards.
  Access      access;      // How `locked` was acquired.
  Mirror      stand_in;    // Takes the vector's place when the vector overlaps another operand.
} Slot;

// The inputs, or the outputs, of a term.
typedef struct {
  CeedOperatorField *fields;  // In the QFunction's order. There are none until the first is set.
  int                num_fields;
  // OperatorMakeReady sets the members of this block.
  FieldList list;
  Slot     *slots;  // By Field.vector. The coordinates of an operator at points follow the last input.
  int       num_slots;
} Side;

// The plan for one action of a term, with what it was made for.
typedef struct {
  Problem *problem;   // With its own copy of the formats. Plans point to it, so it stays in place.
  PlanKey  key;       // The key holds references to its restrictions, so that no others can take their addresses.
  Plan    *plan;      // NULL until it is needed.
  Text     refusals;  // A line for each planner that declined.
} CachedPlan;

// Data may go back and forth between formats, so a term keeps the plans of this many that are not the present one.
enum { NUM_SPARE_PLANS = 3 };

typedef struct PackedInput PackedInput;

// The forms in which the latest apply reads a term's point data. The arrays go by the number of an input evaluation.
typedef struct {
  PackedInput  *inputs;
  PointFormat  *formats;
  PackedArrays *arrays;
  CeedBasis     weights;    // Borrowed from a field; becomes Problem.weights.
  bool          is_unread;  // The term's plans read only the vectors' own arrays.
} TermPacking;

// The place where an apply first writes a vector. A plan that overwrites there saves a pass of zeroing.
typedef struct {
  CeedVector   vec;  // Or CEED_VECTOR_ACTIVE.
  CeedOperator term;
  int          slot;
  bool         is_read_by_then;  // This term or an earlier one may read the vector as a passive input.
} FirstWrite;

typedef struct AssembledCache AssembledCache;

// What only a composite has.
typedef struct {
  CeedOperator          *subs;
  CeedInt                num_subs;
  bool                   is_sequential, forbids_graph;
  struct CompositeLabel *labels;
  Graph                 *graphs[NUM_ACTIONS];  // NULL until the terms first run side by side.
  // A summary of the sub-operators, so that no walk enters a shared one twice and most additions need no walk.
  bool is_sub;  // The composite is, or once was, a sub-operator of another.
  // The active lengths as they were at each addition; an unfinished term can change its own.
  CeedSize lengths[NUM_SIDES];
  CeedSize num_terms;          // Saturates at INT32_MAX + 1.
  bool     has_sequential;     // As of the last count, it or a composite within it is sequential.
  uint64_t counted, searched;  // The revisions (terms.h) of the last count, and of the last search for a cycle.
  uint64_t checked;  // The revision at which a composite around it was found ready; zero if it has grown since.
} Composite;

struct CeedOperator_private {
  struct CeedObject_private object;
  char                     *name;
  bool                      is_composite, is_at_points, is_ready, is_setup_done;

  // The terms of the sum, borrowed, with nested composites opened up. A term lists itself.
  CeedOperator *terms;
  int           num_terms;
  // OperatorMakeReady sets the members of this block.
  CeedSize    active_lengths[NUM_SIDES];  // -1 for a side with no active field.
  FirstWrite *first_writes;               // In the order of the vectors' addresses.
  int         num_first_writes;
  Mirror      input_copy;  // For CeedOperatorApplyAdd(op, u, u).

  Composite composite;  // All zero in a single operator.

  // The rest is all zero in a composite.
  CeedQFunction            qf, dqf, dqfT;
  Side                     sides[NUM_SIDES];
  CeedInt                  num_elem, num_points;  // At points, `num_points` is the most in any element.
  CeedElemRestriction      points;
  CeedVector               coordinates;
  const CeedScalar       **inputs;   // The input arrays of a run, by slot.
  Target                  *outputs;  // The output arrays of a run, by slot.
  CachedPlan               plans[NUM_ACTIONS];
  CachedPlan               spare_plans[NUM_SPARE_PLANS];  // For applies, from the latest to the oldest.
  PointSettings            point_settings;
  TermPacking              packing;
  CeedElemRestriction      assembled_layout;
  AssembledCache          *assembled_cache;
  CeedOperatorAssemblyData assembly_data;
  bool                     has_fitting_blocks;  // The point blocks are known to fit their vector.
};

#define CEED_REQUIRE_SINGLE(op) \
  CEED_REQUIRE(CeedOf(op), !(op)->is_composite, CEED_ERROR_MINOR, #op " is a composite; it must be a single operator")
#define CEED_REQUIRE_COMPOSITE(op) \
  CEED_REQUIRE(CeedOf(op), (op)->is_composite, CEED_ERROR_MINOR, #op " is a single operator; it must be a composite")

static inline const char *SideName(SideIndex side) { return side == INPUTS ? "input" : "output"; }

static inline bool FieldIsActive(CeedOperatorField field) {
  return field->vec == CEED_VECTOR_ACTIVE && IsObject(field->rstr);
}

// A ready term with no elements or no points adds nothing, and gets no plan.
static inline bool TermIsEmpty(CeedOperator term) { return !term->num_elem || !term->num_points; }

int OperatorSetName(CeedOperator op, const char *name);

// The name that was set, or else the QFunction's, or else "".
const char *OperatorName(CeedOperator op);

// Raises an error unless the backend of `ceed` can use the object `handle`, which the message calls `name`.
int RequireUsable(Ceed ceed, const void *handle, const char *name);

// Raises an error unless the backend of `ceed` can reach the arrays of `vec`, as a host backend always can.
int RequireUsableVector(Ceed ceed, CeedVector vec, const char *name);
