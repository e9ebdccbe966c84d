#include "backends/device/fused/scatter/zeroing.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/graph.h"

// The kernel's zeroing parameters, in the order of KernelZeroingDeclare.
enum { COUNTERS, SENSE, FIRST_CLAIM, NUM_HEAD, NUM_PER_WAVE, PERIOD_BITS, PIECE };

// Pieces start at multiples of this many entries, so that no two share a cache line.
enum { PIECE_ALIGNMENT = 32 };

// The component ranges of the vector. Elements advance through all ranges together, so each piece zeroes a part of
// every range.
static CeedInt NumRanges(CeedElemRestriction rstr) {
  const CeedSize stride = RestrictionComponentStride(rstr);

  return stride > 1 && stride * rstr->num_comp == rstr->l_size ? rstr->num_comp : 1;
}

static bool IsSetTo(const char *value) {
  const char *setting = getenv("SUMAC_KERNEL_ZEROING");

  return setting && !strcmp(setting, value);
}

bool KernelZeroingIsAvailable(Ceed ceed) { return DeviceLimitsOf(ceed)->blocks_can_wait && !IsSetTo("0"); }

void KernelZeroingDeclare(KernelZeroing *zeroing, const Evaluation *eval, Signature *signature) {
  static const char *const numbers[] = {"sense", "first_claim", "num_head", "num_per_wave", "period_bits", "piece"};

  zeroing->eval           = eval;
  zeroing->first_position = SignatureAdd(signature, MemoryArgument(NULL), "JIT_GLOBAL unsigned *counters");
  for (int i = 0; i < COUNT_OF(numbers); i++) SignatureAdd(signature, IntArgument(0), "int %s", numbers[i]);
  SignatureAdd(signature, SizeArgument(eval->rstr->l_size / NumRanges(eval->rstr)), "JitSize range_length");
}

// One more than the last entry of a range that the first `count` elements touch.
static CeedSize Reach(CeedElemRestriction rstr, const ElementOrder *element_order, CeedSize count) {
  const CeedSize last_comp = NumRanges(rstr) > 1 ? 0 : (rstr->num_comp - 1) * (CeedSize)rstr->comp_stride;

  return ElementOrderMaxOffset(element_order, SizeMin(count, rstr->num_elem)) + last_comp + 1;
}

// How many entries of a range the head must zero, if each later wave zeroes `step` more. With nodes in no order, the
// head zeroes the whole range.
static CeedSize HeadLength(CeedElemRestriction rstr, const ElementOrder *element_order, int num_waves,
                           CeedSize wave_size, CeedSize step) {
  CeedSize head = SizeMax(rstr->l_size / NumRanges(rstr) - num_waves * step, 1);

  for (int wave = 0; wave < num_waves; wave++) {
    head = SizeMax(head, Reach(rstr, element_order, (wave + 1) * wave_size) - wave * step);
  }
  return head;
}

// The shape of a wave; Zeroing in jit-source/fused/zeroing.h explains the members.
typedef struct {
  int      period_bits;
  CeedSize num_zeroing_blocks, piece;
} Wave;

// Spreads the zeroing blocks evenly among the workers. If all workers are resident at once, the head does all the
// zeroing.
static Wave ChooseWave(const ZeroingTuning *tuning, CeedSize range_length, CeedSize usual_piece, CeedSize num_workers,
                       int num_resident) {
  const bool is_single = num_workers <= num_resident;
  Wave       wave      = {.period_bits = 2, .piece = usual_piece / 2 + 1};

  while (1 << wave.period_bits < (is_single ? num_workers : num_resident / tuning->resident_waves)) wave.period_bits++;
  if (is_single) return wave;
  const CeedSize period = (CeedSize)1 << wave.period_bits, total = DivideUp(range_length, usual_piece);

  wave.num_zeroing_blocks = SizeMin(DivideUp(period * total, num_workers + total), period / 2);
  wave.piece              = SizeMin(
                   DivideUp(DivideUp(range_length * (period - wave.num_zeroing_blocks), num_workers), wave.num_zeroing_blocks),
                   tuning->max_piece_factor * usual_piece);
  return wave;
}

static CeedSize NumZeroingBlocks(const KernelZeroing *zeroing) {
  return zeroing->num_head + (CeedSize)zeroing->num_per_wave * zeroing->num_waves;
}

// The counts of the waves come first, and then the claims. The zeros are uploaded, because a capture would record
// DeviceZero and not run it.
static int CreateCounters(KernelZeroing *zeroing, Ceed ceed, Signature *signature) {
  const int first_claim = zeroing->num_waves + 1;
  uint32_t *zeros;

  CEED_CALL(CEED_NEW(ceed, first_claim + NumZeroingBlocks(zeroing), &zeros));
  zeroing->counter_bytes = (first_claim + NumZeroingBlocks(zeroing)) * sizeof *zeros;
  const int err          = DeviceUpload(ceed, zeros, zeroing->counter_bytes, &zeroing->counters);

  free(zeros);
  SignatureSet(signature, zeroing->first_position + FIRST_CLAIM, IntArgument(first_claim));
  return err;
}

int KernelZeroingArrange(KernelZeroing *zeroing, Ceed ceed, const ElementOrder *element_order, Signature *signature,
                         int batch_size, int num_threads, int num_resident) {
  const ZeroingTuning      *tuning       = &DeviceTuningOf(ceed)->zeroing;
  const CeedElemRestriction rstr         = zeroing->eval->rstr;
  const CeedSize            range_length = rstr->l_size / NumRanges(rstr);
  const Wave                wave =
      ChooseWave(tuning, range_length, DivideUp(num_threads * tuning->entries_per_thread, NumRanges(rstr)),
                 DivideUp(rstr->num_elem, batch_size), num_resident);
  const CeedSize piece     = RoundUp(wave.piece, PIECE_ALIGNMENT),
                 wave_size = (((CeedSize)1 << wave.period_bits) - wave.num_zeroing_blocks) * batch_size;

  zeroing->num_per_wave = (int)wave.num_zeroing_blocks;
  zeroing->num_waves    = (int)DivideUp(rstr->num_elem, wave_size);
  zeroing->num_head     = (int)DivideUp(
          HeadLength(rstr, element_order, zeroing->num_waves, wave_size, wave.num_zeroing_blocks * piece), piece);
  SignatureSet(signature, zeroing->first_position + PERIOD_BITS, IntArgument(wave.period_bits));
  SignatureSet(signature, zeroing->first_position + PIECE, IntArgument((int32_t)piece));
  return CreateCounters(zeroing, ceed, signature);
}

static bool IsStrict(Ceed ceed) {
  return !DeviceLimitsOf(ceed)->orders_blocks || IsSetTo("strict") || IsSetTo("reversed");
}

void EmitZeroing(Text *source, const KernelZeroing *zeroing, int num_threads, int input) {
  const CeedElemRestriction rstr = zeroing->eval->rstr;

  Emit(source,
       "const Zeroing zeroing = {/*num_threads=*/%d, /*is_strict=*/%d, /*v=*/out%d, /*counts=*/counters, "
       "/*claims=*/counters + first_claim, /*sense=*/sense ? SENSE_BIT : 0, /*num_head=*/num_head, "
       "/*num_per_wave=*/num_per_wave, "
       "/*period_bits=*/period_bits, /*piece=*/piece, /*num_ranges=*/%d, /*range_length=*/range_length};",
       num_threads, IsStrict(CeedOf(rstr)), zeroing->eval->vector, NumRanges(rstr));
  Emit(source, "const Role role = RoleOfBlock(zeroing, %s);",
       IsSetTo("reversed") ? "JIT_NUM_BLOCKS - 1 - JIT_BLOCK" : "JIT_BLOCK");
  if (input >= 0) Emit(source, "PrefetchPiece(zeroing, role, in%d);", input);
  Emit(source, "RunZeroingBlock(zeroing, role, s_memory);");
  Emit(source, "if (ZEROING_BLOCKS_LEAVE && role.is_zeroing_block) return;");
}

// A graph replays a launch with the same arguments, and so with the same sense. Captured launches therefore have
// counters of their own, which the graph resets. Keeping the sense on the device would slow every launch by over 1%.
int KernelZeroingLaunch(KernelZeroing *zeroing, Ceed ceed, bool zeroes, Signature *signature, Kernel *kernel, Grid grid,
                        const Operands *operands) {
  const bool is_captured = zeroes && (DeviceIsRecording(ceed) || GraphIsRecording(ceed));
  const int  first       = zeroing->first_position;

  if (is_captured) {
    if (!zeroing->captured_counters)
      CEED_CALL(DeviceAllocate(ceed, zeroing->counter_bytes, &zeroing->captured_counters));
    CEED_CALL(DeviceZero(ceed, zeroing->captured_counters, zeroing->counter_bytes));
  }
  SignatureSet(signature, first + COUNTERS,
               MemoryArgument(is_captured ? zeroing->captured_counters : zeroing->counters));
  SignatureSet(signature, first + SENSE, IntArgument(!is_captured && zeroing->sense));
  SignatureSet(signature, first + NUM_HEAD, IntArgument(zeroes ? zeroing->num_head : 0));
  SignatureSet(signature, first + NUM_PER_WAVE, IntArgument(zeroes ? zeroing->num_per_wave : 0));
  if (zeroes) grid.num_blocks += NumZeroingBlocks(zeroing);
  else GraphExpectSums(ceed, operands->outputs[zeroing->eval->vector].data);
  CEED_CALL(SignatureLaunch(signature, kernel, grid, operands));
  if (zeroes && !is_captured) zeroing->sense = !zeroing->sense;
  return CEED_ERROR_SUCCESS;
}

void KernelZeroingFree(KernelZeroing *zeroing, Ceed ceed) {
  DeviceFree(ceed, zeroing->counters);
  DeviceFree(ceed, zeroing->captured_counters);
}
