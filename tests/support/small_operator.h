// Small operators spelled out by hand, and their matrices. The harness destroys all that these functions make.
#pragma once

#include <string.h>

#include "support/test.h"

// A sketch leaves out what it does not need.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define SCALARS(...) ((const CeedScalar[]){__VA_ARGS__})
#define INTS(...) ((const CeedInt[]){__VA_ARGS__})
#define VECTOR(ceed, ...) ((CeedVector)Keep(VectorOf(ceed, COUNT_OF(SCALARS(__VA_ARGS__)), SCALARS(__VA_ARGS__))))
#define SUM(ceed, ...) SumOf(ceed, COUNT_OF(((CeedOperator[]){__VA_ARGS__})), (CeedOperator[]){__VA_ARGS__})

// NULL stands for CEED_ELEMRESTRICTION_NONE, CEED_BASIS_NONE and CEED_VECTOR_ACTIVE (or no vector, for weights).
typedef struct {
  CeedElemRestriction rstr;
  CeedBasis           basis;
  CeedEvalMode        mode;
  CeedVector          vec;
} Binding;

// The fields are named "in0", "in1", ... and "out0", ...
typedef struct {
  // A QFunction that has no fields yet. By default, each output is a combination of all active inputs, times a factor
  // that depends on the passive ones.
  CeedQFunction       qf;
  Binding             in[20], out[4];
  CeedElemRestriction points;  // With `coordinates`, makes an operator at points.
  CeedVector          coordinates;
} Sketch;

#define OPERATOR(ceed, ...) OperatorOf(ceed, &(Sketch){__VA_ARGS__})
CeedOperator OperatorOf(Ceed ceed, const Sketch *sketch);
CeedOperator SumOf(Ceed ceed, int num_terms, const CeedOperator *terms);

// y = scale x, entry by entry, where NULL for `x` or `y` means the active vector.
CeedOperator Pointwise(Ceed ceed, CeedVector scale, CeedVector x, CeedVector y);

// A mass matrix on a line of elements with P nodes and Q Gauss points, with `density` at the points.
CeedOperator LineMass(Ceed ceed, CeedInt num_elem, CeedInt P, CeedInt Q, CeedVector density);

CeedQFunction Gallery(Ceed ceed, const char *name);
CeedBasis     Lagrange(Ceed ceed, CeedInt dim, CeedInt num_comp, CeedInt P, CeedInt Q);  // With Gauss points.
CeedBasis     DenseLine(Ceed ceed, CeedInt P, CeedInt Q);  // Random, and not a tensor basis.
CeedVector    Blank(Ceed ceed, CeedSize length);           // With no data.
CeedVector    Filled(Ceed ceed, CeedSize length, CeedScalar value);
CeedVector    Noise(Ceed ceed, CeedSize length);

// Each element shares its last node with the next. Components are interlaced.
CeedElemRestriction Chain(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp);
// Values in the order [element][component][node], on every backend.
CeedElemRestriction Separate(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp);
CeedElemRestriction Listed(Ceed ceed, CeedInt num_elem, CeedInt elem_size, CeedInt num_comp, CeedInt comp_stride,
                           CeedSize l_size, const CeedInt *offsets);
// Element e has counts[e] points. They are numbered from the last to the first.
CeedElemRestriction Scattered(Ceed ceed, CeedInt num_elem, const CeedInt *counts, CeedInt num_comp);

// Row-major matrices in scratch memory: from applies to unit vectors, and from the sum of the assembled triples.
CeedScalar *AppliedMatrix(CeedOperator op);
CeedScalar *AssembledMatrix(CeedOperator op);

// The diagonal, the point blocks, or the triples, must be entries of the applied matrix.
void ExpectExactDiagonal(CeedOperator op);
void ExpectExactPointBlocks(CeedOperator op);
void ExpectExactMatrix(CeedOperator op);

static inline bool IsHost(void) { return TestResource()[1] == 'c'; }

// The plans of `ref` and `memcheck` read point data only as it is given.
static inline bool ReadsPacked(void) { return !strstr(TestResource(), "/ref") && !strstr(TestResource(), "/memcheck"); }
