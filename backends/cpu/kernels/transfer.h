// Kernels that move a batch between an L-vector and scratch memory. Adjacent values move together, and are transposed
// in registers when each lane is an element.
#pragma once

#include "backends/cpu/kernels/lanes.h"

enum { MAX_LANE_PIECE = LANES < MAX_TRANSPOSED_PIECE ? LANES : MAX_TRANSPOSED_PIECE };

// Transposes each square block of `size` lanes in `size` vectors.
INLINE void TransposeBlocks(int size, Lanes *v) {
  UNROLLED for (int half = 1; half < size; half *= 2) {
    UNROLLED for (int j = 0; j < size; j++) {
      if (!(j & half)) ExchangeBlocks(half, &v[j], &v[j + half]);
    }
  }
}

// v[j][l] = from[l][j], for j < size. A size of 3 needs room for four vectors.
INLINE void LoadTransposed(int size, const CeedScalar *const *from, Lanes *v) {
  if (size == 3 && HAS_TRIPLES) {
    UNROLLED for (int j = 0; j < 4; j++) v[j] = LoadTriples(from + j);
    TransposeBlocks(4, v);
    return;
  }
  const int even = size == 3 ? 2 : size;

  UNROLLED for (int j = 0; j < even; j++) v[j] = LoadBlocks(even, from + j);
  TransposeBlocks(even, v);
  if (size != 3) return;
  const CeedScalar *thirds[LANES];

  UNROLLED for (int l = 0; l < LANES; l++) thirds[l] = from[l] + 2;
  v[2]                                               = LoadBlocks(1, thirds);
}

// to[l][j] (+)= from[j][l], for j < size. The lanes go one by one, because they may name the same entries.
INLINE void StoreTransposed(int size, bool add, const CeedScalar *const *from, CeedScalar *const *to) {
  Lanes v[MAX_LANE_PIECE];

  if (size == 1) {
    UNROLLED for (int l = 0; l < LANES; l++) MovePart(1, add, from[0] + l, to[l]);
    return;
  }
  UNROLLED for (int j = 0; j < size; j++) v[j] = Load(from[j]);
  TransposeBlocks(size, v);
  UNROLLED for (int l = 0; l < LANES; l++) StoreBlock(size, add, v[l % size], l / size, to[l]);
}

// Reads indices into registers. The compiler would leave each load behind the store before it, which might alias.
INLINE void ReadIndices(int count, const uint32_t *list, size_t *indices) {
  UNROLLED for (int k = 0; k < count; k++) {
    indices[k] = list[k];
    HIDE_ADDRESS(indices[k]);
  }
}

// The next piece of a vector of elements. Without `is_signed`, a literal, it has no factors and no signs.
typedef struct {
  const uint32_t    *places, *offsets;
  bool               is_signed;
  const PieceFactor *factors;
  const CeedInt8    *signs;
} LanePiece;

INLINE Lanes TimesFactor(LanePiece piece, int j, Lanes v) {
  return piece.is_signed ? TimesSigns(piece.factors[j].scale * v, piece.signs + piece.factors[j].node) : v;
}

INLINE void GatherLanePiece(int size, LanePiece piece, const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[LANES];
  Lanes             v[MAX_TRANSPOSED_PIECE];
  size_t            places[MAX_TRANSPOSED_PIECE];

  UNROLLED for (int l = 0; l < LANES; l++) sources[l] = from + piece.offsets[l];
  LoadTransposed(size, sources, v);
  UNROLLED for (int j = 0; j < size; j++) v[j] = TimesFactor(piece, j, v[j]);
  ReadIndices(size, piece.places, places);
  UNROLLED for (int j = 0; j < size; j++) Store(to + places[j], v[j]);
}

INLINE void ScatterLanePiece(int size, LanePiece piece, const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[MAX_TRANSPOSED_PIECE];
  CeedScalar       *targets[LANES];
  Lanes             v[MAX_TRANSPOSED_PIECE];

  UNROLLED for (int j = 0; j < size; j++) {
    sources[j] = from + piece.places[j];
    if (piece.is_signed) v[j] = TimesFactor(piece, j, Load(sources[j])), sources[j] = (const CeedScalar *)&v[j];
  }
  UNROLLED for (int l = 0; l < LANES; l++) {
    targets[l] = to + piece.offsets[l];
    if (LANES <= 8) HIDE_ADDRESS(targets[l]);
  }
  StoreTransposed(size == 3 ? 2 : size, true, sources, targets);
  if (size != 3) return;
  UNROLLED for (int l = 0; l < LANES; l++) MovePart(1, true, sources[2] + l, targets[l] + 2);
}

INLINE void PrefetchForPiece(int size, PrefetchCursor *cursor) {
  Prefetch(cursor);
  if (size == 3) Prefetch(cursor);
}

// Moves `count` pieces of one size, and steps past them.
INLINE void MoveLanePiecesOf(int size, bool is_gather, CeedSize count, LanePiece *piece, const CeedScalar *from,
                             CeedScalar *to, PrefetchCursor *cursor) {
  for (const uint32_t *end = piece->offsets + count * LANES; piece->offsets < end; piece->offsets += LANES) {
    PrefetchForPiece(size, cursor);
    if (!PREFETCHES_PAIRS && cursor->uses_spares) PrefetchForPiece(size, cursor);
    if (is_gather) GatherLanePiece(size, *piece, from, to);
    else ScatterLanePiece(size, *piece, from, to);
    piece->places += size;
    if (piece->is_signed) piece->factors += size;
  }
}

INLINE void MoveLanePieces(bool is_gather, const Pieces *pieces, LanePiece piece, const CeedScalar *from,
                           CeedScalar *to, PrefetchCursor *cursor) {
  for (CeedInt e = 0; e < pieces->width; e += LANES) {
    piece.places = pieces->places, piece.factors = pieces->factors;
    UNROLLED for (int s = 0; s < NUM_PIECE_SIZES; s++) {
      const int size = PieceSize(LANES, s);

      if (size > MAX_LANE_PIECE) break;
      MoveLanePiecesOf(size, is_gather, pieces->counts[s], &piece, from, to, cursor);
    }
    if (piece.is_signed) piece.signs += LANES;
    if (is_gather) to += LANES;
    else from += LANES;
  }
}

// Moves `count` pieces of a single-element batch.
INLINE void MoveGroup(int count, int size, bool is_gather, const uint32_t *sources, const uint32_t *targets,
                      const CeedScalar *from, CeedScalar *to) {
  size_t indices[4];

  ReadIndices(count, targets, indices);
  UNROLLED for (int k = 0; k < count; k++) MovePart(size, !is_gather, from + sources[k], to + indices[k]);
}

INLINE void MoveSingleElementPieces(bool is_gather, const Pieces *pieces, const uint32_t *offsets,
                                    const CeedScalar *from, CeedScalar *to, PrefetchCursor *cursor) {
  const uint32_t *sources = is_gather ? offsets : pieces->slots, *targets = is_gather ? pieces->slots : offsets;

  UNROLLED for (int s = 0; s < NUM_PIECE_SIZES; s++) {
    CeedInt count = pieces->counts[s];

    for (; count >= 4; count -= 4, sources += 4, targets += 4) {
      Prefetch(cursor);
      Prefetch(cursor);
      MoveGroup(4, 1 << s, is_gather, sources, targets, from, to);
    }
    if (count & 2) Prefetch(cursor);
    ROLLED for (; count > 0; count--) MoveGroup(1, 1 << s, is_gather, sources++, targets++, from, to);
  }
}

INLINE void MovePieces(bool is_gather, const Pieces *pieces, const uint32_t *offsets, const CeedInt8 *signs,
                       const CeedScalar *from, CeedScalar *to, PrefetchCursor *shared_cursor) {
  PrefetchCursor cursor = *shared_cursor;

  if (pieces->width == 1) MoveSingleElementPieces(is_gather, pieces, offsets, from, to, &cursor);
  else if (signs)
    MoveLanePieces(is_gather, pieces, (LanePiece){.offsets = offsets, true, .signs = signs}, from, to, &cursor);
  else MoveLanePieces(is_gather, pieces, (LanePiece){.offsets = offsets}, from, to, &cursor);
  shared_cursor->next = cursor.next;
}

static void GatherPieces(const Pieces *pieces, const uint32_t *offsets, const CeedInt8 *signs, const CeedScalar *from,
                         CeedScalar *to, PrefetchCursor *cursor) {
  MovePieces(true, pieces, offsets, signs, from, to, cursor);
}

static void ScatterPieces(const Pieces *pieces, const uint32_t *offsets, const CeedInt8 *signs, const CeedScalar *from,
                          CeedScalar *to, PrefetchCursor *cursor) {
  MovePieces(false, pieces, offsets, signs, from, to, cursor);
}

// Where each element of a vector starts: in the L-vector if the batch has a list, and otherwise after the first.
INLINE void LocateElements(const Ranges *shape, const CeedInt *elements, CeedInt first, CeedSize *starts) {
  UNROLLED for (int l = 0; l < LANES; l++) starts[l] = (elements ? elements[first + l] : l) * shape->elem_stride;
}

// A gather of ranges reads scalars, or else floats, which it widens.
INLINE const void *Advanced(bool is_float, const void *array, CeedSize count) {
  return is_float ? (const void *)((const float *)array + count) : (const CeedScalar *)array + count;
}

// Moves `size` values of each element, and steps past them.
INLINE void GatherRangePiece(int size, bool is_float, const Ranges *shape, const CeedSize *starts, const void **from,
                             CeedScalar **to) {
  const CeedScalar *sources[LANES];
  const float      *floats[LANES];
  Lanes             v[MAX_LANE_PIECE];

  UNROLLED for (int l = 0; l < LANES; l++) {
    if (is_float) floats[l] = Advanced(true, *from, starts[l]);
    else sources[l] = Advanced(false, *from, starts[l]);
  }
  if (is_float) WidenTransposed(size, floats, v);
  else LoadTransposed(size, sources, v);
  UNROLLED for (int j = 0; j < size; j++, *to += shape->width) Store(*to, v[j]);
  *from = Advanced(is_float, *from, size);
  HIDE_ADDRESS(*from);
}

INLINE void GatherRangesOf(bool is_float, Ranges shape, const CeedInt *elements, const void *from, CeedScalar *to,
                           PrefetchCursor cursor) {
  for (CeedInt e = 0; e < shape.width; e += LANES) {
    const void *source = elements ? from : Advanced(is_float, from, e * shape.elem_stride);
    CeedScalar *target = to + e;
    CeedSize    starts[LANES];

    LocateElements(&shape, elements, e, starts);
    for (CeedSize k = shape.count; k > 0; k--, source = Advanced(is_float, source, shape.stride - shape.size)) {
      for (CeedSize i = shape.size / 4; i > 0; i--) {
        Prefetch(&cursor);
        UNROLLED for (int j = 0; j < 4; j += MAX_LANE_PIECE)
            GatherRangePiece(MAX_LANE_PIECE, is_float, &shape, starts, &source, &target);
      }
      if (shape.size & 2) GatherRangePiece(2, is_float, &shape, starts, &source, &target);
      if (shape.size & 1) GatherRangePiece(1, is_float, &shape, starts, &source, &target);
    }
  }
}

// The width is a multiple of LANES. Without a list, one stride locates all lanes, which saves registers.
static void GatherRanges(const Ranges *shape, const CeedInt *elements, const CeedScalar *from, CeedScalar *to,
                         PrefetchCursor cursor) {
  if (elements) GatherRangesOf(false, *shape, elements, from, to, cursor);
  else GatherRangesOf(false, *shape, NULL, from, to, cursor);
}

INLINE void ScatterRangePiece(int size, Ranges shape, const CeedSize *starts, bool add, const CeedScalar *from,
                              CeedScalar *to) {
  const CeedScalar *sources[MAX_LANE_PIECE];
  CeedScalar       *targets[LANES];

  UNROLLED for (int j = 0; j < size; j++) sources[j]  = from + j * shape.width;
  UNROLLED for (int l = 0; l < LANES; l++) targets[l] = to + starts[l];
  StoreTransposed(size, add, sources, targets);
}

INLINE void ScatterRangesOf(Ranges shape, const CeedInt *elements, bool add, const CeedScalar *restrict from,
                            CeedScalar *restrict to) {
  for (CeedInt e = 0; e < shape.width; e += LANES, from += LANES, to += elements ? 0 : LANES * shape.elem_stride) {
    CeedSize i = 0, starts[LANES];

    LocateElements(&shape, elements, e, starts);
    ROLLED for (; i + MAX_LANE_PIECE <= shape.size; i += MAX_LANE_PIECE) {
      ScatterRangePiece(MAX_LANE_PIECE, shape, starts, add, from + i * shape.width, to + i);
    }
    if (shape.size & 2 && MAX_LANE_PIECE > 2)
      ScatterRangePiece(2, shape, starts, add, from + i * shape.width, to + i), i += 2;
    if (shape.size & 1) ScatterRangePiece(1, shape, starts, add, from + i * shape.width, to + i);
  }
}

static void ScatterRanges(const Ranges *shape, const CeedInt *elements, bool add, const CeedScalar *restrict from,
                          CeedScalar *restrict to) {
  if (shape->width == 1) {
    to += ElementAt(elements, 0) * shape->elem_stride;
    for (CeedSize i = 0, size = shape->size; i < size; i++) to[i] = add ? to[i] + from[i] : from[i];
  } else if (elements) {
    ScatterRangesOf(*shape, elements, add, from, to);
  } else if (add) {
    ScatterRangesOf(*shape, NULL, true, from, to);
  } else {
    ScatterRangesOf(*shape, NULL, false, from, to);
  }
}
