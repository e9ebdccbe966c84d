file(GLOB case_sources CONFIGURE_DEPENDS cases/*.c)
add_library(bench_cases STATIC actions.c measure.c mesh.c operators.c spaces.c support.c table.c ${case_sources})
target_link_libraries(bench_cases PUBLIC ceed m)
# A group of cases takes only some of the QFunctions in a header.
set_source_files_properties(${case_sources} derivatives.c PROPERTIES COMPILE_OPTIONS -Wno-unused-function)

add_executable(bench bench.c run.c)
target_link_libraries(bench PRIVATE bench_cases)
add_executable(bench-derivatives derivatives.c)
target_link_libraries(bench-derivatives PRIVATE bench_cases)

# compare.py picks the library with LD_LIBRARY_PATH, which beats a RUNPATH but not the RPATH that some linkers write.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(bench PRIVATE LINKER:--enable-new-dtags)
endif()

if(SUMAC_BUILD_TESTS)
  add_executable(bench-check check.c)
  target_link_libraries(bench-check PRIVATE bench_cases)
  sumac_add_test(bench-check /cpu/self bench-check /cpu/self)
endif()
