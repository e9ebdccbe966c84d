// Turns generated text into a loaded module, through the disk cache or the compiler.
#pragma once

#include "backends/device/runtime/state.h"
#include "backends/jit/includes.h"

// The kernels of one source, on the device.
typedef struct {
  void            *handle;     // NULL if the source does not compile.
  Text             rejection;  // The compiler's log, if the source does not compile.
  KernelAttributes attributes;
} Module;

// A generated source with all that it includes.
typedef struct {
  Ceed        ceed;
  const char *generated;  // Borrowed.
  Text        stem;       // The path of its dumps, without an extension; or only the name.
  Sources     sources;
  const char *dump_folder;      // Optional.
  bool        has_user_source;  // The gallery's sources count as a user's.
} Unit;

// Reads the included files; `qf` is as for KernelBuild. The dumps are named after `kernel_name`. After a failure the
// unit must still be freed.
int UnitCreate(Ceed ceed, CeedQFunction qf, const char *kernel_name, const char *generated, Unit *unit);

// Fills in a zeroed module. A source that does not compile is no error.
int UnitBuild(const Unit *unit, Module *module);

void UnitFree(Unit *unit);
