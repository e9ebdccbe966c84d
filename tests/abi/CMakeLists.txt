# Checks of the library's shape: what it exports, that its headers stand alone, and which folder includes which.
function(add_script_test name script)
  list(TRANSFORM ARGN PREPEND -D)
  sumac_add_test(${name} "" ${CMAKE_COMMAND} ${ARGN} -P ${CMAKE_CURRENT_SOURCE_DIR}/${script})
endfunction()

add_script_test(abi-symbols symbols.cmake NM=${CMAKE_NM} LIBRARY=$<TARGET_FILE:ceed>)
add_script_test(abi-layers layers.cmake ROOT=${PROJECT_SOURCE_DIR} NM=${CMAKE_NM}
                OBJECTS=$<JOIN:$<TARGET_OBJECTS:ceed>,$<COMMA>>)

set(cuda_headers ${SUMAC_CUDA_INCLUDE_DIR})
set(hip_headers ${SUMAC_HIP_INCLUDE_DIR})
set(core_headers ${PROJECT_BINARY_DIR}/include)
foreach(language C CXX)
  foreach(group core cuda hip)
    string(TOLOWER abi-headers-${group}-${language} name)
    if(NOT CMAKE_${language}_COMPILER)
      sumac_skip_test(${name} "a C++ compiler")
    elseif(NOT ${group}_headers)
      sumac_skip_test(${name} "the headers of ${group}")
    else()
      add_script_test(${name} headers.cmake COMPILER=${CMAKE_${language}_COMPILER} LANGUAGE=${language} GROUP=${group}
                      INCLUDE_DIR=${core_headers} VENDOR_DIR=${${group}_headers})
    endif()
  endforeach()
endforeach()
