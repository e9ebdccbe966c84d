// The steps of v = E^T B^T D B E u for one element. The stand-alone calls and the operator plan are loops around them.
#pragma once

#include "core/backend.h"

// E and E^T, for component `c` of element `e`, whose nodes lie `stride` apart.
void RefGather(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *l_vector, CeedScalar *nodes,
               CeedSize stride);
void RefScatterAdd(CeedElemRestriction rstr, CeedInt e, CeedInt c, const CeedScalar *nodes, CeedSize stride,
                   CeedScalar *l_vector, bool is_shared);

// What node `n` receives from the transpose of the element's orientation.
CeedScalar RefUnorient(CeedElemRestriction rstr, CeedInt e, CeedInt n, const CeedScalar *nodes, CeedSize stride);

// Where a basis is evaluated in one element.
typedef struct {
  CeedInt           count;
  const CeedScalar *coordinates;  // [dim][count], or NULL for the basis's quadrature points.
} ElementPoints;

// B or B^T, for one component and one direction of a mode other than WEIGHT: adds that matrix times `u` to `v`.
void RefBasisAdd(CeedBasis basis, CeedEvalMode mode, CeedInt direction, CeedTransposeMode t_mode, ElementPoints points,
                 const CeedScalar *u, CeedScalar *v, CeedScalar *work);

// The length of `work`.
CeedSize RefBasisWorkSize(CeedBasis basis);

// The weight of quadrature point `q`.
CeedScalar RefBasisWeight(CeedBasis basis, CeedInt q);

// D. An output that the function leaves unwritten is zero. On a resource that checks memory it is an error, as is NaN.
int RefCallQFunction(Ceed ceed, CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in,
                     CeedScalar *const *out);
