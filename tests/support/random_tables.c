#include "support/random_tables.h"

#include <math.h>

CeedInt *Identity(CeedInt count) {
  CeedInt *values = Scratch(count, sizeof *values);

  for (CeedInt i = 0; i < count; i++) values[i] = i;
  return values;
}

void Shuffle(CeedInt count, CeedInt num_chosen, CeedInt *values) {
  for (CeedInt i = 0; i < num_chosen; i++) {
    const CeedInt j = i + RandomBelow(count - i), value = values[j];

    values[j] = values[i];
    values[i] = value;
  }
}

CeedScalar *RandomMatrix(CeedInt num_rows, CeedInt num_columns) {
  CeedScalar *matrix = RandomArray(num_rows * num_columns);

  for (CeedInt i = 0; i < num_rows * num_columns; i++) matrix[i] *= sqrt(3. / num_columns);
  return matrix;
}
