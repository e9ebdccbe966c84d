// As Palace calls: vector elements as dense matrices, oriented restrictions, tables of materials, and composites.
#include "../qfunctions/materials.h"
#include "common.h"

enum { NUM_ATTRIBUTES = 6, NUM_MATERIALS = 3, TABLE_LENGTH = 2 + NUM_ATTRIBUTES + 9 * NUM_MATERIALS };

static CeedQFunctionContext Materials(Job *job) {
  Slot slots[2 * TABLE_LENGTH] = {{0}}, *next = slots;

  for (int table = 0; table < 2; table++) {
    next++->whole = NUM_ATTRIBUTES;
    for (int i = 0; i < NUM_ATTRIBUTES; i++) next++->whole = (i + table) % NUM_MATERIALS;
    next++->whole = NUM_MATERIALS;
    for (int i = 0; i < 9 * NUM_MATERIALS; i++) next++->real = (i % 9 % 4 == 0) + 0.1 * Noise(100 * table + i);
  }
  return MakeContext(job, slots, sizeof slots);
}

// The geometry with, ahead of it, each element's attribute, which a constant basis spreads over the points.
static Data TaggedData(Job *job, Data x, CeedInt dim) {
  const CeedInt num_elem   = x.space.num_elem;
  CeedScalar   *attributes = Allocate(num_elem, sizeof *attributes);
  CeedBasis     constant;
  CeedInt       Q;

  CeedBasisGetNumQuadraturePoints(x.space.basis, &Q);
  CeedScalar *ones = Allocate(Q, sizeof *ones), *zeros = Allocate(Q, sizeof *zeros);

  for (CeedInt i = 0; i < Q; i++) ones[i] = 1;
  for (CeedInt e = 0; e < num_elem; e++) attributes[e] = 1 + floor((double)e * NUM_ATTRIBUTES / num_elem);
  CeedBasisCreateH1(job->ceed, CEED_TOPOLOGY_LINE, 1, 1, Q, ones, zeros, zeros, zeros, &constant);
  const Data tags = {InterlacedSpace(job, Disconnect((Connectivity){.num_elem = num_elem, .size = 1}), 1, constant),
                     MoveToVector(job, num_elem, attributes)};

  return ComputePointData(
      job, dim == 3 ? PHYSICS(BuildTaggedVolume) : PHYSICS(BuildTaggedSurface), 2 + 3 * dim,
      FIELDS(Passive(3 * dim, CEED_EVAL_GRAD, x), Weights(x.space), Passive(1, CEED_EVAL_INTERP, tags)));
}

// The true Nedelec or Raviart-Thomas hexahedron. Each function points along one axis, and is a product of three 1D
// polynomials: closed ones, with p + 1 Lobatto nodes, and open ones, with p Gauss nodes.
typedef struct {
  bool        is_curl;
  CeedInt     p, P, Q;
  Tabulation  lines[2];  // The open polynomials, then the closed ones.
  CeedScalar *interp, *derivative, *points, *weights;
} VectorHex;

static VectorHex EmptyVectorHex(CeedInt p, bool is_curl) {
  const CeedInt Q_1d = p + 1, Q = Q_1d * Q_1d * Q_1d, P = 3 * p * (p + 1) * (is_curl ? p + 1 : p);
  CeedScalar    open[MAX_POINTS_1D], closed[MAX_POINTS_1D], points[MAX_POINTS_1D], weights[MAX_POINTS_1D];

  CeedGaussQuadrature(p, open, weights);
  CeedLobattoQuadrature(p + 1, closed, NULL);
  CeedGaussQuadrature(Q_1d, points, weights);
  const VectorHex hex = {
      .is_curl    = is_curl,
      .p          = p,
      .P          = P,
      .Q          = Q,
      .lines      = {TabulateLagrange(p, open, Q_1d, points), TabulateLagrange(p + 1, closed, Q_1d, points)},
      .interp     = Allocate((size_t)3 * Q * P, sizeof(CeedScalar)),
      .derivative = Allocate((size_t)3 * Q * P, sizeof(CeedScalar)),
      .points     = Allocate(3 * Q, sizeof(CeedScalar)),
      .weights    = Allocate(Q, sizeof(CeedScalar))};

  for (CeedInt q = 0; q < Q; q++) {
    hex.weights[q] = 1;
    for (int d = 0, rest = q; d < 3; d++, rest /= Q_1d) {
      hex.weights[q] *= weights[rest % Q_1d];
      hex.points[d * Q + q] = points[rest % Q_1d];
    }
  }
  return hex;
}

// The place of the function that points along `axis` and has a triple of 1D nodes, or -1 if there is no such function.
static int PlaceOf(const VectorHex *hex, int axis, int triple) {
  int place = 0;

  for (int d = 0, third = 1; d < 3; d++, triple /= hex->p + 1, third *= 3) {
    const bool is_closed = (d == axis) != hex->is_curl;
    const int  node      = triple % (hex->p + 1);

    if (!is_closed && node == hex->p) return -1;
    place += third * (is_closed ? (node > 0) + (node == hex->p) : 1);
  }
  return place;
}

// Fills column n of the matrices with that function.
static void FillColumn(const VectorHex *hex, size_t n, int axis, int triple) {
  const size_t Q_1d = hex->p + 1, P = hex->P, Q = hex->Q;

  for (size_t q = 0; q < Q; q++) {
    CeedScalar value = 1, gradient[3] = {1, 1, 1};

    for (int d = 0, point = q, node = triple; d < 3; d++, point /= Q_1d, node /= Q_1d) {
      const bool       is_closed = (d == axis) != hex->is_curl;
      const Tabulation line      = hex->lines[is_closed];
      const size_t     k         = point % Q_1d * (hex->p + is_closed) + node % Q_1d;

      value *= line.values[k];
      for (int r = 0; r < 3; r++) gradient[r] *= (r == d ? line.slopes : line.values)[k];
    }
    hex->interp[(axis * Q + q) * P + n] = value;
    if (hex->is_curl) {
      hex->derivative[((axis + 1) % 3 * Q + q) * P + n] = gradient[(axis + 2) % 3];
      hex->derivative[((axis + 2) % 3 * Q + q) * P + n] = -gradient[(axis + 1) % 3];
    } else {
      hex->derivative[q * P + n] = gradient[axis];
    }
  }
}

// The functions are sorted by the dimension of their place, and then by place.
static Space VectorHexSpace(Job *job, const Mesh *mesh, bool is_curl) {
  const VectorHex hex    = EmptyVectorHex(job->degree, is_curl);
  int            *places = Allocate(hex.P, sizeof *places), n = 0;
  CeedBasis       basis;

  for (int dimension = 1; dimension <= 3; dimension++) {
    for (int place = 0; place < 27; place++) {
      for (int i = 0; PlaceDimension(mesh, place) == dimension && i < 3 * hex.Q; i++) {
        if (PlaceOf(&hex, i / hex.Q, i % hex.Q) != place) continue;
        FillColumn(&hex, n, i / hex.Q, i % hex.Q);
        places[n++] = place;
      }
    }
  }
  (is_curl ? CeedBasisCreateHcurl : CeedBasisCreateHdiv)(job->ceed, CEED_TOPOLOGY_HEX, 1, hex.P, hex.Q, hex.interp,
                                                         hex.derivative, hex.points, hex.weights, &basis);
  return OrientedSpace(job, mesh, Connect(mesh, hex.P, places), basis, false);
}

static CeedOperator Maxwell(Job *job, Space space, Data coordinates) {
  const Field u = Active(3, CEED_EVAL_INTERP, space), curl = Active(3, CEED_EVAL_CURL, space);

  return MakeOperator(job, PHYSICS(CurlCurlMass), Materials(job),
                      FIELDS(Stored(TaggedData(job, coordinates, 3)), u, curl), FIELDS(u, curl));
}

static void TimeMult(Job *job, CeedOperator op, CeedSize in_length, CeedSize out_length) {
  TimeBorrowedApply(job, MakeComposite(job, 1, &op), in_length, out_length);
}

void PalaceCurlHex(Job *job) {
  const Mesh  mesh  = HexMesh(job, 3, BY_ENTITY);
  const Space space = VectorHexSpace(job, &mesh, true);

  TimeMult(job, Maxwell(job, space, HexCoordinates(job, &mesh, job->degree + 1)), space.length, space.length);
}

void PalaceDiagonal(Job *job) {
  const Mesh         mesh  = HexMesh(job, 3, BY_ENTITY);
  const Space        space = VectorHexSpace(job, &mesh, true);
  const CeedOperator op    = Maxwell(job, space, HexCoordinates(job, &mesh, job->degree + 1));

  TimeDiagonal(job, MakeComposite(job, 1, &op), space.length);
}

void PalaceDivHex(Job *job) {
  const Mesh  mesh   = HexMesh(job, 3, BY_ENTITY);
  const Space space  = VectorHexSpace(job, &mesh, false);
  const Field u      = Active(3, CEED_EVAL_INTERP, space);
  const Data  volume = TaggedData(job, HexCoordinates(job, &mesh, job->degree + 1), 3);

  TimeMult(job, MakeOperator(job, PHYSICS(FluxMass), Materials(job), FIELDS(Stored(volume), u), FIELDS(u)),
           space.length, space.length);
}

static Mesh TetMesh(Job *job) { return MakeMesh(NumNedelecCubes(job), SHAPE_TET, BY_ENTITY); }

static void TimeTets(Job *job, int num_ports) {
  const CeedInt      p = job->degree, Q = NumSimplexPoints(3, p), Q_face = NumSimplexPoints(2, p);
  const Mesh         mesh    = TetMesh(job);
  const Connectivity c       = ConnectNedelec(&mesh, p);
  const Space        space   = OrientedSpace(job, &mesh, c, NedelecSimplex(job, 3, c.size, Q), p > 1);
  const CeedBasis face_basis = NedelecSimplex(job, 2, p * (p + 2), Q_face), face_x = SimplexBasis(job, 2, 3, 3, Q_face);
  CeedOperator    parts[7] = {Maxwell(job, space, Coordinates(job, &mesh, NULL, SimplexBasis(job, 3, 3, 4, Q)))};

  for (int side = 0; side < num_ports; side++) {
    const Faces faces = BoundaryFaces(&mesh, side);
    const Field u = Active(2, CEED_EVAL_INTERP, OrientedSpace(job, &mesh, TraceOf(&mesh, c, faces), face_basis, p > 1));
    const Data  surface = TaggedData(job, Coordinates(job, &mesh, &faces, face_x), 2);

    parts[1 + side] = MakeOperator(job, PHYSICS(Impedance), Materials(job), FIELDS(Stored(surface), u), FIELDS(u));
  }
  TimeBorrowedApply(job, MakeComposite(job, 1 + num_ports, parts), space.length, space.length);
}

void PalaceCurlTet(Job *job) { TimeTets(job, 0); }
void PalacePorts(Job *job) { TimeTets(job, 4); }

// One matrix for each element, posing as a basis on a line, takes a space into the Nedelec space of the job's degree.
static void TimeTransfer(Job *job, bool from_lagrange) {
  const Mesh         mesh = TetMesh(job);
  const Connectivity to   = ConnectNedelec(&mesh, job->degree);
  const Connectivity from =
      from_lagrange ? ConnectLagrange(&mesh, job->degree) : ConnectNedelec(&mesh, job->degree - 1);
  const CeedScalar *zeros = Allocate(to.size * from.size, sizeof *zeros);
  CeedBasis         matrix;
  CeedQFunction     qf;

  CeedBasisCreateH1(job->ceed, CEED_TOPOLOGY_LINE, 1, from.size, to.size, NoiseArray(to.size * from.size, 1), zeros,
                    zeros, zeros, &matrix);
  const Space in =
      from_lagrange ? InterlacedSpace(job, from, 1, matrix) : OrientedSpace(job, &mesh, from, matrix, true);
  const Space out = OrientedSpace(job, &mesh, to, NULL, true);

  CeedQFunctionCreateIdentity(job->ceed, 1, CEED_EVAL_INTERP, CEED_EVAL_NONE, &qf);
  const CeedOperator op =
      OperatorOf(job, qf, FIELDS(Active(1, CEED_EVAL_INTERP, in)), FIELDS(Active(1, CEED_EVAL_NONE, out)));

  TimeMult(job, op, in.length, out.length);
}

void PalaceGradient(Job *job) { TimeTransfer(job, true); }
void PalaceProlong(Job *job) { TimeTransfer(job, false); }
