// The bodies of the public functions that every type of object has, for use after CEED_ENTER, and checks of the
// enumerations that several modules take.
#pragma once

#include "core/object.h"

int ObjectGetCeed(void *handle, Ceed *ceed);
int ObjectSetNumTabs(void *handle, CeedInt num_tabs);
int ObjectGetNumTabs(void *handle, CeedInt *num_tabs);
int ObjectView(void *handle, FILE *stream);

// After CEED_ENTER_FUNCTION. Raises an error and returns NULL unless `handle` is an object.
Ceed ObjectReturnCeed(void *handle);

// Prints one line of the object's view, after its tabs. The format has no newline.
void ViewLine(const void *handle, FILE *stream, const char *format, ...) __attribute__((format(printf, 3, 4)));

int CheckMemType(Ceed ceed, CeedMemType mem_type);
int CheckCopyMode(Ceed ceed, CeedCopyMode copy_mode);
int CheckTransposeMode(Ceed ceed, CeedTransposeMode t_mode);

// Raises an error unless callers of `ceed` may name `mem_type`. The `verb` is "set" where they lend or take an array,
// and "provide" where they ask for one; programs match the message.
int CheckLendable(Ceed ceed, CeedMemType mem_type, const char *verb);
