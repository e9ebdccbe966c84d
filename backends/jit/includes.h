// Gathers all the files that a source may include. The compiler does the including, from these copies and under plain
// names, so that it needs no search path, and the copies alone decide what it makes.
#pragma once

#include "backends/jit/digest.h"
#include "backends/jit/files.h"
#include "backends/jit/token.h"

typedef struct {
  char name[32];
  Text text;      // Starts with a #line that gives the true path.
  bool is_users;  // Otherwise it is embedded in the library.
} Header;

// Starts zeroed.
typedef struct {
  Text    main;
  Header *headers;
  int     num_headers;
} Sources;

// Appends the `generated` source, which is called `name`, to sources->main. Its includes are string literals: the name
// of an embedded file, which is put in place the first time, QFUNCTION_TEXT, or a path that starts with "/" or "./". A
// user's file and all that it names become headers, in whatever branch of a conditional. A file that is missing becomes
// an #error, and
// `__has_include` becomes its answer, so the result also changes when a file appears. Needs SourcesFree after failure.
int GatherSources(IncludeSearch search, const char *name, const char *generated, Sources *sources);

// The number of the header that an include in the sources names with `literal`, or -1.
int HeaderNumber(const Sources *sources, Token literal);

Digest DigestSources(Digest digest, const Sources *sources);
void   SourcesFree(Sources *sources);
