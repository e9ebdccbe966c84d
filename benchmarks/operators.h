// Short ways to make QFunctions and operators.
#pragma once

#include "spaces.h"

typedef struct {
  CeedInt      size;
  CeedEvalMode mode;
  Data         data;
} Field;

typedef struct {
  CeedQFunctionUser function;
  const char       *location;
} Physics;

#define PHYSICS(name) ((Physics){name, name##_loc})
#define FIELDS(...) ((const Field[]){__VA_ARGS__, {0}})

static inline Field Passive(CeedInt size, CeedEvalMode mode, Data data) { return (Field){size, mode, data}; }
static inline Field Stored(Data data) { return (Field){data.space.num_comp, CEED_EVAL_NONE, data}; }
static inline Field Active(CeedInt size, CeedEvalMode mode, Space space) {
  return (Field){size, mode, {space, CEED_VECTOR_ACTIVE}};
}
static inline Field Weights(Space space) {
  return (Field){
      1, CEED_EVAL_WEIGHT, {{.restriction = CEED_ELEMRESTRICTION_NONE, .basis = space.basis}, CEED_VECTOR_NONE}};
}

// Computes `size` values at each point from passive inputs, of which the first gives the points.
Data ComputePointData(Job *job, Physics physics, CeedInt size, const Field *inputs);

CeedQFunctionContext MakeContext(Job *job, const void *data, size_t size);
CeedQFunction MakeQFunction(Job *job, Physics physics, CeedQFunctionContext context, const Field *in, const Field *out);
// Binds the fields, and adds their indices and passive vectors to the job's bytes.
void         BindFields(Job *job, CeedOperator op, CeedQFunction qf, const Field *in, const Field *out);
CeedOperator OperatorOf(Job *job, CeedQFunction qf, const Field *in, const Field *out);
CeedOperator MakeOperator(Job *job, Physics physics, CeedQFunctionContext context, const Field *in, const Field *out);
CeedOperator MakeComposite(Job *job, CeedInt count, const CeedOperator *parts);

// The number of unknowns of a square operator.
CeedSize LengthOf(CeedOperator op);
