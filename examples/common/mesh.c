// Builds the ring's mesh, and the restrictions and bases of its spaces.
#include "common/mesh.h"

#include <math.h>
#include <stdlib.h>

#include "common/system.h"

static CeedInt Cube(CeedInt n) { return n * n * n; }

// The position along `axis` of item `index`, in a cube with `side` items along each axis.
static CeedInt Along(CeedSize index, CeedInt side, int axis) {
  for (int a = 0; a < axis; a++) index /= side;
  return (CeedInt)(index % side);
}

static CeedInt *NumberNodes(const Mesh *mesh, const Space *space) {
  const CeedInt P = space->degree + 1, side = space->nodes_per_side;
  CeedInt      *offsets = Allocate((size_t)mesh->num_elem * Cube(P), sizeof *offsets), *next = offsets;

  for (CeedInt e = 0; e < mesh->num_elem; e++) {
    CeedInt corner = 0;

    for (int axis = 2; axis >= 0; axis--) corner = corner * side + Along(e, mesh->size, axis) * space->degree;
    for (CeedInt k = 0; k < P; k++) {
      for (CeedInt j = 0; j < P; j++) {
        for (CeedInt i = 0; i < P; i++) *next++ = (corner + (k * side + j) * side + i) * space->num_comp;
      }
    }
  }
  return offsets;
}

Space SpaceCreate(const Mesh *mesh, CeedInt degree, CeedInt num_comp) {
  Space space = {.degree = degree, .num_comp = num_comp, .nodes_per_side = mesh->size * degree + 1};

  space.num_nodes = Cube(space.nodes_per_side);
  space.length    = space.num_nodes * num_comp;
  CeedElemRestrictionCreate(mesh->ceed, mesh->num_elem, Cube(degree + 1), num_comp, 1, space.length, CEED_MEM_HOST,
                            CEED_OWN_POINTER, NumberNodes(mesh, &space), &space.restriction);
  CeedBasisCreateTensorH1Lagrange(mesh->ceed, 3, num_comp, degree + 1, mesh->points_per_side, CEED_GAUSS, &space.basis);
  return space;
}

// The top faces are the last plane of nodes in each of the last layer of elements.
Space SpaceOnTop(const Mesh *mesh, const Space *space) {
  const CeedInt P = space->degree + 1, num_faces = mesh->size * mesh->size;
  CeedInt      *offsets = NumberNodes(mesh, space);
  Space         top     = *space;

  for (CeedSize face = 0; face < num_faces; face++) {
    const CeedSize end = (mesh->num_elem - num_faces + face + 1) * Cube(P);

    for (CeedInt n = 0; n < P * P; n++) offsets[face * P * P + n] = offsets[end - P * P + n];
  }
  CeedElemRestrictionCreate(mesh->ceed, num_faces, P * P, space->num_comp, 1, space->length, CEED_MEM_HOST,
                            CEED_OWN_POINTER, offsets, &top.restriction);
  CeedBasisCreateTensorH1Lagrange(mesh->ceed, 2, space->num_comp, P, mesh->points_per_side, CEED_GAUSS, &top.basis);
  return top;
}

void SpaceDestroy(Space *space) {
  CeedElemRestrictionDestroy(&space->restriction);
  CeedBasisDestroy(&space->basis);
}

CeedVector SpaceCreateVector(const Space *space) {
  CeedVector vector;

  CeedElemRestrictionCreateVector(space->restriction, &vector, NULL);
  CeedVectorSetValue(vector, 0);
  return vector;
}

bool IsOnBoundary(const Space *space, Boundary boundary, CeedSize node) {
  const CeedInt side = space->nodes_per_side;

  if (boundary == FACE_AT_ANGLE_ZERO) return Along(node, side, 1) == 0;
  if (boundary == BOTH_ENDS) return Along(node, side, 1) % (side - 1) == 0;
  for (int axis = 0; axis < 3; axis++) {
    if (Along(node, side, axis) % (side - 1) == 0) return true;
  }
  return false;
}

static void PlaceNodes(const Mesh *mesh) {
  const CeedInt degree = mesh->shape.degree, side = mesh->shape.nodes_per_side;
  const double  right_angle = acos(0);
  CeedScalar   *lobatto     = Allocate(degree + 1, sizeof *lobatto), *x;
  double       *line        = Allocate(side, sizeof *line);  // Where the nodes lie along an axis, from 0 to 1.

  CeedLobattoQuadrature(degree + 1, lobatto, NULL);
  for (CeedInt i = 0; i < side; i++) {
    const CeedInt elem = i / degree;

    line[i] = (elem + (lobatto[i % degree] + 1) / 2) / mesh->size;
  }
  CeedVectorGetArrayWrite(mesh->coordinates, CEED_MEM_HOST, &x);
  for (CeedSize node = 0; node < mesh->shape.num_nodes; node++) {
    const double radius = 1 + line[Along(node, side, 0)], angle = right_angle * line[Along(node, side, 1)];

    x[3 * node + 0] = radius * cos(angle);
    x[3 * node + 1] = radius * sin(angle);
    x[3 * node + 2] = line[Along(node, side, 2)];
  }
  CeedVectorRestoreArray(mesh->coordinates, &x);
  free(line);
  free(lobatto);
}

Mesh MeshCreate(Ceed ceed, CeedInt size, CeedInt degree) {
  Mesh mesh = {.ceed = ceed, .size = size, .num_elem = Cube(size), .points_per_side = degree + 2};

  mesh.shape = SpaceCreate(&mesh, degree, 3);
  CeedVectorCreate(ceed, mesh.shape.length, &mesh.coordinates);
  PlaceNodes(&mesh);
  return mesh;
}

void MeshDestroy(Mesh *mesh) {
  SpaceDestroy(&mesh->shape);
  CeedVectorDestroy(&mesh->coordinates);
}

CeedQFunction CreateQFunction(Ceed ceed, CeedQFunctionUser function, const char *source, const void *constants,
                              size_t size) {
  CeedQFunctionContext context;
  CeedQFunction        qf;

  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, size, (void *)constants);
  CeedQFunctionCreateInterior(ceed, 1, function, source, &qf);
  CeedQFunctionSetContext(qf, context);
  CeedQFunctionSetContextWritable(qf, false);
  CeedQFunctionContextDestroy(&context);
  return qf;
}

void AddGeometryInputs(CeedQFunction qf) {
  CeedQFunctionAddInput(qf, "x", 3, CEED_EVAL_INTERP);
  CeedQFunctionAddInput(qf, "dx", 9, CEED_EVAL_GRAD);
  CeedQFunctionAddInput(qf, "weight", 1, CEED_EVAL_WEIGHT);
}

void SetGeometryInputs(const Mesh *mesh, CeedOperator op) {
  CeedOperatorSetField(op, "x", mesh->shape.restriction, mesh->shape.basis, mesh->coordinates);
  CeedOperatorSetField(op, "dx", mesh->shape.restriction, mesh->shape.basis, mesh->coordinates);
  CeedOperatorSetField(op, "weight", CEED_ELEMRESTRICTION_NONE, mesh->shape.basis, CEED_VECTOR_NONE);
}

void CreatePointData(const Mesh *mesh, CeedInt size, CeedElemRestriction *restriction, CeedVector *values) {
  CeedInt num_points;

  CeedBasisGetNumQuadraturePoints(mesh->shape.basis, &num_points);
  CeedElemRestrictionCreateStrided(mesh->ceed, mesh->num_elem, num_points, size,
                                   (CeedSize)mesh->num_elem * num_points * size, CEED_STRIDES_BACKEND, restriction);
  CeedElemRestrictionCreateVector(*restriction, values, NULL);
}

void PrintProblem(const Mesh *mesh, const Space *space) {
  const char *resource;

  CeedGetResource(mesh->ceed, &resource);
  printf("%d elements of degree %d, %td unknowns, on %s\n", mesh->num_elem, space->degree, space->length, resource);
}
