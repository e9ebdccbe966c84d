// The search reads the matrices alone, since callers lay out `q_ref` in different ways or leave it zero. For each grid
// that the points may form, it takes each function's 1D factors from the lines through its largest value, and gathers
// those that are proportional. All of that is a guess, until the products are compared with every entry.
#include "core/analysis/kronecker.h"

#include <math.h>
#include <stdlib.h>

#include "core/analysis/tensor_basis.h"
#include "core/attachment.h"
#include "core/memory.h"

// How far a product may be from the caller's entry, relative to the size of its column.
#define MAX_DEFECT (128 * CEED_EPSILON)
// How far a scale may move to become 1, or a 1D matrix to become another. Several such moves fit in MAX_DEFECT.
#define MAX_MOVE (16 * CEED_EPSILON)

// The reasons that the search gives, in the order of how far it came.
static const char no_grid[]     = "its points cannot form a grid with two or more along each axis";
static const char no_families[] = "its functions are not the products of 1D families on a grid of points";
static const char inexact[]     = "its matrices differ from products of 1D ones by more than rounding";

typedef struct {
  Attachment     attachment;
  KroneckerBasis factors;
  const char    *reason;  // NULL if `factors` holds.
  CeedInt       *nodes;
  CeedScalar    *scales, *tables[MAX_NODE_BLOCKS], *collocated[MAX_NODE_BLOCKS][MAX_AXES];
} Finding;

// A function's value of largest magnitude. Its direction is the function's block.
typedef struct {
  int     block;
  CeedInt point;
  double  value;
} Peak;

// One of a family's 1D functions: `size` times the line through the peak of a function that has it as a factor.
typedef struct {
  CeedInt node;
  double  centroid, size;
} Member;

typedef struct {
  CeedBasis       basis;
  Finding        *finding;
  KroneckerBasis *factors;
  Peak           *peaks;
  CeedInt         block_sizes[MAX_NODE_BLOCKS];
  double          largest_value, largest_derivative;
  bool            is_z_fastest;
  Member         *families[MAX_AXES];  // Of the block in hand.
} Search;

// The stride of an axis in an array with these sizes. That of MAX_AXES is the array's length.
static CeedInt Stride(const CeedInt sizes[MAX_AXES], int axis) {
  return axis ? sizes[axis - 1] * Stride(sizes, axis - 1) : 1;
}

static CeedInt Coordinate(const CeedInt sizes[MAX_AXES], int axis, CeedInt index) {
  return index / Stride(sizes, axis) % sizes[axis];
}

// The largest magnitude, or infinity if an entry is not finite.
static double Largest(CeedSize count, const CeedScalar *entries) {
  double largest = 0;

  for (CeedSize i = 0; i < count; i++) {
    if (!(fabs(entries[i]) <= largest)) largest = isnan(entries[i]) ? INFINITY : fabs(entries[i]);
  }
  return largest;
}

static double LargestOfMode(CeedBasis basis, CeedEvalMode mode) {
  return Largest((CeedSize)BasisNumDirections(basis, mode) * basis->num_points * basis->num_nodes,
                 BasisFactor(basis, mode, 0, 0).values);
}

// Returns what rules out every grid, or NULL.
static const char *FindPeaks(Search *search) {
  const CeedBasis   basis = search->basis;
  const CeedScalar *entry = basis->interp;

  search->largest_value      = LargestOfMode(basis, CEED_EVAL_INTERP);
  search->largest_derivative = LargestOfMode(basis, BasisDerivativeMode(basis));
  if (isinf(search->largest_value) || isinf(search->largest_derivative)) return "an entry is not finite";
  for (int b = 0; b < search->factors->num_blocks; b++) {
    for (CeedInt q = 0; q < basis->num_points; q++) {
      for (CeedInt n = 0; n < basis->num_nodes; n++, entry++) {
        if (fabs(*entry) > fabs(search->peaks[n].value)) search->peaks[n] = (Peak){b, q, *entry};
      }
    }
  }
  for (CeedInt n = 0; n < basis->num_nodes; n++) {
    if (search->peaks[n].value == 0) return "a function is zero at every point";
    search->block_sizes[search->peaks[n].block]++;
  }
  return NULL;
}

static int AxisAlong(const Search *search, int direction) {
  return search->is_z_fastest ? search->basis->dim - 1 - direction : direction;
}

static void AddTerm(KroneckerSum *sum, int block, int axis, int sign) {
  sum->terms[sum->num_terms++] = (KroneckerTerm){block, axis, sign};
}

// A 2D curl of the opposite sign needs no terms of its own: it negates all the slopes.
static void ListTerms(const Search *search) {
  KroneckerBasis *factors = search->factors;
  const int       dim     = factors->num_axes;

  for (int d = 0; d < dim; d++) factors->values[d] = factors->derivative[d] = (KroneckerSum){0};
  for (int b = 0; b < factors->num_blocks; b++) AddTerm(&factors->values[b], b, NO_AXIS, 1);
  for (int d = 0; d < dim; d++) {
    const int next = (d + 1) % dim, last = (d + 2) % dim;

    if (search->basis->space == CEED_FE_SPACE_H1) {
      AddTerm(&factors->derivative[d], 0, AxisAlong(search, d), 1);
    } else if (search->basis->space == CEED_FE_SPACE_HDIV) {
      AddTerm(&factors->derivative[0], d, AxisAlong(search, d), 1);
    } else if (dim == 2) {
      AddTerm(&factors->derivative[0], next, AxisAlong(search, d), d ? -1 : 1);
    } else {
      AddTerm(&factors->derivative[d], last, AxisAlong(search, next), 1);
      AddTerm(&factors->derivative[d], next, AxisAlong(search, last), -1);
    }
  }
}

// Entry q of the line along `axis` through a function's peak, in one direction's matrix and relative to the peak.
static double LineEntry(const Search *search, LineMatrix matrix, CeedInt node, int axis, CeedInt q) {
  const CeedInt *Q    = search->factors->Q;
  const Peak     peak = search->peaks[node];

  return LineMatrixEntry(matrix, peak.point + (q - Coordinate(Q, axis, peak.point)) * Stride(Q, axis), node) /
         peak.value;
}

static double LineValue(const Search *search, CeedInt node, int axis, CeedInt q) {
  return LineEntry(search, BasisFactor(search->basis, CEED_EVAL_INTERP, search->peaks[node].block, 0), node, axis, q);
}

// The first of `count` members of which a function's line is a multiple, or `count`. The multiple is 1 or -1.
static CeedInt FindMember(const Search *search, CeedInt node, int axis, CeedInt count, double *multiple) {
  const CeedInt *Q = search->factors->Q;

  for (CeedInt i = 0; i < count; i++) {
    const CeedInt other = search->families[axis][i].node;
    CeedInt       q     = 0;

    *multiple = LineValue(search, node, axis, Coordinate(Q, axis, search->peaks[other].point));
    while (q < Q[axis] &&
           fabs(LineValue(search, node, axis, q) - *multiple * LineValue(search, other, axis, q)) <= sqrt(CEED_EPSILON))
      q++;
    if (q == Q[axis]) return i;
  }
  return count;
}

static Member MemberOf(const Search *search, CeedInt node, int axis) {
  double moment = 0, mass = 0;

  for (CeedInt q = 0; q < search->factors->Q[axis]; q++) {
    const double value = LineValue(search, node, axis, q);

    moment += q * value * value;
    mass += value * value;
  }
  return (Member){node, moment / mass, 1};
}

static int CompareCentroids(const void *a, const void *b) {
  const double first = ((const Member *)a)->centroid, second = ((const Member *)b)->centroid;

  return (first > second) - (first < second);
}

// Fails unless the families have as many products as the block has functions. Sorting by centroid puts mirror images
// at opposite ends, which gives the matrices their parity, and puts equal families in one order.
static bool FindFamilies(const Search *search, int b) {
  const int num_axes = search->factors->num_axes;
  CeedInt  *P        = search->factors->blocks[b].P;
  double    multiple;

  for (int axis = 0; axis < MAX_AXES; axis++) P[axis] = axis >= num_axes;
  for (CeedInt n = 0; n < search->basis->num_nodes; n++) {
    if (search->peaks[n].block != b) continue;
    for (int axis = 0; axis < num_axes; axis++) {
      if (FindMember(search, n, axis, P[axis], &multiple) == P[axis])
        search->families[axis][P[axis]++] = MemberOf(search, n, axis);
    }
    if ((CeedSize)P[0] * P[1] * P[2] > search->block_sizes[b]) return false;
  }
  for (int axis = 0; axis < num_axes; axis++)
    qsort(search->families[axis], (size_t)P[axis], sizeof(Member), CompareCentroids);
  return search->block_sizes[b] > 0 && Stride(P, MAX_AXES) == search->block_sizes[b];
}

// Fails unless each product is one function's.
static bool PlaceNodes(const Search *search, int b) {
  const NodeBlock *block  = &search->factors->blocks[b];
  CeedInt         *nodes  = search->finding->nodes + block->first;
  CeedScalar      *scales = search->finding->scales + block->first;

  for (CeedInt i = 0; i < search->block_sizes[b]; i++) nodes[i] = -1;
  for (CeedInt n = 0; n < search->basis->num_nodes; n++) {
    double  scale = search->peaks[n].value, multiple = 0;
    CeedInt place = 0;

    if (search->peaks[n].block != b) continue;
    for (int axis = 0; axis < search->factors->num_axes; axis++) {
      place += FindMember(search, n, axis, block->P[axis], &multiple) * Stride(block->P, axis);
      scale *= multiple;
    }
    if (nodes[place] >= 0) return false;
    nodes[place]  = n;
    scales[place] = (CeedScalar)scale;
  }
  return true;
}

// Moves the scales' magnitudes into the families, if they are products too. The common factor goes to the axis along
// which a block points, or evenly to all, so that families that were equal stay so.
static bool AbsorbScales(const Search *search, int b) {
  const int        num_axes = search->factors->num_axes;
  const NodeBlock *block    = &search->factors->blocks[b];
  CeedScalar      *scales   = search->finding->scales + block->first;
  const double     common   = fabs(scales[0]);

  for (CeedInt i = 0; i < search->block_sizes[b]; i++) {
    double product = common;

    for (int axis = 0; axis < num_axes; axis++) {
      product *= fabs(scales[(CeedSize)Coordinate(block->P, axis, i) * Stride(block->P, axis)]) / common;
    }
    if (!(fabs(fabs(scales[i]) / product - 1) <= MAX_MOVE)) return false;
  }
  for (int axis = 0; axis < num_axes; axis++) {
    const double share = search->factors->num_blocks == 1 ? 1. / num_axes : axis == AxisAlong(search, b);

    for (CeedInt i = 0; i < block->P[axis]; i++) {
      search->families[axis][i].size = fabs(scales[(CeedSize)i * Stride(block->P, axis)]) / common * pow(common, share);
    }
  }
  for (CeedInt i = 0; i < search->block_sizes[b]; i++) scales[i] = scales[i] < 0 ? -1 : 1;
  return true;
}

// Writes a family's 1D matrix at `*next`, from the direction of `mode` whose term has it as a factor.
// The result is empty if there is no such term.
static LineMatrix Tabulate(const Search *search, int b, int axis, CeedEvalMode mode, CeedScalar **next) {
  const KroneckerBasis *factors = search->factors;
  const KroneckerSum   *sums    = mode == CEED_EVAL_INTERP ? factors->values : factors->derivative;
  const CeedInt         P = factors->blocks[b].P[axis], Q = factors->Q[axis];

  for (int d = 0; d < factors->num_axes; d++) {
    for (const KroneckerTerm *term = sums[d].terms; term < sums[d].terms + sums[d].num_terms; term++) {
      if (term->block != b || (term->axis != axis && term->axis != NO_AXIS)) continue;
      const LineMatrix matrix = BasisFactor(search->basis, mode, d, 0), table = LineMatrixOf(*next, Q, P);

      for (CeedInt q = 0; q < Q; q++) {
        for (const Member *member = search->families[axis]; member < search->families[axis] + P; member++) {
          *(*next)++ = (CeedScalar)(term->sign * member->size * LineEntry(search, matrix, member->node, axis, q));
        }
      }
      return table;
    }
  }
  return (LineMatrix){0};
}

static int TabulateBlock(const Search *search, int b) {
  NodeBlock *block = &search->factors->blocks[b];
  CeedSize   count = 0;

  for (int axis = 0; axis < MAX_AXES; axis++) count += (CeedSize)block->P[axis] * search->factors->Q[axis];
  CEED_CALL(CEED_RESIZE(CeedOf(search->basis), 2 * count, &search->finding->tables[b]));
  CeedScalar *next = search->finding->tables[b];

  for (int axis = 0; axis < search->factors->num_axes; axis++) {
    block->values[axis] = Tabulate(search, b, axis, CEED_EVAL_INTERP, &next);
    block->slopes[axis] = Tabulate(search, b, axis, BasisDerivativeMode(search->basis), &next);
  }
  return CEED_ERROR_SUCCESS;
}

static void ShareIfEqual(LineMatrix earlier, LineMatrix *table) {
  const CeedSize count = (CeedSize)table->num_out * table->num_in;

  if (earlier.num_out != table->num_out || earlier.num_in != table->num_in) return;
  const double tolerance = MAX_MOVE * Largest(count, table->values);

  for (CeedSize i = 0; i < count; i++) {
    if (!(fabs(earlier.values[i] - table->values[i]) <= tolerance)) return;
  }
  *table = earlier;
}

static void ShareTables(KroneckerBasis *factors) {
  for (int i = 0; i < factors->num_blocks * MAX_AXES; i++) {
    for (int j = 0; j < i; j++) {
      NodeBlock *block = &factors->blocks[i / MAX_AXES], *earlier = &factors->blocks[j / MAX_AXES];

      ShareIfEqual(earlier->values[j % MAX_AXES], &block->values[i % MAX_AXES]);
      ShareIfEqual(earlier->slopes[j % MAX_AXES], &block->slopes[i % MAX_AXES]);
      ShareIfEqual(earlier->collocated[j % MAX_AXES], &block->collocated[i % MAX_AXES]);
    }
  }
}

// Whether a term gives its block's entries in the row of a point. A sign of 0 asks whether they are zeros.
static bool TermMatches(const Search *search, KroneckerTerm term, CeedInt point, const CeedScalar *row,
                        double largest) {
  static const CeedScalar one             = 1;
  const KroneckerBasis   *factors         = search->factors;
  const NodeBlock        *block           = &factors->blocks[term.block];
  const CeedScalar       *lines[MAX_AXES] = {&one, &one, &one};
  const double            ratio           = largest / search->largest_value;

  for (int axis = 0; axis < factors->num_axes; axis++) {
    lines[axis] = (axis == term.axis ? block->slopes : block->values)[axis].values +
                  (CeedSize)Coordinate(factors->Q, axis, point) * block->P[axis];
  }
  for (CeedInt k = 0, place = block->first; k < block->P[2]; k++) {
    for (CeedInt j = 0; j < block->P[1]; j++) {
      for (CeedInt i = 0; i < block->P[0]; i++, place++) {
        const CeedInt n       = factors->nodes[place];
        const double  product = (double)term.sign * lines[2][k] * lines[1][j] * lines[0][i] * factors->scales[place];

        if (!(fabs(product - row[n]) <= MAX_DEFECT * (fabs(row[n]) + ratio * fabs(search->peaks[n].value))))
          return false;
      }
    }
  }
  return true;
}

static bool ModeMatches(const Search *search, CeedEvalMode mode, const KroneckerSum *sums, double largest) {
  const CeedBasis basis = search->basis;

  for (int d = 0; d < BasisNumDirections(basis, mode); d++) {
    KroneckerTerm terms[MAX_NODE_BLOCKS];

    for (int b = 0; b < MAX_NODE_BLOCKS; b++) terms[b] = (KroneckerTerm){b, NO_AXIS, 0};
    for (int t = 0; t < sums[d].num_terms; t++) terms[sums[d].terms[t].block] = sums[d].terms[t];
    for (CeedInt q = 0; q < basis->num_points; q++) {
      const CeedScalar *row = BasisFactor(basis, mode, d, 0).values + (CeedSize)q * basis->num_nodes;

      for (int b = 0; b < search->factors->num_blocks; b++) {
        if (!TermMatches(search, terms[b], q, row, largest)) return false;
      }
    }
  }
  return true;
}

// Factorises on the present grid and order of axes. Success clears the finding's reason.
static int TryGrid(const Search *search) {
  KroneckerBasis *factors = search->factors;

  if (search->finding->reason == no_grid) search->finding->reason = no_families;
  ListTerms(search);
  factors->has_unit_scales = true;
  for (int b = 0; b < factors->num_blocks; b++) {
    factors->blocks[b].first = b ? factors->blocks[b - 1].first + search->block_sizes[b - 1] : 0;
    if (!FindFamilies(search, b) || !PlaceNodes(search, b)) return CEED_ERROR_SUCCESS;
    factors->has_unit_scales &= AbsorbScales(search, b);
    CEED_CALL(TabulateBlock(search, b));
  }
  ShareTables(factors);
  const bool matches =
      ModeMatches(search, CEED_EVAL_INTERP, factors->values, search->largest_value) &&
      ModeMatches(search, BasisDerivativeMode(search->basis), factors->derivative, search->largest_derivative);

  search->finding->reason = matches ? NULL : inexact;
  return CEED_ERROR_SUCCESS;
}

// Tries each grid with this longest side. One point along an axis would make any function a product, to no gain.
static int TryGrids(Search *search, CeedInt longest) {
  const CeedInt num_points = search->basis->num_points;
  CeedInt      *Q          = search->factors->Q;

  for (Q[0] = 2; Q[0] <= longest; Q[0]++) {
    for (Q[1] = 2; Q[1] <= longest && num_points % Q[0] == 0; Q[1]++) {
      Q[2] = num_points / Q[0] / Q[1];
      if (Stride(Q, MAX_AXES) != num_points || (Q[2] > 1) != (search->basis->dim == 3)) continue;
      if (SizeMax(SizeMax(Q[0], Q[1]), Q[2]) != longest) continue;
      for (int order = 0; order < 2; order++) {
        search->is_z_fastest = order;
        CEED_CALL(TryGrid(search));
        if (!search->finding->reason) return CEED_ERROR_SUCCESS;
      }
    }
  }
  return CEED_ERROR_SUCCESS;
}

static int FindCollocatedGrads(Ceed ceed, Finding *finding) {
  KroneckerBasis *factors = &finding->factors;

  for (int b = 0; b < factors->num_blocks; b++) {
    for (int axis = 0; axis < factors->num_axes; axis++) {
      NodeBlock   *block = &factors->blocks[b];
      CeedScalar **D     = &finding->collocated[b][axis];

      if (block->slopes[axis].values) CEED_CALL(FindCollocatedGrad(ceed, block->values[axis], block->slopes[axis], D));
      if (*D) block->collocated[axis] = LineMatrixOf(*D, factors->Q[axis], factors->Q[axis]);
    }
  }
  ShareTables(factors);
  return CEED_ERROR_SUCCESS;
}

static int Factorise(CeedBasis basis, Finding *finding) {
  const Ceed ceed   = CeedOf(basis);
  int        err    = CEED_ERROR_SUCCESS;
  Search     search = {.basis = basis, .finding = finding, .factors = &finding->factors};

  CEED_TRY(CEED_NEW(ceed, basis->num_nodes, &finding->nodes));
  CEED_TRY(CEED_NEW(ceed, basis->num_nodes, &finding->scales));
  CEED_TRY(CEED_NEW(ceed, basis->num_nodes, &search.peaks));
  for (int axis = 0; axis < basis->dim; axis++) CEED_TRY(CEED_NEW(ceed, basis->num_nodes, &search.families[axis]));
  finding->factors = (KroneckerBasis){.num_axes   = basis->dim,
                                      .num_blocks = BasisNumDirections(basis, CEED_EVAL_INTERP),
                                      .nodes      = finding->nodes,
                                      .scales     = finding->scales};
  finding->reason  = FindPeaks(&search);
  if (finding->reason) goto done;
  finding->reason = no_grid;
  // The squarest grid comes first, because functions that are constant along an axis fit several.
  for (CeedInt longest = 2; finding->reason && longest <= basis->num_points / 2; longest++) {
    if (basis->num_points % longest == 0) CEED_TRY(TryGrids(&search, longest));
  }
  if (!finding->reason) CEED_TRY(FindCollocatedGrads(ceed, finding));
done:
  free(search.peaks);
  for (int axis = 0; axis < MAX_AXES; axis++) free(search.families[axis]);
  return err;
}

static void DestroyFinding(Attachment *attachment) {
  Finding *finding = (Finding *)attachment;

  free(finding->nodes);
  free(finding->scales);
  for (int b = 0; b < MAX_NODE_BLOCKS; b++) {
    free(finding->tables[b]);
    for (int axis = 0; axis < MAX_AXES; axis++) free(finding->collocated[b][axis]);
  }
  free(finding);
}

static int AttachFinding(CeedBasis basis) {
  int      err = CEED_ERROR_SUCCESS;
  Finding *finding;

  CEED_CALL(CEED_NEW(CeedOf(basis), 1, &finding));
  if (basis->is_tensor) finding->reason = "it is a tensor basis";
  else if (basis->topology == CEED_TOPOLOGY_QUAD || basis->topology == CEED_TOPOLOGY_HEX)
    err = Factorise(basis, finding);
  else finding->reason = "its element is not a quadrilateral or a hexahedron";
  if (err) DestroyFinding(&finding->attachment);
  else AttachmentPublish(basis, &finding->attachment, DestroyFinding);
  return err;
}

int KroneckerBasisOf(CeedBasis basis, const KroneckerBasis **factors, const char **reason) {
  if (!AttachmentFirst(basis, DestroyFinding)) CEED_CALL(AttachFinding(basis));
  const Finding *finding = AttachmentFirst(basis, DestroyFinding);

  *factors = finding->reason ? NULL : &finding->factors;
  if (reason) *reason = finding->reason;
  return CEED_ERROR_SUCCESS;
}
