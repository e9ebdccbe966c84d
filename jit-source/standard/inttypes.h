// Of C's <inttypes.h>, devices have <stdint.h> and `imaxabs`.
#pragma once
