#define _GNU_SOURCE  // For dladdr.
#include "backends/device/runtime/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool DriverFail(Device *device, const char *format, ...) {
  va_list args;

  va_start(args, format);
  vsnprintf(device->failure, sizeof device->failure, format, args);
  va_end(args);
  return false;
}

bool DriverAllocate(Device *device, size_t bytes, void *address) {
  void *memory = calloc(bytes + 1, 1);

  memcpy(address, &memory, sizeof memory);
  return memory || DriverFail(device, "out of host memory for %zu bytes", bytes);
}

// Each call to a device checks the process's id, and getpid is a system call.
static int this_process;

static void NoteProcess(void) { this_process = getpid(); }

static void WatchForks(void) {
  NoteProcess();
  pthread_atfork(NULL, NULL, NoteProcess);
}

bool DriverStart(Device *device, atomic_int *first_process) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once(&once, WatchForks);
  if (atomic_compare_exchange_strong(first_process, &device->process, this_process)) device->process = this_process;
  return DriverCheckProcess(device);
}

bool DriverCheckProcess(Device *device) {
  return !device->process || device->process == this_process ||
         DriverFail(device,
                    "process %d opened the device before a fork, which its runtime does not survive; fork "
                    "before the first CeedInit, or call exec in the child",
                    device->process);
}

bool DriverUseStream(Device *device, const Runtime *runtime) {
  device->untouched = NULL;
  device->has_recorded |= DriverIsRecording(device, runtime);
  if (device->was_recording || !device->owes_wait) return true;
  device->owes_wait = !runtime->wait(device);
  return !device->owes_wait;
}

// Vendors' libraries keep threads and exit handlers, so none is ever closed.
void *OpenLibrary(const char *name, const char *const *roots, int num_roots) {
  static const char *const folders[] = {"lib64", "lib"};
  void                    *library   = dlopen(name, RTLD_LAZY);

  for (int i = 0; i < num_roots; i++) {
    for (int j = 0; j < COUNT_OF(folders) && !library && roots[i] && *roots[i]; j++) {
      char path[PATH_MAX];

      if (snprintf(path, sizeof path, "%s/%s/%s", roots[i], folders[j], name) >= PATH_MAX) continue;
      library = dlopen(path, RTLD_LAZY);
    }
  }
  return library;
}

bool BindSymbols(Device *device, void *library, const char *const *names, int count, void *table) {
  for (int i = 0; i < count; i++) {
    void *symbol = dlsym(library, names[i]);

    if (!symbol) return DriverFail(device, "the installed library lacks %s", names[i]);
    memcpy((char *)table + (size_t)i * sizeof symbol, &symbol, sizeof symbol);
  }
  return true;
}

const char *LibraryFile(void *library, const char *symbol) {
  void   *address = dlsym(library, symbol);
  Dl_info info;

  return address && dladdr(address, &info) ? info.dli_fname : NULL;
}

// The largest of the numbers that stand before `unit`, since the log also covers the functions that a kernel calls.
static long LargestBefore(const char *log, const char *unit) {
  long largest = 0;

  for (const char *found = strstr(log, unit); found; found = strstr(found + 1, unit)) {
    const char *digits = found;

    while (digits > log && digits[-1] >= '0' && digits[-1] <= '9') digits--;
    largest = SizeMax(largest, strtol(digits, NULL, 10));
  }
  return largest;
}

void ReadAssemblerLog(const char *log, KernelAttributes *attributes) {
  attributes->num_registers = (int)LargestBefore(log, " registers");
  attributes->spilled_bytes = (size_t)LargestBefore(log, " bytes stack frame");
}

void ArgumentAddresses(const Argument *arguments, int num_arguments, void **addresses) {
  for (int i = 0; i < num_arguments; i++) {
    // All members of a union start at one address.
    addresses[i] = (void *)(arguments[i].kind == ARGUMENT_STRUCT ? arguments[i].structure : &arguments[i].memory);
  }
}
