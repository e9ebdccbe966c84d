# The largest displacement is the length of a vector, here 2.4% more than the largest component.
include(${CMAKE_CURRENT_LIST_DIR}/run.cmake)

run_example(--degree ${degrees} --size 4)
find_in_output("Largest displacement: 5.8[34][0-9]*e-02")
