// Of C's <string.h>, devices have `memcpy` and `memset`.
#pragma once
