// A quarter of a ring. Gmsh makes the two meshes beside this file with
//   gmsh ring.geo -3 -format msh22 -setnumber hexahedra 1 -order 2 -o hexahedra.msh
//   gmsh ring.geo -3 -format msh22 -o tetrahedra.msh
DefineConstant[hexahedra = 0, size = 0.7];

Point(1) = {0, 0, 0, size};
Point(2) = {1, 0, 0, size};
Point(3) = {2, 0, 0, size};
Point(4) = {0, 2, 0, size};
Point(5) = {0, 1, 0, size};
Line(1) = {2, 3};
Circle(2) = {3, 1, 4};
Line(3) = {4, 5};
Circle(4) = {5, 1, 2};
Curve Loop(1) = {1, 2, 3, 4};
Plane Surface(1) = {1};

If (hexahedra)
  Recombine Surface {1};
  Extrude {0, 0, 1} { Surface {1}; Layers {2}; Recombine; }
Else
  Extrude {0, 0, 1} { Surface {1}; }
EndIf
Physical Volume(1) = {1};
