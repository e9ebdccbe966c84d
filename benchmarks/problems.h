// The benchmark's operators, built through the public API alone.
#pragma once

#include "mesh.h"

typedef struct {
  CeedQFunctionUser function;
  const char       *source;
} Physics;

typedef struct {
  const char  *name;
  Shape        shape;
  CeedInt      num_comp;
  CeedEvalMode mode;         // CEED_EVAL_CURL stands for an H(curl) field with its curl.
  CeedInt      stored_size;  // The values stored at each point; zero if the geometry is recomputed from the vertices.
  Physics      build, apply;
  bool         is_collocated;
} Problem;

extern const Problem problems[];
extern const int     num_problems;

CeedInt ProblemMaxDegree(const Problem *problem);

// What an application holds before it builds an operator.
typedef struct {
  const Problem      *problem;
  CeedInt             degree;
  Mesh                mesh;
  CeedElemRestriction vertex_rstr, rstr, stored_rstr;
  CeedVector          coordinates, stored;
  CeedBasis           vertex_basis, basis;
} Case;

// Makes the mesh that comes closest to `num_unknowns`.
Case CaseCreate(Ceed ceed, const Problem *problem, CeedInt degree, double num_unknowns, Order order);

// Makes the bases and computes the stored values.
void CasePrepare(Ceed ceed, Case *c);

CeedOperator CaseOperator(Ceed ceed, const Case *c, bool has_writable_context);

// The bytes that describe the geometry, and those of the unknowns' offsets and orientations.
double CaseGeometryBytes(const Case *c);
double CaseIndexBytes(const Case *c);

void CaseDestroy(Case *c);
