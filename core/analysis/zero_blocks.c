#include "core/analysis/zero_blocks.h"

#include <math.h>
#include <stdlib.h>

#include "core/analysis/factors.h"
#include "core/attachment.h"
#include "core/memory.h"

// A node's pattern holds the mask of its values, and above that the mask of its derivative.
enum { NUM_PATTERNS = 1 << 2 * MAX_AXES };

// Each class shortens the matrix products, so it must save both a share of the dense work and a count of products at
// each point. The count keeps linear tetrahedra from getting a class for each node.
#define MIN_CLASS_SHARE (1. / 32)
#define MIN_CLASS_PRODUCTS 8
// The share that all the classes must save to be worth reordering the nodes.
#define MIN_TOTAL_SHARE (1. / 8)

typedef struct {
  Attachment attachment;
  ZeroBlocks blocks;  // With no classes if there are too few zeros.
  CeedInt   *nodes;
} Finding;

// Only exact zeros count, so that skipping them changes no result.
static unsigned MaskOf(CeedBasis basis, CeedEvalMode mode, CeedInt node) {
  unsigned mask = 0;

  for (int d = 0; d < BasisNumDirections(basis, mode); d++) {
    const LineMatrix matrix = BasisFactor(basis, mode, d, 0);
    CeedInt          q      = 0;

    while (q < basis->num_points && LineMatrixEntry(matrix, q, node) == 0) q++;
    mask |= (unsigned)(q < basis->num_points) << d;
  }
  return mask;
}

// The products at each point for `count` nodes of a pattern.
static double Work(unsigned pattern, CeedInt count) { return (double)__builtin_popcount(pattern) * count; }

// Finds the two patterns whose union adds the least work, and returns that work. There must be two.
static double CheapestMerger(const CeedInt counts[NUM_PATTERNS], unsigned pair[2]) {
  double least = -1;

  for (unsigned a = 0; a < NUM_PATTERNS; a++) {
    for (unsigned b = 0; counts[a] && b < a; b++) {
      const double added = Work(b & ~a, counts[a]) + Work(a & ~b, counts[b]);

      if (!counts[b] || (least >= 0 && added >= least)) continue;
      least   = added;
      pair[0] = a;
      pair[1] = b;
    }
  }
  return least;
}

// Widens the nodes' patterns until each class that remains is worth its place. Returns the number of classes.
static int MergePatterns(CeedInt num_nodes, unsigned *patterns, double dense_work) {
  for (;;) {
    CeedInt  counts[NUM_PATTERNS] = {0};
    unsigned pair[2]              = {0};
    int      num_classes          = 0;

    for (CeedInt n = 0; n < num_nodes; n++) num_classes += !counts[patterns[n]]++;
    if (num_classes < 2) return num_classes;
    if (CheapestMerger(counts, pair) >= fmax(MIN_CLASS_SHARE * dense_work, MIN_CLASS_PRODUCTS) &&
        num_classes <= MAX_NODE_CLASSES)
      return num_classes;
    for (CeedInt n = 0; n < num_nodes; n++) {
      if (patterns[n] == pair[0] || patterns[n] == pair[1]) patterns[n] = pair[0] | pair[1];
    }
  }
}

static void ListClasses(CeedInt num_nodes, const unsigned *patterns, Finding *finding) {
  ZeroBlocks *blocks = &finding->blocks;
  CeedInt     place  = 0;

  blocks->nodes = finding->nodes;
  for (unsigned pattern = 0; pattern < NUM_PATTERNS; pattern++) {
    const CeedInt first = place;

    for (CeedInt n = 0; n < num_nodes; n++) {
      if (patterns[n] == pattern) finding->nodes[place++] = n;
    }
    if (place == first) continue;
    blocks->classes[blocks->num_classes++] =
        (NodeClass){first, place - first, pattern % (1U << MAX_AXES), pattern >> MAX_AXES};
  }
}

static int Classify(CeedBasis basis, Finding *finding) {
  const CeedInt num_nodes = basis->num_nodes;
  unsigned     *patterns, all = 0;
  double        work = 0;

  CEED_CALL(CEED_NEW(CeedOf(basis), num_nodes, &finding->nodes));
  CEED_CALL(CEED_NEW(CeedOf(basis), num_nodes, &patterns));
  for (CeedInt n = 0; n < num_nodes; n++) {
    patterns[n] = MaskOf(basis, CEED_EVAL_INTERP, n) | MaskOf(basis, BasisDerivativeMode(basis), n) << MAX_AXES;
    all |= patterns[n];
  }
  // A direction that is zero for all nodes is no saving: callers pass zeros for a derivative that they never use.
  const double dense_work  = Work(all, num_nodes);
  const int    num_classes = MergePatterns(num_nodes, patterns, dense_work);

  for (CeedInt n = 0; n < num_nodes; n++) work += Work(patterns[n], 1);
  if (num_classes > 1 && work <= (1 - MIN_TOTAL_SHARE) * dense_work) ListClasses(num_nodes, patterns, finding);
  free(patterns);
  return CEED_ERROR_SUCCESS;
}

static void DestroyFinding(Attachment *attachment) {
  free(((Finding *)attachment)->nodes);
  free(attachment);
}

static int AttachFinding(CeedBasis basis) {
  Finding *finding;

  CEED_CALL(CEED_NEW(CeedOf(basis), 1, &finding));
  const int err = basis->is_tensor ? CEED_ERROR_SUCCESS : Classify(basis, finding);

  if (err) DestroyFinding(&finding->attachment);
  else AttachmentPublish(basis, &finding->attachment, DestroyFinding);
  return err;
}

int ZeroBlocksOf(CeedBasis basis, const ZeroBlocks **blocks) {
  if (!AttachmentFirst(basis, DestroyFinding)) CEED_CALL(AttachFinding(basis));
  const Finding *finding = AttachmentFirst(basis, DestroyFinding);

  *blocks = finding->blocks.num_classes ? &finding->blocks : NULL;
  return CEED_ERROR_SUCCESS;
}
