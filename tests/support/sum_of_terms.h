// Composites whose terms cover parts of one mesh, and may depend on each other through vectors and a context.
#pragma once

#include "support/test.h"

enum { NUM_PASSIVE = 3 };

typedef struct {
  CeedInt     first_node, node_step, num_elem;  // Elements have two nodes, and node numbers wrap round.
  bool        shares_nodes;                     // Each element starts at the last node of the one before.
  bool        writes_context;
  int         in, out;  // Zero for the active vector, or else the number of a passive one.
  const char *source;   // Optional. Another QFunction to compile, on a resource that runs nothing.
} TermCase;

typedef struct {
  CeedOperator         op;
  CeedInt              num_nodes;  // Each has two components.
  bool                 is_interlaced;
  CeedVector           vectors[1 + NUM_PASSIVE];  // As TermCase numbers them.
  CeedQFunctionContext context;
} Sum;

// An empty composite, with random passive vectors. The harness keeps all that these functions create.
Sum  SumCreate(Ceed ceed, CeedInt num_nodes, bool is_interlaced);
void SumAddTerm(const Sum *sum, TermCase term);

// Terms multiply by `gain` until one that writes the context has run, and then by `next_gain`.
void SumSetGains(const Sum *sum, CeedScalar gain, CeedScalar next_gain);

CeedVector SumRandomVector(const Sum *sum);
