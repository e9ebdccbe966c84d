// C's <iso646.h>, whose words are keywords in C++.
#pragma once

#if defined(JIT_OPENCL)
#define and &&
#define and_eq &=
#define bitand &
#define bitor |
#define compl ~
#define not !
#define not_eq !=
#define or ||
#define or_eq |=
#define xor ^
#define xor_eq ^=
#endif
