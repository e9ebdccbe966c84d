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

// v[j][l] = from[l][j], for j < size.
INLINE void LoadTransposed(int size, const CeedScalar *const *from, Lanes *v) {
  UNROLLED for (int j = 0; j < size; j++) v[j] = LoadBlocks(size, from + j);
  TransposeBlocks(size, v);
}

// to[j] (+)= from[j], for j < size, as one vector operation.
#define MOVE_AS(type_size)                                                                  \
  if (size == (type_size)) {                                                                \
    typedef CeedScalar Part __attribute__((vector_size((type_size) * sizeof(CeedScalar)))); \
    Part               value, sum;                                                          \
                                                                                            \
    memcpy(&value, from, sizeof value);                                                     \
    if (add) memcpy(&sum, to, sizeof sum), value += sum;                                    \
    memcpy(to, &value, sizeof value);                                                       \
  }
INLINE void MovePart(int size, bool add, const CeedScalar *from, CeedScalar *to) {
  if (size > LANES) {
    UNROLLED for (int j = 0; j < size; j += LANES) Store(to + j, add ? Load(to + j) + Load(from + j) : Load(from + j));
    return;
  }
  if (size == 1) *to = add ? *to + *from : *from;
  MOVE_AS(2)
  MOVE_AS(4)
  MOVE_AS(8)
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
  UNROLLED for (int l = 0; l < LANES; l++) MovePart(size, add, (CeedScalar *)&v[l % size] + l / size * size, to[l]);
}

INLINE void MoveLanePiece(int size, bool is_gather, const uint32_t *places, const uint32_t *offsets,
                          const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[LANES];
  CeedScalar       *targets[LANES];
  Lanes             v[MAX_LANE_PIECE];

  if (is_gather) {
    UNROLLED for (int l = 0; l < LANES; l++) sources[l] = from + offsets[l];
    LoadTransposed(size, sources, v);
    UNROLLED for (int j = 0; j < size; j++) Store(to + places[j], v[j]);
  } else {
    UNROLLED for (int j = 0; j < size; j++) sources[j]  = from + places[j];
    UNROLLED for (int l = 0; l < LANES; l++) targets[l] = to + offsets[l];
    StoreTransposed(size, true, sources, targets);
  }
}

INLINE void MoveLanePieces(bool is_gather, const Pieces *pieces, const uint32_t *offsets, const CeedScalar *from,
                           CeedScalar *to, PrefetchCursor *cursor) {
  for (CeedInt e = 0; e < pieces->width; e += LANES) {
    const uint32_t *places = pieces->places;

    UNROLLED for (int s = 0; s < NUM_PIECE_SIZES; s++) {
      const int size = PieceSize(LANES, s), even = size == 3 ? 2 : size;

      if (size > MAX_LANE_PIECE) break;
      for (const uint32_t *end = offsets + (CeedSize)pieces->counts[s] * LANES; offsets < end; offsets += LANES) {
        Prefetch(cursor);
        uint32_t starts[LANES];

        UNROLLED for (int l = 0; l < LANES; l++) starts[l] = offsets[l];
        MoveLanePiece(even, is_gather, places, size == 3 ? starts : offsets, from, to);
        if (size == 3) Prefetch(cursor);
        if (size == 3) MoveLanePiece(1, is_gather, places + 2, starts, from + 2 * is_gather, to + 2 * !is_gather);
        places += size;
      }
    }
    if (is_gather) to += LANES;
    else from += LANES;
  }
}

INLINE void MoveSingleElementPiece(int size, bool is_gather, uint32_t slot, uint32_t offset, const CeedScalar *from,
                                   CeedScalar *to) {
  MovePart(size, !is_gather, from + (is_gather ? offset : slot), to + (is_gather ? slot : offset));
}

INLINE void MoveSingleElementPieces(bool is_gather, const Pieces *pieces, const uint32_t *offsets,
                                    const CeedScalar *from, CeedScalar *to, PrefetchCursor *cursor) {
  const uint32_t *slots = pieces->slots;
  CeedSize        p     = 0;

  UNROLLED for (int s = 0; s < NUM_PIECE_SIZES; s++) {
    const CeedSize end = p + pieces->counts[s];

    for (; p < end - 1; p += 2) {
      Prefetch(cursor);
      UNROLLED for (int k = 0; k < 2; k++)
          MoveSingleElementPiece(1 << s, is_gather, slots[p + k], offsets[p + k], from, to);
    }
    if (p < end) MoveSingleElementPiece(1 << s, is_gather, slots[p], offsets[p], from, to), p++;
  }
}

INLINE void MovePieces(bool is_gather, const Pieces *pieces, const uint32_t *offsets, const CeedScalar *from,
                       CeedScalar *to, PrefetchCursor *shared_cursor) {
  PrefetchCursor cursor = *shared_cursor;

  if (pieces->width == 1) MoveSingleElementPieces(is_gather, pieces, offsets, from, to, &cursor);
  else MoveLanePieces(is_gather, pieces, offsets, from, to, &cursor);
  shared_cursor->next = cursor.next;
}

static void GatherPieces(const Pieces *pieces, const uint32_t *offsets, const CeedScalar *from, CeedScalar *to,
                         PrefetchCursor *cursor) {
  MovePieces(true, pieces, offsets, from, to, cursor);
}

static void ScatterPieces(const Pieces *pieces, const uint32_t *offsets, const CeedScalar *from, CeedScalar *to,
                          PrefetchCursor *cursor) {
  MovePieces(false, pieces, offsets, from, to, cursor);
}

// Where each element of a vector starts: in the L-vector if the batch has a list, and otherwise after the first.
INLINE void LocateElements(const Ranges *shape, const CeedInt *elements, CeedInt first, CeedSize *starts) {
  UNROLLED for (int l = 0; l < LANES; l++) starts[l] = (elements ? elements[first + l] : l) * shape->elem_stride;
}

// Moves `size` values of each element, and steps past them.
INLINE void GatherRangePiece(int size, const Ranges *shape, const CeedSize *starts, const CeedScalar **from,
                             CeedScalar **to) {
  const CeedScalar *sources[LANES];
  Lanes             v[MAX_LANE_PIECE];

  UNROLLED for (int l = 0; l < LANES; l++) sources[l] = *from + starts[l];
  LoadTransposed(size, sources, v);
  UNROLLED for (int j = 0; j < size; j++, *to += shape->width) Store(*to, v[j]);
  *from += size;
  HIDE_ADDRESS(*from);
}

INLINE void GatherRangesOf(Ranges shape, const CeedInt *elements, const CeedScalar *from, CeedScalar *to,
                           PrefetchCursor cursor) {
  for (CeedInt e = 0; e < shape.width; e += LANES) {
    const CeedScalar *source = elements ? from : from + e * shape.elem_stride;
    CeedScalar       *target = to + e;
    CeedSize          starts[LANES];

    LocateElements(&shape, elements, e, starts);
    for (CeedSize k = shape.count; k > 0; k--, source += shape.stride - shape.size) {
      for (CeedSize i = shape.size / 4; i > 0; i--) {
        Prefetch(&cursor);
        UNROLLED for (int j = 0; j < 4; j += MAX_LANE_PIECE)
            GatherRangePiece(MAX_LANE_PIECE, &shape, starts, &source, &target);
      }
      if (shape.size & 2) GatherRangePiece(2, &shape, starts, &source, &target);
      if (shape.size & 1) GatherRangePiece(1, &shape, starts, &source, &target);
    }
  }
}

// The width is a multiple of LANES. Without a list, one stride locates all lanes, which saves registers.
static void GatherRanges(const Ranges *shape, const CeedInt *elements, const CeedScalar *from, CeedScalar *to,
                         PrefetchCursor cursor) {
  if (elements) GatherRangesOf(*shape, elements, from, to, cursor);
  else GatherRangesOf(*shape, NULL, from, to, cursor);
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
