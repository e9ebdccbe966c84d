# Halving the elements must divide Poisson's error by 2^(p + 1), to within a quarter of an order.
include(${CMAKE_CURRENT_LIST_DIR}/run.cmake)

foreach(degree ${degrees})
  run_example(--degree ${degree} --size 4)
  # CMake compares real numbers but calculates only with integers, so the error is split into digits and exponent.
  find_in_output("L2 error: ([1-9])[.]([0-9][0-9][0-9])e-0?([0-9]+)")
  math(EXPR digits "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
  math(EXPR places "${CMAKE_MATCH_3} + 3 + 2")
  math(EXPR least "${digits} * 84 >> (${degree} + 1)")
  math(EXPR most "${digits} * 119 >> (${degree} + 1)")

  run_example(--degree ${degree} --size 8)
  find_in_output("L2 error: ([^\n]+)")
  set(verdict "Degree ${degree}: the error is ${CMAKE_MATCH_1}; expected ${least}e-${places} to ${most}e-${places}")
  if(NOT (CMAKE_MATCH_1 GREATER "${least}e-${places}" AND CMAKE_MATCH_1 LESS "${most}e-${places}"))
    message(FATAL_ERROR "${verdict}")
  endif()
  message("${verdict}")
endforeach()
