// Makes Sumac's objects from a DMPlex, and shares arrays with PETSc's vectors.
#include "petsc/bridge.h"

#include <stdlib.h>

#include "common/system.h"
#include "petsc/plex.h"

PetscErrorCode Lend(Vec local, CeedVector vector) {
  PetscScalar *array;

  PetscFunctionBeginUser;
  PetscCall(VecGetArray(local, &array));
  CeedVectorSetArray(vector, CEED_MEM_HOST, CEED_USE_POINTER, array);
  PetscFunctionReturn(0);
}

PetscErrorCode TakeBack(Vec local, CeedVector vector) {
  PetscScalar *array;

  PetscFunctionBeginUser;
  CeedVectorTakeArray(vector, CEED_MEM_HOST, &array);  // Brings results back from a device.
  PetscCall(VecRestoreArray(local, &array));
  PetscFunctionReturn(0);
}

// Copies PETSc's table of shape functions, in which the direction of a derivative varies fastest instead of slowest.
static PetscErrorCode CreateTetrahedronBasis(DM dm, Ceed ceed, CeedInt num_comp, CeedBasis *basis) {
  PetscFE          element;
  PetscTabulation  table;
  PetscQuadrature  quadrature;
  const PetscReal *weights;

  PetscFunctionBeginUser;
  PetscCall(DMGetField(dm, 0, NULL, (PetscObject *)&element));
  PetscCall(PetscFEGetCellTabulation(element, 1, &table));
  PetscCall(PetscFEGetQuadrature(element, &quadrature));
  PetscCall(PetscQuadratureGetData(quadrature, NULL, NULL, NULL, NULL, &weights));

  const size_t num_entries = (size_t)table->Np * table->Nb;
  CeedScalar  *grad        = Allocate(3 * num_entries, sizeof *grad);

  for (size_t i = 0; i < num_entries; i++) {
    for (size_t d = 0; d < 3; d++) grad[d * num_entries + i] = table->T[1][3 * i + d];
  }
  CeedBasisCreateH1(ceed, CEED_TOPOLOGY_TET, num_comp, table->Nb, table->Np, table->T[0], grad, NULL, weights, basis);
  free(grad);
  PetscFunctionReturn(0);
}

// The space of `num_comp` local vectors of `dm`, one after the other.
static PetscErrorCode CreateSpace(DM dm, PetscBool has_tetrahedra, PetscInt degree, Ceed ceed, CeedInt num_comp,
                                  Space *space) {
  PetscInt num_cells, cell_size, num_field_comp, num_nodes, *offsets;

  PetscFunctionBeginUser;
  PetscCall(DMPlexGetLocalOffsets(dm, NULL, 0, 0, 0, &num_cells, &cell_size, &num_field_comp, &num_nodes, &offsets));
  *space = (Space){.degree = degree, .num_comp = num_comp, .num_nodes = num_nodes};

  const CeedInt comp_stride = CeedIntMax(num_nodes, 1);  // A rank may have no cells.

  space->length = space->num_nodes * num_comp;
  CeedElemRestrictionCreate(ceed, num_cells, cell_size, num_comp, comp_stride, space->length, CEED_MEM_HOST,
                            CEED_COPY_VALUES, offsets, &space->restriction);
  PetscCall(PetscFree(offsets));
  if (has_tetrahedra) PetscCall(CreateTetrahedronBasis(dm, ceed, num_comp, &space->basis));
  else CeedBasisCreateTensorH1Lagrange(ceed, 3, num_comp, degree + 1, degree + 2, CEED_GAUSS, &space->basis);
  PetscFunctionReturn(0);
}

static double X(const double x[3]) { return x[0]; }
static double Y(const double x[3]) { return x[1]; }
static double Z(const double x[3]) { return x[2]; }

// Interpolating the position works for curved cells too, however the file describes them.
static PetscErrorCode PlaceNodes(DM dm, Mesh *mesh) {
  const ScalarFunction axes[] = {X, Y, Z};
  CeedScalar          *coordinates;
  Vec                  local;

  PetscFunctionBeginUser;
  PetscCall(DMCreateLocalVector(dm, &local));
  CeedVectorCreate(mesh->ceed, mesh->shape.length, &mesh->coordinates);
  CeedVectorGetArrayWrite(mesh->coordinates, CEED_MEM_HOST, &coordinates);
  for (int axis = 0; axis < 3; axis++) {
    PetscCall(VecPlaceArray(local, &coordinates[axis * mesh->shape.num_nodes]));
    PetscCall(PlexInterpolate(dm, axes[axis], INSERT_ALL_VALUES, local));
    PetscCall(VecResetArray(local));
  }
  CeedVectorRestoreArray(mesh->coordinates, &coordinates);
  PetscCall(VecDestroy(&local));
  PetscFunctionReturn(0);
}

// The weight times the Jacobian determinant, for each cell and each of its quadrature points.
static CeedVector MeasureVolumes(const Mesh *mesh, CeedInt num_points) {
  const CeedInt       strides[] = {1, num_points, num_points};
  CeedElemRestriction layout;
  CeedVector          volumes;
  CeedQFunction       qf;
  CeedOperator        op;

  CeedElemRestrictionCreateStrided(mesh->ceed, mesh->num_elem, num_points, 1, (CeedSize)mesh->num_elem * num_points,
                                   strides, &layout);
  CeedElemRestrictionCreateVector(layout, &volumes, NULL);
  CeedQFunctionCreateInteriorByName(mesh->ceed, "Mass3DBuild", &qf);
  CeedOperatorCreate(mesh->ceed, qf, NULL, NULL, &op);
  CeedOperatorSetField(op, "dx", mesh->shape.restriction, mesh->shape.basis, CEED_VECTOR_ACTIVE);
  CeedOperatorSetField(op, "weights", CEED_ELEMRESTRICTION_NONE, mesh->shape.basis, CEED_VECTOR_NONE);
  CeedOperatorSetField(op, "qdata", layout, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedOperatorApply(op, mesh->coordinates, volumes, CEED_REQUEST_IMMEDIATE);

  CeedOperatorDestroy(&op);
  CeedQFunctionDestroy(&qf);
  CeedElemRestrictionDestroy(&layout);
  return volumes;
}

static PetscErrorCode CheckVolumes(DM dm, const Mesh *mesh) {
  const CeedScalar *values;
  CeedInt           num_points;

  PetscFunctionBeginUser;
  CeedBasisGetNumQuadraturePoints(mesh->shape.basis, &num_points);
  CeedVector volumes = MeasureVolumes(mesh, num_points);

  CeedVectorGetArrayRead(volumes, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < (CeedSize)mesh->num_elem * num_points; i++) {
    PetscReal x[3];

    if (values[i] > 0) continue;
    PetscCall(DMPlexComputeCellGeometryFEM(dm, i / num_points, NULL, x, (PetscReal[9]){0}, NULL, &(PetscReal){0}));
    Quit("The mesh has an inverted or flat cell near (%g, %g, %g)", x[0], x[1], x[2]);
  }
  CeedVectorRestoreArrayRead(volumes, &values);
  CeedVectorDestroy(&volumes);
  PetscFunctionReturn(0);
}

PetscErrorCode BridgeCreate(DM dm, PetscBool has_tetrahedra, PetscInt degree, Ceed ceed, Mesh *mesh, Space *space) {
  PetscFunctionBeginUser;
  *mesh = (Mesh){.ceed = ceed};
  PetscCall(CreateSpace(dm, has_tetrahedra, degree, ceed, 1, space));
  PetscCall(CreateSpace(dm, has_tetrahedra, degree, ceed, 3, &mesh->shape));
  CeedElemRestrictionGetNumElements(space->restriction, &mesh->num_elem);
  PetscCall(PlaceNodes(dm, mesh));
  PetscCall(CheckVolumes(dm, mesh));
  PetscFunctionReturn(0);
}
