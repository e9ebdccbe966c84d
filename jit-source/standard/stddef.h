// The macros of C's <stddef.h>. Its types are in prelude/types.h.
#pragma once

#ifndef NULL
#define NULL 0
#endif

#ifndef offsetof
#if defined(__clang__)
#define offsetof(type, member) __builtin_offsetof(type, member)
#else
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif
#endif
