// What a backend is asked to do with one operator, v = E^T B^T D B E u.
#pragma once

#include "core/field.h"
#include "core/packing.h"
#include "core/qfunction.h"

typedef enum {
  ACTION_APPLY,
  // The other actions write `result`. They treat the QFunction as a matrix from active inputs to active outputs at
  // each point: the assembled QFunction, D.
  ACTION_QFUNCTION,    // Stores D. Entry (a, b) is component a * out.active_size + b of the problem's `assembled_qf`.
  ACTION_DIAGONAL,     // Adds the exact diagonal.
  ACTION_POINT_BLOCK,  // Adds the exact blocks that couple each node's components.
  ACTION_MATRIX,       // Stores the element matrices, as core/analysis/matrix_blocks.h lays them out.
  NUM_ACTIONS,
} Action;

// A problem has been checked, has at least one element, outlives its plan, and borrows its operator's objects.
typedef struct {
  Ceed          ceed;
  Action        action;
  CeedQFunction qf;            // NULL only in a partial problem, where D is then the identity.
  size_t        context_size;  // In bytes; zero without a context.
  // Optional, and valid only while a plan is made: the context's present bytes. They may change at any time, so a plan
  // may rely on them only for its speed.
  const void         *context_hint;
  CeedInt             num_elem;
  CeedInt             num_points;  // In an element; at points, the most in any.
  FieldList           in, out;
  CeedElemRestriction points;  // The restriction of the coordinates if the operator is at points, else NULL.
  // The layout of a stored D: backend strides, or a points restriction. ACTION_QFUNCTION writes it. For later actions,
  // NULL means that they probe the QFunction; otherwise they read D, and get neither inputs nor context.
  CeedElemRestriction assembled_qf;
  // By the number of an input evaluation, or NULL if all are plain. Only an apply has formats.
  const PointFormat *formats;
  CeedBasis          weights;  // The basis whose quadrature weights the formats mean, or NULL.
  // A partial problem is an apply with parts left out, which a backend sets up for itself. Each run takes `num_elem`
  // elements from `first_elem` on, and those two and the place of any restriction that `is_rows` may change between
  // runs.
  bool    is_partial;
  CeedInt first_elem;
} Problem;

// An array to add to.
typedef struct {
  CeedScalar *data;
  CeedSize    length;
  bool        overwrite;  // The array holds garbage: compute as if all `length` entries were zero.
} Target;

// The arrays of one run, in the backend's memory. No input overlaps an output. An empty array may be NULL.
typedef struct {
  const CeedScalar *const *inputs;         // By Field.vector. Only ACTION_APPLY has the active one.
  const PackedArrays      *packed;         // For Problem.formats, by the same numbers.
  const Target            *outputs;        // By Field.vector, for ACTION_APPLY.
  Target                   result;         // For assembly. Actions that store ignore `overwrite`.
  CeedSize                 result_offset;  // For ACTION_MATRIX: the position of this operator's first entry.
  const CeedScalar        *coordinates;    // For Problem.points.
  const CeedScalar        *assembled_qf;   // For Problem.assembled_qf, where it is read.
  void                    *context;
  const char              *name;            // The operator's, for messages.
  bool                     is_interleaved;  // The input has the layout that the Plan asks for.
  double share;  // In an apply, the term's part of the points of all terms, and so of the time that tuning may take.
} Operands;

static inline PointFormat FormatOf(const Problem *problem, const Evaluation *input) {
  return problem->formats ? problem->formats[input->number] : (PointFormat){0};
}

// Whether an assembly takes D from memory. Such a plan needs no QFunction, context or passive inputs.
static inline bool ReadsAssembledQFunction(const Problem *problem) {
  return problem->assembled_qf && problem->action != ACTION_QFUNCTION;
}
