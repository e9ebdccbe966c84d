if(NOT CMAKE_Fortran_COMPILER)
  sumac_skip_test(fortran-subroutines "a Fortran compiler")
  return()
endif()

# The subroutines are the same on every backend; examples/fortran runs on the devices.
sumac_add_fortran_program(fortran-subroutines subroutines.F90)
foreach(resource ${host_resources})
  sumac_add_test(fortran-subroutines ${resource} ${CMAKE_COMMAND} -E env CEED_ERROR_HANDLER=return
                 $<TARGET_FILE:fortran-subroutines> ${resource})
endforeach()
