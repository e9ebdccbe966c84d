// The source files that the library carries: jit-source/, the gallery and the types. The build generates the table.
#pragma once

typedef struct {
  const char *name;  // As in an include: "jit-source/prelude.h", "ceed/types.h".
  const char *text;
} EmbeddedFile;

extern const EmbeddedFile embedded_files[];
extern const int          num_embedded_files;
