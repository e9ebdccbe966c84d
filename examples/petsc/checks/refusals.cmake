# Unreadable and unsuitable meshes end every rank, with a message that names the cause.
include(${CMAKE_CURRENT_LIST_DIR}/run.cmake)

function(expect_refusal pattern)
  run_on_ranks(2 ${ARGN})
  if(NOT status GREATER 0)
    message(FATAL_ERROR "${ARGN} ended with \"${status}\", not with a failing exit status:\n${output}")
  endif()
  find_in_output("${pattern}")
endfunction()

# Each cell is a Gmsh type, the number of its tags, and its nodes among the unit cube's corners and a point above it.
function(expect_refusal_of_cells pattern)
  list(LENGTH ARGN num_cells)
  set(text "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n9\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n")
  string(APPEND text "5 0 0 1\n6 1 0 1\n7 1 1 1\n8 0 1 1\n9 0 0 2\n$EndNodes\n$Elements\n${num_cells}\n")
  set(number 0)
  foreach(cell ${ARGN})
    math(EXPR number "${number} + 1")
    string(APPEND text "${number} ${cell}\n")
  endforeach()
  file(WRITE refused.msh "${text}$EndElements\n")
  expect_refusal("${pattern}" -mesh refused.msh)
endfunction()

expect_refusal("-mesh is missing")
expect_refusal("-degree is 0. it must be" -mesh ${MESHES}/hexahedra.msh -degree 0)
expect_refusal("Cannot read missing.msh as a Gmsh mesh: Cannot open" -mesh missing.msh)
expect_refusal("Cannot read .*ring.geo as a Gmsh mesh: " -mesh ${MESHES}/ring.geo)

file(READ ${MESHES}/tetrahedra.msh start LIMIT 1000)
file(WRITE refused.msh "${start}")
expect_refusal("Cannot read refused.msh as a Gmsh mesh: " -mesh refused.msh)

expect_refusal_of_cells("has dimension 2" "2 0 1 2 3")
expect_refusal_of_cells("has a [a-z_]*prism" "6 0 1 2 4 5 6 8")
expect_refusal_of_cells("mixes hexahedra and tetrahedra" "5 0 1 2 3 4 5 6 7 8" "4 0 5 6 8 9")
expect_refusal_of_cells("inverted or flat cell" "4 0 1 2 4 5" "4 0 2 4 7 5")
file(REMOVE refused.msh)
