#include "table.h"

#include "cases/cases.h"

const Case cases[] = {
    {"bp1", Bp1, 1, MAX_DEGREE, {{4, 1e7}}},
    {"bp2", Bp2, 1, MAX_DEGREE, {{4, 1e7}}},
    {"bp3", Bp3, 1, MAX_DEGREE, {{4, 1e7}}},
    {"bp4", Bp4, 1, MAX_DEGREE, {{4, 1e7}}},
    {"bp5", Bp5, 1, MAX_DEGREE, {{4, 1e7}}},
    {"bp6", Bp6, 1, MAX_DEGREE, {{4, 1e7}}},
    {"mesh", FromMesh, 1, MAX_DEGREE, {{4, 1e7}}},
    {"solid", StoredSolid, 1, MAX_DEGREE, {{4, 1e7}}},
    {"tet", Tet, 1, 6, {{4, 1e7}}},
    {"curl", Curl, 1, 4, {{4, 3e6}}},
    {"mass2d", Mass2d, 1, MAX_DEGREE, {{4, 1e7}}},
    {"diffusion2d", Poisson2d, 1, MAX_DEGREE, {{4, 1e7}}},
    {"stream", Stream, 0, 0, {{0, 5e7}}},
    {"points-mass", PointsMass, 1, MAX_DEGREE, {{1, 1e6}, {3, 1e6}}},
    {"points-solid", PointsSolid, 1, MAX_DEGREE, {{1, 1e6}, {2, 2e6}, {3, 2e6}}},
    {"points-diagonal", PointsDiagonal, 1, MAX_DEGREE, {{2, 3e5}}},
    {"points-basis", PointsBasis, 1, MAX_DEGREE, {{2, 1e6}}},
    {"call-gather", CallGather, 1, MAX_DEGREE, {{2, 4e6}}},
    {"call-scatter", CallScatter, 1, MAX_DEGREE, {{2, 4e6}}},
    {"call-interp", CallInterp, 1, MAX_DEGREE, {{3, 4e6}}},
    {"call-grad", CallGrad, 1, MAX_DEGREE, {{3, 2e6}}},
    {"call-dense", CallDense, 1, MAX_DEGREE, {{2, 1e6}}},
    {"call-qfunction", CallQFunction, 0, 0, {{0, 4e6}}},
    {"call-linearize", CallLinearize, 1, MAX_DEGREE, {{2, 1e6}}},
    {"call-symbolic", CallSymbolic, 1, MAX_DEGREE, {{2, 3e5}}},
    {"call-vector", CallVector, 0, 0, {{0, 4e6}}},
    {"mfem-scalar", MfemScalar, 1, MAX_DEGREE, {{2, 4e6}, {4, 4e6}}},
    {"mfem-vector", MfemVector, 1, MAX_DEGREE, {{2, 4e6}}},
    {"mfem-mesh", MfemMesh, 1, MAX_DEGREE, {{3, 4e6}}},
    {"mfem-diagonal", MfemDiagonal, 1, MAX_DEGREE, {{3, 2e6}}},
    {"runtime-loops", RuntimeLoops, 1, MAX_DEGREE, {{2, 4e6}}},
    {"palace-curl-hex", PalaceCurlHex, 1, MAX_DEGREE, {{1, 2e6}, {2, 2e6}, {3, 2e6}, {4, 2e6}}},
    {"palace-div-hex", PalaceDivHex, 1, MAX_DEGREE, {{3, 2e6}}},
    {"palace-curl-tet", PalaceCurlTet, 1, MAX_DEGREE, {{1, 1e6}, {3, 2e6}}},
    {"palace-ports", PalacePorts, 1, MAX_DEGREE, {{2, 2e6}}},
    {"palace-gradient", PalaceGradient, 1, MAX_DEGREE, {{2, 2e6}}},
    {"palace-prolong", PalaceProlong, 2, MAX_DEGREE, {{3, 2e6}}},
    {"palace-diagonal", PalaceDiagonal, 1, MAX_DEGREE, {{2, 1e6}}},
    {"fluid-residual", FluidResidual, 1, MAX_DEGREE, {{1, 2e6}, {3, 4e6}}},
    {"fluid-jacobian", FluidJacobian, 1, MAX_DEGREE, {{1, 2e6}, {2, 4e6}, {3, 4e6}}},
    {"fluid-blocks", FluidBlocks, 1, MAX_DEGREE, {{2, 1e6}}},
    {"fluid-matrix", FluidMatrix, 1, MAX_DEGREE, {{1, 2e5}}},
    {"stokes", Stokes, 2, MAX_DEGREE, {{2, 4e6}}},
    {"finite-volumes", FiniteVolumes, 0, 0, {{0, 4e6}}},
    {"dg-faces", GalerkinFaces, 1, MAX_DEGREE, {{3, 4e6}}},
    {"solver-prolong", Prolong, 2, MAX_DEGREE, {{4, 4e6}}},
    {"solver-restrict", Restrict, 2, MAX_DEGREE, {{4, 4e6}}},
    {"solver-fdm", FastDiagonalization, 1, MAX_DEGREE, {{4, 2e6}}},
    {"solver-newton", Newton, 1, MAX_DEGREE, {{2, 1e6}}},
    {"solver-parts", ManyParts, 1, MAX_DEGREE, {{2, 2e5}}},
    {"solver-cg", ConjugateGradients, 1, MAX_DEGREE, {{3, 2e6}}},
    {"random-hex", RandomHex, 1, MAX_DEGREE, {{2, 4e6}}},
    {"random-tet", RandomTet, 1, MAX_DEGREE, {{2, 2e6}}},
};
const int num_cases = sizeof cases / sizeof *cases;

bool IsInSurvey(const Case *c) {
  while (c > cases && c[-1].setup != Stream) c--;
  return c > cases;
}

double UsualSize(const Case *c, CeedInt degree) {
  const Usual *usual = c->usual;

  while (usual->degree != degree && usual[1].size) usual++;
  return usual->size;
}
