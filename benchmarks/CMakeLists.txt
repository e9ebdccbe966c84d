add_executable(bench bench.c mesh.c problems.c)
target_link_libraries(bench PRIVATE ceed m)

# compare.py picks the library with LD_LIBRARY_PATH, which beats a RUNPATH but not the RPATH that some linkers write.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(bench PRIVATE LINKER:--enable-new-dtags)
endif()
