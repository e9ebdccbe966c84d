# The library's own objects, linked so that faults.c stands in front of their allocations and their driver.
add_library(ceed_with_faults STATIC $<TARGET_OBJECTS:ceed> faults.c mock_driver.c)
target_include_directories(ceed_with_faults PUBLIC .. $<TARGET_PROPERTY:ceed,INCLUDE_DIRECTORIES>)
target_link_libraries(ceed_with_faults PUBLIC $<TARGET_PROPERTY:ceed,LINK_LIBRARIES>)
foreach(function malloc calloc realloc strdup posix_memalign free ResourceParse)
  target_link_options(ceed_with_faults PUBLIC LINKER:--wrap=${function})
endforeach()

# The harness is compiled again, because test_support brings the shared library with it.
add_executable(failure main.c arguments.c arguments_data.c arguments_physics.c limits.c programs.c survival.c
                       ../support/test.c ../support/small_operator.c)
target_compile_definitions(failure PRIVATE TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests"
                                           HAS_CXX_COMPILER=$<BOOL:${CMAKE_CXX_COMPILER}>)
target_compile_options(failure PRIVATE -O0)  # The tables of calls are long, and run in no time.
target_link_libraries(failure PRIVATE ceed_with_faults)
foreach(resource /cpu/self/memcheck/serial /cpu/self /cpu/self:threads=2 /gpu/mock/gen /gpu/mock/shared /gpu/mock/ref
                 /gpu/cuda /gpu/hip)
  sumac_add_test(failure ${resource} failure ${resource})
endforeach()
# The mock needs no device. Only its quickest resource joins the host tests, which CI runs once for each build.
set_tests_properties(failure/gpu/mock/ref PROPERTIES LABELS host)
set_tests_properties(failure/gpu/mock/gen failure/gpu/mock/shared PROPERTIES LABELS compile)

add_executable(failure-large large.c)
target_link_libraries(failure-large PRIVATE test_support)
foreach(resource /gpu/cuda /gpu/cuda/shared /gpu/cuda/ref /gpu/hip)
  sumac_add_test(failure-large ${resource} failure-large ${resource})
endforeach()
