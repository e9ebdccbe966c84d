// A random restriction and basis, with the plain tables from which a test can compute what they should do.
#pragma once

#include "support/structured_basis.h"

typedef enum {
  NO_BASIS,
  GAUSS,  // Lagrange, like the next.
  LOBATTO,
  ASYMMETRIC,  // A tensor basis of random matrices.
  SINGULAR,    // The same, but two columns of the interpolation are equal, so it has no collocated gradient.
  DENSE_H1,    // These three are random, and not tensor bases.
  DENSE_HDIV,
  DENSE_HCURL,
} BasisKind;

typedef enum {
  INTERLACED,  // Offsets, with a component stride of 1.
  SEPARATE,    // Offsets, with one component after the other.
  USER_STRIDES,
  BACKEND_STRIDES,
  AT_POINTS,
} Layout;

// How offsets are chosen.
typedef enum {
  GRID,       // Neighbours share faces, and nodes are numbered along the axes.
  SHUFFLED,   // The same, but the elements come in a random order, and the first nodes have gaps between them.
  SCATTERED,  // At random: a node may belong to any number of elements, or to none.
  REPEATING,  // The same, and each element lists some nodes more than once.
} Numbering;

typedef enum { UNORIENTED, SIGNS, TRIDIAGONAL } OrientationKind;

typedef struct {
  BasisKind       basis;
  CeedInt         P;  // Nodes along an axis, or in an element if the basis is not a tensor one. Unused with NO_BASIS.
  CeedInt         num_comp;
  Layout          layout;
  Numbering       numbering;
  OrientationKind orientation;
  bool            is_twin;    // Its restriction is another handle to the same map as that of the space before it.
  Structure       structure;  // Of a DENSE_ basis. With products, P and the domain's Q count along an axis.
} SpaceCase;

// What the spaces of an operator share.
typedef struct {
  CeedInt     dim, Q, num_elem;
  CeedInt     num_points;     // In an element; at points, the most in any.
  CeedInt    *point_offsets;  // At points, as CeedElemRestrictionCreateAtPoints takes them; otherwise NULL.
  CeedScalar *coordinates;    // At points.
} Domain;

typedef struct {
  SpaceCase           spec;
  const Domain       *domain;
  CeedInt             elem_size, comp_stride;
  CeedSize            l_size;
  CeedInt            *offsets;
  CeedInt8           *transforms;  // Each element's tridiagonal matrix, as for a curl-oriented restriction.
  CeedInt             strides[3];
  CeedElemRestriction rstr;
  CeedBasis           basis;
} Space;

static inline bool IsTensorKind(BasisKind kind) { return kind >= GAUSS && kind <= SINGULAR; }

CeedInt IntegerPower(CeedInt base, CeedInt exponent);

// Gives the elements from 0 to `num_points` points each, in shuffled order.
void    DomainScatterPoints(Domain *domain, bool in_order);
CeedInt DomainNumPoints(const Domain *domain, CeedInt e);

// Draws the tables, and sets the least `l_size`. The caller may raise that before SpaceCreateObjects.
Space SpaceDraw(const Domain *domain, SpaceCase spec);
void  SpaceCreateObjects(Ceed ceed, Space *space);
void  SpaceDestroy(Space *space);

CeedInt  SpaceNumNodes(const Space *space, CeedInt e);
CeedInt  SpaceNumDirections(const Space *space, CeedEvalMode mode);
CeedSize SpaceIndex(const Space *space, CeedInt e, CeedInt c, CeedInt n);
