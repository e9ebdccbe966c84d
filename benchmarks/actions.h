// The actions that many cases share. Each function chooses the job's action and makes its vectors.
#pragma once

#include "job.h"

// The input is noise, unless the job already has one.
void TimeApply(Job *job, CeedOperator op, CeedSize in_length, CeedSize out_length);
// A framework has its own arrays, and lends them for each call to vectors that it keeps, or to fresh ones.
void TimeBorrowedApply(Job *job, CeedOperator op, CeedSize in_length, CeedSize out_length);
void TimeFreshApply(Job *job, CeedOperator op, CeedSize length);

// The operator has `length` unknowns.
void TimeDiagonal(Job *job, CeedOperator op, CeedSize length);
void TimePointBlocks(Job *job, CeedOperator op, CeedSize length, CeedInt num_comp);
void TimeMatrix(Job *job, CeedOperator op, CeedSize length);
