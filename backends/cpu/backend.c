#include "backends/cpu/backend.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cpu/cpu.h"
#include "backends/cpu/packer.h"
#include "backends/cpu/plan.h"
#include "backends/cpu/standalone/basis.h"
#include "backends/cpu/standalone/qfunction.h"
#include "backends/cpu/standalone/restriction.h"
#include "backends/cpu/threads/threads.h"
#include "backends/cpu/threads/variables.h"
#include "backends/cpu/vector.h"
#include "backends/ref/plan.h"
#include "core/memory.h"

// The values of SUMAC_CPU_ISA, from the narrowest vectors to the widest.
static const char *const instruction_sets[] = {"baseline", "avx2", "avx512", "avx512-zen"};

// The best kernels that this processor can run, up to instruction_sets[cap].
static const Kernels *BestKernels(int cap) {
#ifdef SUMAC_HAS_X86_KERNELS
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");

  if (cap >= 2 && has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw")) {
    return cap >= 3 && __builtin_cpu_is("amd") ? &zen_kernels : &avx512_kernels;
  }
  if (cap >= 1 && has_avx2) return &avx2_kernels;
#endif
  return &baseline_kernels;
}

static int ChooseKernels(Ceed ceed, const Kernels **kernels) {
  const char *name = getenv("SUMAC_CPU_ISA");
  int         cap  = COUNT_OF(instruction_sets) - 1;

  while (name && *name && cap >= 0 && strcmp(name, instruction_sets[cap])) cap--;
  CEED_REQUIRE(ceed, cap >= 0, CEED_ERROR_MAJOR,
               "SUMAC_CPU_ISA is \"%s\"; it must be baseline, avx2, avx512 or avx512-zen", name);
  *kernels = BestKernels(cap);
  return CEED_ERROR_SUCCESS;
}

static int Open(Ceed ceed) {
  const int num_threads = ceed->settings.num_threads;
  Cpu      *cpu;

  CEED_CALL(CEED_NEW(ceed, 1, &cpu));
  ceed->backend_state = cpu;
  cpu->num_threads    = num_threads > 1 ? LimitThreads(num_threads) : 1;
  if (cpu->num_threads > 1) RetainThreads();
  CEED_CALL(ChooseKernels(ceed, &cpu->kernels));
  cpu->tuning = CpuTuningFor(cpu->kernels->name);
  return CEED_ERROR_SUCCESS;
}

static void Close(Ceed ceed) {
  if (CpuOf(ceed) && CpuOf(ceed)->num_threads > 1) ReleaseThreads();
  free(ceed->backend_state);
}

static const Planner *const planners[] = {&batched_planner, &ref_planner, NULL};

const Backend cpu_backend = {
    .side   = CEED_MEM_HOST,
    .open   = Open,
    .close  = Close,
    .vector = {.update = CpuUpdateVector, .reduce = CpuReduceVector},
    .packer = {.sample = CpuSample, .compress = CpuCompress, .narrow = CpuNarrow, .least_bytes = LEAST_PACKED_BYTES},
    .apply_restriction = CpuApplyRestriction,
    .apply_basis       = CpuApplyBasis,
    .apply_qfunction   = CpuApplyQFunction,
    .planners          = {planners, planners, planners, planners, planners},
};
