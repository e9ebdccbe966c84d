// Deciding in which form an apply reads each passive field of point data, and the settings that govern that.
#pragma once

#include "interface/operator/overlap.h"

// Sets the term's `packing` for one apply, from the present data and settings. This may run kernels and wait for them.
// With `has_overlaps`, the apply writes memory that another of its vectors shares.
int TermPack(CeedOperator term, const ApplyVectors *vectors, bool has_overlaps);

// Problem.formats for what TermPack found.
const PointFormat *TermFormats(CeedOperator term);

// Frees the packed copies, and has TermPack make no more, because the term's plans do not read them.
void TermStopPacking(CeedOperator term);

void TermClearPacking(CeedOperator term);

// Appends a line for each passive field of point data: what TermPack found or, if nothing, why.
void TermDescribePacking(CeedOperator term, Text *description);
