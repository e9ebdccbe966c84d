if(NOT CMAKE_Fortran_COMPILER)
  sumac_skip_test(arc-length "a Fortran compiler")
  return()
endif()

sumac_add_fortran_program(arc-length arc-length.F90)
foreach(resource /cpu/self /gpu/opencl /gpu/cuda /gpu/hip)
  sumac_add_test(arc-length ${resource} ${CMAKE_COMMAND} -E env CEED_ERROR_HANDLER=return
                 $<TARGET_FILE:arc-length> ${resource})
endforeach()
