// Seeded bases that arrive as dense matrices, but have a structure that the library can find.
#pragma once

#include "support/random_tables.h"

typedef enum {
  UNSTRUCTURED,
  // Quadrilaterals or hexahedra. Each function is a product of 1D ones, from a closed family of P or an open one of
  // P - 1, as in Lagrange, Nedelec and Raviart-Thomas elements. The families are random, and the first have a parity.
  SYMMETRIC_PRODUCTS,
  RANDOM_PRODUCTS,
  PRISM,  // P random vector functions at Q points in 3D. Each lies either along z or across it.
} StructureKind;

// Functions always come in a random order, and with random signs.
typedef struct {
  StructureKind kind;
  CeedInt       more_nodes[3], more_points[3];  // Added to P and Q along x, y and z.
  bool          is_scaled;                      // Each function has a random magnitude too.
  bool          is_z_fastest;                   // In the order of the points; in 2D, y.
  bool          has_negated_derivative;         // The other convention for the 2D curl.
  // Added to one entry of the values or of the derivative, as a share of that matrix's largest. On a prism, to a zero.
  double value_error, derivative_error;
} Structure;

static inline bool HasProducts(const Structure *structure) {
  return structure->kind == SYMMETRIC_PRODUCTS || structure->kind == RANDOM_PRODUCTS;
}

// Products with each option drawn at random, and no errors.
Structure RandomProducts(void);

CeedInt StructureNumNodes(const Structure *structure, CeedFESpace space, CeedInt dim, CeedInt P);
CeedInt StructureNumPoints(const Structure *structure, CeedInt dim, CeedInt Q);

// The caller destroys the basis.
CeedBasis StructuredBasis(Ceed ceed, const Structure *structure, CeedFESpace space, CeedInt dim, CeedInt num_comp,
                          CeedInt P, CeedInt Q);
