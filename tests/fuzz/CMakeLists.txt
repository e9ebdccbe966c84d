# Fuzz targets for the library's parsers. An ordinary build replays the files in inputs/<target>/ as a test. To fuzz:
#   CC=clang cmake -B fuzz -DSUMAC_SANITIZE=address,undefined,fuzzer-no-link && cmake --build fuzz -t fuzz-source
#   mkdir corpus && fuzz/tests/fuzz/fuzz-source -max_total_time=600 corpus tests/fuzz/inputs/source
add_library(fuzz_support STATIC sandbox.c)
target_link_libraries(fuzz_support PUBLIC ceed_with_faults)
if(SUMAC_SANITIZE MATCHES fuzzer-no-link)
  target_link_options(fuzz_support PUBLIC -fsanitize=fuzzer)
else()
  target_sources(fuzz_support PRIVATE replay.c)
endif()

foreach(name resource locator source cache)
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_executable(fuzz-${name} ${name}.c)
  target_link_libraries(fuzz-${name} PRIVATE fuzz_support)
  sumac_add_test(fuzz-${name} "" fuzz-${name} ${inputs})
endforeach()
