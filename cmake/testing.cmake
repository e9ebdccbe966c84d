# What the tests and the examples share: registering tests, and the optional C++ and Fortran compilers.
if(SUMAC_BUILD_TESTS)
  enable_testing()
endif()

include(CheckLanguage)
check_language(CXX)  # Only to know which tests can run.
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
endif()

# Adds the test <name><resource>, which runs the command that follows. The exit status 77 marks a skip.
# Its label says what it needs: host, opencl, gpu (CUDA or HIP hardware) or compile (only their compilers).
function(sumac_add_test name resource)
  if(resource MATCHES "^/gpu/opencl")
    set(label opencl)
  elseif(resource MATCHES "^/gpu.*:target=")
    set(label compile)
  elseif(resource MATCHES "^/gpu")
    set(label gpu)
  else()
    set(label host)
  endif()
  add_test(NAME ${name}${resource} COMMAND ${ARGN})
  set_tests_properties(${name}${resource} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77 TIMEOUT 1800
                       WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
                       ENVIRONMENT "SUMAC_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;CEED_CPU_JIT_CXX=${CMAKE_C_COMPILER}")
  if(label STREQUAL opencl)
    set_tests_properties(${name}${resource} PROPERTIES COST 100)  # Compiling kernels takes longest, so start early.
    # PoCL then compiles several times as fast, since it does not try to vectorise across threads.
    set_property(TEST ${name}${resource} APPEND PROPERTY ENVIRONMENT POCL_WORK_GROUP_METHOD=loops)
  endif()
endfunction()

# Stands in for a test that cannot be built here, so that the summary shows it as skipped.
function(sumac_skip_test name missing)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped for want of ${missing}")
  set_tests_properties(${name} PROPERTIES LABELS host SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# Adds a program whose source may use CEED_SCALAR_BYTES, as the kind of its reals, and SOURCE_DIR.
function(sumac_add_fortran_program name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ceed)
  target_compile_definitions(${name} PRIVATE CEED_SCALAR_BYTES=$<IF:$<BOOL:${SUMAC_SINGLE_PRECISION}>,4,8>
                                             SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  target_compile_options(${name} PRIVATE $<$<Fortran_COMPILER_ID:GNU>:-ffree-line-length-none>)
endfunction()
