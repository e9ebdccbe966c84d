// The SIMD vector type and its primitives, in the vector extensions of GCC and Clang. All intrinsics are in this file.
#pragma once

#include <string.h>

#include "backends/cpu/kernels/kernels.h"
#include "core/memory.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__) && defined(__AVX512DQ__)
#define VECTOR_BYTES 64
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#else
#define VECTOR_BYTES 16
#endif

#if VECTOR_BYTES == 64 || defined(__aarch64__)
enum { NUM_REGISTERS = 32 };
#else
enum { NUM_REGISTERS = 16 };
#endif

// Sizes that are arguments of an INLINE function are literals where it is called, so that its loops unroll.
// Sanitizers put checks in loop conditions, which GCC then refuses to unroll.
#if !defined(__OPTIMIZE__) || defined(SUMAC_SANITIZED)
#define INLINE static inline
#define UNROLLED
#define ROLLED
#elif defined(__clang__)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 32")
#define ROLLED _Pragma("GCC unroll 1")
#endif

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"  // Loop pragmas are hints.
#endif

#ifdef CEED_SCALAR_IS_FP32
#define LANES (VECTOR_BYTES / 4)
typedef int32_t LaneBits;
#else
#define LANES (VECTOR_BYTES / 8)
typedef int64_t LaneBits;
#endif

typedef CeedScalar Lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef LaneBits   LaneMask __attribute__((vector_size(VECTOR_BYTES)));
typedef CeedScalar UnalignedLanes __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(CeedScalar)), may_alias));

// A matrix entry in memory. Only AVX-512 can broadcast a multiplication's memory operand, so other instruction sets
// store it already broadcast.
#if VECTOR_BYTES == 64
typedef CeedScalar MatrixEntry;
#else
typedef Lanes   MatrixEntry;
#endif

// The list f(0, x), f(1, x), ..., with an entry for each lane.
#define TWO_LANES(f, x, l) f((l), x), f((l) + 1, x)
#define FOUR_LANES(f, x, l) TWO_LANES(f, x, l), TWO_LANES(f, x, (l) + 2)
#define EIGHT_LANES(f, x, l) FOUR_LANES(f, x, l), FOUR_LANES(f, x, (l) + 4)
#if LANES == 2
#define EACH_LANE(f, x) TWO_LANES(f, x, 0)
#elif LANES == 4
#define EACH_LANE(f, x) FOUR_LANES(f, x, 0)
#elif LANES == 8
#define EACH_LANE(f, x) EIGHT_LANES(f, x, 0)
#else
#define EACH_LANE(f, x) EIGHT_LANES(f, x, 0), EIGHT_LANES(f, x, 8)
#endif

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (LaneMask){__VA_ARGS__})
#endif

INLINE Lanes Load(const CeedScalar *from) { return *(const UnalignedLanes *)from; }
INLINE void  Store(CeedScalar *to, Lanes v) { *(UnalignedLanes *)to = v; }

#define BYTE_OF_LANE(l, bytes) (bytes)[l]

// Multiplies by coefficients that are 1 or -1, which needs no conversion.
INLINE Lanes TimesSigns(Lanes v, const CeedInt8 *signs) {
  return (Lanes)((LaneMask)v ^ ((LaneMask){EACH_LANE(BYTE_OF_LANE, signs)} & (LaneMask) - (Lanes){0}));
}

// Exchanges the odd blocks of `size` lanes in *a with the even blocks in *b: one stage of a transposition.
// `size` is 1 or 2.
#define EVEN_BLOCKS(l, size) ((l) & (size) ? LANES + (l) - (size) : (l))
#define ODD_BLOCKS(l, size) ((l) & (size) ? LANES + (l) : (l) + (size))
INLINE void ExchangeBlocks(int size, Lanes *a, Lanes *b) {
  const Lanes x = *a, y = *b;

  *a = size == 1 ? SHUFFLE(x, y, EACH_LANE(EVEN_BLOCKS, 1)) : SHUFFLE(x, y, EACH_LANE(EVEN_BLOCKS, 2));
  *b = size == 1 ? SHUFFLE(x, y, EACH_LANE(ODD_BLOCKS, 1)) : SHUFFLE(x, y, EACH_LANE(ODD_BLOCKS, 2));
}

// The sums of neighbouring blocks of `size` lanes: those of `a` in the even blocks, and those of `b` in the odd ones.
#define ADD_BLOCKS(size) \
  (SHUFFLE(a, b, EACH_LANE(EVEN_BLOCKS, (size) % LANES)) + SHUFFLE(a, b, EACH_LANE(ODD_BLOCKS, (size) % LANES)))
INLINE Lanes AddBlocks(int size, Lanes a, Lanes b) {
  if (size <= 2) return size == 1 ? ADD_BLOCKS(1) : ADD_BLOCKS(2);
  return size == 4 ? ADD_BLOCKS(4) : ADD_BLOCKS(8);
}

// A vector whose block t, of `size` lanes, comes from from[t * size].
#define FROM_BLOCK(l, size) from[(l) / (size) * (size)][(l) % (size)]
INLINE Lanes LoadBlocks(int size, const CeedScalar *const *from) {
  const size_t bytes = size * sizeof(CeedScalar);

  if (bytes == VECTOR_BYTES) return Load(from[0]);
#if VECTOR_BYTES == 64
  typedef double UnalignedDouble __attribute__((aligned(4), may_alias));
  // A masked broadcast from memory leaves the shuffle port free.
  const unsigned block = (1U << bytes / 4) - 1;
  __m512         v     = _mm512_undefined_ps();

  UNROLLED for (int t = 0; t < LANES / size; t++) {
    const float    *p    = (const float *)from[t * size];
    const __mmask16 mask = t ? block << t * (bytes / 4) : 0xffff;

    if (bytes == 32) v = t ? _mm512_insertf32x8(v, _mm256_loadu_ps(p), 1) : _mm512_castps256_ps512(_mm256_loadu_ps(p));
    else if (bytes == 16) v = _mm512_mask_broadcast_f32x4(v, mask, _mm_loadu_ps(p));
    else if (LANES == 16 && bytes == 4) v = _mm512_mask_mov_ps(v, mask, _mm512_set1_ps(*p));
    else v = (__m512)_mm512_mask_mov_pd((__m512d)v, t ? 1U << t : 0xff, _mm512_set1_pd(*(const UnalignedDouble *)p));
  }
  return (Lanes)v;
#else
#if VECTOR_BYTES == 32
  if (bytes == 16) {
      const __m256 low = _mm256_castps128_ps256(_mm_loadu_ps((const float *)from[0]));

      return (Lanes)_mm256_insertf128_ps(low, _mm_loadu_ps((const float *)from[size]), 1);
  }
#endif
  return (Lanes){EACH_LANE(FROM_BLOCK, size)};
#endif
}

// Like LoadBlocks of size 4, but reads only three values of each block. Only masks make that faster than two passes.
enum { HAS_TRIPLES = VECTOR_BYTES == 64 && LANES == 8 };
INLINE Lanes LoadTriples(const CeedScalar *const *from) {
#if VECTOR_BYTES == 64
  const __m512d low = _mm512_castpd256_pd512(_mm256_maskz_loadu_pd(7, from[0]));

  return (Lanes)_mm512_insertf64x4(low, _mm256_maskz_loadu_pd(7, from[4]), 1);
#else
  return (Lanes){0};
#endif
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

// Stores block t, of `size` lanes, or adds it to memory.
INLINE void StoreBlock(int size, bool add, Lanes v, int t, CeedScalar *to) {
#if VECTOR_BYTES == 64
  if (size * sizeof *to == 32) {  // GCC would take half a vector through the stack.
    const __m256 half = t ? _mm512_extractf32x8_ps((__m512)v, 1) : _mm512_castps512_ps256((__m512)v);

    MovePart(size, add, (const CeedScalar *)&half, to);
    return;
  }
#endif
  MovePart(size, add, (CeedScalar *)&v + t * size, to);
}

// Loads a vector from floats. Left to itself, GCC 12 converts half a vector at a time.
#define FROM_FLOAT(l, from) (from)[l]
INLINE Lanes Widen(const float *from) {
#if VECTOR_BYTES == 64 && LANES == 8
  return _mm512_cvtps_pd(_mm256_loadu_ps(from));
#elif VECTOR_BYTES == 32 && LANES == 4
  return _mm256_cvtps_pd(_mm_loadu_ps(from));
#else
  return (Lanes){EACH_LANE(FROM_FLOAT, from)};
#endif
}

// v[j][l] = from[l][j], for j < size. Shuffles cost less before the conversion.
#define FROM_LANE(l, j) from[l][j]
INLINE void WidenTransposed(int size, const float *const *from, Lanes *v) {
#if VECTOR_BYTES == 64 && LANES == 8
  if (size == 4) {
    __m256 rows[4];

    UNROLLED for (int l = 0; l < 4; l++) rows[l] = _mm256_set_m128(_mm_loadu_ps(from[l + 4]), _mm_loadu_ps(from[l]));
    const __m256 low[]  = {_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpacklo_ps(rows[2], rows[3])};
    const __m256 high[] = {_mm256_unpackhi_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[2], rows[3])};

    v[0] = _mm512_cvtps_pd(_mm256_shuffle_ps(low[0], low[1], 0x44));
    v[1] = _mm512_cvtps_pd(_mm256_shuffle_ps(low[0], low[1], 0xee));
    v[2] = _mm512_cvtps_pd(_mm256_shuffle_ps(high[0], high[1], 0x44));
    v[3] = _mm512_cvtps_pd(_mm256_shuffle_ps(high[0], high[1], 0xee));
    return;
  }
#elif VECTOR_BYTES == 32 && LANES == 4
  if (size == 4) {
      __m128 rows[4];

      UNROLLED for (int l = 0; l < 4; l++) rows[l] = _mm_loadu_ps(from[l]);
      _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
      UNROLLED for (int j = 0; j < 4; j++) v[j] = _mm256_cvtps_pd(rows[j]);
      return;
  }
#endif
  UNROLLED for (int j = 0; j < size; j++) v[j] = (Lanes){EACH_LANE(FROM_LANE, j)};
}

// A window is the vector at `start` in a row of adjacent scalars, of which only some lanes count. Windows let a row
// have any length that WindowsFit accepts. The last one moves back if it can, so as to read nothing beyond the row.
#if VECTOR_BYTES == 64

typedef struct {
  CeedSize  start;
  __mmask16 mask;
} Window;

INLINE bool   WindowsFit(CeedSize length) { return true; }
INLINE Window WholeWindow(CeedSize start) { return (Window){start, (1U << LANES) - 1}; }
INLINE Window LastWindow(CeedSize length) {
  const unsigned all = WholeWindow(0).mask, num_spare = -length & (LANES - 1);

  return length < LANES ? (Window){0, all >> num_spare} : (Window){length - LANES, all & all << num_spare};
}

INLINE Lanes LoadWindow(const CeedScalar *from, Window window) {
  return LANES == 8 ? (Lanes)_mm512_maskz_loadu_pd(window.mask, from) : (Lanes)_mm512_maskz_loadu_ps(window.mask, from);
}

INLINE void StoreWindow(CeedScalar *to, Window window, bool add, Lanes v) {
  if (__builtin_constant_p(window.mask) && window.mask == WholeWindow(0).mask) {
    Store(to, add ? Load(to) + v : v);
    return;
  }
  if (add) v += LoadWindow(to, window);
  if (LANES == 8) _mm512_mask_storeu_pd(to, window.mask, (__m512d)v);
  else _mm512_mask_storeu_ps(to, window.mask, (__m512)v);
}

INLINE void StoreFirst(CeedScalar *to, int count, Lanes v) {
  StoreWindow(to, (Window){0, (1U << count) - 1}, false, v);
}

INLINE Lanes LoadFirst(const CeedScalar *from, int count) { return LoadWindow(from, (Window){0, (1U << count) - 1}); }

#else

// Without fast masked stores, the last window stores some lanes a second time.
typedef struct {
  CeedSize start;
  LaneMask is_new;
} Window;

#define LANE_NUMBER(l, unused) (l)
INLINE bool   WindowsFit(CeedSize length) { return length >= LANES; }
INLINE Window WholeWindow(CeedSize start) { return (Window){start, ~(LaneMask){0}}; }
INLINE Window LastWindow(CeedSize length) {
  return (Window){length - LANES, (LaneMask){EACH_LANE(LANE_NUMBER, 0)} >= (LaneBits)(-length & (LANES - 1))};
}

INLINE void StoreWindow(CeedScalar *to, Window window, bool add, Lanes v) {
  Store(to, add ? Load(to) + (Lanes)((LaneMask)v & window.is_new) : v);
}

INLINE void StoreFirst(CeedScalar *to, int count, Lanes v) {
  if (count == LANES) {
    Store(to, v);
    return;
  }
  UNROLLED for (int l = 0; l < LANES - 1; l++) {
    if (l < count) to[l] = v[l];
  }
}

#define FIRST_OR_ZERO(l, count) (l) < (count) ? from[l] : 0
INLINE Lanes LoadFirst(const CeedScalar *from, int count) { return (Lanes){EACH_LANE(FIRST_OR_ZERO, count)}; }

#endif

// These touch at most `count` values, so they may work on the caller's arrays. Lanes that are not loaded are zero.
INLINE Lanes LoadUpTo(const CeedScalar *from, CeedSize count) {
  return count >= LANES ? Load(from) : LoadFirst(from, (int)count);
}

INLINE void StoreUpTo(CeedScalar *to, CeedSize count, Lanes v) {
  if (count >= LANES) Store(to, v);
  else StoreFirst(to, (int)count, v);
}

// Hides how an address was computed, so that the compiler spends no registers on other multiples of its stride.
#define HIDE_ADDRESS(address) __asm__("" : "+r"(address))

INLINE void Prefetch(PrefetchCursor *cursor) {
  const uintptr_t next = cursor->next, stride = cursor->stride;

  PREFETCH_LINE(PREFETCHES_PAIRS ? next - PAGE_BYTES : next);
  PREFETCH_LINE(PREFETCHES_PAIRS ? next : next + stride);
  cursor->next = PREFETCHES_PAIRS ? (next + stride) | PAGE_BYTES : next + 2 * stride;
  HIDE_ADDRESS(cursor->next);
}

// Issues the prefetches of iteration `k` of a loop, which reads `size` vectors, as PrefetchesInLoop counts them.
INLINE void PrefetchInIteration(PrefetchCursor *cursor, size_t k, int size) {
  const int period = VectorsPerPrefetch(LANES);

  if (size < period && (k + 1) % (period / size) == 0) Prefetch(cursor);
  UNROLLED for (int i = 0; i < size / period; i++) Prefetch(cursor);
}
