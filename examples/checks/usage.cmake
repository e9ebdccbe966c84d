# Help, output and wrong options.
include(${CMAKE_CURRENT_LIST_DIR}/run.cmake)

run_example(--help)
find_in_output("Usage: .*--resource.*--degree.*--size")

run_example(--degree 2 --size 1 --output usage.vtk)
file(READ usage.vtk output)
file(REMOVE usage.vtk)
string(REPEAT "[^ \n]+\n" 27 values)
find_in_output("DIMENSIONS 3 3 3\nPOINTS 27 float\n1 0 0\n1.5 0 0\n.*LOOKUP_TABLE default\n${values}$")

run_example(--degree 1 --size 1 --output usage.vtu)
file(READ usage.vtu output)
file(REMOVE usage.vtu)
find_in_output("^<.xml.*UnstructuredGrid.*NumberOfPoints=.8. NumberOfCells=.1.*\n0 1 3 2 4 5 7 6\n.*</VTKFile>\n$")

function(expect_refusal pattern)
  execute_process(COMMAND ${PROGRAM} --size 2 ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE output)
  if(NOT status GREATER 0)
    message(FATAL_ERROR "${ARGN} ended with \"${status}\", not with a failing exit status")
  endif()
  find_in_output("${pattern}")
endfunction()

expect_refusal("--colour is not an option" --colour red)
expect_refusal("--degree needs a value" --degree)
expect_refusal("--degree is .0.. it must be" --degree 0)
expect_refusal("--size is .3x.. it must be" --size 3x)
expect_refusal("--tolerance is .nan.. it must be" --tolerance nan)
expect_refusal("too many nodes" --size 1000)
expect_refusal("No suitable backend: /cpu/other" --resource /cpu/other)
expect_refusal("No convergence" --max-iterations 1)
expect_refusal("Cannot create missing/u.vtk" --output missing/u.vtk)
