// Zeroing an output inside the kernel that adds to it, just ahead of the elements. The zeros are then still in the
// cache when the sums arrive, so each entry crosses the memory bus once and not three times, and a launch is saved.
//
// Some blocks of the grid are clearers, each of which zeroes the next piece of the output; the rest are workers:
//   | head: clearers of wave 0 | clearers of wave 1, workers of wave 0 | clearers of wave 2, workers of wave 1 | ...
// A wave's workers add only to what its own and earlier clearers have zeroed, and wait for that.
//
// Devices start blocks in about this order, but none promises to. So a piece is claimed before it is zeroed, and a
// thread that has waited long takes the unclaimed pieces that it needs. Every wait is then for a block that is running.
//
// The counters need no reset between launches. As in a sense-reversing barrier, each launch adds 2^31 in all to each
// of them, so its top bit flips with the last addition.
#pragma once

#include "jit-source/fused/batch.h"

#define SENSE_BIT 0x80000000u

typedef JIT_GLOBAL volatile unsigned *Counter;

typedef struct {
  int                    num_threads;
  JIT_GLOBAL CeedScalar *v;
  Counter                counts;  // For each wave, of the pieces that are zero.
  Counter                claims;  // For each piece. Its zeroing_block flips it; a thread that comes earlier adds TAKEN.
  unsigned               sense;   // What all counters' top bit is before the launch.
  int                    num_head, num_per_wave;  // Of clearers. Both are zero if the launch only adds.
  int                    period_bits;             // A wave's blocks, clearers included, number 2 to this power.
  int                    piece;                   // The entries that a zeroing_block zeroes in each range.
  int                    num_ranges;              // Components that are not interlaced are zeroed side by side.
  JitSize                range_length;
} Zeroing;

enum { TAKEN = 1 };

// Waves are too short to wait for one another in turn. So a worker watches the counts of this many, a thread to each,
// and a count is complete only after the one that is this many before it.
enum { WATCHED_WAVES = 4 };

// A thread polls so many times before it takes pieces. A block that has started claims its own much sooner.
enum { PATIENCE = 256 };

// PoCL 3.1 miscompiles barriers that only some blocks reach, so there a zeroing_block stays on, with an empty batch.
enum { ZEROING_BLOCKS_LEAVE = JIT_PTX_ARCHITECTURE != 0 };

typedef struct {
  bool is_zeroing_block;
  int  wave;
  int  zeroing_block, worker;  // Its number among those of its kind.
} Role;

JIT_INLINE Role RoleOfBlock(Zeroing c, int block) {
  const int  place = block - c.num_head, wave = place >> c.period_bits, phase = place - (wave << c.period_bits);
  const bool is_zeroing_block = place < 0 || phase < c.num_per_wave;
  const Role role             = {is_zeroing_block, place < 0 ? 0 : wave + is_zeroing_block,
                     place < 0 ? block : c.num_head + wave * c.num_per_wave + phase,
                                 place - (wave + 1) * c.num_per_wave};

  return role;
}

// One more than the last piece of a wave.
JIT_INLINE int WaveEnd(Zeroing c, int wave) { return c.num_head + wave * c.num_per_wave; }

JIT_INLINE bool IsComplete(Zeroing c, unsigned count) { return (count ^ c.sense) & SENSE_BIT; }

// Zeroes every `step`-th entry of a piece, from `first` on.
JIT_INLINE void ZeroPiece(Zeroing c, int piece, int first, int step) {
  const JitSize start = (JitSize)piece * c.piece, rest = c.range_length - start;
  const int     count = (int)(rest < 0 ? 0 : rest < c.piece ? rest : c.piece);

  _Pragma("unroll 1") for (int range = 0; range < c.num_ranges; range++) {
    JIT_GLOBAL CeedScalar *entries = c.v + range * c.range_length + start;

    _Pragma("unroll 2") for (int i = first; i < count; i += step) JitStoreZero(entries + i);
  }
}

// Each piece adds one to its wave's count, and the last makes up the rest of 2^31.
JIT_INLINE void ReleasePiece(Zeroing c, int wave, int piece) {
  const int num_others = (wave ? c.num_per_wave : c.num_head) - 1;

  JitFence();
  JitCounterAdd(c.counts + wave, piece + 1 == WaveEnd(c, wave) ? SENSE_BIT - num_others : 1);
}

// One thread does a piece, unless it is claimed. All earlier pieces must be, so that the wait here ends.
JIT_INLINE void TakePiece(Zeroing c, int wave, int piece) {
  if (!JitCounterReplace(c.claims + piece, c.sense, c.sense + TAKEN)) return;
  ZeroPiece(c, piece, 0, 1);
  while (wave >= WATCHED_WAVES && !IsComplete(c, JitPoll(c.counts + wave - WATCHED_WAVES))) continue;
  ReleasePiece(c, wave, piece);
}

// Waits for a wave's count, of which `count` is an earlier reading.
JIT_INLINE void AwaitWave(Zeroing c, int wave, unsigned count) {
  _Pragma("unroll 1") for (int piece = -PATIENCE, its_wave = 0; !IsComplete(c, count);) {
    if (its_wave <= wave) {
      if (piece >= 0) TakePiece(c, its_wave, piece);
      its_wave += ++piece == WaveEnd(c, its_wave);
    }
    count = JitPoll(c.counts + wave);
  }
}

// A zeroing_block's claim fails if another thread has taken its piece. Either way the counter ends up flipped, and no
// more.
JIT_INLINE bool ClaimPiece(Zeroing c, int piece) {
  if (!(JitCounterFetchAdd(c.claims + piece, SENSE_BIT) & TAKEN)) return true;
  JitCounterAdd(c.claims + piece, -TAKEN);
  return false;
}

// A zeroing_block's work. All threads of all blocks call this first, while shared memory is free.
JIT_INLINE void RunZeroingBlock(Zeroing c, Role role, JIT_SHARED CeedScalar *s_is_ours) {
  const int earlier     = role.wave - WATCHED_WAVES;
  unsigned  count       = 0;
  bool      has_claimed = false;

  if (ZEROING_BLOCKS_LEAVE && !role.is_zeroing_block) return;
  if (role.is_zeroing_block && JIT_THREAD == 0) {
    if (earlier >= 0) count = JitPoll(c.counts + earlier);
    *s_is_ours = has_claimed = ClaimPiece(c, role.zeroing_block);
  }
  JIT_BARRIER();
  if (role.is_zeroing_block && *s_is_ours != 0) ZeroPiece(c, role.zeroing_block, JIT_THREAD, c.num_threads);
  JitGlobalBarrier();
  if (!has_claimed) return;
  if (earlier >= 0) AwaitWave(c, earlier, count);
  ReleasePiece(c, role.wave, role.zeroing_block);
}

JIT_INLINE Batch BatchOfRole(Role role, int size, int num_threads, Mesh mesh) {
  const Batch empty = {size, num_threads, 0, 0, mesh};

  if (!ZEROING_BLOCKS_LEAVE && role.is_zeroing_block) return empty;
  return BatchOfBlock(role.worker, size, num_threads, mesh);
}

// The wave whose count this thread of a worker watches; negative if there is none. The last threads watch, since
// they have the least other work.
JIT_INLINE int WatchedWave(Zeroing c, Role role) {
  const int back = c.num_threads - 1 - JIT_THREAD;

  return back < WATCHED_WAVES && c.num_head && (ZEROING_BLOCKS_LEAVE || !role.is_zeroing_block) ? role.wave - back : -1;
}

// A first look, which the worker takes early so as not to wait for the load.
JIT_INLINE unsigned PeekAtZeroing(Zeroing c, Role role) {
  return WatchedWave(c, role) >= 0 ? JitPoll(c.counts + WatchedWave(c, role)) : 0;
}

// A barrier, after which the output is zero as far as the worker needs.
JIT_INLINE void AwaitZeroing(Zeroing c, Role role, unsigned first_look) {
  if (WatchedWave(c, role) >= 0) {
    AwaitWave(c, WatchedWave(c, role), first_look);
    JitAcquire();
  }
  JitGlobalBarrier();
}
