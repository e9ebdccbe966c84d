// The points that a derivative takes at once: one on a device, and on the host one in each lane of a SIMD register.
//
// The source is written for one point, so all lanes must take one way through it. Wherever it needs a single answer,
// as a branch does, it gets that of the leading lane, and the lanes with another answer drop out. The block is then run
// again for those, with a new leader.
#pragma once

#define JIT_METHOD inline __attribute__((always_inline))

typedef CeedScalar JitScalar;

#if defined(CEED_RUNNING_JIT_PASS)

typedef JitScalar JitLanes;

#define JIT_MAP(x, expression) ((JitScalar)(expression))
#define JIT_MAP_2(x, y, expression) ((JitScalar)(expression))

template <typename JitAnswer>
static JIT_METHOD JitAnswer JitLeading(JitAnswer answer) {
  return answer;
}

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

// The first lane that is set, or 0 if none is.
static JIT_METHOD int JitFirstLane(JitMask mask) {
  typedef char       JitBytes __attribute__((vector_size(JIT_NUM_LANES)));
  const JitBytes     bytes    = __builtin_convertvector(mask, JitBytes);
  unsigned long long words[2] = {};

  __builtin_memcpy(words, &bytes, sizeof bytes);
  return words[0] ? __builtin_ctzll(words[0]) / 8 : words[1] ? 8 + __builtin_ctzll(words[1]) / 8 : 0;
}

// The operators that the source calls have no other way to reach these.
static thread_local int     jit_leader;
static thread_local JitMask jit_followers;

template <typename JitAnswers>
static JIT_METHOD auto JitLeading(JitAnswers answers) {
  const auto answer = answers[jit_leader];

  jit_followers &= answers == answer;
  return answer;
}

// The last block steps back to be whole. Only a call with fewer points than lanes repeats its last point.
struct JitBlock {
  CeedInt Q, first = 0;
  JitMask waiting;
  bool    jit_is_pending;

  JIT_METHOD JitBlock(CeedInt num_points) : Q(num_points), jit_is_pending(Q > 0) { JitStart(0, ~JitMask{}); }

  JIT_METHOD void JitStart(int leader, JitMask lanes) {
    jit_leader    = leader;
    jit_followers = waiting = lanes;
  }

  JIT_METHOD void JitAdvance() {
    const JitMask left   = waiting & ~jit_followers;
    const int     leader = JitFirstLane(left);  // Lane 0 led the first run, so it is never left.

    JitStart(leader, leader ? left : ~JitMask{});
    if (leader) return;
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

// The leading lane's whole number. A NaN, which equals nothing, could not follow even itself.
static JIT_METHOD JitScalar JitLeadingWhole(JitLanes x) { return JitLeading(x == x ? x : JitLanes{}); }
