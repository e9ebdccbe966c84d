// What the fuzz targets share.
#pragma once

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/state.h"
#include "backends/jit/includes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// A property that must hold for every input.
#define REQUIRE(condition) ((condition) ? (void)0 : Refute(__FILE__, __LINE__, #condition))
_Noreturn void Refute(const char *file, int line, const char *condition);

// The input up to its first zero byte, in a block of exactly that size, for the caller to free.
char *StringOf(const uint8_t *data, size_t size);

// A Ceed on the mock device, which lasts until the program ends. So does Folder(), which holds its kernel cache.
Ceed        SharedCeed(void);
const char *Folder(void);

// Makes Folder() the working directory, or goes back: the fuzzer's own paths may be relative.
void EnterFolder(void);
void LeaveFolder(void);

// False if there can be no file of that name.
bool WriteFile(const char *path, const void *data, size_t size);

// Gathers what a device compiler would be given for a QFunction, before it is adapted.
int GatherQFunction(CeedQFunction qf, Sources *sources);
