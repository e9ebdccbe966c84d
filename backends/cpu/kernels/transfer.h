// Moving a batch between an L-vector and scratch memory. Adjacent values move together, and are transposed in
// registers when each lane is an element.
#pragma once

#include "backends/cpu/kernels/lanes.h"

// Wider pieces would take more shuffles than they save loads.
enum { MAX_LANE_PIECE = LANES < 4 ? LANES : 4 };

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
    Part               term, sum;                                                           \
                                                                                            \
    memcpy(&term, from, sizeof term);                                                       \
    if (add) memcpy(&sum, to, sizeof sum), term += sum;                                     \
    memcpy(to, &term, sizeof term);                                                         \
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

INLINE void MoveLanePiece(int size, bool is_gather, Piece piece, const CeedInt *places, const CeedInt *offsets,
                          const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[LANES];
  CeedScalar       *targets[LANES];
  Lanes             v[MAX_LANE_PIECE];

  places += piece.slot, offsets += piece.run;
  if (is_gather) {
    UNROLLED for (int l = 0; l < LANES; l++) sources[l] = from + piece.shift + offsets[l];
    LoadTransposed(size, sources, v);
    UNROLLED for (int j = 0; j < size; j++) Store(to + places[j], v[j]);
  } else {
    UNROLLED for (int j = 0; j < size; j++) sources[j]  = from + places[j];
    UNROLLED for (int l = 0; l < LANES; l++) targets[l] = to + piece.shift + offsets[l];
    StoreTransposed(size, true, sources, targets);
  }
}

INLINE void MovePieces(bool is_gather, const Pieces *pieces, const CeedInt *offsets, const CeedScalar *from,
                       CeedScalar *to) {
  const CeedInt  width  = pieces->width;
  const CeedInt *places = pieces->places;

  if (width == 1) {
    const Piece *piece = pieces->list;

    UNROLLED for (int s = 0; s < NUM_PIECE_SIZES; s++) {
      for (const Piece *end = piece + pieces->counts[s]; piece < end; piece++) {
        const CeedSize index = (CeedSize)offsets[piece->run] + piece->shift;

        if (is_gather) MovePart(1 << s, false, from + index, to + piece->slot);
        else MovePart(1 << s, true, from + piece->slot, to + index);
      }
    }
    return;
  }
  for (CeedInt e = 0; e < width; e += LANES) {
    const Piece *piece = pieces->list;

    UNROLLED for (int s = 0; 1 << s <= MAX_LANE_PIECE; s++) {
      for (const Piece *end = piece + pieces->counts[s]; piece < end; piece++) {
        MoveLanePiece(1 << s, is_gather, *piece, places, offsets + e, is_gather ? from : from + e,
                      is_gather ? to + e : to);
      }
    }
  }
}

static void GatherPieces(const Pieces *pieces, const CeedInt *offsets, const CeedScalar *from, CeedScalar *to) {
  MovePieces(true, pieces, offsets, from, to);
}

static void ScatterPieces(const Pieces *pieces, const CeedInt *offsets, const CeedScalar *from, CeedScalar *to) {
  MovePieces(false, pieces, offsets, from, to);
}

INLINE void GatherStretchPiece(int size, Stretches shape, const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[LANES];
  Lanes             v[MAX_LANE_PIECE];

  UNROLLED for (int l = 0; l < LANES; l++) sources[l] = from + l * shape.elem_stride;
  LoadTransposed(size, sources, v);
  UNROLLED for (int j = 0; j < size; j++) Store(to + j * shape.width, v[j]);
}

// The width is a multiple of LANES. A pass moves four values of each element.
static void GatherStretches(Stretches shape, const CeedScalar *from, CeedScalar *to, Lookahead *ahead, int fetch) {
  for (CeedInt e = 0; e < shape.width; e += LANES, from += LANES * shape.elem_stride, to += LANES) {
    CeedSize i = 0;

    for (; i + 4 <= shape.size; i += 4) {
      Fetch(ahead, fetch);
      UNROLLED for (int j = 0; j < 4; j += MAX_LANE_PIECE) {
        GatherStretchPiece(MAX_LANE_PIECE, shape, from + i + j, to + (i + j) * shape.width);
      }
    }
    if (shape.size & 2) GatherStretchPiece(2, shape, from + i, to + i * shape.width), i += 2;
    if (shape.size & 1) GatherStretchPiece(1, shape, from + i, to + i * shape.width);
  }
}

INLINE void ScatterStretchPiece(int size, Stretches shape, bool add, const CeedScalar *from, CeedScalar *to) {
  const CeedScalar *sources[MAX_LANE_PIECE];
  CeedScalar       *targets[LANES];

  UNROLLED for (int j = 0; j < size; j++) sources[j]  = from + j * shape.width;
  UNROLLED for (int l = 0; l < LANES; l++) targets[l] = to + l * shape.elem_stride;
  StoreTransposed(size, add, sources, targets);
}

static void ScatterStretches(Stretches shape, bool add, const CeedScalar *restrict from, CeedScalar *restrict to) {
  if (shape.width == 1) {
    for (CeedSize i = 0; i < shape.size; i++) to[i] = add ? to[i] + from[i] : from[i];
    return;
  }
  for (CeedInt e = 0; e < shape.width; e += LANES, from += LANES, to += LANES * shape.elem_stride) {
    CeedSize i = 0;

    for (; i + MAX_LANE_PIECE <= shape.size; i += MAX_LANE_PIECE) {
      ScatterStretchPiece(MAX_LANE_PIECE, shape, add, from + i * shape.width, to + i);
    }
    for (; i < shape.size; i++) ScatterStretchPiece(1, shape, add, from + i * shape.width, to + i);
  }
}
