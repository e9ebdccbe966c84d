# The example shares arrays of doubles with PETSc.
if(SUMAC_SINGLE_PRECISION)
  return()
endif()

option(SUMAC_PETSC "Build the PETSc example, if PETSc is found" ON)
if(NOT SUMAC_PETSC)
  return()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(PETSC QUIET IMPORTED_TARGET PETSc>=3.18)
endif()
if(PETSC_FOUND)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT PETSC_FOUND OR NOT MPI_C_FOUND OR NOT MPIEXEC_EXECUTABLE)
  sumac_skip_test(example-petsc "PETSc and MPI")
  return()
endif()

add_executable(poisson-petsc poisson-petsc.c bridge.c plex.c shell.c ../poisson/operators.c)
target_link_libraries(poisson-petsc PRIVATE examples_common PkgConfig::PETSC MPI::MPI_C)

function(check_petsc_example check resource)
  sumac_add_test(example-petsc-${check} ${resource} ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:poisson-petsc>
                 -DRESOURCE=${resource} -DMPIEXEC=${MPIEXEC_EXECUTABLE} -DMESHES=${CMAKE_CURRENT_SOURCE_DIR}/meshes
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/checks/${check}.cmake)
endfunction()

check_petsc_example(ranks /cpu/self)
check_petsc_example(refusals /cpu/self)
