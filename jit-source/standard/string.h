// The part of C's <string.h> that devices have: `memcpy` and `memset`.
#pragma once
