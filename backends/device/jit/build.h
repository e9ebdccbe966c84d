// From generated text to a loaded function, through the disk cache or the compiler.
#pragma once

#include "backends/device/backend_state.h"

// A kernel's source with all that it includes.
typedef struct {
  Ceed        ceed;
  const char *kernel_name, *generated;  // Borrowed.
  Text        stem;                     // The path of its dumps, without an extension; or only the name.
  Text        expanded;
  bool        has_user_source, is_dumped;
} Unit;

// Reads the included files. After a failure the unit must still be freed.
int UnitCreate(Ceed ceed, const char *kernel_name, const char *generated, Unit *unit);

// Loads the kernel into the zeroed `function`; or, if it does not compile, writes why to `rejection` and succeeds.
int UnitBuild(const Unit *unit, Function *function, Text *rejection);

void UnitFree(Unit *unit);
