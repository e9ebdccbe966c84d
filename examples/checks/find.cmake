# Requires `output` to match, and leaves the groups in CMAKE_MATCH_<n>.
macro(find_in_output pattern)
  if(NOT output MATCHES "${pattern}")
    message(FATAL_ERROR "The output lacks \"${pattern}\":\n${output}")
  endif()
endmacro()
