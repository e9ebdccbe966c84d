// Steps that apply a small matrix along one axis of an array.
#pragma once

#include "backends/cpu/program.h"

// The program's copy of a matrix. Equal matrices give the same pointer. NULL after an error.
Matrix *ProgramMatrix(Program *program, LineMatrix view);

// Adds out[k][o][j] (+)= sum over i of matrix[o][i] in[k][i][j], with the best kernel for its shape. A NULL matrix is
// the number 1, which gives a copy.
void AddContraction(Program *program, Matrix *matrix, CeedSize outer, CeedSize inner, Place in, Place out, bool add);

static inline CeedSize Power(CeedSize base, int exponent) { return exponent ? base * Power(base, exponent - 1) : 1; }
