add_executable(bench bench.c mesh.c problems.c)
target_link_libraries(bench PRIVATE ceed m)
