// An angle bracket. To make its mesh again: gmsh -3 bracket.geo
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 6, 3, 4};
Box(2) = {0.7, -1, -1, 7, 5, 4.3};
Fillet{2}{Curve In BoundingBox{0.6, -2, 3.2, 0.8, 5, 3.4}}{0.8}
Cylinder(3) = {-1, 1.5, 1.2, 2, 0, 0, 0.6};
Cylinder(4) = {4.6, 1.5, 3, 0, 0, 2, 0.7};
BooleanDifference(5) = {Volume{1}; Delete;}{Volume{2, 3, 4}; Delete;};

Physical Volume("bracket") = {5};
Physical Surface("bolt") = Surface In BoundingBox{-0.1, 0.8, 0.5, 0.8, 2.2, 1.9};
Physical Surface("eye") = Surface In BoundingBox{3.8, 0.7, 3.2, 5.4, 2.3, 4.1};

Mesh.MeshSizeMax = 0.6;
Mesh.ElementOrder = 2;
Mesh.HighOrderOptimize = 1;
Mesh.Binary = 1;
