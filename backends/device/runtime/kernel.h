// Kernels, compiled from text and launched in the queue of device.h.
#pragma once

#include "backends/device/runtime/device.h"

// A kernel belongs to the Ceed, which builds each distinct source once.
typedef struct Kernel Kernel;

// Builds the kernel `name` of `source`. The source is in the dialect of jit-source/prelude.h, which comes before it
// unasked, and may include other embedded files as "jit-source/<name>.h". Failure to compile is an error that quotes
// the compiler. A valid QFunction may fail too, on OpenCL or by being declined (source/adapt.h): then, given an
// `objection`, the compiler's log goes to it instead, and the call succeeds with a NULL kernel. `qf` is the QFunction
// in the source, if there is one. Its includes are found under the source roots of its own Ceed.
int KernelBuild(Ceed ceed, CeedQFunction qf, const Text *source, const char *name, Kernel **kernel, Text *objection);

// Wraps the kernel that the user set for this vendor; NULL if there is none.
int KernelFromUser(Ceed ceed, CeedQFunction qf, Kernel **kernel);

const KernelAttributes *KernelAttributesOf(const Kernel *kernel);

int KernelLaunch(Kernel *kernel, Grid grid, const Argument *arguments, int num_arguments);

// Appends a line with the kernel's name, block size, registers and shared memory, for a plan's view.
void KernelDescribe(const Kernel *kernel, Grid grid, Text *description);

// Waits for the device, then unloads and frees all kernels.
void KernelsClear(Ceed ceed);
