# Compares the symbols that LIBRARY exports with symbols.txt. A released symbol must never leave that list.
cmake_minimum_required(VERSION 3.25)

if(LIBRARY MATCHES "\\.so$")
  set(table --dynamic)
endif()
execute_process(COMMAND ${NM} ${table} --defined-only --extern-only --portability ${LIBRARY}
                OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
# Names that start with an underscore or a dot belong to the toolchain.
string(REGEX MATCHALL "\n[A-Za-z][A-Za-z0-9_]* " exported "\n${listing}")
list(TRANSFORM exported STRIP)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/symbols.txt expected)

set(missing ${expected})
list(REMOVE_ITEM missing ${exported})
list(REMOVE_ITEM exported ${expected})
if(missing OR exported)
  message(FATAL_ERROR "Listed but not exported: ${missing}\nExported but not listed: ${exported}")
endif()
