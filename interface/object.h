// The bodies of the public functions that every type of object has, for use after CEED_ENTER.
#pragma once

#include "core/object.h"

int ObjectGetCeed(void *handle, Ceed *ceed);
int ObjectSetNumTabs(void *handle, CeedInt num_tabs);
int ObjectGetNumTabs(void *handle, CeedInt *num_tabs);
int ObjectView(void *handle, FILE *stream);

// Returns the object's Ceed, or raises an error and returns NULL if `handle` is no object. Follows CEED_ENTER_FUNCTION.
Ceed ObjectReturnCeed(void *handle);

// Prints one line of the object's view, after its tabs. The format has no newline.
void ViewLine(const void *handle, FILE *stream, const char *format, ...) __attribute__((format(printf, 3, 4)));
