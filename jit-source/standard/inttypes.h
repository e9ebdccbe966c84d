// The part of C's <inttypes.h> that devices have: <stdint.h> and `imaxabs`.
#pragma once
