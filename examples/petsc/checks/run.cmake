# What the checks share. They are scripts, which get PROGRAM, RESOURCE, MPIEXEC and the folder MESHES.
cmake_minimum_required(VERSION 3.25)

# Let Open MPI start in a container: as root, on few cores, with no network and no ssh.
set(ENV{OMPI_ALLOW_RUN_AS_ROOT} 1)
set(ENV{OMPI_ALLOW_RUN_AS_ROOT_CONFIRM} 1)
set(ENV{OMPI_MCA_rmaps_base_oversubscribe} 1)
set(ENV{OMPI_MCA_hwloc_base_binding_policy} none)
set(ENV{OMPI_MCA_mpi_yield_when_idle} 1)
set(ENV{OMPI_MCA_pml} ob1)
set(ENV{OMPI_MCA_btl} ^tcp,openib,ofi,uct)
set(ENV{OMPI_MCA_plm} isolated)

# Runs the program with the given options, and sets `status` and `output`.
macro(run_on_ranks num_ranks)
  execute_process(COMMAND ${MPIEXEC} -n ${num_ranks} ${PROGRAM} -ceed ${RESOURCE} ${ARGN} TIMEOUT 200
                  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
endmacro()

include(${CMAKE_CURRENT_LIST_DIR}/../../checks/find.cmake)
