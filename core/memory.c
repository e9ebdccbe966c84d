#define _DEFAULT_SOURCE  // For madvise.

#include "core/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __linux__
#include <sys/sysinfo.h>
#endif

// Linux can be set to grant any request, and then kills the process that fills the block.
static bool ExceedsMachine(size_t bytes) {
#ifdef __linux__
  struct sysinfo machine;

  return bytes >> 30 && !sysinfo(&machine) && bytes / machine.mem_unit > machine.totalram + machine.totalswap;
#else
  return false;
#endif
}

// The bytes to request: zero if they cannot fit, and otherwise at least one, so that NULL always means failure.
static size_t ByteSize(size_t count, size_t item_size) {
  if ((item_size && count > PTRDIFF_MAX / item_size) || ExceedsMachine(count * item_size)) return 0;
  return count && item_size ? count * item_size : 1;
}

static int Publish(Ceed ceed, void *memory, size_t count, size_t item_size, void *result) {
  CEED_REQUIRE(ceed, memory, CEED_ERROR_MAJOR, "Out of host memory for %zu items of %zu bytes", count, item_size);
  memcpy(result, &memory, sizeof memory);
  return CEED_ERROR_SUCCESS;
}

int AllocateZeroed(Ceed ceed, size_t count, size_t item_size, void *result) {
  const size_t bytes = ByteSize(count, item_size);

  return Publish(ceed, bytes ? calloc(1, bytes) : NULL, count, item_size, result);
}

// Streaming through a large array is faster on huge pages, which many Linux systems give only on request.
static void AskForHugePages(char *memory, size_t bytes) {
#ifdef MADV_HUGEPAGE
  const size_t page = (size_t)2 << 20, skipped = -(uintptr_t)memory % page;

  if (bytes >= 2 * page) (void)madvise(memory + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
}

int AllocateAligned(Ceed ceed, size_t count, size_t item_size, void *result) {
  const size_t bytes  = ByteSize(count, item_size);
  void        *memory = NULL;

  if (bytes && posix_memalign(&memory, CEED_ALIGN, bytes)) memory = NULL;
  if (memory) AskForHugePages(memory, bytes);
  return Publish(ceed, memory, count, item_size, result);
}

int Reallocate(Ceed ceed, size_t count, size_t item_size, void *result) {
  const size_t bytes = ByteSize(count, item_size);
  void        *old;

  memcpy(&old, result, sizeof old);
  return Publish(ceed, bytes ? realloc(old, bytes) : NULL, count, item_size, result);
}

int CopyString(Ceed ceed, const char *string, char **copy) {
  return Publish(ceed, strdup(string), strlen(string) + 1, 1, copy);
}

// The hash is 64-bit FNV-1a.
uint64_t Fingerprint(const void *data, size_t bytes) {
  uint64_t hash = 0xcbf29ce484222325U;

  for (size_t i = 0; i < bytes; i++) hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3U;
  return hash;
}
