// Zeroing an output inside the kernel that adds to it, just ahead of the elements. The zeros are then still in the
// cache when the sums arrive, so each entry crosses the memory bus once and not three times, and a launch is saved.
//
// Some blocks of the grid are clearers, each of which zeroes the next piece of the output; the rest are workers:
//   | head: clearers of wave 0 | clearers of wave 1, workers of wave 0 | clearers of wave 2, workers of wave 1 | ...
// A wave's workers add only to what its own and earlier clearers have zeroed, and wait for that. Nothing waits for a
// later block, so this cannot deadlock on a device that starts blocks in order.
#pragma once

#include "jit-source/batch.h"

typedef struct {
  int                           num_threads;
  JIT_GLOBAL CeedScalar        *v;
  JIT_GLOBAL volatile unsigned *counts;  // For each wave: the clearers' threads that have finished, over all launches.
  int                           launch;  // Counts from 1, and may wrap around.
  int                           num_head, num_per_wave;  // Of clearers. Both are zero if the launch only adds.
  int                           period_bits;             // A wave's blocks, clearers included, number 2 to this power.
  int                           piece;                   // The entries that a clearer zeroes in each slab.
  int                           num_slabs;               // Components that are not interlaced are zeroed side by side.
  JitSize                       slab_length;
} Clearing;

typedef struct {
  bool is_clearer;
  int  wave;
  int  clearer, worker;  // Its number among those of its kind.
} Role;

JIT_INLINE Role RoleOfBlock(Clearing c) {
  const int  place = JIT_BLOCK - c.num_head, wave = place >> c.period_bits, phase = place - (wave << c.period_bits);
  const bool is_clearer = place < 0 || phase < c.num_per_wave;
  const Role role       = {is_clearer, place < 0 ? 0 : wave + is_clearer,
                     place < 0 ? JIT_BLOCK : c.num_head + wave * c.num_per_wave + phase,
                           place - (wave + 1) * c.num_per_wave};

  return role;
}

// Waves are too short to wait for one another in turn. So a worker watches the counts of this many, a thread to each,
// and a count is complete only after the one that is this many before it.
enum { WATCHED_WAVES = 4 };

JIT_INLINE bool Watches(Clearing c, int wave) { return JIT_THREAD < WATCHED_WAVES && JIT_THREAD <= wave && c.num_head; }

// A first look, which the caller takes early so as not to wait for the load.
JIT_INLINE unsigned PeekAtClearing(Clearing c, int wave) {
  return Watches(c, wave) ? JitPoll(c.counts + wave - JIT_THREAD) : 0;
}

JIT_INLINE void AwaitCount(Clearing c, int wave, unsigned count) {
  while (count != (unsigned)c.launch * (wave ? c.num_per_wave : c.num_head) * c.num_threads)
    count = JitPoll(c.counts + wave);
}

// After this and a barrier, the output is zero as far as `wave` needs. No fence is needed, since atomic sums act in the
// cache that the clearers have flushed their zeros to.
JIT_INLINE void AwaitClearing(Clearing c, int wave, unsigned first_look) {
  if (Watches(c, wave)) AwaitCount(c, wave - JIT_THREAD, first_look);
}

JIT_INLINE void ClearPiece(Clearing c, Role role) {
  const JitSize start = (JitSize)role.clearer * c.piece, rest = c.slab_length - start;
  const int     count = (int)(rest < 0 ? 0 : rest < c.piece ? rest : c.piece), earlier = role.wave - WATCHED_WAVES;

  for (int slab = 0; slab < c.num_slabs; slab++) {
    JIT_GLOBAL CeedScalar *piece = c.v + slab * c.slab_length + start;

    _Pragma("unroll 2") for (int i = JIT_THREAD; i < count; i += c.num_threads) piece[i] = 0;
  }
  if (earlier >= 0 && JIT_THREAD == 0) AwaitCount(c, earlier, JitPoll(c.counts + earlier));
  JitFence();
  JitAtomicIncrement(c.counts + role.wave);
}

// PoCL 3.1 miscompiles barriers that only some blocks reach, so there a clearer stays on, with an empty batch.
enum { CLEARERS_LEAVE = JIT_PTX_ARCHITECTURE != 0 };

JIT_INLINE Batch BatchOfRole(Role role, int size, int num_threads, Mesh mesh) {
  const Batch empty = {size, num_threads, 0, 0, mesh};

  if (!CLEARERS_LEAVE && role.is_clearer) return empty;
  return BatchOfBlock(role.worker, size, num_threads, mesh);
}

// The wave whose zeros the block's batch needs; a clearer's needs none.
JIT_INLINE int AwaitedWave(Role role) { return !CLEARERS_LEAVE && role.is_clearer ? -1 : role.wave; }
