#include "interface/basis/create.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/analysis/tensor_basis.h"
#include "core/backend.h"
#include "core/math/polynomial.h"
#include "core/memory.h"
#include "interface/basis/inspect.h"

enum {
  MAX_HOST_DIM   = 8,
  MAX_DEVICE_DIM = 3,
  MAX_LINE_SIZE  = 1024,  // Nodes or points along an axis. Creating a tensor basis takes time cubic in this number.
};

static struct CeedBasis_private none;

const CeedBasis CEED_BASIS_NONE = &none;

static int BasisClear(CeedObject object) {
  CeedBasis   basis    = (CeedBasis)object;
  CeedScalar *arrays[] = {basis->q_ref,        basis->q_weight,        basis->interp,
                          basis->derivative,   basis->collocated_grad, basis->chebyshev,
                          basis->dense_interp, basis->dense_grad,      basis->dense_weights};

  for (int i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
  return CEED_ERROR_SUCCESS;
}

static const ObjectType basis_type = {
    .name = "CeedBasis", .size = sizeof(struct CeedBasis_private), .view = BasisView, .clear = BasisClear};

static int CopyTable(Ceed ceed, CeedSize rows, CeedSize columns, const CeedScalar *table, CeedScalar **copy) {
  CEED_CALL(CEED_NEW(ceed, SizeProduct(rows, columns), copy));
  if (table) memcpy(*copy, table, (size_t)(rows * columns) * sizeof *table);
  return CEED_ERROR_SUCCESS;
}

// Makes a basis with the space, topology and sizes of `shape`.
static int BasisCreate(Ceed ceed, struct CeedBasis_private shape, BasisTables tables, CeedBasis *basis) {
  const CeedSize P = tables.P, Q = tables.Q;
  int            err = CEED_ERROR_SUCCESS;
  CeedBasis      fresh;

  CEED_REQUIRE_POINTER(ceed, basis);
  CEED_CALL(ObjectCreate(ceed, &basis_type, &fresh));
  shape.object = fresh->object;
  shape.P      = tables.P;
  shape.Q      = tables.Q;
  *fresh       = shape;
  CEED_TRY(CopyTable(ceed, BasisTableRows(fresh, CEED_EVAL_INTERP), P, tables.interp, &fresh->interp));
  CEED_TRY(
      CopyTable(ceed, BasisTableRows(fresh, BasisDerivativeMode(fresh)), P, tables.derivative, &fresh->derivative));
  CEED_TRY(CopyTable(ceed, shape.is_tensor ? 1 : shape.dim, Q, tables.q_ref, &fresh->q_ref));
  CEED_TRY(CopyTable(ceed, 1, Q, tables.q_weight, &fresh->q_weight));
  if (shape.is_tensor) CEED_TRY(BasisFindStructure(fresh));
  *basis = fresh;
  fresh  = NULL;
done:
  ObjectRelease(fresh);
  return err;
}

static int CheckSizes(Ceed ceed, CeedInt num_comp, CeedInt P, CeedInt Q) {
  CEED_REQUIRE(ceed, num_comp > 0, CEED_ERROR_DIMENSION, "num_comp is %d; it must be positive", num_comp);
  CEED_REQUIRE(ceed, P > 0 && Q > 0, CEED_ERROR_DIMENSION,
               "The numbers of nodes and of quadrature points are %d and %d; both must be positive", P, Q);
  return CEED_ERROR_SUCCESS;
}

static int CheckTensorSizes(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q) {
  const int max_dim = ceed->backend->side == CEED_MEM_HOST ? MAX_HOST_DIM : MAX_DEVICE_DIM;

  CEED_REQUIRE(ceed, dim > 0 && dim <= max_dim, CEED_ERROR_DIMENSION, "dim is %d; on %s it must be from 1 to %d", dim,
               ceed->resource->name, max_dim);
  CEED_CALL(CheckSizes(ceed, num_comp, P, Q));
  const CeedInt larger = CeedIntMax(P, Q);

  CEED_REQUIRE(ceed, larger <= MAX_LINE_SIZE && pow(larger, dim) <= INT32_MAX, CEED_ERROR_DIMENSION,
               "P and Q are %d and %d; each must be at most %d, and its power dim = %d must fit a CeedInt", P, Q,
               MAX_LINE_SIZE, dim);
  return CEED_ERROR_SUCCESS;
}

int BasisCreateTensor(Ceed ceed, CeedInt dim, CeedInt num_comp, BasisTables tables, CeedBasis *basis) {
  CEED_CALL(CheckTensorSizes(ceed, dim, num_comp, tables.P, tables.Q));
  const struct CeedBasis_private shape = {
      .topology   = dim == 1   ? CEED_TOPOLOGY_LINE
                    : dim == 2 ? CEED_TOPOLOGY_QUAD
                               : CEED_TOPOLOGY_HEX,
      .space      = CEED_FE_SPACE_H1,
      .dim        = dim,
      .num_comp   = num_comp,
      .num_nodes  = (CeedInt)Power(tables.P, dim),
      .num_points = (CeedInt)Power(tables.Q, dim),
      .is_tensor  = true,
  };

  return BasisCreate(ceed, shape, tables, basis);
}

static int TopologyDimension(Ceed ceed, CeedElemTopology topology, CeedInt *dim) {
  CEED_REQUIRE(ceed, (unsigned)topology <= CEED_TOPOLOGY_HEX && CeedElemTopologies[topology], CEED_ERROR_MINOR,
               "topo is %#x; it must be a CeedElemTopology", (unsigned)topology);
  *dim = (CeedInt)topology >> 16;
  return CEED_ERROR_SUCCESS;
}

int BasisCreateDense(Ceed ceed, CeedFESpace space, CeedElemTopology topology, CeedInt num_comp, BasisTables tables,
                     CeedBasis *basis) {
  struct CeedBasis_private shape = {
      .topology = topology, .space = space, .num_comp = num_comp, .num_nodes = tables.P, .num_points = tables.Q};

  CEED_CALL(TopologyDimension(ceed, topology, &shape.dim));
  CEED_CALL(CheckSizes(ceed, num_comp, tables.P, tables.Q));
  return BasisCreate(ceed, shape, tables, basis);
}

int CeedBasisGetTopologyDimension(CeedElemTopology topo, CeedInt *dim) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, dim);
  return TopologyDimension(NULL, topo, dim);
}

static int CheckRule(Ceed ceed, CeedQuadMode quad_mode, CeedInt Q) {
  const int fewest = quad_mode == CEED_GAUSS ? 1 : 2;

  CEED_REQUIRE(ceed, quad_mode == CEED_GAUSS || quad_mode == CEED_GAUSS_LOBATTO, CEED_ERROR_MINOR,
               "quad_mode is %d; it must be CEED_GAUSS or CEED_GAUSS_LOBATTO", (int)quad_mode);
  CEED_REQUIRE(ceed, Q >= fewest, CEED_ERROR_DIMENSION, "Q is %d; a %s rule needs at least %d", Q,
               CeedQuadModes[quad_mode], fewest);
  return CEED_ERROR_SUCCESS;
}

static int Quadrature(CeedQuadMode quad_mode, CeedInt Q, CeedScalar *q_ref_1d, CeedScalar *q_weight_1d) {
  CEED_CALL(CheckRule(NULL, quad_mode, Q));
  CEED_REQUIRE_POINTER(NULL, q_ref_1d);
  FillQuadrature(quad_mode, Q, q_ref_1d, q_weight_1d);
  return CEED_ERROR_SUCCESS;
}

int CeedGaussQuadrature(CeedInt Q, CeedScalar *q_ref_1d, CeedScalar *q_weight_1d) {
  CEED_ENTER_FUNCTION();
  return Quadrature(CEED_GAUSS, Q, q_ref_1d, q_weight_1d);
}

int CeedLobattoQuadrature(CeedInt Q, CeedScalar *q_ref_1d, CeedScalar *q_weight_1d) {
  CEED_ENTER_FUNCTION();
  return Quadrature(CEED_GAUSS_LOBATTO, Q, q_ref_1d, q_weight_1d);
}

int CeedBasisCreateTensorH1Lagrange(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q,
                                    CeedQuadMode quad_mode, CeedBasis *basis) {
  CEED_ENTER(ceed);
  CEED_CALL(CheckTensorSizes(ceed, dim, num_comp, P, Q));
  CEED_CALL(CheckRule(ceed, quad_mode, Q));
  int         err = CEED_ERROR_SUCCESS;
  CeedScalar *interp;

  CEED_CALL(CEED_NEW(ceed, 2 * Q * (P + 1), &interp));
  CeedScalar *grad = interp + Q * P, *points = grad + Q * P, *weights = points + Q;

  FillQuadrature(quad_mode, Q, points, weights);
  CEED_TRY(TabulateLagrange(ceed, P, quad_mode, Q, interp, grad));
  CEED_TRY(BasisCreateTensor(ceed, dim, num_comp, (BasisTables){P, Q, interp, grad, points, weights}, basis));
done:
  free(interp);
  return err;
}

int CeedBasisCreateTensorH1(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P_1d, CeedInt Q_1d,
                            const CeedScalar *interp_1d, const CeedScalar *grad_1d, const CeedScalar *q_ref_1d,
                            const CeedScalar *q_weight_1d, CeedBasis *basis) {
  CEED_ENTER(ceed);
  return BasisCreateTensor(ceed, dim, num_comp, (BasisTables){P_1d, Q_1d, interp_1d, grad_1d, q_ref_1d, q_weight_1d},
                           basis);
}

int CeedBasisCreateH1(Ceed ceed, CeedElemTopology topo, CeedInt num_comp, CeedInt num_nodes, CeedInt nqpts,
                      const CeedScalar *interp, const CeedScalar *grad, const CeedScalar *q_ref,
                      const CeedScalar *q_weights, CeedBasis *basis) {
  CEED_ENTER(ceed);
  return BasisCreateDense(ceed, CEED_FE_SPACE_H1, topo, num_comp,
                          (BasisTables){num_nodes, nqpts, interp, grad, q_ref, q_weights}, basis);
}

int CeedBasisCreateHdiv(Ceed ceed, CeedElemTopology topo, CeedInt num_comp, CeedInt num_nodes, CeedInt nqpts,
                        const CeedScalar *interp, const CeedScalar *div, const CeedScalar *q_ref,
                        const CeedScalar *q_weights, CeedBasis *basis) {
  CEED_ENTER(ceed);
  return BasisCreateDense(ceed, CEED_FE_SPACE_HDIV, topo, num_comp,
                          (BasisTables){num_nodes, nqpts, interp, div, q_ref, q_weights}, basis);
}

int CeedBasisCreateHcurl(Ceed ceed, CeedElemTopology topo, CeedInt num_comp, CeedInt num_nodes, CeedInt nqpts,
                         const CeedScalar *interp, const CeedScalar *curl, const CeedScalar *q_ref,
                         const CeedScalar *q_weights, CeedBasis *basis) {
  CEED_ENTER(ceed);
  return BasisCreateDense(ceed, CEED_FE_SPACE_HCURL, topo, num_comp,
                          (BasisTables){num_nodes, nqpts, interp, curl, q_ref, q_weights}, basis);
}

int CeedBasisReference(CeedBasis basis) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, basis);
  ObjectRetain(basis);
  return CEED_ERROR_SUCCESS;
}

int CeedBasisReferenceCopy(CeedBasis basis, CeedBasis *basis_copy) {
  CEED_ENTER_FUNCTION();
  return ObjectAssign(basis, basis_copy);
}

int CeedBasisDestroy(CeedBasis *basis) {
  CEED_ENTER_FUNCTION();
  return ObjectDestroy(basis);
}
