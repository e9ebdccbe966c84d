# A resource that only compiles must not seem to solve anything.
include(${CMAKE_CURRENT_LIST_DIR}/find.cmake)

execute_process(COMMAND ${PROGRAM} --resource ${RESOURCE} --degree ${DEGREES} --size 2
                RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(output MATCHES "in CeedInit")
  message("Skipped: ${output}")
  return()
elseif(NOT status GREATER 0 OR output MATCHES "Converged|Throughput")
  message(FATAL_ERROR "${PROGRAM} gave ${status}, and claimed a result:\n${output}")
endif()
find_in_output("runs nothing")
