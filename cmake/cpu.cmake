# The tuned host backend.
option(SUMAC_OPENMP "Let the CPU backend start threads; they need no OpenMP" ON)

file(GLOB_RECURSE cpu_sources CONFIGURE_DEPENDS backends/cpu/*.c)
list(FILTER cpu_sources EXCLUDE REGEX "/kernels/[^/]*$")
set(kernels ${PROJECT_SOURCE_DIR}/backends/cpu/kernels)
set(kernel_sources ${kernels}/baseline.c)

# On x86-64 the kernels are compiled again for each wider instruction set, and CeedInit picks one.
include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" SUMAC_TARGETS_X86_64)
if(SUMAC_TARGETS_X86_64)
  list(APPEND kernel_sources ${kernels}/avx2.c ${kernels}/avx512.c ${kernels}/zen.c)
  set_property(SOURCE ${kernels}/avx2.c PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE ${kernels}/avx512.c ${kernels}/zen.c
               PROPERTY COMPILE_OPTIONS -mavx512f -mavx512dq -mavx512vl -mavx512bw -mfma -mprefer-vector-width=512)
  set_property(SOURCE backends/cpu/backend.c APPEND PROPERTY COMPILE_DEFINITIONS SUMAC_HAS_X86_KERNELS)
  # Skylake and its heirs do not cache decoded code in which a jump crosses a 32-byte boundary.
  include(CheckCCompilerFlag)
  set(align_jumps -mbranches-within-32B-boundaries)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set(align_jumps -Wa,${align_jumps})
  endif()
  check_c_compiler_flag(${align_jumps} SUMAC_CAN_ALIGN_JUMPS)
  if(SUMAC_CAN_ALIGN_JUMPS)
    set_property(SOURCE ${cpu_sources} ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS ${align_jumps})
  endif()
endif()
set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=fast)
set_property(SOURCE ${kernel_sources} backends/cpu/vector.c APPEND PROPERTY COMPILE_OPTIONS -fopenmp-simd)
if(SUMAC_SANITIZE)  # Checked loops cannot be vectorised, and Clang warns of each.
  set_property(SOURCE ${kernel_sources} backends/cpu/vector.c APPEND PROPERTY COMPILE_OPTIONS
               $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
endif()
target_sources(ceed PRIVATE ${cpu_sources} ${kernel_sources})

set_property(SOURCE backends/cpu/threads/threads.c APPEND PROPERTY COMPILE_DEFINITIONS
             SUMAC_STARTS_THREADS=$<BOOL:${SUMAC_OPENMP}>)
