// Operators with several active restrictions: Taylor-Hood elements, and finite volumes with no basis.
#include "../qfunctions/solid.h"
#include "../qfunctions/water.h"
#include "common.h"

// The pressures follow the velocities in one vector.
void Stokes(Job *job) {
  const CeedInt      p         = job->degree;
  const CeedScalar   viscosity = 0.7;
  const Mesh         mesh      = HexMesh(job, 3, BY_TOUCH);
  const Connectivity fine = ConnectLagrange(&mesh, p), coarse = ConnectLagrange(&mesh, p - 1);
  const CeedInt      first = 3 * fine.num_nodes, length = first + coarse.num_nodes;
  const Space        velocity = SpaceWithin(job, fine, 3, LagrangeBasis(job, 3, 3, p, p + 1), 0, length);
  const Space        pressure = SpaceWithin(job, coarse, 1, LagrangeBasis(job, 3, 1, p - 1, p + 1), first, length);
  const Field        du = Active(9, CEED_EVAL_GRAD, velocity), q = Active(1, CEED_EVAL_INTERP, pressure);
  const Data         volume = VolumeData(job, HexCoordinates(job, &mesh, p + 1));

  TimeApply(job,
            MakeOperator(job, PHYSICS(StokesFlow), MakeContext(job, &viscosity, sizeof viscosity),
                         FIELDS(du, q, Stored(volume)), FIELDS(du, q)),
            length, length);
}

// Each edge has `size` values, kept together. Without `values`, they start as zero.
static Field OnEdges(Job *job, CeedInt num_edges, CeedInt size, CeedScalar *values) {
  Space space = {NULL, CEED_BASIS_NONE, num_edges, size, (CeedSize)num_edges * size, 0};

  CeedElemRestrictionCreateStrided(job->ceed, num_edges, 1, size, space.length, (CeedInt[]){size, 1, size},
                                   &space.restriction);
  return Stored((Data){space, values ? MoveToVector(job, space.length, values) : ConstantVector(job, space.length, 0)});
}

static Field EdgeGeometry(Job *job, CeedInt num_edges) {
  CeedScalar *edges = NoiseArray(4 * (size_t)num_edges, 11);

  for (CeedScalar *edge = edges; edge < edges + 4 * (size_t)num_edges; edge += 4) {
    edge[1] = sqrt(1 - edge[0] * edge[0]), edge[2] += 3, edge[3] += 3;
  }
  return OnEdges(job, num_edges, 4, edges);
}

static Field InCells(Job *job, CeedInt num_edges, CeedInt *cells, CeedInt num_cells) {
  return Active(3, CEED_EVAL_NONE, InterlacedSpace(job, (Connectivity){num_edges, 1, num_cells, cells, NULL}, 3, NULL));
}

// Square s of an n x n grid holds the triangles 2s, at its lower left, and 2s + 1. Each side is three boundaries.
void FiniteVolumes(Job *job) {
  const WaterContext         water   = {0.01, 9.8, 1e-6};
  const CeedQFunctionContext context = MakeContext(job, &water, sizeof water);
  const CeedInt              n = (CeedInt)fmax(3, round(sqrt(job->size / 6))), num_cells = 2 * n * n;
  CeedInt     *left = Allocate(3 * n * n, sizeof *left), *right = Allocate(3 * n * n, sizeof *right), count = 0;
  CeedOperator parts[13];

  for (CeedInt s = 0; s < n * n; s++) {
    left[count] = 2 * s, right[count++] = 2 * s + 1;
    if (s % n < n - 1) left[count] = 2 * s + 1, right[count++] = 2 * (s + 1);
    if (s / n < n - 1) left[count] = 2 * s + 1, right[count++] = 2 * (s + n);
  }
  const Field a = InCells(job, count, left, num_cells), b = InCells(job, count, right, num_cells);

  parts[0] = MakeOperator(job, PHYSICS(InteriorEdge), context, FIELDS(EdgeGeometry(job, count), a, b),
                          FIELDS(a, b, OnEdges(job, count, 3, NULL), OnEdges(job, count, 2, NULL)));
  for (int wall = 0; wall < 12; wall++) {
    const CeedInt starts[4] = {0, 2 * n * (n - 1) + 1, 0, 2 * n - 1}, step = wall < 6 ? 2 : 2 * n;

    count = 0;
    for (CeedInt i = wall % 3 * n / 3; i < (wall % 3 + 1) * n / 3; i++) left[count++] = starts[wall / 3] + i * step;
    const Field inside = InCells(job, count, left, num_cells);

    parts[1 + wall] = MakeOperator(job, PHYSICS(WallEdge), context, FIELDS(EdgeGeometry(job, count), inside),
                                   FIELDS(inside, OnEdges(job, count, 3, NULL), OnEdges(job, count, 1, NULL)));
  }
  CeedScalar *state = NoiseArray(3 * num_cells, 12);

  for (CeedInt i = 0; i < num_cells; i++) state[3 * i] += 2;
  job->u = MoveToVector(job, 3 * num_cells, state);
  TimeBorrowedApply(job, MakeComposite(job, 13, parts), 3 * num_cells, 3 * num_cells);
}
