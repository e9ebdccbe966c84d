// The host function of a transpose. It needs only the parent's pointer: each probe gives a column of D, whose product
// with the transpose's active input is one entry of its output.
#pragma once

#include "interface/operator/operator.h"

// Lets `transpose` run on the host. Its inputs are the passive inputs and then the active outputs of `term`, which is
// ready, and its outputs are the active inputs.
int ProbeOnHost(CeedQFunction transpose, CeedOperator term);
