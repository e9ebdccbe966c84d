// C's <tgmath.h>, with each function as precise as that of <math.h>.
#pragma once

#include "math.h"
