// Compilers' messages, as users should see them.
#pragma once

#include "core/text.h"

// What a device source's names get, where they could clash with the language's own.
#define USER_PREFIX "jit_user_"

// Gives each identifier in `log` the name that the user wrote: with no prefix of ours, and not mangled.
void RestoreNames(Text *log);
