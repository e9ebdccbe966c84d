// What a GPU vendor provides: a compiler and a runtime. A driver knows nothing of operators, and raises no errors: a
// function that fails returns false and leaves the reason in Device.failure.
#pragma once

#include <stdatomic.h>

#include "backends/device/runtime/launch.h"

// How a pointer to global memory can become the plain pointer that a QFunction takes.
typedef enum {
  ADDRESSES_GENERIC,   // By a cast.
  ADDRESSES_FLAT,      // Through an integer: the language keeps address spaces apart, but the hardware does not.
  ADDRESSES_DISJOINT,  // Not at all.
} Addresses;

typedef struct {
  // Set before `open`.
  const Settings *settings;
  bool            only_compiles;  // For settings->target, with no hardware. The runtime is not used.
  void           *state;          // The driver's own, zeroed.
  // Set by `open`.
  char         name[256];
  char         architecture[32];  // Such as "sm_90" or "gfx90a"; "" if the driver cannot tell.
  DeviceLimits limits;
  Addresses    addresses;
  bool         has_pointers;  // Device memory is a true address, which callers may be given.
  int          queue_id;      // If positive: this driver's devices with the same one share memory and order of work.
  bool         is_cpu;        // Its blocks are the host's threads, which may wait for one another.
  bool         lacks_atomic_sums;  // JitAtomicAdd must not run, so all sums are ordered.
  bool         has_graphs;         // Runtime.graph works.
  bool         caches_itself;      // The vendor keeps compiled kernels, so `compile` gives no code to store.
  int          process;            // The process that started the vendor's runtime; zero if there is none.
  Text         definitions;        // Lines that go before the prelude.
  Text         identity;           // All that shapes a binary, apart from its source and Binary.compiler_file.
  // Set later.
  void *stream;  // The caller's, with which it shares neither memory nor order; NULL for the default.
  // Whether the stream was being captured when last asked. The caller may have destroyed it since.
  bool  was_recording;
  bool  has_recorded;  // A capture has been seen, so a graph of the caller's may exist.
  bool  owes_wait;     // A capture forbade the wait for the stream before this one.
  void *untouched;     // The latest allocation, until the stream gets work that may use it.
  char  failure[512];
} Device;

typedef struct {
  const char  *source;
  bool         has_line_info;                 // For profilers.
  int          num_headers;                   // All that the source and the headers include, each as `#include "name"`.
  const char **header_names, **header_texts;  // A name is that of a file, and starts with "jit_".
} Compilation;

typedef struct {
  void            *code;  // From malloc.
  size_t           size;
  void            *module;      // If compiling has loaded it too. Then `code` serves only the cache, and may be NULL.
  KernelAttributes attributes;  // As far as the compiler tells them; the largest among the kernels.
  const char      *compiler_file;  // Optional. A cached binary is stale once this file changes.
} Binary;

typedef struct {
  void            *handle;
  KernelAttributes attributes;
  size_t           shared_bytes;  // What the driver last prepared the kernel for.
} Function;

// A launch or a zeroing, as a node of a graph.
typedef struct {
  Function   *function;  // NULL for a zeroing, whose one argument is the memory.
  Grid        grid;
  size_t      zeroed_bytes;  // A multiple of four.
  const void *summed;        // An array that the launch only adds to atomically, whatever else the function can do.
  CeedSize    first_argument, first_dependency;
  int         num_arguments, num_dependencies;
  int         level;  // The number of commands before it on the longest chain of those that share arrays.
} Command;

typedef struct {
  Command  *commands;
  Argument *arguments;
  int      *dependencies;  // The numbers of the commands that each must wait for.
  int      *order;         // The numbers of all commands, each after those that it waits for.
  int       num_commands, num_levels;
  CeedSize  num_arguments, num_dependencies;
  void     *scratch;
  struct {
    CeedSize commands, arguments, dependencies, order, scratch;
  } capacities;
} CommandList;

static inline const Argument *ArgumentsOf(const CommandList *list, const Command *command) {
  return list->arguments + command->first_argument;
}

// Work runs in the order of the calls. Sizes are positive.
typedef struct {
  // Optional. `enter` and `leave` surround every other call, to make the device current and then put back what the
  // caller had.
  bool (*enter)(Device *device, int *previous);
  void (*leave)(Device *device, int previous);
  // Optional; a runtime needs both to take a caller's stream. `is_recording` returns the answer, not a success, and
  // needs no `enter`. `upload_aside` copies from the host at once, outside the stream.
  bool (*is_recording)(Device *device);
  bool (*upload_aside)(Device *device, void *to, const void *from, size_t bytes);
  bool (*takes_atomic_sums)(Device *device, const void *data);  // Optional. The reason for a refusal is the failure.

  bool (*allocate)(Device *device, size_t bytes, void **data);
  void (*release)(Device *device, void *data);  // Work that was submitted may still use the memory.
  // At least one side is the device. If the other is the host, the copy is complete on return.
  bool (*copy)(Device *device, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes);
  bool (*zero)(Device *device, void *data, size_t bytes);

  bool (*load)(Device *device, const Binary *binary, void **module);
  void (*unload)(Device *device, void *module);
  bool (*find)(Device *device, void *module, const char *kernel_name, Function *function);
  void (*forget)(Device *device, Function *function);   // Optional. Undoes `find`.
  bool (*inspect)(Device *device, Function *function);  // Completes the attributes.
  bool (*launch)(Device *device, Function *function, Grid grid, const Argument *arguments, int num_arguments);
  bool (*wait)(Device *device);

  // Optional. A graph takes one place in the order of work, within which only its dependencies order the commands.
  struct {
    bool (*create)(Device *device, const CommandList *list, void **graph);
    // Gives a node the grid and arguments of command `index`, for later launches. After a failure the graph is
    // destroyed.
    bool (*update)(Device *device, void *graph, const CommandList *list, int index);
    bool (*launch)(Device *device, void *graph);
    void (*destroy)(Device *device, void *graph);  // The graph may still be running.
  } graph;
} Runtime;

struct Driver {
  const char *name;           // As users know it: "CUDA".
  const char *extension;      // The extension of its source files.
  const char *target_prefix;  // What the names of its architectures start with; NULL if it compiles only for a device.
  bool        compiles_cxx;   // Otherwise the language is OpenCL C.
  bool        reports_uses;   // `compile` fills in KernelAttributes.uses.
  int         user_kernel;    // A UserKernelKind, or -1.
  size_t      state_size;

  bool (*open)(Device *device);
  // A source that does not compile is no failure: the binary then has no code or module, and `log` says why.
  bool (*compile)(Device *device, const Compilation *compilation, Binary *binary, Text *log);
  void (*mark_range)(Device *device, const char *label);  // Optional. As in Backend.profiler.
  Runtime runtime;
};

// What follows is shared by the drivers.

// Records the reason for a failure, and returns false.
bool DriverFail(Device *device, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Allocates zeroed host memory, with a byte to spare for ending a string. `address` is that of a pointer.
bool DriverAllocate(Device *device, size_t bytes, void *address);

// Vendors' runtimes keep threads, which a fork leaves behind. A driver calls this before it starts one, with a static
// variable of its own, and gets a failure if this process has inherited the runtime.
bool DriverStart(Device *device, atomic_int *first_process);

// Fails likewise for a device that was opened before a fork.
bool DriverCheckProcess(Device *device);

// Asks whether Device.stream is being captured, and keeps the answer, since a free during a capture must not wait.
static inline bool DriverIsRecording(Device *device, const Runtime *runtime) {
  return device->was_recording = runtime->is_recording(device);
}

// A runtime with `is_recording` calls this before it puts work in Device.stream.
bool DriverUseStream(Device *device, const Runtime *runtime);

// The arguments as a string, once their macros have been replaced.
#define EXPANDED_TEXT(...) LITERAL_TEXT(__VA_ARGS__)
#define LITERAL_TEXT(...) #__VA_ARGS__

// A driver lists the vendor's functions once, in a macro LIST(X), and expands that into a struct of typed pointers and
// an array of names. Both follow the vendor's own macros, which pick among the versions of a function.
#define SYMBOL_POINTER(name) __typeof__(name) *name;  // NOLINT(bugprone-macro-parentheses)
#define SYMBOL_NAME(name) EXPANDED_TEXT(name),

// Opens a library for the life of the process, or gives NULL. Where the loader does not find `name`, tries the library
// folders under each of `roots`, of which any may be NULL.
void *OpenLibrary(const char *name, const char *const *roots, int num_roots);

// Fills the struct of pointers at `table`, in the order of `names`.
bool BindSymbols(Device *device, void *library, const char *const *names, int count, void *table);

// The file that holds a library's `symbol`, or NULL.
const char *LibraryFile(void *library, const char *symbol);

// Takes the registers and the stack size from the verbose log of NVIDIA's assembler, if they are there.
void ReadAssemblerLog(const char *log, KernelAttributes *attributes);

// The array that CUDA and HIP launch with: the address of each argument's value.
void ArgumentAddresses(const Argument *arguments, int num_arguments, void **addresses);
