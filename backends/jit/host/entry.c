#include "backends/jit/host/entry.h"

#include <stdlib.h>
#include <sys/stat.h>

// An entry is this record, the headers' paths, and the code.
typedef struct {
  Digest   stamps;
  uint64_t headers_size;
} Record;

static Digest StampHeaders(const char *paths, size_t size) {
  Digest digest = EmptyDigest();

  for (const char *path = paths; path < paths + size; path += strlen(path) + 1) {
    struct stat status;

    if (stat(path, &status)) continue;
    const int64_t stamp[] = {path - paths, status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};

    digest = DigestBytes(digest, stamp, sizeof stamp);
  }
  return digest;
}

void StoreProduct(const Cache *cache, Digest key, const Product *product) {
  const Text  *headers = &product->headers, *code = &product->code;
  const Record record = {StampHeaders(TextString(headers), headers->length), headers->length};
  const size_t start  = sizeof record + headers->length;
  char        *entry  = malloc(start + code->length);

  if (!entry) return;
  memcpy(entry, &record, sizeof record);
  memcpy(entry + sizeof record, TextString(headers), headers->length);
  memcpy(entry + start, TextString(code), code->length);
  CacheWrite(cache, key, entry, start + code->length);
  free(entry);
}

bool FetchProduct(const Cache *cache, Digest key, Product *product) {
  size_t        size;
  char         *entry  = CacheRead(cache, key, &size);
  const Record *record = (const Record *)entry;

  if (!entry || size < sizeof *record || size - sizeof *record < record->headers_size ||
      !DigestsEqual(record->stamps, StampHeaders(entry + sizeof *record, record->headers_size))) {
    free(entry);
    return false;
  }
  const size_t start = sizeof *record + record->headers_size;

  product->code = (Text){.data = memmove(entry, entry + start, size - start), .length = size - start, .capacity = size};
  return true;
}
