#include "support/structured_basis.h"

#include <math.h>

typedef struct {
  CeedInt     P, Q;
  CeedScalar *values, *slopes;
} Family;

typedef struct {
  const Structure *structure;
  CeedFESpace      space;
  CeedInt          dim, P, Q, num_nodes, num_points;
  CeedScalar      *interp, *derivative;
  Family           families[6];  // One for each pair of sizes.
} Element;

Structure RandomProducts(void) {
  Structure structure = {.kind = RandomBelow(2) ? SYMMETRIC_PRODUCTS : RANDOM_PRODUCTS};

  for (int d = 0; d < 3; d++) {
    structure.more_nodes[d]  = RandomBelow(2);
    structure.more_points[d] = RandomBelow(2);
  }
  structure.is_scaled              = RandomBelow(2);
  structure.is_z_fastest           = RandomBelow(2);
  structure.has_negated_derivative = RandomBelow(2);
  return structure;
}

static int NumBlocks(CeedFESpace space, CeedInt dim) { return space == CEED_FE_SPACE_H1 ? 1 : dim; }

// The size of the family along direction d of the functions that point along `block`.
static CeedInt FamilySize(const Structure *structure, CeedFESpace space, CeedInt P, int block, int d) {
  const bool is_open = space != CEED_FE_SPACE_H1 && (d == block) == (space == CEED_FE_SPACE_HCURL);

  return P + structure->more_nodes[d] - is_open;
}

static CeedInt BlockSize(const Structure *structure, CeedFESpace space, CeedInt dim, CeedInt P, int block) {
  CeedInt size = 1;

  for (int d = 0; d < dim; d++) size *= FamilySize(structure, space, P, block, d);
  return size;
}

CeedInt StructureNumNodes(const Structure *structure, CeedFESpace space, CeedInt dim, CeedInt P) {
  CeedInt count = 0;

  for (int b = 0; b < NumBlocks(space, dim); b++) count += BlockSize(structure, space, dim, P, b);
  return HasProducts(structure) ? count : P;
}

CeedInt StructureNumPoints(const Structure *structure, CeedInt dim, CeedInt Q) {
  CeedInt count = 1;

  for (int d = 0; d < dim; d++) count *= Q + structure->more_points[d];
  return HasProducts(structure) ? count : Q;
}

static CeedScalar *LineTable(CeedInt Q, CeedInt P, int parity) {
  CeedScalar *table = RandomMatrix(Q, P);

  for (CeedInt i = 0, image = Q * P - 1; parity && i <= image; i++, image--) {
    table[image] = i == image && parity < 0 ? 0 : parity * table[i];
  }
  return table;
}

static const Family *FamilyOf(Element *element, int block, int d) {
  const Structure *structure = element->structure;
  const CeedInt    P         = FamilySize(structure, element->space, element->P, block, d),
                Q            = element->Q + structure->more_points[d];
  const int parity           = structure->kind == SYMMETRIC_PRODUCTS;
  Family   *family           = element->families;

  while (family->P && (family->P != P || family->Q != Q)) family++;
  if (family->P) return family;
  *family        = (Family){P, Q, LineTable(Q, P, parity), NULL};
  family->slopes = LineTable(Q, P, -parity);
  return family;
}

static CeedScalar *Entry(const Element *element, CeedScalar *matrix, int direction, CeedInt q, CeedInt n) {
  return &matrix[(direction * element->num_points + q) * element->num_nodes + n];
}

// Adds to function n, at point q, a component along `block` with this value and gradient.
static void AddComponent(const Element *element, int block, CeedInt q, CeedInt n, double value,
                         const double *gradient) {
  const int next = (block + 1) % element->dim, last = (block + 2) % element->dim;

  *Entry(element, element->interp, block, q, n) += value;
  if (element->space == CEED_FE_SPACE_H1) {
    for (int d = 0; d < element->dim; d++) *Entry(element, element->derivative, d, q, n) += gradient[d];
  } else if (element->space == CEED_FE_SPACE_HDIV) {
    *Entry(element, element->derivative, 0, q, n) += gradient[block];
  } else if (element->dim == 2) {
    *Entry(element, element->derivative, 0, q, n) += block ? gradient[0] : -gradient[1];
  } else {
    *Entry(element, element->derivative, next, q, n) += gradient[last];
    *Entry(element, element->derivative, last, q, n) -= gradient[next];
  }
}

// Makes function n the block's product number `product`.
static void FillProduct(Element *element, int block, CeedInt product, CeedInt n) {
  const Structure *structure = element->structure;
  const double sign = RandomBelow(2) ? -1 : 1, scale = structure->is_scaled ? sign * (1 + RandomScalar() / 2) : sign;
  const double slope_scale = structure->has_negated_derivative ? -scale : scale;

  for (CeedInt q = 0; q < element->num_points; q++) {
    double value = scale, gradient[3] = {slope_scale, slope_scale, slope_scale};

    for (CeedInt axis = 0, point = q, node = product; axis < element->dim; axis++) {
      const int     d      = structure->is_z_fastest ? element->dim - 1 - axis : axis;
      const Family *family = FamilyOf(element, block, d);
      const CeedInt k      = point % family->Q * family->P + node % family->P;

      value *= family->values[k];
      for (int r = 0; r < 3; r++) gradient[r] *= (r == d ? family->slopes : family->values)[k];
      point /= family->Q;
      node /= family->P;
    }
    AddComponent(element, block, q, n, value, gradient);
  }
}

static void FillProducts(Element *element, const CeedInt *order) {
  for (int b = 0; b < NumBlocks(element->space, element->dim); b++) {
    for (CeedInt i = 0; i < BlockSize(element->structure, element->space, element->dim, element->P, b); i++) {
      FillProduct(element, b, i, *order++);
    }
  }
}

// The first third of the functions in `order` point along z.
static void FillPrism(const Element *element, const CeedInt *order) {
  const double size = sqrt(3. / element->num_nodes);

  for (CeedInt i = 0; i < element->num_nodes; i++) {
    for (int block = 0; block < 3; block++) {
      for (CeedInt q = 0; (block == 2) == (3 * i < element->num_nodes) && q < element->num_points; q++) {
        double jet[4];

        for (int k = 0; k < 4; k++) jet[k] = size * RandomScalar();
        AddComponent(element, block, q, order[i], jet[0], &jet[1]);
      }
    }
  }
}

static void Perturb(const Element *element, CeedScalar *matrix, CeedInt num_directions, double error) {
  const CeedInt count   = num_directions * element->num_points * element->num_nodes;
  CeedInt       chosen  = RandomBelow(count);
  double        largest = 0;

  for (CeedInt i = 0; i < count; i++) largest = fmax(largest, fabs(matrix[i]));
  for (CeedInt i = 0; element->structure->kind == PRISM && i < count && matrix[chosen] != 0; i++)
    chosen = (chosen + 1) % count;
  matrix[chosen] += error * largest;
}

CeedBasis StructuredBasis(Ceed ceed, const Structure *structure, CeedFESpace space, CeedInt dim, CeedInt num_comp,
                          CeedInt P, CeedInt Q) {
  const CeedInt num_nodes      = StructureNumNodes(structure, space, dim, P),
                num_points     = StructureNumPoints(structure, dim, Q);
  const size_t           room  = (size_t)dim * num_points * num_nodes;
  const bool             is_h1 = space == CEED_FE_SPACE_H1, is_div = space == CEED_FE_SPACE_HDIV;
  const CeedElemTopology topology = structure->kind == PRISM ? CEED_TOPOLOGY_PRISM
                                    : dim == 2               ? CEED_TOPOLOGY_QUAD
                                                             : CEED_TOPOLOGY_HEX;
  Element                element  = {structure,
                                     space,
                                     dim,
                                     P,
                                     Q,
                                     num_nodes,
                                     num_points,
                                     .interp     = Scratch(room, sizeof(CeedScalar)),
                                     .derivative = Scratch(room, sizeof(CeedScalar))};
  CeedInt               *order    = Identity(num_nodes);
  CeedBasis              basis;

  Shuffle(num_nodes, num_nodes, order);
  if (HasProducts(structure)) FillProducts(&element, order);
  else FillPrism(&element, order);
  Perturb(&element, element.interp, NumBlocks(space, dim), structure->value_error);
  Perturb(&element, element.derivative, is_h1 || (!is_div && dim == 3) ? dim : 1, structure->derivative_error);
  (is_h1    ? CeedBasisCreateH1
   : is_div ? CeedBasisCreateHdiv
            : CeedBasisCreateHcurl)(ceed, topology, num_comp, num_nodes, num_points, element.interp, element.derivative,
                                    NULL, RandomArray(num_points), &basis);
  return basis;
}
