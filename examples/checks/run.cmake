# What the checks share. They are scripts, which get PROGRAM, RESOURCE and a comma-separated list of DEGREES.
string(REPLACE "," ";" degrees ${DEGREES})

# Runs the program with the given options, and leaves what it printed in `output`. A missing device ends the script.
macro(run_example)
  execute_process(COMMAND ${PROGRAM} --resource ${RESOURCE} ${ARGN}
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(RESOURCE MATCHES "^/gpu" AND errors MATCHES "in CeedInit")
    message("Skipped: ${errors}")
    return()
  elseif(NOT status EQUAL 0)
    message(FATAL_ERROR "${PROGRAM} failed (${status}):\n${output}${errors}")
  endif()
endmacro()

include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)
