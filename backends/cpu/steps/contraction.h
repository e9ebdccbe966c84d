// Steps that apply a small matrix along one axis of an array.
#pragma once

#include "backends/cpu/program/program.h"

// The program's copy of a matrix. Equal matrices give the same pointer. NULL after an error.
KernelMatrix *ProgramMatrix(Program *program, LineMatrix view);

// An operand of a contraction. The stride is that of the contracted axis, or that between planes; zero means packed.
typedef struct {
  Place    place;
  CeedSize stride;
} Array;

// Adds out[k][o][j] (+)= sum over i of matrix[o][i] in[k][i][j], with the best kernel for its shape. A NULL matrix is
// the number 1, which gives a copy.
void AddContraction(Program *program, KernelMatrix *matrix, CeedSize outer, CeedSize inner, Array in, Array out,
                    bool add);

// A contraction of `count` planes or cubes, each along all its axes.
typedef struct {
  MultiAxisKind kind;
  int           num_axes;
  CeedSize      count, direction_stride;
} MultiAxis;

// Adds a multi-axis contraction as one step. Returns false, and adds nothing, if there is no kernel for it.
bool AddMultiAxis(Program *program, KernelMatrix *matrix, MultiAxis axes, Array in, Array out);
