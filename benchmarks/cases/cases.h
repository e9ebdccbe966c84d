// The function that sets each case up. Each line is a file of this folder.
#pragma once

#include "../job.h"

Setup Bp1, Bp2, Bp3, Bp4, Bp5, Bp6, FromMesh, StoredSolid, Tet, Curl, Mass2d, Poisson2d;
Setup PointsMass, PointsSolid, PointsDiagonal, PointsBasis;
Setup CallGather, CallScatter, CallInterp, CallGrad, CallDense, CallQFunction, CallLinearize, CallSymbolic;
Setup Stream, CallVector;
Setup MfemScalar, MfemVector, MfemMesh, MfemDiagonal, RuntimeLoops;
Setup PalaceCurlHex, PalaceDivHex, PalaceCurlTet, PalacePorts, PalaceGradient, PalaceProlong, PalaceDiagonal;
Setup FluidResidual, FluidJacobian, FluidBlocks, FluidMatrix, GalerkinFaces;
Setup Stokes, FiniteVolumes;
Setup Prolong, Restrict, FastDiagonalization, Newton, ManyParts, ConjugateGradients, RandomHex, RandomTet;
