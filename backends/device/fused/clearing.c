#include "backends/device/fused/clearing.h"

#include <stdlib.h>
#include <string.h>

// The parameters, in the order of ClearingDeclare.
enum { COUNTERS, SENSE, FIRST_CLAIM, NUM_HEAD, NUM_PER_WAVE, PERIOD_BITS, PIECE };

// About this many entries for each thread of a clearer make it no slower than a worker.
enum { ENTRIES_PER_THREAD = 64, PIECE_ALIGNMENT = 32 };

// The device holds about this many waves at once. With fewer, zeros leave the cache before they are needed.
enum { RESIDENT_WAVES = 5 };

// Components that each fill a part of the vector are reached side by side, so they are zeroed side by side.
static CeedInt NumSlabs(CeedElemRestriction rstr) {
  const CeedSize stride = RestrictionComponentStride(rstr);

  return stride > 1 && stride * rstr->num_comp == rstr->l_size ? rstr->num_comp : 1;
}

static bool IsSetTo(const char *value) {
  const char *setting = getenv("SUMAC_KERNEL_ZEROING");

  return setting && !strcmp(setting, value);
}

bool ClearingIsAvailable(Ceed ceed) { return DeviceLimitsOf(ceed)->blocks_can_wait && !IsSetTo("0"); }

void ClearingDeclare(Clearing *clearing, const Evaluation *channel, Signature *signature) {
  static const char *const numbers[] = {"sense", "first_claim", "num_head", "num_per_wave", "period_bits", "piece"};

  clearing->channel        = channel;
  clearing->first_position = SignatureAdd(signature, MemoryArgument(NULL), "JIT_GLOBAL unsigned *counters");
  for (int i = 0; i < COUNT_OF(numbers); i++) SignatureAdd(signature, IntArgument(0), "int %s", numbers[i]);
  SignatureAdd(signature, SizeArgument(channel->rstr->l_size / NumSlabs(channel->rstr)), "JitSize slab_length");
}

// One more than the last entry of a slab that the first `num_visits` elements touch.
static CeedSize Reach(CeedElemRestriction rstr, const ElementOrder *route, CeedSize num_visits) {
  const CeedSize last_comp = NumSlabs(rstr) > 1 ? 0 : (rstr->num_comp - 1) * (CeedSize)rstr->comp_stride;

  return ElementOrderMaxOffset(route, SizeMin(num_visits, rstr->num_elem)) + last_comp + 1;
}

// How much the head must clear, if each later wave clears `step` more. With nodes in no order, it is all of the slab.
static CeedSize HeadLength(CeedElemRestriction rstr, const ElementOrder *route, int num_waves, CeedSize wave_size,
                           CeedSize step) {
  CeedSize head = SizeMax(rstr->l_size / NumSlabs(rstr) - num_waves * step, 1);

  for (int wave = 0; wave < num_waves; wave++) {
    head = SizeMax(head, Reach(rstr, route, (wave + 1) * wave_size) - wave * step);
  }
  return head;
}

// As in Clearing of jit-source/clearing.h.
typedef struct {
  int      period_bits;
  CeedSize num_clearers, piece;
} Wave;

// Spreads the clearers evenly among the workers. If all workers are resident at once, the head does all the clearing.
static Wave ChooseWave(CeedSize slab_length, CeedSize usual_piece, CeedSize num_workers, int num_resident) {
  const bool is_single = num_workers <= num_resident;
  Wave       wave      = {.period_bits = 2, .piece = usual_piece / 2 + 1};

  while (1 << wave.period_bits < (is_single ? num_workers : num_resident / RESIDENT_WAVES)) wave.period_bits++;
  if (is_single) return wave;
  const CeedSize period = (CeedSize)1 << wave.period_bits, total = DivideUp(slab_length, usual_piece);

  wave.num_clearers = SizeMin(DivideUp(period * total, num_workers + total), period / 2);
  wave.piece = SizeMin(DivideUp(DivideUp(slab_length * (period - wave.num_clearers), num_workers), wave.num_clearers),
                       64 * usual_piece);
  return wave;
}

static CeedSize NumClearers(const Clearing *clearing) {
  return clearing->num_head + (CeedSize)clearing->num_per_wave * clearing->num_waves;
}

// The counts of the waves come first, and then the claims. The zeros are uploaded, because a capture would record
// DeviceZero and not run it.
static int CreateCounters(Clearing *clearing, Ceed ceed, Signature *signature) {
  const int first_claim = clearing->num_waves + 1;
  uint32_t *zeros;

  CEED_CALL(CEED_NEW(ceed, first_claim + NumClearers(clearing), &zeros));
  clearing->counter_bytes = (first_claim + NumClearers(clearing)) * sizeof *zeros;
  const int err           = DeviceUpload(ceed, zeros, clearing->counter_bytes, &clearing->counters);

  free(zeros);
  SignatureSet(signature, clearing->first_position + FIRST_CLAIM, IntArgument(first_claim));
  return err;
}

int ClearingArrange(Clearing *clearing, Ceed ceed, const ElementOrder *route, Signature *signature, int batch_size,
                    int num_threads, int num_resident) {
  const CeedElemRestriction rstr        = clearing->channel->rstr;
  const CeedSize            slab_length = rstr->l_size / NumSlabs(rstr);
  const Wave                wave  = ChooseWave(slab_length, DivideUp(num_threads * ENTRIES_PER_THREAD, NumSlabs(rstr)),
                                               DivideUp(rstr->num_elem, batch_size), num_resident);
  const CeedSize            piece = RoundUp(wave.piece, PIECE_ALIGNMENT),
                 wave_size        = (((CeedSize)1 << wave.period_bits) - wave.num_clearers) * batch_size;

  clearing->num_per_wave = (int)wave.num_clearers;
  clearing->num_waves    = (int)DivideUp(rstr->num_elem, wave_size);
  clearing->num_head =
      (int)DivideUp(HeadLength(rstr, route, clearing->num_waves, wave_size, wave.num_clearers * piece), piece);
  SignatureSet(signature, clearing->first_position + PERIOD_BITS, IntArgument(wave.period_bits));
  SignatureSet(signature, clearing->first_position + PIECE, IntArgument((int32_t)piece));
  return CreateCounters(clearing, ceed, signature);
}

void EmitClearing(Text *source, const Clearing *clearing, int num_threads) {
  Emit(source,
       "const Clearing clearing = {%d, out%d, counters, counters + first_claim, sense ? SENSE_BIT : 0, num_head, "
       "num_per_wave, period_bits, piece, %d, slab_length};",
       num_threads, clearing->channel->vector, NumSlabs(clearing->channel->rstr));
  Emit(source, "const Role role = RoleOfBlock(clearing, %s);",
       IsSetTo("reversed") ? "JIT_NUM_BLOCKS - 1 - JIT_BLOCK" : "JIT_BLOCK");
  Emit(source, "ClearPiece(clearing, role, s_memory);");
  Emit(source, "if (CLEARERS_LEAVE && role.is_clearer) return;");
}

// A graph replays a launch with the same arguments, and so with the same sense. Captured launches therefore have
// counters of their own, which the graph resets. Keeping the sense on the device would slow every launch by over 1%.
int ClearingLaunch(Clearing *clearing, Ceed ceed, bool clears, Signature *signature, Kernel *kernel, Grid grid,
                   const Operands *operands) {
  const bool is_captured = clears && DeviceIsRecording(ceed);
  const int  first       = clearing->first_position;

  if (is_captured) {
    if (!clearing->captured_counters)
      CEED_CALL(DeviceAllocate(ceed, clearing->counter_bytes, &clearing->captured_counters));
    CEED_CALL(DeviceZero(ceed, clearing->captured_counters, clearing->counter_bytes));
  }
  SignatureSet(signature, first + COUNTERS,
               MemoryArgument(is_captured ? clearing->captured_counters : clearing->counters));
  SignatureSet(signature, first + SENSE, IntArgument(!is_captured && clearing->sense));
  SignatureSet(signature, first + NUM_HEAD, IntArgument(clears ? clearing->num_head : 0));
  SignatureSet(signature, first + NUM_PER_WAVE, IntArgument(clears ? clearing->num_per_wave : 0));
  if (clears) grid.num_blocks += NumClearers(clearing);
  CEED_CALL(SignatureLaunch(signature, kernel, grid, operands));
  if (clears && !is_captured) clearing->sense = !clearing->sense;
  return CEED_ERROR_SUCCESS;
}

void ClearingFree(Clearing *clearing, Ceed ceed) {
  DeviceFree(ceed, clearing->counters);
  DeviceFree(ceed, clearing->captured_counters);
}
