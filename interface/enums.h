// Checks of the enumerations that several modules take.
#pragma once

#include "core/error.h"

int CheckMemType(Ceed ceed, CeedMemType mem_type);
int CheckCopyMode(Ceed ceed, CeedCopyMode copy_mode);
int CheckTransposeMode(Ceed ceed, CeedTransposeMode t_mode);
int CheckEvalMode(Ceed ceed, CeedEvalMode mode);

// Raises an error unless callers of `ceed` may name `mem_type`. The `verb` is "set" where they lend or take an array,
// and "provide" where they ask for one; programs match the message.
int CheckLendable(Ceed ceed, CeedMemType mem_type, const char *verb);
