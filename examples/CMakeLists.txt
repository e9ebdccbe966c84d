add_library(examples_common STATIC common/mesh.c common/options.c common/solver.c common/system.c common/vtk.c)
target_include_directories(examples_common PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(examples_common PUBLIC ceed::ceed m)
set_property(SOURCE common/options.c PROPERTY COMPILE_DEFINITIONS BUILD_FOLDER="${CMAKE_BINARY_DIR}")

add_executable(poisson poisson/poisson.c poisson/operators.c)
add_executable(elasticity elasticity/elasticity.c elasticity/multigrid.c)
foreach(example poisson elasticity)
  target_link_libraries(${example} PRIVATE examples_common)
  add_custom_target(run-${example} COMMAND ${example} USES_TERMINAL)
endforeach()

add_subdirectory(fortran)
add_subdirectory(petsc)

# Runs checks/<check>.cmake on an example. Each further degree costs a device several compilations.
function(check_example example check resource degrees)
  sumac_add_test(example-${check} ${resource} ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${example}>
                 -DRESOURCE=${resource} -DDEGREES=${degrees} -P ${CMAKE_CURRENT_SOURCE_DIR}/checks/${check}.cmake)
  set_tests_properties(example-${check}${resource} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")
endfunction()

check_example(poisson convergence /cpu/self/memcheck/serial 1,2)
check_example(poisson convergence /gpu/opencl 2)
foreach(resource /cpu/self /gpu/cuda /gpu/hip)
  check_example(poisson convergence ${resource} 1,2,3)
  check_example(elasticity multigrid ${resource} 2,3,5,8)
endforeach()
check_example(elasticity multigrid /gpu/opencl 2)
check_example(elasticity displacement /cpu/self 3)
check_example(poisson idle /gpu/cuda:target=sm_90 1)
check_example(poisson usage /cpu/self 2)
