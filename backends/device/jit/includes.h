// Turns a source and all that it includes into one text. That text alone decides what the compiler makes, so it can be
// hashed and saved, and no compiler needs to be told a path.
#pragma once

#include "core/text.h"

// Appends the generated `source` to `text`, with each include replaced by its file and with #line directives that keep
// the compiler's messages true; `source` itself is called `name`. Its own includes are string literals that name an
// embedded file or give a path. Conditions are left to the compiler, so a file that is missing becomes an #error.
int ExpandIncludes(Ceed ceed, const char *name, const char *source, Text *text);
