/// @file
/// The libCEED API, as implemented by Sumac. Device code sees only the types.
#ifndef CEED_H
#define CEED_H

#ifdef CEED_RUNNING_JIT_PASS
#include "ceed/types.h"
#else
#include "ceed/ceed.h"
#endif

#endif
