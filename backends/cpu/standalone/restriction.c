#include "backends/cpu/standalone/restriction.h"

#include <stdlib.h>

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

// The nodes of an element. Component 0 of node k is at first + indices[k] * node_stride in the L-vector, where no list
// stands for 0, 1, 2 and so on, and at start + k * step in the E-vector.
typedef struct {
  const CeedInt *indices;
  CeedSize       count, first, node_stride;
  CeedSize       start, step;
} Nodes;

#define INLINE static inline __attribute__((always_inline))

// Moves `num_comp` components, from `first_comp` on. Each index is read once for them all. Rows of an E-vector are
// short and unaligned, so single values move faster here than vectors do.
INLINE void MoveComponents(bool is_gather, int num_comp, CeedSize first_comp, CeedSize comp_stride, Nodes nodes,
                           const CeedScalar *restrict from, CeedScalar *restrict to) {
  const CeedSize row     = nodes.count * nodes.step;
  const CeedSize l_start = nodes.first + first_comp * comp_stride, e_start = nodes.start + first_comp * row;

  from += is_gather ? l_start : e_start;
  to += is_gather ? e_start : l_start;
  for (CeedSize k = 0; k < nodes.count; k++) {
    const CeedSize index = (nodes.indices ? nodes.indices[k] : k) * nodes.node_stride, place = k * nodes.step;

    for (int c = 0; c < num_comp; c++) {
      if (is_gather) to[c * row + place] = from[index + c * comp_stride];
      else to[index + c * comp_stride] += from[c * row + place];
    }
  }
}

INLINE void MoveNodesAs(bool is_gather, const Move *move, CeedSize comp_stride, Nodes nodes) {
  const CeedSize num_comp = move->rstr->num_comp;
  CeedSize       c        = 0;

  for (; c + 3 <= num_comp; c += 3) MoveComponents(is_gather, 3, c, comp_stride, nodes, move->from, move->to);
  if (num_comp - c == 2) MoveComponents(is_gather, 2, c, comp_stride, nodes, move->from, move->to);
  if (num_comp - c == 1) MoveComponents(is_gather, 1, c, comp_stride, nodes, move->from, move->to);
}

INLINE void MoveNodes(const Move *move, CeedSize comp_stride, Nodes nodes) {
  if (move->is_gather) MoveNodesAs(true, move, comp_stride, nodes);
  else MoveNodesAs(false, move, comp_stride, nodes);
}

static void MovePoints(const Move *move) {
  const CeedInt *offsets = RestrictionOffsets(move->rstr), num_comp = move->rstr->num_comp;

  for (CeedSize e = move->first; e < move->first + move->count; e++) {
    const CeedSize count = offsets[e + 1] - offsets[e],
                   start = (CeedSize)(offsets[e] - offsets[move->first]) * num_comp;

    MoveNodes(move, 1, (Nodes){offsets + offsets[e], count, 0, num_comp, start, 1});
  }
}

// With one component, the nodes of all the elements make one row.
static void MoveElements(const Move *move) {
  CeedElemRestriction rstr    = move->rstr;
  const CeedSize      size    = rstr->num_comp == 1 ? rstr->elem_size * move->count : rstr->elem_size;
  const CeedInt      *offsets = RestrictionOffsets(rstr) + move->first * rstr->elem_size;

  for (CeedSize first = 0; first < move->count * rstr->elem_size; first += size) {
    const Nodes nodes = {offsets + first, size, 0, 1, first * rstr->num_comp, 1};

    if (rstr->comp_stride == 1) MoveNodes(move, 1, nodes);
    else MoveNodes(move, rstr->comp_stride, nodes);
  }
}

// Moves one block, whose rows are at `start` in the E-vector, an element at a time.
static void MoveBlock(const Move *move, CeedSize block, CeedSize start) {
  CeedElemRestriction rstr = move->rstr;
  const CeedSize      size = rstr->elem_size, width = rstr->block_size, count = NumElements(rstr, block);
  const Strides       strides = rstr->l_strides;
  const CeedInt      *offsets = RestrictionHasOffsets(rstr) ? RestrictionOffsets(rstr) : NULL;

  for (CeedSize l = 0; l < (move->is_gather ? width : count); l++) {
    const CeedSize e = block * width + SizeMin(l, count - 1);

    if (offsets) MoveNodes(move, rstr->comp_stride, (Nodes){offsets + e * size, size, 0, 1, start + l, width});
    else MoveNodes(move, strides.comp, (Nodes){NULL, size, e * strides.elem, strides.node, start + l, width});
  }
}

static void MoveByOffsets(const Move *move) {
  if (move->rstr->block_size == 1) MoveElements(move);
  else
    for (CeedSize b = 0; b < move->count; b++) MoveBlock(move, move->first + b, b * BlockLength(move->rstr));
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

static void MoveByStrides(const Move *move) {
  CeedElemRestriction rstr   = move->rstr;
  const CeedSize      length = BlockLength(rstr), width = rstr->block_size, stride = rstr->l_strides.elem;
  const bool          is_contiguous = RestrictionHasContiguousElements(rstr);

  if (width == 1 && is_contiguous && stride == length) {
    MoveRows(move, 1, move->count * length, move->first * stride, 0, 0);
    return;
  }
  for (CeedSize b = move->first, start = 0; b < move->first + move->count; b++, start += length) {
    const Ranges ranges = {1, length / width, 0, stride, (CeedInt)width};

    if (width == 1 && rstr->l_strides.node == 1 && rstr->elem_size >= move->kernels->lanes) {
      MoveRows(move, rstr->num_comp, rstr->elem_size, b * stride, rstr->l_strides.comp, start);
    } else if (!is_contiguous || width % move->kernels->lanes || NumElements(rstr, b) < width) {
      MoveBlock(move, b, start);
    } else if (move->is_gather) {
      move->kernels->gather_ranges(&ranges, NULL, move->from + b * width * stride, move->to + start,
                                   IdleCursor(move->to));
    } else {
      move->kernels->scatter_ranges(&ranges, NULL, true, move->from + start, move->to + b * width * stride);
    }
  }
}

static void FlipSigns(const bool *flips, CeedSize size, CeedSize stride, const CeedScalar *from, CeedScalar *to) {
  static const CeedScalar signs[] = {1, -1};

  for (CeedSize n = 0; n < size; n++) to[n * stride] = signs[flips[n]] * from[n * stride];
}

#define FOUR_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN_FROM(n) FOUR_FROM(n), FOUR_FROM((n) + 4), FOUR_FROM((n) + 8), FOUR_FROM((n) + 12)
#define SIXTY_FOUR_FROM(n) SIXTEEN_FROM(n), SIXTEEN_FROM((n) + 16), SIXTEEN_FROM((n) + 32), SIXTEEN_FROM((n) + 48)

// A load from a table is several times cheaper than a conversion.
static CeedScalar Coefficient(CeedInt8 value, bool is_unsigned) {
  static const CeedScalar values[] = {SIXTY_FOUR_FROM(-128), SIXTY_FOUR_FROM(-64), SIXTY_FOUR_FROM(0),
                                      SIXTY_FOUR_FROM(64), 128};

  return values[128 + (is_unsigned ? abs(value) : value)];
}

// Applies an element's tridiagonal matrix, whose rows are `band`, or its transpose. `to` may be `from`.
INLINE void MixNodes(const CeedInt8 *band, bool is_transposed, bool is_unsigned, CeedSize size, CeedSize stride,
                     const CeedScalar *from, CeedScalar *to) {
  CeedScalar value = from[0], sum = 0;

  for (; size > 1; size--, band += 3, from += stride, to += stride) {
    const CeedScalar next = from[stride];

    *to   = sum + Coefficient(band[1], is_unsigned) * value + Coefficient(band[2 + is_transposed], is_unsigned) * next;
    sum   = Coefficient(band[3 - is_transposed], is_unsigned) * value;
    value = next;
  }
  *to = sum + Coefficient(band[1], is_unsigned) * value;
}

// Applies the orientations of the move's blocks, or for a scatter their transposes. `to` may be `from`.
static void Orient(const Move *move, const CeedScalar *from, CeedScalar *to) {
  CeedElemRestriction rstr = move->rstr;
  const CeedSize      size = rstr->elem_size, width = rstr->block_size;
  const void         *orientations = RestrictionOrientations(rstr);

  for (CeedSize b = 0; b < move->count; b++) {
    for (CeedSize l = 0; l < width; l++) {
      const CeedSize node = SizeMin((move->first + b) * width + l, rstr->num_elem - 1) * size;

      for (CeedSize c = 0, at = b * BlockLength(rstr) + l; c < rstr->num_comp; c++, at += size * width) {
        if (rstr->orientation == ORIENTATION_SIGNS) {
          FlipSigns((const bool *)orientations + node, size, width, from + at, to + at);
        } else if (rstr->orientation == ORIENTATION_TRIDIAGONAL) {
          MixNodes((const CeedInt8 *)orientations + 3 * node, !move->is_gather, false, size, width, from + at, to + at);
        } else {
          MixNodes((const CeedInt8 *)orientations + 3 * node, !move->is_gather, true, size, width, from + at, to + at);
        }
      }
    }
  }
}

// Blocks are oriented a few at a time, while they are in L1. A gather orients them in place, and a scatter in a copy.
static int MoveOriented(const Move *move, const BatchTuning *tuning) {
  const CeedSize length = BlockLength(move->rstr);
  const CeedSize together =
      SizeMin(move->count, DivideUp(tuning->component_group_bytes / (CeedSize)sizeof(CeedScalar), length));
  CeedScalar *copy = NULL;

  if (!move->is_gather) CEED_CALL(CEED_RESIZE(CeedOf(move->rstr), together * length, &copy));
  for (CeedSize b = 0; b < move->count; b += together) {
    Move part = *move;

    part.first += b;
    part.count = SizeMin(together, move->count - b);
    if (move->is_gather) {
      part.to += b * length;
      MoveByOffsets(&part);
      Orient(&part, part.to, part.to);
    } else {
      Orient(&part, move->from + b * length, copy);
      part.from = copy;
      MoveByOffsets(&part);
    }
  }
  free(copy);
  return CEED_ERROR_SUCCESS;
}

int CpuApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                        CeedScalar *v) {
  const Cpu *cpu  = CpuOf(CeedOf(rstr));
  const Move move = {rstr, cpu->kernels, blocks.first, blocks.count, t_mode == CEED_NOTRANSPOSE, u, v};

  // Atomic sums go one by one, whoever makes them.
  if (!move.is_gather && IsInParallelRegion()) return RefApplyRestriction(rstr, blocks, t_mode, u, v);
  if (rstr->orientation != ORIENTATION_NONE) return MoveOriented(&move, &cpu->tuning->batch);
  if (rstr->type == CEED_RESTRICTION_POINTS) MovePoints(&move);
  else if (rstr->type == CEED_RESTRICTION_STRIDED) MoveByStrides(&move);
  else MoveByOffsets(&move);
  return CEED_ERROR_SUCCESS;
}
