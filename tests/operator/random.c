// Seeded random operators against a dense reference. Each row costs a device a compilation, so most cover several
// things.
#include "support/random_operator.h"

#define POINT_DATA(size) \
  { NO_BASIS, .num_comp = (size), .layout = BACKEND_STRIDES }
#define TENSOR .device_plan = "fused tensor", .cpu_plan = "batched"
#define DENSE .device_plan = "fused dense", .cpu_plan = "batched"
#define ASSEMBLED .assembly = ASSEMBLE_EVERYWHERE

// Operators on space 0, with point data in space 1.
#define MASS .in = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(INTERP, 0)}
#define STIFFNESS .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(GRAD, 0)}
#define VALUES_AND(mode) \
  .in = {ACTIVE(INTERP, 0), ACTIVE(mode, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(INTERP, 0), ACTIVE(mode, 0)}

// clang-format off
static const OperatorCase tensor_shapes[] = {
    {"one linear element", .dim = 1, .Q = 2, .num_elem = 1, TENSOR,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, POINT_DATA(1)}, MASS},
    {"1D, five components, several blocks", .dim = 1, .Q = 6, .num_elem = 601, TENSOR, ASSEMBLED,
     .spaces = {{GAUSS, .P = 4, .num_comp = 5, .layout = SEPARATE}, POINT_DATA(2)}, VALUES_AND(GRAD)},
    {"2D, more nodes than points", .dim = 2, .Q = 3, .num_elem = 67, TENSOR,
     .spaces = {{GAUSS, .P = 5, .num_comp = 2}, POINT_DATA(1)}, VALUES_AND(GRAD)},
    {"2D, as many nodes as points but not collocated, unused entries", .dim = 2, .Q = 4, .num_elem = 35, TENSOR,
     .spaces = {{GAUSS, .P = 4, .num_comp = 4, .numbering = SCATTERED}, POINT_DATA(3)}, STIFFNESS},
    {"2D, constant elements with one point", .dim = 2, .Q = 1, .num_elem = 10, TENSOR,
     .spaces = {{GAUSS, .P = 1, .num_comp = 2}, POINT_DATA(1)}, MASS},
    {"3D, degree 1, several blocks", .dim = 3, .Q = 3, .num_elem = 301, TENSOR,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, POINT_DATA(6)}, STIFFNESS},
    {"3D, values alone, interlaced components", .dim = 3, .Q = 4, .num_elem = 18, TENSOR,
     .spaces = {{GAUSS, .P = 3, .num_comp = 3}, POINT_DATA(1)}, MASS},
    {"3D, even nodes and odd points, separate components", .dim = 3, .Q = 5, .num_elem = 5, TENSOR, ASSEMBLED,
     .spaces = {{GAUSS, .P = 4, .num_comp = 2, .layout = SEPARATE}, POINT_DATA(6)}, STIFFNESS},
    {"3D, collocated, where values and gradients must add", .dim = 3, .Q = 3, .num_elem = 21, TENSOR,
     .spaces = {{LOBATTO, .P = 3, .num_comp = 3, .numbering = SCATTERED}, POINT_DATA(1)}, VALUES_AND(GRAD)},
    {"3D, more nodes than points, no symmetry", .dim = 3, .Q = 3, .num_elem = 29, TENSOR,
     .spaces = {{ASYMMETRIC, .P = 4, .num_comp = 1}, POINT_DATA(2)}, VALUES_AND(GRAD)},
    {"3D, a collocated gradient with no symmetry", .dim = 3, .Q = 4, .num_elem = 1, TENSOR,
     .spaces = {{ASYMMETRIC, .P = 3, .num_comp = 2}, POINT_DATA(1)}, VALUES_AND(GRAD)},
    {"3D, enough points for a collocated gradient, but not the rank", .dim = 3, .Q = 4, .num_elem = 7, TENSOR,
     .spaces = {{SINGULAR, .P = 3, .num_comp = 1}, POINT_DATA(1)}, STIFFNESS},
    {"3D, degree 6", .dim = 3, .Q = 8, .num_elem = 3, TENSOR, .assembly = ASSEMBLE_NOWHERE,
     .spaces = {{GAUSS, .P = 7, .num_comp = 1}, POINT_DATA(6)}, STIFFNESS},
};

static const OperatorCase field_mixes[] = {
    {"geometry from a passive gradient and weights, on another basis", .dim = 3, .Q = 4, .num_elem = 11, TENSOR,
     .spaces = {{GAUSS, .P = 3, .num_comp = 1}, {GAUSS, .P = 2, .num_comp = 3, .layout = SEPARATE}},
     .in = {PASSIVE(GRAD, 1), PASSIVE(WEIGHT, 1), ACTIVE(GRAD, 0)}, .out = {ACTIVE(GRAD, 0)}},
    {"setup: from nodes to point data", .dim = 2, .Q = 4, .num_elem = 19, TENSOR,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, POINT_DATA(3)},
     .in = {ACTIVE(GRAD, 0), PASSIVE(WEIGHT, 0)}, .out = {ACTIVE(NONE, 1)}},
    {"two active spaces that share some entries", .dim = 2, .Q = 4, .num_elem = 13, TENSOR, ASSEMBLED,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {ASYMMETRIC, .P = 2, .num_comp = 1, .numbering = SCATTERED}},
     .in = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 1), PASSIVE(WEIGHT, 1), ACTIVE(INTERP, 0)},
     .out = {ACTIVE(INTERP, 1), ACTIVE(GRAD, 0)}},
    {"passive outputs, two of them to one vector; point data by offsets and by strides",
     .dim = 3, .Q = 3, .num_elem = 10, TENSOR,
     .spaces = {{GAUSS, .P = 2, .num_comp = 2}, {NO_BASIS, .num_comp = 2, .numbering = SCATTERED},
                {NO_BASIS, .num_comp = 3, .layout = USER_STRIDES}, {GAUSS, .P = 3, .num_comp = 1}},
     .in = {PASSIVE(NONE, 1), ACTIVE(INTERP, 0), PASSIVE(NONE, 2)},
     .out = {PASSIVE(NONE, 2), ACTIVE(GRAD, 0), PASSIVE(INTERP, 3), PASSIVE(NONE, 3), PASSIVE(NONE, 1)}},
    {"no active field at all", .dim = 1, .Q = 3, .num_elem = 4, TENSOR,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, POINT_DATA(2)},
     .in = {PASSIVE(WEIGHT, 0), PASSIVE(GRAD, 0)}, .out = {PASSIVE(NONE, 1), PASSIVE(INTERP, 0)}},
    {"prolongation: to the nodes of a finer space", .dim = 3, .Q = 3, .num_elem = 6, TENSOR,
     .spaces = {{LOBATTO, .P = 2, .num_comp = 3}, {LOBATTO, .P = 3, .num_comp = 3}},
     .in = {ACTIVE(INTERP, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(NONE, 1)}},
    {"outputs that take the shared memory of inputs with more nodes", .dim = 3, .Q = 3, .num_elem = 6, TENSOR,
     .spaces = {{GAUSS, .P = 3, .num_comp = 3}, {GAUSS, .P = 2, .num_comp = 3}},
     .in = {ACTIVE(INTERP, 0)}, .out = {ACTIVE(INTERP, 1)}},
    {"an output with one node, gathered by planes", .dim = 3, .Q = 2, .num_elem = 9, TENSOR,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, {GAUSS, .P = 1, .num_comp = 1}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(INTERP, 1)}, .out = {ACTIVE(INTERP, 1)}},
    {"one mode twice, on discontinuous elements, with a vector length", .dim = 2, .Q = 3, .num_elem = 5, TENSOR,
     .vector_length = 7, .spaces = {{GAUSS, .P = 3, .num_comp = 2, .layout = USER_STRIDES}},
     .in = {ACTIVE(GRAD, 0), ACTIVE(GRAD, 0), PASSIVE(INTERP, 0)}, .out = {ACTIVE(GRAD, 0), ACTIVE(GRAD, 0)}},
    {"one map under two handles, with other bases for trial and test", .dim = 2, .Q = 4, .num_elem = 6, TENSOR,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2}, {ASYMMETRIC, .P = 3, .num_comp = 2, .is_twin = true}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(WEIGHT, 0)}, .out = {ACTIVE(INTERP, 1)}},
    {"a tensor and a dense basis together", .dim = 2, .Q = 3, .num_elem = 9,
     .spaces = {{GAUSS, .P = 3, .num_comp = 1}, {DENSE_H1, .P = 5, .num_comp = 2}},
     .in = {ACTIVE(GRAD, 0), PASSIVE(GRAD, 1)}, .out = {ACTIVE(INTERP, 0), PASSIVE(INTERP, 1)}},
};

static const OperatorCase dense_bases[] = {
    {"H1 on triangles, with weights, several blocks", .dim = 2, .Q = 7, .num_elem = 263, DENSE,
     .spaces = {{DENSE_H1, .P = 6, .num_comp = 2, .numbering = SCATTERED}},
     .in = {ACTIVE(INTERP, 0), ACTIVE(GRAD, 0), PASSIVE(WEIGHT, 0)}, .out = {ACTIVE(GRAD, 0), ACTIVE(INTERP, 0)}},
    {"H1 on tetrahedra, more nodes than points", .dim = 3, .Q = 14, .num_elem = 37, DENSE, ASSEMBLED,
     .spaces = {{DENSE_H1, .P = 20, .num_comp = 3, .layout = SEPARATE}, POINT_DATA(6)}, STIFFNESS},
    {"H(div) with signs", .dim = 3, .Q = 11, .num_elem = 33, DENSE,
     .spaces = {{DENSE_HDIV, .P = 15, .num_comp = 1, .numbering = SCATTERED, .orientation = SIGNS}, POINT_DATA(2)},
     VALUES_AND(DIV)},
    {"H(curl) in 3D with tridiagonal orientations", .dim = 3, .Q = 24, .num_elem = 19, DENSE, ASSEMBLED,
     .spaces = {{DENSE_HCURL, .P = 20, .num_comp = 1, .numbering = SCATTERED, .orientation = TRIDIAGONAL},
                POINT_DATA(3)},
     VALUES_AND(CURL)},
    {"from H(curl) in 2D to H(div), each with its own orientations", .dim = 2, .Q = 4, .num_elem = 1, DENSE,
     .spaces = {{DENSE_HCURL, .P = 8, .num_comp = 2, .orientation = TRIDIAGONAL},
                {DENSE_HDIV, .P = 3, .num_comp = 1, .orientation = SIGNS}},
     .in = {ACTIVE(CURL, 0), ACTIVE(INTERP, 0)}, .out = {ACTIVE(INTERP, 1)}},
    {"finite volumes: no basis, a left and a right cell, and a stored flux", .dim = 1, .Q = 1, .num_elem = 523, DENSE,
     .spaces = {{NO_BASIS, .num_comp = 3}, {NO_BASIS, .num_comp = 3, .numbering = SCATTERED},
                {NO_BASIS, .num_comp = 4, .layout = USER_STRIDES}},
     .in = {PASSIVE(NONE, 2), ACTIVE(NONE, 0), ACTIVE(NONE, 1)},
     .out = {ACTIVE(NONE, 0), ACTIVE(NONE, 1), PASSIVE(NONE, 2)}},
    {"no basis, several points, tridiagonal orientations", .dim = 1, .Q = 5, .num_elem = 6, DENSE,
     .spaces = {{NO_BASIS, .num_comp = 2, .orientation = TRIDIAGONAL}, POINT_DATA(1)},
     .in = {ACTIVE(NONE, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(NONE, 0)}},
};

static const OperatorCase awkward_restrictions[] = {
    {"repeated nodes, as in a periodic mesh one element wide", .dim = 3, .Q = 3, .num_elem = 4, TENSOR, ASSEMBLED,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2, .numbering = REPEATING}, POINT_DATA(1)}, VALUES_AND(GRAD)},
    {"signs on repeated nodes, where they do not cancel", .dim = 2, .Q = 3, .num_elem = 15, TENSOR,
     .spaces = {{GAUSS, .P = 2, .num_comp = 3, .layout = SEPARATE, .numbering = REPEATING, .orientation = SIGNS},
                POINT_DATA(1)},
     STIFFNESS},
    {"tridiagonal orientations that cross the lines of a tensor element, on repeated nodes",
     .dim = 2, .Q = 4, .num_elem = 9, TENSOR,
     .spaces = {{GAUSS, .P = 3, .num_comp = 2, .numbering = REPEATING, .orientation = TRIDIAGONAL}, POINT_DATA(1)},
     MASS},
};
// clang-format on

static void TestTensorShapes(Ceed ceed) { CheckOperatorCases(ceed, tensor_shapes, COUNT_OF(tensor_shapes)); }
static void TestFieldMixes(Ceed ceed) { CheckOperatorCases(ceed, field_mixes, COUNT_OF(field_mixes)); }
static void TestDenseBases(Ceed ceed) { CheckOperatorCases(ceed, dense_bases, COUNT_OF(dense_bases)); }
static void TestAwkwardRestrictions(Ceed ceed) {
  CheckOperatorCases(ceed, awkward_restrictions, COUNT_OF(awkward_restrictions));
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestTensorShapes), TEST(TestFieldMixes), TEST(TestDenseBases),
                        TEST(TestAwkwardRestrictions)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
