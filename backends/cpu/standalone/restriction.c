#include "backends/cpu/standalone/restriction.h"

#include <math.h>

#include "backends/cpu/cpu.h"
#include "backends/ref/restriction.h"
#include "core/analysis/index_map.h"
#include "core/atomic.h"
#include "core/memory.h"

// Some consecutive blocks, and their part of the E-vector, which is [block][component][node][lane].
typedef struct {
  CeedElemRestriction rstr;
  const Kernels      *kernels;
  CeedSize            first, count;
  bool                is_gather;
  const CeedScalar   *from;
  CeedScalar         *to;
} Move;

static CeedSize BlockLength(CeedElemRestriction rstr) {
  return (CeedSize)rstr->block_size * rstr->elem_size * rstr->num_comp;
}

// The lanes of a block that are not spare. Spare lanes repeat the last element, and the transpose ignores them.
static CeedSize NumElements(CeedElemRestriction rstr, CeedSize block) {
  return SizeMin(rstr->block_size, rstr->num_elem - block * rstr->block_size);
}

// A row of nodes. Component c of node k is at first + indices[k * index_step] * node_stride + c * comp_stride in the
// L-vector, where no list stands for 0, 1, 2 and so on, and at start + k * step + c * row in the E-vector.
typedef struct {
  bool           has_list;
  const CeedInt *indices;
  CeedSize       count, index_step, first, node_stride, comp_stride;
  CeedSize       start, step, row;
  const char    *orientations;
} Nodes;

#define INLINE static inline __attribute__((always_inline))

// Each index is read once for this many components. Rows of an E-vector are short and unaligned, so single values move
// faster here than vectors do.
enum { MAX_COMPONENTS = 3 };

// This many nodes are located at once, so that no load of an index waits behind a store.
enum { GROUP = 4 };

// A gather is bound by its stores, so it makes them in pairs.
typedef CeedScalar Pair __attribute__((vector_size(2 * sizeof(CeedScalar)), aligned(sizeof(CeedScalar))));

INLINE CeedSize IndexOf(Nodes nodes, CeedSize k) {
  return (nodes.has_list ? nodes.indices[k * nodes.index_step] : k) * nodes.node_stride;
}

// Moves one node or a group, from `first` on. They are adjacent in the E-vector.
INLINE void MoveGroup(bool is_gather, int num_comp, Nodes nodes, CeedSize first, int count, const CeedScalar *from,
                      CeedScalar *to) {
  CeedSize   indices[GROUP];
  CeedScalar values[GROUP];

  for (int k = 0; k < count; k++) indices[k] = IndexOf(nodes, first + k);
  for (int c = 0; c < num_comp; c++) {
    const CeedSize offset = c * nodes.comp_stride, place = c * nodes.row + first;

    for (int k = 0; k < count; k++) values[k] = from[is_gather ? offset + indices[k] : place + k];
    if (is_gather && count == GROUP) {
      for (int k = 0; k < count; k += 2) *(Pair *)(to + place + k) = (Pair){values[k], values[k + 1]};
    } else if (is_gather) {
      to[place] = values[0];
    } else {
      for (int k = 0; k < count; k++) to[offset + indices[k]] += values[k];
    }
  }
}

INLINE void MovePlain(bool is_gather, int num_comp, Nodes nodes, const CeedScalar *from, CeedScalar *to) {
  const CeedSize whole = nodes.count & -GROUP;

  for (CeedSize k = 0; k < whole; k += GROUP) MoveGroup(is_gather, num_comp, nodes, k, GROUP, from, to);
  for (CeedSize k = whole; k < nodes.count; k++) MoveGroup(is_gather, num_comp, nodes, k, 1, from, to);
}

#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)
#define SIXTY_FOUR_FROM(n) SIXTEEN_FROM(n), SIXTEEN_FROM((n) + 16), SIXTEEN_FROM((n) + 32), SIXTEEN_FROM((n) + 48)

// Entry `i` of an element's orientations. A load from a table is several times cheaper than a conversion.
INLINE CeedScalar Coefficient(Orientation orientation, Nodes nodes, CeedSize i) {
  static const CeedScalar signs[]    = {1, -1};
  static const CeedScalar integers[] = {SIXTY_FOUR_FROM(-128), SIXTY_FOUR_FROM(-64), SIXTY_FOUR_FROM(0),
                                        SIXTY_FOUR_FROM(64)};

  if (orientation == ORIENTATION_SIGNS) return signs[((const bool *)nodes.orientations)[i]];
  const CeedScalar value = (integers + 128)[((const CeedInt8 *)nodes.orientations)[i]];

  return orientation == ORIENTATION_TRIDIAGONAL_UNSIGNED ? fabs(value) : value;
}

INLINE CeedScalar ReadNode(bool is_gather, Nodes nodes, CeedSize k, int c, const CeedScalar *from) {
  return from[is_gather ? IndexOf(nodes, k) + c * nodes.comp_stride : k * nodes.step + c * nodes.row];
}

INLINE void WriteNode(bool is_gather, Nodes nodes, CeedSize k, int c, CeedScalar value, CeedScalar *to) {
  if (is_gather) to[k * nodes.step + c * nodes.row] = value;
  else to[IndexOf(nodes, k) + c * nodes.comp_stride] += value;
}

INLINE void MoveSigned(bool is_gather, int num_comp, Nodes nodes, const CeedScalar *restrict from,
                       CeedScalar *restrict to) {
  for (CeedSize k = 0; k < nodes.count; k++) {
    const CeedScalar sign = Coefficient(ORIENTATION_SIGNS, nodes, k);

    for (int c = 0; c < num_comp; c++)
      WriteNode(is_gather, nodes, k, c, sign * ReadNode(is_gather, nodes, k, c, from), to);
  }
}

// Applies an element's tridiagonal matrix on the way, or in a scatter its transpose.
INLINE void MoveMixed(bool is_gather, Orientation orientation, int num_comp, Nodes nodes,
                      const CeedScalar *restrict from, CeedScalar *restrict to) {
  CeedScalar values[MAX_COMPONENTS], sums[MAX_COMPONENTS];

  for (int c = 0; c < num_comp; c++) {
    values[c] = ReadNode(is_gather, nodes, 0, c, from);
    sums[c]   = Coefficient(orientation, nodes, 1) * values[c];
  }
  for (CeedSize k = 1; k < nodes.count; k++) {
    const CeedScalar above    = Coefficient(orientation, nodes, 3 * k - is_gather);
    const CeedScalar below    = Coefficient(orientation, nodes, 3 * k - !is_gather);
    const CeedScalar diagonal = Coefficient(orientation, nodes, 3 * k + 1);

    for (int c = 0; c < num_comp; c++) {
      const CeedScalar value = ReadNode(is_gather, nodes, k, c, from);

      WriteNode(is_gather, nodes, k - 1, c, sums[c] + above * value, to);
      sums[c]   = below * values[c] + diagonal * value;
      values[c] = value;
    }
  }
  for (int c = 0; c < num_comp; c++) WriteNode(is_gather, nodes, nodes.count - 1, c, sums[c], to);
}

// Moves `num_comp` components, from `first_comp` on.
INLINE void MoveComponents(bool is_gather, Orientation orientation, int num_comp, CeedSize first_comp, const Move *move,
                           Nodes nodes) {
  const CeedSize l_start = nodes.first + first_comp * nodes.comp_stride, e_start = nodes.start + first_comp * nodes.row;
  const CeedScalar *from = move->from + (is_gather ? l_start : e_start);
  CeedScalar       *to   = move->to + (is_gather ? e_start : l_start);

  if (orientation == ORIENTATION_NONE) MovePlain(is_gather, num_comp, nodes, from, to);
  else if (orientation == ORIENTATION_SIGNS) MoveSigned(is_gather, num_comp, nodes, from, to);
  else MoveMixed(is_gather, orientation, num_comp, nodes, from, to);
}

INLINE void MoveNodes(bool is_gather, Orientation orientation, const Move *move, Nodes nodes) {
  const CeedSize num_comp = move->rstr->num_comp;
  CeedSize       c        = 0;

  for (; c + MAX_COMPONENTS <= num_comp; c += MAX_COMPONENTS)
    MoveComponents(is_gather, orientation, MAX_COMPONENTS, c, move, nodes);
  if (num_comp - c == 2) MoveComponents(is_gather, orientation, 2, c, move, nodes);
  if (num_comp - c == 1) MoveComponents(is_gather, orientation, 1, c, move, nodes);
}

INLINE void MovePoints(bool is_gather, const Move *move) {
  const CeedInt *offsets = RestrictionOffsets(move->rstr), num_comp = move->rstr->num_comp;

  for (CeedSize e = move->first; e < move->first + move->count; e++) {
    const CeedSize count = offsets[e + 1] - offsets[e],
                   start = (CeedSize)(offsets[e] - offsets[move->first]) * num_comp;

    MoveNodes(is_gather, ORIENTATION_NONE, move,
              (Nodes){true, offsets + offsets[e], count, 1, 0, num_comp, 1, start, 1, .row = count});
  }
}

// The nodes of element `e`, which start at `start` in the E-vector.
INLINE Nodes NodesOf(bool has_offsets, CeedElemRestriction rstr, CeedSize e, CeedSize start) {
  const CeedSize size = rstr->elem_size, width = rstr->block_size;
  const Strides  strides = rstr->l_strides;

  if (!has_offsets)
    return (Nodes){false,        NULL,         size,  0,     e * strides.elem,
                   strides.node, strides.comp, start, width, .row = size * width};
  return (Nodes){
      true, RestrictionOffsets(rstr) + e * size, size, 1, 0, 1, rstr->comp_stride, start, width, .row = size * width};
}

// With one component, the nodes of all the elements make one row.
INLINE void MoveElements(bool is_gather, bool has_offsets, const Move *move) {
  const CeedSize together = has_offsets && move->rstr->num_comp == 1 ? move->count : 1;

  for (CeedSize e = 0; e < move->count; e += together) {
    Nodes nodes = NodesOf(has_offsets, move->rstr, move->first + e, e * BlockLength(move->rstr));

    nodes.count *= together;
    MoveNodes(is_gather, ORIENTATION_NONE, move, nodes);
  }
}

// Moves one component of `count` elements of a block, which are one or a group, a node at a time.
INLINE void MoveLanes(bool is_gather, const Move *move, Nodes element, CeedSize comp, int count) {
  Nodes lanes = element;

  lanes.count = count;
  if (element.has_list) lanes.index_step = element.count;
  else lanes.node_stride = move->rstr->l_strides.elem;
  for (CeedSize n = 0; n < element.count; n++, lanes.start += element.step) {
    MoveComponents(is_gather, ORIENTATION_NONE, 1, comp, move, lanes);
    if (element.has_list) lanes.indices++;
    else lanes.first += element.node_stride;
  }
}

INLINE void MoveBlocks(bool is_gather, bool has_offsets, const Move *move) {
  CeedElemRestriction rstr = move->rstr;

  if (rstr->block_size == 1) {
    MoveElements(is_gather, has_offsets, move);
    return;
  }
  for (CeedSize b = 0; b < move->count; b++) {
    const CeedSize count = NumElements(rstr, move->first + b), first = (move->first + b) * rstr->block_size;

    for (CeedSize c = 0; c < rstr->num_comp; c++) {
      for (CeedSize l = 0; l < count; l += l + GROUP <= count ? GROUP : 1) {
        const Nodes element = NodesOf(has_offsets, rstr, first + l, b * BlockLength(rstr) + l);

        if (l + GROUP <= count) MoveLanes(is_gather, move, element, c, GROUP);
        else MoveLanes(is_gather, move, element, c, 1);
      }
    }
  }
}

// A block's first element would meet all its lines at once, so each element prefetches its share of the next block.
INLINE void PrefetchShare(const Move *move, CeedSize block, CeedSize lane) {
  const CeedSize length = (CeedSize)move->rstr->elem_size * move->rstr->num_comp;

  for (CeedSize i = 0; i < length && block < move->count; i += LINE_SCALARS)
    PREFETCH_LINE(move->to + block * BlockLength(move->rstr) + lane * length + i);
}

INLINE void MoveOriented(bool is_gather, Orientation orientation, const Move *move) {
  CeedElemRestriction rstr  = move->rstr;
  const CeedSize      bytes = rstr->elem_size * (CeedSize)(orientation == ORIENTATION_SIGNS ? sizeof(bool) : 3);
  const CeedSize      width = rstr->block_size, first = move->first * width;
  Nodes               nodes = NodesOf(true, rstr, first, 0);

  nodes.orientations = (const char *)RestrictionOrientations(rstr) + first * bytes;
  if (width == 1 && rstr->num_comp == 1) {  // Edge and face elements are often small, so the usual case is kept lean.
    for (nodes.step = 1; nodes.start < move->count * nodes.count; nodes.start += nodes.count) {
      MoveComponents(is_gather, orientation, 1, 0, move, nodes);
      nodes.indices += nodes.count, nodes.orientations += bytes;
    }
    return;
  }
  for (CeedSize b = 0; b < move->count; b++) {
    for (CeedSize l = 0; l < NumElements(rstr, move->first + b); l++) {
      nodes.start = b * BlockLength(rstr) + l;
      if (is_gather && width > 1) PrefetchShare(move, b + 1, l);
      MoveNodes(is_gather, orientation, move, nodes);
      nodes.indices += nodes.count, nodes.orientations += bytes;
    }
  }
}

// The spare lanes of the last block that a gather fills.
static void RepeatLastElement(const Move *move) {
  const CeedSize width = move->rstr->block_size, length = BlockLength(move->rstr);
  const CeedSize count = NumElements(move->rstr, move->first + move->count - 1);
  CeedScalar    *block = move->to + (move->count - 1) * length;

  for (CeedSize l = count; l < width; l++) {
    for (CeedSize row = 0; row < length; row += width) block[row + l] = block[row + count - 1];
  }
}

// Copies `count` rows of adjacent values, which start at `index` in the L-vector and at `place` in the E-vector.
static void MoveRows(const Move *move, CeedSize count, CeedSize length, CeedSize index, CeedSize l_stride,
                     CeedSize place) {
  if (move->is_gather) {
    move->kernels->copy_rows(&(RowCopy){count, length, .from_stride = l_stride, .to_stride = length},
                             move->from + index, move->to + place);
  } else {
    move->kernels->copy_rows(&(RowCopy){count, length, .from_stride = length, .to_stride = l_stride, .add = true},
                             move->from + place, move->to + index);
  }
}

// Moves an unblocked, strided restriction whose components are rows in both vectors. Returns false for any other.
static bool TryRows(const Move *move) {
  CeedElemRestriction rstr   = move->rstr;
  const CeedSize      length = BlockLength(rstr), stride = rstr->l_strides.elem;

  if (rstr->type != CEED_RESTRICTION_STRIDED || rstr->block_size > 1) return false;
  if (RestrictionHasContiguousElements(rstr) && stride == length) {
    MoveRows(move, 1, move->count * length, move->first * stride, 0, 0);
    return true;
  }
  if (rstr->l_strides.node != 1 || rstr->elem_size < move->kernels->lanes) return false;
  for (CeedSize e = 0; e < move->count; e++)
    MoveRows(move, rstr->num_comp, rstr->elem_size, (move->first + e) * stride, rstr->l_strides.comp, e * length);
  return true;
}

// Transposes the full blocks of a strided restriction whose nodes are adjacent, and leaves the others in `move`.
static void TransposeBlocks(Move *move) {
  CeedElemRestriction rstr    = move->rstr;
  const Strides       strides = rstr->l_strides;
  const CeedSize      width   = rstr->block_size;

  if (rstr->type != CEED_RESTRICTION_STRIDED || strides.node != 1 || width % move->kernels->lanes) return;
  const bool     is_contiguous = RestrictionHasContiguousElements(rstr);
  const CeedSize count = SizeMin(move->count, rstr->num_elem / width - move->first), length = BlockLength(rstr);
  const CeedSize parts = is_contiguous ? 1 : rstr->num_comp, stride = width * strides.elem;
  const Ranges   block    = {parts, length / width / parts, strides.comp, strides.elem, (CeedInt)width};
  const Ranges   all      = {count, block.size, stride, strides.elem, (CeedInt)width};
  const CeedSize together = move->is_gather && parts == 1 ? count : 1;

  for (CeedSize b = 0; b < count; b += together) {
    const CeedSize index = (move->first + b) * stride;

    if (move->is_gather) {
      move->kernels->gather_ranges(parts == 1 ? &all : &block, NULL, move->from + index, move->to + b * length,
                                   IdleCursor(move->to));
    }
    for (CeedSize c = 0; c < parts && !move->is_gather; c++) {
      move->kernels->scatter_ranges(&block, NULL, true, move->from + b * length + c * block.size * width,
                                    move->to + index + c * strides.comp);
    }
  }
  move->first += count, move->count -= count;
  if (move->is_gather) move->to += count * length;
  else move->from += count * length;
}

INLINE void MoveValues(bool is_gather, const Move *move) {
  const Orientation orientation = move->rstr->orientation;

  if (move->rstr->type == CEED_RESTRICTION_POINTS) MovePoints(is_gather, move);
  else if (move->rstr->type == CEED_RESTRICTION_STRIDED) MoveBlocks(is_gather, false, move);
  else if (orientation == ORIENTATION_NONE) MoveBlocks(is_gather, true, move);
  else if (orientation == ORIENTATION_SIGNS) MoveOriented(is_gather, ORIENTATION_SIGNS, move);
  else if (orientation == ORIENTATION_TRIDIAGONAL) MoveOriented(is_gather, ORIENTATION_TRIDIAGONAL, move);
  else MoveOriented(is_gather, ORIENTATION_TRIDIAGONAL_UNSIGNED, move);
}

int CpuApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v) {
  Move move = {rstr, CpuOf(CeedOf(rstr))->kernels, blocks.first, blocks.count, t_mode == CEED_NOTRANSPOSE, u, v};

  // Atomic sums go one by one, whoever makes them.
  if (!move.is_gather && IsInParallelRegion()) return RefApplyRestriction(rstr, blocks, t_mode, u, v);
  TransposeBlocks(&move);
  if (!move.count || TryRows(&move)) return CEED_ERROR_SUCCESS;
  if (move.is_gather) {
    MoveValues(true, &move);
    RepeatLastElement(&move);
  } else {
    MoveValues(false, &move);
  }
  return CEED_ERROR_SUCCESS;
}
