// The list of built-in QFunctions.
#pragma once

#include <ceed/ceed.h>

typedef struct {
  const char  *name;
  CeedInt      size;
  CeedEvalMode mode;
} GalleryField;

typedef struct GalleryEntry {
  const char       *name;
  const char       *locator;  // "file:function", where the file is embedded in the library under that name.
  CeedQFunctionUser function;
  CeedSize          flops;
  int               num_inputs;  // Each function has one output.
  // The inputs and then the output. The caller adds the fields of a function that names none.
  GalleryField fields[3];
  // For each field: whether the function takes its size from the context, and otherwise uses only its first entry.
  bool is_sized_by_context[3];
  bool comes_with_context;
} GalleryEntry;

extern const GalleryEntry gallery_catalog[];
extern const int          gallery_size;

// The entry with exactly this name, or NULL.
const GalleryEntry *GalleryFind(const char *name);
