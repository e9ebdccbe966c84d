/// @file
/// Bases, which map an element's P nodal values to values or derivatives at its Q quadrature points.
///
/// Matrices are row-major, with a row for each point, and need no special structure. Constructors copy their host
/// arrays and read a NULL one as zeros. Tensor nodes and points are numbered with the first axis fastest.
#ifndef CEED_API_BASIS_H
#define CEED_API_BASIS_H

#include "handles.h"

/// No basis, for fields in the mode CEED_EVAL_NONE.
CEED_EXTERN const CeedBasis CEED_BASIS_NONE;

/// @name Creation
/// @{

/// Makes the tensor basis of Lagrange polynomials on `P` Gauss-Lobatto nodes, with `Q` points of `quad_mode` per axis.
CEED_EXTERN int CeedBasisCreateTensorH1Lagrange(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q,
                                                CeedQuadMode quad_mode, CeedBasis *basis);

/// Makes a tensor basis from its 1D matrices, both `[Q_1d][P_1d]`, and its 1D points and weights.
CEED_EXTERN int CeedBasisCreateTensorH1(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P_1d, CeedInt Q_1d,
                                        const CeedScalar *interp_1d, const CeedScalar *grad_1d,
                                        const CeedScalar *q_ref_1d, const CeedScalar *q_weight_1d, CeedBasis *basis);

/// Makes a scalar-valued basis from `interp[Q][P]`, `grad[dim][Q][P]`, `q_ref[dim][Q]` and `q_weights[Q]`.
CEED_EXTERN int CeedBasisCreateH1(Ceed ceed, CeedElemTopology topo, CeedInt num_comp, CeedInt num_nodes, CeedInt nqpts,
                                  const CeedScalar *interp, const CeedScalar *grad, const CeedScalar *q_ref,
                                  const CeedScalar *q_weights, CeedBasis *basis);

/// Makes an H(div) basis from `interp[dim][Q][P]` and `div[Q][P]`.
CEED_EXTERN int CeedBasisCreateHdiv(Ceed ceed, CeedElemTopology topo, CeedInt num_comp, CeedInt num_nodes,
                                    CeedInt nqpts, const CeedScalar *interp, const CeedScalar *div,
                                    const CeedScalar *q_ref, const CeedScalar *q_weights, CeedBasis *basis);

/// Makes an H(curl) basis from `interp[dim][Q][P]` and `curl`, which is `[3][Q][P]` in 3D and otherwise `[Q][P]`.
CEED_EXTERN int CeedBasisCreateHcurl(Ceed ceed, CeedElemTopology topo, CeedInt num_comp, CeedInt num_nodes,
                                     CeedInt nqpts, const CeedScalar *interp, const CeedScalar *curl,
                                     const CeedScalar *q_ref, const CeedScalar *q_weights, CeedBasis *basis);

/// Makes the basis that takes the nodes of `basis_from` to those of `basis_to`, by least squares at the quadrature
/// points, which the two must share.
CEED_EXTERN int CeedBasisCreateProjection(CeedBasis basis_from, CeedBasis basis_to, CeedBasis *basis_project);

/// Replaces the reference in `basis_copy` with one to `basis`.
CEED_EXTERN int CeedBasisReferenceCopy(CeedBasis basis, CeedBasis *basis_copy);

/// Releases a reference.
CEED_EXTERN int CeedBasisDestroy(CeedBasis *basis);

/// @}

/// @name Evaluation
/// @{

/// Overwrites `v` with the basis, or its transpose, applied to `u`. No weights or Jacobians are involved.
/// One element is `[component][node]` on one side and `[direction][component][point]` on the other. With several, the
/// element index is last on CPU backends, and comes just before the node or point on device backends.
/// CEED_EVAL_WEIGHT writes each element's weights and takes CEED_VECTOR_NONE as `u`.
CEED_EXTERN int CeedBasisApply(CeedBasis basis, CeedInt num_elem, CeedTransposeMode t_mode, CeedEvalMode eval_mode,
                               CeedVector u, CeedVector v);

/// Adds the transpose to `v`. `t_mode` must be CEED_TRANSPOSE.
CEED_EXTERN int CeedBasisApplyAdd(CeedBasis basis, CeedInt num_elem, CeedTransposeMode t_mode, CeedEvalMode eval_mode,
                                  CeedVector u, CeedVector v);

/// Evaluates a tensor basis at the reference coordinates `x_ref`, which are `[dim][point]` for one element.
/// The function evaluated is the polynomial through the values at the quadrature points. `num_points` is a host array
/// with each element's count; devices take several elements, in the E-vector layout of an at-points restriction.
CEED_EXTERN int CeedBasisApplyAtPoints(CeedBasis basis, CeedInt num_elem, const CeedInt *num_points,
                                       CeedTransposeMode t_mode, CeedEvalMode eval_mode, CeedVector x_ref, CeedVector u,
                                       CeedVector v);

/// Adds the transpose of CeedBasisApplyAtPoints() to `v`. `t_mode` must be CEED_TRANSPOSE.
CEED_EXTERN int CeedBasisApplyAddAtPoints(CeedBasis basis, CeedInt num_elem, const CeedInt *num_points,
                                          CeedTransposeMode t_mode, CeedEvalMode eval_mode, CeedVector x_ref,
                                          CeedVector u, CeedVector v);

/// @}

/// @name Inspection
/// Arrays are on the host, and are lent for the life of the basis.
/// @{

/// Gives the dimension of the reference element.
CEED_EXTERN int CeedBasisGetDimension(CeedBasis basis, CeedInt *dim);

/// Gives the shape of the reference element.
CEED_EXTERN int CeedBasisGetTopology(CeedBasis basis, CeedElemTopology *topo);

/// Gives the number of components, each of which is evaluated alike.
CEED_EXTERN int CeedBasisGetNumComponents(CeedBasis basis, CeedInt *num_comp);

/// Gives the number of nodes in an element, not counting components.
CEED_EXTERN int CeedBasisGetNumNodes(CeedBasis basis, CeedInt *P);

/// Gives the number of nodes along one axis of a tensor basis.
CEED_EXTERN int CeedBasisGetNumNodes1D(CeedBasis basis, CeedInt *P_1d);

/// Gives the number of quadrature points in an element.
CEED_EXTERN int CeedBasisGetNumQuadraturePoints(CeedBasis basis, CeedInt *Q);

/// Gives the number of quadrature points along one axis of a tensor basis.
CEED_EXTERN int CeedBasisGetNumQuadraturePoints1D(CeedBasis basis, CeedInt *Q_1d);

/// Lends the quadrature points; only the 1D ones for a tensor basis.
CEED_EXTERN int CeedBasisGetQRef(CeedBasis basis, const CeedScalar **q_ref);

/// Lends the quadrature weights; only the 1D ones for a tensor basis.
CEED_EXTERN int CeedBasisGetQWeights(CeedBasis basis, const CeedScalar **q_weights);

/// Lends the full interpolation matrix, which a tensor basis builds on request.
CEED_EXTERN int CeedBasisGetInterp(CeedBasis basis, const CeedScalar **interp);

/// Lends the 1D interpolation matrix of a tensor basis.
CEED_EXTERN int CeedBasisGetInterp1D(CeedBasis basis, const CeedScalar **interp_1d);

/// Lends the full gradient matrix, or gives NULL if the basis has none.
CEED_EXTERN int CeedBasisGetGrad(CeedBasis basis, const CeedScalar **grad);

/// Lends the 1D derivative matrix of a tensor basis.
CEED_EXTERN int CeedBasisGetGrad1D(CeedBasis basis, const CeedScalar **grad_1d);

/// Lends the divergence matrix, or gives NULL if the basis has none.
CEED_EXTERN int CeedBasisGetDiv(CeedBasis basis, const CeedScalar **div);

/// Lends the curl matrix, or gives NULL if the basis has none.
CEED_EXTERN int CeedBasisGetCurl(CeedBasis basis, const CeedScalar **curl);

/// Gives a new reference to the context of the basis.
CEED_EXTERN int CeedBasisGetCeed(CeedBasis basis, Ceed *ceed);

/// Returns the context of the basis, borrowed.
CEED_EXTERN Ceed CeedBasisReturnCeed(CeedBasis basis);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedBasisSetNumViewTabs(CeedBasis basis, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedBasisGetNumViewTabs(CeedBasis basis, CeedInt *num_tabs);

/// Prints the sizes, the quadrature rule and the matrices.
CEED_EXTERN int CeedBasisView(CeedBasis basis, FILE *stream);

/// @}

/// @name Quadrature rules on [-1, 1], in ascending order
/// @{

/// Fills in the `Q` Gauss-Legendre points and weights, exact to degree 2Q - 1.
CEED_EXTERN int CeedGaussQuadrature(CeedInt Q, CeedScalar *q_ref_1d, CeedScalar *q_weight_1d);

/// Fills in the `Q` Gauss-Lobatto points and weights, exact to degree 2Q - 3. `Q` is at least 2; the weights may be
/// NULL.
CEED_EXTERN int CeedLobattoQuadrature(CeedInt Q, CeedScalar *q_ref_1d, CeedScalar *q_weight_1d);

/// @}

#endif
