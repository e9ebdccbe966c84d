// The points that a derivative takes at once: one on a device, and on the host one in each lane of a SIMD register.
//
// The source is written for one point, so all lanes must take one way through it. Wherever it needs a single answer,
// as a branch does, it gets that of some lanes, and those with another answer drop out. The block is then run again for
// them.
#pragma once

#define JIT_METHOD inline __attribute__((always_inline))

typedef CeedScalar JitScalar;

#if defined(CEED_RUNNING_JIT_PASS)

typedef JitScalar JitLanes;

#define JIT_MAP(x, expression) ((JitScalar)(expression))
#define JIT_MAP_2(x, y, expression) ((JitScalar)(expression))

static JIT_METHOD bool      JitDecide(bool answer) { return answer; }
static JIT_METHOD JitScalar JitPick(JitScalar value) { return value; }

struct JitBlock {
  bool jit_is_pending = true;

  JIT_METHOD          JitBlock(CeedInt) {}
  JIT_METHOD void     JitAdvance() { jit_is_pending = false; }
  JIT_METHOD JitLanes JitLoad(const JitScalar *field, int row) const { return field[row]; }
  JIT_METHOD void     JitStore(JitLanes lanes, JitScalar *field, int row) const { field[row] = lanes; }
};

#else

#if defined(__AVX512F__)
#define JIT_LANES_BYTES 64
#elif defined(__AVX__)
#define JIT_LANES_BYTES 32
#else
#define JIT_LANES_BYTES 16
#endif

// Aligned as a scalar is, which the layout of contexts relies on.
typedef JitScalar JitLanes __attribute__((vector_size(JIT_LANES_BYTES), aligned(sizeof(JitScalar))));
typedef decltype(JitLanes{} < JitLanes{}) JitMask;

enum { JIT_NUM_LANES = JIT_LANES_BYTES / sizeof(JitScalar) };

#define JIT_FOR_LANES _Pragma("GCC unroll 16") for (int lane = 0; lane < JIT_NUM_LANES; lane++)

// Evaluates an expression in the lanes `x` and `y` for each lane, with the names standing for that lane's scalars.
#define JIT_MAP(x, expression) JitMap(x, x, [](JitScalar x, JitScalar) -> JitScalar { return expression; })
#define JIT_MAP_2(x, y, expression) JitMap(x, y, [](JitScalar x, JitScalar y) -> JitScalar { return expression; })

template <typename JitFunction>
static JIT_METHOD JitLanes JitMap(JitLanes x, JitLanes y, JitFunction function) {
  JitLanes result = {};

  JIT_FOR_LANES result[lane] = function(x[lane], y[lane]);
  return result;
}

// The first lane that is set, or -1 if none is.
static JIT_METHOD int JitFirstLane(JitMask mask) {
  typedef char       JitBytes __attribute__((vector_size(JIT_NUM_LANES)));
  const JitBytes     bytes    = __builtin_convertvector(mask, JitBytes);
  unsigned long long words[2] = {};

  __builtin_memcpy(words, &bytes, sizeof bytes);
  return words[0] ? __builtin_ctzll(words[0]) / 8 : words[1] ? 8 + __builtin_ctzll(words[1]) / 8 : -1;
}

// The lanes that have dropped out, which the source's operators have no other way to reach. None is out while statics
// are initialised. Finding it is a call that spills all vectors, and `const` lets a function make that call just once.
static __attribute__((const, noinline)) JitMask &JitDropped() {
  static thread_local JitMask dropped;

  return dropped;
}

// True goes first, so that the processor can predict a branch even where points take it at random.
static JIT_METHOD bool JitDecide(JitMask answers) {
  if (JitFirstLane(answers & ~JitDropped()) < 0) return false;
  JitDropped() |= ~answers;
  return true;
}

static JIT_METHOD JitScalar JitPick(JitLanes values) {
  const JitScalar value = values[JitFirstLane(~JitDropped())];

  JitDropped() |= values != value;
  return value;
}

// The last block steps back to be whole. Only a call with fewer points than lanes repeats its last point.
struct JitBlock {
  CeedInt Q, first = 0;
  JitMask waiting;
  bool    jit_is_pending;

  JIT_METHOD JitBlock(CeedInt num_points) : Q(num_points), jit_is_pending(Q > 0) { JitStart(~JitMask{}); }

  JIT_METHOD void JitStart(JitMask lanes) {
    waiting      = lanes;
    JitDropped() = ~lanes;
  }

  JIT_METHOD void JitAdvance() {
    JitStart(waiting & JitDropped());
    if (JitFirstLane(waiting) >= 0) return;
    JitStart(~JitMask{});
    jit_is_pending = first < Q - JIT_NUM_LANES;
    first          = first + JIT_NUM_LANES < Q - JIT_NUM_LANES ? first + JIT_NUM_LANES : Q - JIT_NUM_LANES;
  }

  JIT_METHOD JitLanes JitLoad(const JitScalar *field, int row) const {
    const JitScalar *values = field + (CeedSize)row * Q + first;

    return __builtin_expect(Q >= JIT_NUM_LANES, 1) ? *(const JitLanes *)values : JitLoadFew(values, Q);
  }

  JIT_METHOD void JitStore(JitLanes lanes, JitScalar *field, int row) const {
    JitScalar *values = field + (CeedSize)row * Q + first;

    lanes = waiting ? lanes : JitLoad(field, row);
    if (__builtin_expect(Q >= JIT_NUM_LANES, 1)) *(JitLanes *)values = lanes;
    else JitStoreFew(lanes, values, Q);
  }

  static __attribute__((noinline)) JitLanes JitLoadFew(const JitScalar *values, CeedInt count) {
    JitLanes lanes = {};

    JIT_FOR_LANES lanes[lane] = values[lane < count ? lane : count - 1];
    return lanes;
  }

  static __attribute__((noinline)) void JitStoreFew(JitLanes lanes, JitScalar *values, CeedInt count) {
    for (int lane = 0; lane < count; lane++) values[lane] = lanes[lane];
  }
};

#endif

// Subtracting zero changes no value, not even the sign of a zero.
static constexpr JIT_METHOD JitLanes JitSplat(JitScalar value) { return value - JitLanes{}; }

// One lane's whole number. A NaN, which equals nothing, could not follow even itself.
static JIT_METHOD JitScalar JitPickWhole(JitLanes x) { return JitPick(x == x ? x : JitLanes{}); }
