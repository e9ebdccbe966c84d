// In-kernel zeroing: the kernel that adds to an output zeroes it, just ahead of the elements. The zeros are then still
// in L2 when the atomicAdds arrive, so each entry crosses the memory bus once and not three times, and a launch is
// saved.
//
// Some thread blocks are zeroing blocks (Z), each of which zeroes the next piece of the output; the rest are workers:
//   | head: Z of wave 0 | Z of wave 1, workers of wave 0 | Z of wave 2, workers of wave 1 | ...
// A wave's workers add only to what its own and earlier zeroing blocks have zeroed, and wait for that.
//
// Devices start blocks in about this order, but none promises to. So in the strict form a piece is claimed before it is
// zeroed, and a thread that has waited long takes the unclaimed pieces that it needs. Every wait is then for a block
// that is running, and ends with an acquire. That form costs registers, and its acquire empties the L1 cache, so a
// device with DeviceLimits.orders_blocks does without both.
//
// The counters need no reset between launches. As in a sense-reversing barrier, each launch adds 2^31 in all to each
// of them, so its top bit flips with the last addition.
#pragma once

#include "jit-source/fused/batch.h"

#define SENSE_BIT 0x80000000u

typedef JIT_GLOBAL volatile unsigned *Counter;

typedef struct JIT_BY_VALUE {
  int                    num_threads;
  bool                   is_strict;  // A literal.
  JIT_GLOBAL CeedScalar *v;
  Counter                counts;  // For each wave, the number of its pieces that are zero.
  Counter                claims;  // For each piece. Its zeroing block flips it; a thread that comes earlier adds TAKEN.
  unsigned               sense;   // What all counters' top bit is before the launch.
  int                    num_head, num_per_wave;  // Numbers of zeroing blocks; zero if the launch only adds.
  int                    period_bits;             // A wave's blocks, of both kinds, number 2 to this power.
  int                    piece;                   // The entries that a zeroing block zeroes in each range.
  int                    num_ranges;              // Components that are not interlaced are zeroed side by side.
  JitSize                range_length;
} Zeroing;

enum { TAKEN = 1 };

// A chain of waits through every wave would serialise the grid. So wave w completes only after wave w - WATCHED_WAVES,
// and a worker watches the last WATCHED_WAVES counts, with a thread for each.
enum { WATCHED_WAVES = 4 };

// A thread polls this many times before it takes pieces. A block that has started claims its own much sooner.
enum { PATIENCE = 256 };

// PoCL 3.1 miscompiles barriers that only some blocks reach, so there a zeroing block stays on, with an empty batch.
enum { ZEROING_BLOCKS_LEAVE = JIT_PTX_ARCHITECTURE != 0 };

typedef struct JIT_BY_VALUE {
  bool is_zeroing_block;
  int  wave;
  int  zeroing_block, worker;  // The block's number among the blocks of its kind.
} Role;

JIT_INLINE Role RoleOfBlock(Zeroing zeroing, int block) {
  const int place = block - zeroing.num_head, wave = place >> zeroing.period_bits,
            phase             = place - (wave << zeroing.period_bits);
  const bool is_zeroing_block = place < 0 || phase < zeroing.num_per_wave;
  const Role role             = {is_zeroing_block, place < 0 ? 0 : wave + is_zeroing_block,
                     place < 0 ? block : zeroing.num_head + wave * zeroing.num_per_wave + phase,
                                 place - (wave + 1) * zeroing.num_per_wave};

  return role;
}

// One more than the last piece of a wave.
JIT_INLINE int WaveEnd(Zeroing zeroing, int wave) { return zeroing.num_head + wave * zeroing.num_per_wave; }

JIT_INLINE bool IsComplete(Zeroing zeroing, unsigned count) { return (count ^ zeroing.sense) & SENSE_BIT; }

// Zeroes every `step`-th entry of a piece, from `first` on.
JIT_INLINE void ZeroPiece(Zeroing zeroing, int piece, int first, int step) {
  const JitSize start = (JitSize)piece * zeroing.piece, rest = zeroing.range_length - start;
  const int     count = (int)(rest < 0 ? 0 : rest < zeroing.piece ? rest : zeroing.piece);

  JIT_ROLLED for (int range = 0; range < zeroing.num_ranges; range++) {
    JIT_GLOBAL CeedScalar *entries = zeroing.v + range * zeroing.range_length + start;

    _Pragma("unroll 2") for (int i = first; i < count; i += step) JitStoreZero(entries + i);
  }
}

// Prefetches into L2 the piece of an input that has the output's restriction, for the workers of the block's wave.
JIT_INLINE void PrefetchPiece(Zeroing zeroing, Role role, JIT_GLOBAL const CeedScalar *u) {
  const JitSize start = (JitSize)role.zeroing_block * zeroing.piece, rest = zeroing.range_length - start;

  if (!role.is_zeroing_block || JIT_THREAD >= zeroing.num_ranges || rest <= 0) return;
  JitPrefetchRange(u + JIT_THREAD * zeroing.range_length + start,
                   (int)((rest < zeroing.piece ? rest : zeroing.piece) * sizeof *u));
}

// Each piece adds one to its wave's count, and the last makes up the rest of 2^31.
JIT_INLINE void ReleasePiece(Zeroing zeroing, int wave, int piece) {
  const int num_others = (wave ? zeroing.num_per_wave : zeroing.num_head) - 1;

  JitFence();
  JitCounterAdd(zeroing.counts + wave, piece + 1 == WaveEnd(zeroing, wave) ? SENSE_BIT - num_others : 1);
}

// One thread zeroes a piece, unless it is claimed. All earlier pieces must be claimed, so that the wait here ends.
JIT_INLINE void TakePiece(Zeroing zeroing, int wave, int piece) {
  if (!JitCounterReplace(zeroing.claims + piece, zeroing.sense, zeroing.sense + TAKEN)) return;
  ZeroPiece(zeroing, piece, 0, 1);
  while (wave >= WATCHED_WAVES && !IsComplete(zeroing, JitPoll(zeroing.counts + wave - WATCHED_WAVES))) continue;
  ReleasePiece(zeroing, wave, piece);
}

// Waits for a wave's count, of which `count` is an earlier reading.
JIT_INLINE void AwaitWave(Zeroing zeroing, int wave, unsigned count) {
  JIT_ROLLED for (int piece = -PATIENCE, its_wave = 0; !IsComplete(zeroing, count);) {
    if (zeroing.is_strict && its_wave <= wave) {
      if (piece >= 0) TakePiece(zeroing, its_wave, piece);
      its_wave += ++piece == WaveEnd(zeroing, its_wave);
    }
    count = JitPoll(zeroing.counts + wave);
  }
}

// Claims a zeroing block's own piece, which fails if a waiting thread has taken it. Either way the counter ends with
// its top bit flipped and no other change.
JIT_INLINE bool ClaimPiece(Zeroing zeroing, int piece) {
  if (!zeroing.is_strict || !(JitCounterFetchAdd(zeroing.claims + piece, SENSE_BIT) & TAKEN)) return true;
  JitCounterAdd(zeroing.claims + piece, -TAKEN);
  return false;
}

// Does a zeroing block's work. All threads of all blocks call this first, while shared memory is free.
JIT_INLINE void RunZeroingBlock(Zeroing zeroing, Role role, JIT_SHARED CeedScalar *s_is_ours) {
  const int earlier     = role.wave - WATCHED_WAVES;
  unsigned  count       = 0;
  bool      has_claimed = false;

  if (ZEROING_BLOCKS_LEAVE && !role.is_zeroing_block) return;
  if (role.is_zeroing_block && JIT_THREAD == 0) {
    if (earlier >= 0) count = JitPoll(zeroing.counts + earlier);
    *s_is_ours = has_claimed = ClaimPiece(zeroing, role.zeroing_block);
  }
  JIT_BARRIER();
  if (role.is_zeroing_block && *s_is_ours != 0) ZeroPiece(zeroing, role.zeroing_block, JIT_THREAD, zeroing.num_threads);
  JitGlobalBarrier();
  if (!has_claimed) return;
  if (earlier >= 0) AwaitWave(zeroing, earlier, count);
  ReleasePiece(zeroing, role.wave, role.zeroing_block);
}

JIT_INLINE Batch BatchOfRole(Role role, int size, int num_threads, Mesh mesh) {
  const Batch empty = {size, num_threads, 0, 0, mesh};

  if (!ZEROING_BLOCKS_LEAVE && role.is_zeroing_block) return empty;
  return BatchOfBlock(role.worker, size, num_threads, mesh);
}

// The wave whose count this thread of a worker watches; negative if there is none. The last threads watch, since
// they have the least other work.
JIT_INLINE int WatchedWave(Zeroing zeroing, Role role) {
  const int back = zeroing.num_threads - 1 - JIT_THREAD;

  return back < WATCHED_WAVES && zeroing.num_head && (ZEROING_BLOCKS_LEAVE || !role.is_zeroing_block) ? role.wave - back
                                                                                                      : -1;
}

// Reads the watched count early, so that the worker need not wait for the load in AwaitZeroing.
JIT_INLINE unsigned PeekAtZeroing(Zeroing zeroing, Role role) {
  return WatchedWave(zeroing, role) >= 0 ? JitPoll(zeroing.counts + WatchedWave(zeroing, role)) : 0;
}

// A barrier, after which the output is zero as far as the worker needs.
JIT_INLINE void AwaitZeroing(Zeroing zeroing, Role role, unsigned first_look) {
  if (WatchedWave(zeroing, role) >= 0) {
    AwaitWave(zeroing, WatchedWave(zeroing, role), first_look);
    if (zeroing.is_strict) JitAcquire();
  }
  JitGlobalBarrier();
}
