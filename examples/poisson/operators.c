// Creates the operators of Poisson's equation.
#include "poisson/operators.h"

#include "poisson/qfunctions.h"

// Fills in the metric at each quadrature point, and the right-hand side.
static void RunSetUp(const Mesh *mesh, const Space *space, CeedElemRestriction metric_layout, CeedVector metric,
                     CeedVector rhs) {
  CeedQFunction qf;
  CeedOperator  op;

  CeedQFunctionCreateInterior(mesh->ceed, 1, SetUp, SetUp_loc, &qf);
  AddGeometryInputs(qf);
  CeedQFunctionAddOutput(qf, "metric", 6, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "source", 1, CEED_EVAL_INTERP);

  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  SetGeometryInputs(mesh, op);
  CeedOperatorSetField(op, "metric", metric_layout, CEED_BASIS_NONE, metric);
  CeedOperatorSetField(op, "source", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, CEED_VECTOR_NONE, rhs, CEED_REQUEST_IMMEDIATE);

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
}

CeedOperator Discretise(const Mesh *mesh, const Space *space, CeedVector rhs) {
  CeedElemRestriction metric_layout;
  CeedVector          metric;
  CeedQFunction       qf;
  CeedOperator        op;

  CreatePointData(mesh, 6, &metric_layout, &metric);
  RunSetUp(mesh, space, metric_layout, metric, rhs);

  CeedQFunctionCreateInterior(mesh->ceed, 1, Diffuse, Diffuse_loc, &qf);
  CeedQFunctionAddInput(qf, "du", 3, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "metric", 6, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "dv", 3, CEED_EVAL_GRAD);

  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "du", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "metric", metric_layout, CEED_BASIS_NONE, metric);
  CeedOperatorSetField(op, "dv", space->restriction, space->basis, CEED_VECTOR_ACTIVE);

  // The operator keeps what it needs alive.
  CeedQFunctionDestroy(&qf);
  CeedElemRestrictionDestroy(&metric_layout);
  CeedVectorDestroy(&metric);
  return op;
}

double L2Error(const Mesh *mesh, const Space *space, CeedVector u) {
  CeedElemRestriction layout;
  CeedVector          errors;
  CeedQFunction       qf;
  CeedOperator        op;
  CeedScalar          norm;

  CreatePointData(mesh, 1, &layout, &errors);
  CeedQFunctionCreateInterior(mesh->ceed, 1, WeighError, WeighError_loc, &qf);
  AddGeometryInputs(qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_INTERP);
  CeedQFunctionAddOutput(qf, "error", 1, CEED_EVAL_NONE);

  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  SetGeometryInputs(mesh, op);
  CeedOperatorSetField(op, "u", space->restriction, space->basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "error", layout, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, u, errors, CEED_REQUEST_IMMEDIATE);
  CeedVectorNorm(errors, CEED_NORM_2, &norm);

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  CeedElemRestrictionDestroy(&layout);
  CeedVectorDestroy(&errors);
  return norm;
}
