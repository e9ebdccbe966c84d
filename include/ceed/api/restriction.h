/// @file
/// Element restrictions, which gather an L-vector of `l_size` entries into an E-vector.
///
/// E(e, c, n) is the entry for element e, component c and node n; CeedElemRestrictionGetELayout() says where it lies.
/// One `mem_type` and one `copy_mode` cover all the arrays of a constructor. The restriction keeps the values that they
/// have at creation, also with CEED_USE_POINTER; for other values, make another restriction.
/// Every index is checked against `l_size` at creation. If that fails, the arrays stay the caller's in every mode.
#ifndef CEED_API_RESTRICTION_H
#define CEED_API_RESTRICTION_H

#include "handles.h"

/// No restriction, for fields in the mode CEED_EVAL_WEIGHT.
CEED_EXTERN const CeedElemRestriction CEED_ELEMRESTRICTION_NONE;

/// As `strides`: the L-vector has the backend's E-vector layout. This is the fastest way to store quadrature data.
CEED_EXTERN const CeedInt CEED_STRIDES_BACKEND[3];

/// @name Creation
/// @{

/// `E(e, c, n) = L[offsets[e * elem_size + n] + c * comp_stride]`. Offsets may repeat, also within an element.
CEED_EXTERN int CeedElemRestrictionCreate(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                          CeedInt comp_stride, CeedSize l_size, CeedMemType mem_type,
                                          CeedCopyMode copy_mode, const CeedInt *offsets, CeedElemRestriction *rstr);

/// As CeedElemRestrictionCreate(), and negates the nodes where `orients[e * elem_size + n]` is true.
CEED_EXTERN int CeedElemRestrictionCreateOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                                  CeedInt comp_stride, CeedSize l_size, CeedMemType mem_type,
                                                  CeedCopyMode copy_mode, const CeedInt *offsets, const bool *orients,
                                                  CeedElemRestriction *rstr);

/// As CeedElemRestrictionCreate(), and multiplies each element's nodes by a tridiagonal matrix.
/// Row n of element e is the three entries from `curl_orients[3 * (e * elem_size + n)]`.
CEED_EXTERN int CeedElemRestrictionCreateCurlOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                                      CeedInt comp_stride, CeedSize l_size, CeedMemType mem_type,
                                                      CeedCopyMode copy_mode, const CeedInt *offsets,
                                                      const CeedInt8 *curl_orients, CeedElemRestriction *rstr);

/// `E(e, c, n) = L[n * strides[0] + c * strides[1] + e * strides[2]]`.
CEED_EXTERN int CeedElemRestrictionCreateStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp,
                                                 CeedSize l_size, const CeedInt strides[3], CeedElemRestriction *rstr);

/// Gives each element its own number of points. The first `num_elem + 1` entries of `offsets` are the positions, in
/// that same array, where each element's list of point indices starts. Component c of point p is `L[p * num_comp + c]`.
CEED_EXTERN int CeedElemRestrictionCreateAtPoints(Ceed ceed, CeedInt num_elem, CeedInt num_points, CeedInt num_comp,
                                                  CeedSize l_size, CeedMemType mem_type, CeedCopyMode copy_mode,
                                                  const CeedInt *offsets, CeedElemRestriction *rstr);

/// As CeedElemRestrictionCreate(), with groups of `block_size` elements interleaved: for `e = b * block_size + j`,
/// E(e, c, n) is at `((b * num_comp + c) * elem_size + n) * block_size + j`. The last element pads the last block.
/// A `block_size` of 1 gives an ordinary restriction, with the backend's own layout.
CEED_EXTERN int CeedElemRestrictionCreateBlocked(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt block_size,
                                                 CeedInt num_comp, CeedInt comp_stride, CeedSize l_size,
                                                 CeedMemType mem_type, CeedCopyMode copy_mode, const CeedInt *offsets,
                                                 CeedElemRestriction *rstr);

/// The blocked form of CeedElemRestrictionCreateOriented().
CEED_EXTERN int CeedElemRestrictionCreateBlockedOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size,
                                                         CeedInt block_size, CeedInt num_comp, CeedInt comp_stride,
                                                         CeedSize l_size, CeedMemType mem_type, CeedCopyMode copy_mode,
                                                         const CeedInt *offsets, const bool *orients,
                                                         CeedElemRestriction *rstr);

/// The blocked form of CeedElemRestrictionCreateCurlOriented().
CEED_EXTERN int CeedElemRestrictionCreateBlockedCurlOriented(Ceed ceed, CeedInt num_elem, CeedInt elem_size,
                                                             CeedInt block_size, CeedInt num_comp, CeedInt comp_stride,
                                                             CeedSize l_size, CeedMemType mem_type,
                                                             CeedCopyMode copy_mode, const CeedInt *offsets,
                                                             const CeedInt8 *curl_orients, CeedElemRestriction *rstr);

/// The blocked form of CeedElemRestrictionCreateStrided().
CEED_EXTERN int CeedElemRestrictionCreateBlockedStrided(Ceed ceed, CeedInt num_elem, CeedInt elem_size,
                                                        CeedInt block_size, CeedInt num_comp, CeedSize l_size,
                                                        const CeedInt strides[3], CeedElemRestriction *rstr);

/// Makes a restriction that applies the absolute values of the orientations. Its getters answer as the original's do.
CEED_EXTERN int CeedElemRestrictionCreateUnsignedCopy(CeedElemRestriction rstr, CeedElemRestriction *rstr_unsigned);

/// Makes a restriction that ignores the orientations. Its getters answer as the original's do.
CEED_EXTERN int CeedElemRestrictionCreateUnorientedCopy(CeedElemRestriction rstr, CeedElemRestriction *rstr_unoriented);

/// Replaces the reference in `rstr_copy` with one to `rstr`.
CEED_EXTERN int CeedElemRestrictionReferenceCopy(CeedElemRestriction rstr, CeedElemRestriction *rstr_copy);

/// Releases a reference.
CEED_EXTERN int CeedElemRestrictionDestroy(CeedElemRestriction *rstr);

/// @}

/// @name Use
/// @{

/// Makes an L-vector and an E-vector of the right sizes, with no values. Either output may be NULL.
CEED_EXTERN int CeedElemRestrictionCreateVector(CeedElemRestriction rstr, CeedVector *lvec, CeedVector *evec);

/// Overwrites the E-vector `ru` from the L-vector `u`. The transpose **adds** the E-vector `u` into the L-vector `ru`.
CEED_EXTERN int CeedElemRestrictionApply(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector u,
                                         CeedVector ru, CeedRequest *request);

/// Applies one block, to or from an E-vector of that block alone. Without blocking, a block is an element.
CEED_EXTERN int CeedElemRestrictionApplyBlock(CeedElemRestriction rstr, CeedInt block, CeedTransposeMode t_mode,
                                              CeedVector u, CeedVector ru, CeedRequest *request);

/// Applies one element of an at-points restriction, to or from an E-vector laid out as [component][point].
CEED_EXTERN int CeedElemRestrictionApplyAtPointsInElement(CeedElemRestriction rstr, CeedInt elem,
                                                          CeedTransposeMode t_mode, CeedVector u, CeedVector ru,
                                                          CeedRequest *request);

/// Overwrites the L-vector `mult` with the number of E-vector entries that map to each of its entries.
CEED_EXTERN int CeedElemRestrictionGetMultiplicity(CeedElemRestriction rstr, CeedVector mult);

/// @}

/// @name Inspection
/// @{

/// Gives the number of elements.
CEED_EXTERN int CeedElemRestrictionGetNumElements(CeedElemRestriction rstr, CeedInt *num_elem);

/// Gives the number of nodes in an element; 0 at points.
CEED_EXTERN int CeedElemRestrictionGetElementSize(CeedElemRestriction rstr, CeedInt *elem_size);

/// Gives the number of components at a node.
CEED_EXTERN int CeedElemRestrictionGetNumComponents(CeedElemRestriction rstr, CeedInt *num_comp);

/// Gives the distance in the L-vector between a node's components; 0 when strided.
CEED_EXTERN int CeedElemRestrictionGetCompStride(CeedElemRestriction rstr, CeedInt *comp_stride);

/// Gives the least length of an L-vector.
CEED_EXTERN int CeedElemRestrictionGetLVectorSize(CeedElemRestriction rstr, CeedSize *l_size);

/// Gives the least length of an E-vector, with any padding.
CEED_EXTERN int CeedElemRestrictionGetEVectorSize(CeedElemRestriction rstr, CeedSize *e_size);

/// Gives the number of blocks, which is that of elements without blocking.
CEED_EXTERN int CeedElemRestrictionGetNumBlocks(CeedElemRestriction rstr, CeedInt *num_block);

/// Gives the number of elements in a block, which is 1 without blocking.
CEED_EXTERN int CeedElemRestrictionGetBlockSize(CeedElemRestriction rstr, CeedInt *block_size);

/// Gives the total number of points of an at-points restriction.
CEED_EXTERN int CeedElemRestrictionGetNumPoints(CeedElemRestriction rstr, CeedInt *num_points);

/// Gives the number of points in one element of an at-points restriction.
CEED_EXTERN int CeedElemRestrictionGetNumPointsInElement(CeedElemRestriction rstr, CeedInt elem, CeedInt *num_points);

/// Gives the fewest points in any element of an at-points restriction.
CEED_EXTERN int CeedElemRestrictionGetMinPointsInElement(CeedElemRestriction rstr, CeedInt *min_points);

/// Gives the most points in any element of an at-points restriction.
CEED_EXTERN int CeedElemRestrictionGetMaxPointsInElement(CeedElemRestriction rstr, CeedInt *max_points);

/// Gives both extremes of the points in an element. Either output may be NULL.
CEED_EXTERN int CeedElemRestrictionGetMinMaxPointsInElement(CeedElemRestriction rstr, CeedInt *min_points,
                                                            CeedInt *max_points);

/// Gives a new reference to the restriction's context.
CEED_EXTERN int CeedElemRestrictionGetCeed(CeedElemRestriction rstr, Ceed *ceed);

/// Returns the restriction's context, borrowed.
CEED_EXTERN Ceed CeedElemRestrictionReturnCeed(CeedElemRestriction rstr);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedElemRestrictionSetNumViewTabs(CeedElemRestriction rstr, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedElemRestrictionGetNumViewTabs(CeedElemRestriction rstr, CeedInt *num_tabs);

/// Prints the sizes and strides on one line.
CEED_EXTERN int CeedElemRestrictionView(CeedElemRestriction rstr, FILE *stream);

/// @}

#endif
