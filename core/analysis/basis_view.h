// The line of a plan view that says how a basis that is not a tensor basis is applied, in the same words on every
// backend.
#pragma once

#include "core/analysis/kronecker.h"
#include "core/analysis/zero_blocks.h"
#include "core/text.h"

// "basis: factorised, 2x3 + 3x2 nodes at 4x4 points"
void DescribeFactorisedBasis(const KroneckerBasis *factors, Text *text);

// "basis: dense, because <reason>", or "basis: dense, skipping zeros in classes of 18 + 36 nodes, because <reason>".
// `zeros` is NULL if none are skipped. The reason is that of KroneckerBasisOf, or the planner's own.
void DescribeDenseBasis(const ZeroBlocks *zeros, const char *reason, Text *text);
