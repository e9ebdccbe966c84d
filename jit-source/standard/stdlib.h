// As much of C's <stdlib.h> as a device can offer. `abs` and its kin are in prelude/library.h.
#pragma once

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
