// The basis that takes the nodes of one basis to those of another, by least squares at their quadrature points.
#pragma once

#include "interface/basis/basis.h"

int BasisCreateProjection(CeedBasis from, CeedBasis to, CeedBasis *projection);
