// The disk cache: a folder of checked entries that any number of processes may use at once. Nothing here fails: a
// folder that cannot be used, or an entry that is damaged, is a miss.
#pragma once

#include "backends/jit/cache_folder.h"
#include "backends/jit/digest.h"

enum { CACHE_NAME_CAPACITY = 96 };

// A zeroed one is closed.
typedef struct {
  CacheFolder folder;
  const char *objection;  // Why it is not in use.
  bool        is_open;
  uint64_t    max_bytes;
} Cache;

typedef struct {
  uint64_t num_entries, bytes;
} CacheUsage;

// Finds the folder that the environment names, and makes it if need be. An open cache owns nothing.
void CacheOpen(Cache *cache);

// A descriptor of the folder, which the caller closes, or -1.
int CacheOpenFolder(const Cache *cache);

// The name of the entry for `key`, followed by `ending`. Trimming treats every such file as an entry.
void CacheNameFile(Digest key, const char *ending, char name[CACHE_NAME_CAPACITY]);

// The data stored under `key`, from malloc, or NULL.
void *CacheRead(const Cache *cache, Digest key, size_t *size);

void CacheWrite(const Cache *cache, Digest key, const void *data, size_t size);

// Removes entries, the least recently used first, until they take at most `max_bytes`. Returns what remains.
CacheUsage CacheTrim(const Cache *cache, uint64_t max_bytes);
