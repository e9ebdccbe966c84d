// C's <stdalign.h>, whose words are keywords in C++.
#pragma once

#define __alignas_is_defined 1
#define __alignof_is_defined 1
#if defined(JIT_OPENCL)
#define alignas _Alignas
#define alignof _Alignof
#endif
