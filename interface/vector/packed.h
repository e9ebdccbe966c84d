// A vector's packed copies of its point data, which follow its changes. Operators that read it alike share a copy.
#pragma once

#include "core/packing.h"
#include "interface/vector/vector.h"

// How an operator reads a vector, and which forms it allows.
typedef struct {
  Ceed                ceed;  // The operator's, whose backend has a packer.
  CeedElemRestriction rstr;
  CeedBasis           weights;  // May be NULL.
  bool                compresses, narrows;
  bool                may_wait;  // Compression may wait until values that change often have settled.
} PackRequest;

// Unless the request may wait, the format and the arrays depend only on it and on the vector's present values.
struct PackedCopy {
  CeedVector  vec;      // Not counted: the copy's users hold the vector.
  PackRequest request;  // Its restriction and basis are counted.
  int         num_users;
  bool        is_current;
  uint64_t    state;      // The vector's, when the copy was last made.
  int         num_reads;  // Of that state, up to the count at which it has settled.
  bool        is_waiting, was_sampled;
  PointFormat format;
  // Why the format has no constants, and why it has no floats, though they are allowed; or NULL.
  const char *why_uncompressed, *why_double;
  Mirror      constants, floats;
  PackedCopy *next;
};

// Makes `*copy`, which may be NULL, a current copy that meets the request. The vector has values and no writer.
int VectorPack(CeedVector vec, const PackRequest *request, PackedCopy **copy);

// Gives up a copy, which may be NULL, and stores NULL.
void PackedCopyRelease(PackedCopy **copy);

PackedArrays PackedCopyArrays(const PackedCopy *copy);
