/// @file
/// The state and structure of vectors, restrictions and bases.
#ifndef CEED_BACKEND_DATA_H
#define CEED_BACKEND_DATA_H

#include "../ceed.h"

/// @name Vectors
/// @{

/// Adds a reference.
CEED_EXTERN int CeedVectorReference(CeedVector vec);

/// Says whether either side holds values.
CEED_EXTERN int CeedVectorHasValidArray(CeedVector vec, bool *has_valid_array);

/// Says whether that side's storage was lent with CEED_USE_POINTER.
CEED_EXTERN int CeedVectorHasBorrowedArrayOfType(CeedVector vec, CeedMemType mem_type,
                                                 bool *has_borrowed_array_of_type);

/// Gives a counter that grows with each change of the values, and is odd while a writer holds the vector.
CEED_EXTERN int CeedVectorGetState(CeedVector vec, uint64_t *state);

/// @}

/// @name Restrictions
/// @{

/// The constructor that a restriction came from, blocked or not.
typedef enum {
  CEED_RESTRICTION_STANDARD      = 1,
  CEED_RESTRICTION_ORIENTED      = 2,
  CEED_RESTRICTION_CURL_ORIENTED = 3,
  CEED_RESTRICTION_STRIDED       = 4,
  CEED_RESTRICTION_POINTS        = 5
} CeedRestrictionType;

/// Adds a reference.
CEED_EXTERN int CeedElemRestrictionReference(CeedElemRestriction rstr);

/// Gives the kind of restriction.
CEED_EXTERN int CeedElemRestrictionGetType(CeedElemRestriction rstr, CeedRestrictionType *rstr_type);

/// Says whether the kind is CEED_RESTRICTION_STRIDED.
CEED_EXTERN int CeedElemRestrictionIsStrided(CeedElemRestriction rstr, bool *is_strided);

/// Says whether the kind is CEED_RESTRICTION_POINTS.
CEED_EXTERN int CeedElemRestrictionIsAtPoints(CeedElemRestriction rstr, bool *is_points);

/// Says whether two at-points restrictions list the same points in each element.
CEED_EXTERN int CeedElemRestrictionAtPointsAreCompatible(CeedElemRestriction rstr_a, CeedElemRestriction rstr_b,
                                                         bool *are_compatible);

/// Gives the place in the E-vector where an element of an at-points restriction starts.
CEED_EXTERN int CeedElemRestrictionGetAtPointsElementOffset(CeedElemRestriction rstr, CeedInt elem,
                                                            CeedSize *elem_offset);

/// Gives the strides that a strided restriction was made with.
CEED_EXTERN int CeedElemRestrictionGetStrides(CeedElemRestriction rstr, CeedInt strides[3]);

/// Says whether a strided restriction was made with CEED_STRIDES_BACKEND.
CEED_EXTERN int CeedElemRestrictionHasBackendStrides(CeedElemRestriction rstr, bool *has_backend_strides);

/// Gives the real strides of node, component and element in the L-vector of a strided restriction.
CEED_EXTERN int CeedElemRestrictionGetLLayout(CeedElemRestriction rstr, CeedInt layout[3]);

/// Gives the strides of node, component and element in an E-vector. They differ between backends.
CEED_EXTERN int CeedElemRestrictionGetELayout(CeedElemRestriction rstr, CeedInt layout[3]);

/// Lends the offsets, or NULL if there are none. Restore them either way.
CEED_EXTERN int CeedElemRestrictionGetOffsets(CeedElemRestriction rstr, CeedMemType mem_type, const CeedInt **offsets);

/// Ends a loan of the offsets.
CEED_EXTERN int CeedElemRestrictionRestoreOffsets(CeedElemRestriction rstr, const CeedInt **offsets);

/// Lends the sign flags, or NULL if there are none. Restore them either way.
CEED_EXTERN int CeedElemRestrictionGetOrientations(CeedElemRestriction rstr, CeedMemType mem_type,
                                                   const bool **orients);

/// Ends a loan of the sign flags.
CEED_EXTERN int CeedElemRestrictionRestoreOrientations(CeedElemRestriction rstr, const bool **orients);

/// Lends the tridiagonal matrices, or NULL if there are none. Restore them either way.
CEED_EXTERN int CeedElemRestrictionGetCurlOrientations(CeedElemRestriction rstr, CeedMemType mem_type,
                                                       const CeedInt8 **curl_orients);

/// Ends a loan of the tridiagonal matrices.
CEED_EXTERN int CeedElemRestrictionRestoreCurlOrientations(CeedElemRestriction rstr, const CeedInt8 **curl_orients);

/// Estimates the floating-point operations of one apply.
CEED_EXTERN int CeedElemRestrictionGetFlopsEstimate(CeedElemRestriction rstr, CeedTransposeMode t_mode,
                                                    CeedSize *flops);

/// @}

/// @name Bases
/// @{

/// Function spaces.
typedef enum { CEED_FE_SPACE_H1 = 1, CEED_FE_SPACE_HDIV = 2, CEED_FE_SPACE_HCURL = 3 } CeedFESpace;

/// Names of the function spaces, indexed by CeedFESpace.
CEED_EXTERN const char *const CeedFESpaces[];

/// Adds a reference.
CEED_EXTERN int CeedBasisReference(CeedBasis basis);

/// Gives the function space.
CEED_EXTERN int CeedBasisGetFESpace(CeedBasis basis, CeedFESpace *fe_space);

/// Says whether the basis is a tensor power of a 1D basis.
CEED_EXTERN int CeedBasisIsTensor(CeedBasis basis, bool *is_tensor);

/// Says whether the nodes of a tensor basis are its quadrature points.
CEED_EXTERN int CeedBasisIsCollocated(CeedBasis basis, bool *is_collocated);

/// Gives the number of directions that `eval_mode` yields for each component.
CEED_EXTERN int CeedBasisGetNumQuadratureComponents(CeedBasis basis, CeedEvalMode eval_mode, CeedInt *q_comp);

/// Fills `[Q_1d][Q_1d]` with the matrix that differentiates values at the points. Needs a tensor basis with Q >= P.
CEED_EXTERN int CeedBasisGetCollocatedGrad(CeedBasis basis, CeedScalar *colo_grad_1d);

/// Fills `[Q_1d][P_1d]` with the Chebyshev coefficients of each 1D shape function.
CEED_EXTERN int CeedBasisGetChebyshevInterp1D(CeedBasis basis, CeedScalar *chebyshev_interp_1d);

/// Estimates the floating-point operations for one element, by a fixed formula.
CEED_EXTERN int CeedBasisGetFlopsEstimate(CeedBasis basis, CeedTransposeMode t_mode, CeedEvalMode eval_mode,
                                          bool is_at_points, CeedInt num_points, CeedSize *flops);

/// Gives the dimension of a shape.
CEED_EXTERN int CeedBasisGetTopologyDimension(CeedElemTopology topo, CeedInt *dim);

/// @}

#endif
