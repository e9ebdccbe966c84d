#include "backends/device/runtime/pocl_binary.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#include "backends/jit/digest.h"

// The header holds the folder's name: the prefix, and then the characters that mkdtemp chose.
enum { HEADER_SIZE = 96, NUM_RANDOM_CHARACTERS = 6 };
static const char magic[] = "poclbin", prefix[] = "_UNCACHED_";

static void Randomize(char *characters) {
  static const char alphabet[] = "0123456789abcdefghijklmnopqrstuvwxyz";
  struct timespec   now        = {0};

  clock_gettime(CLOCK_REALTIME, &now);
  const int64_t seed[] = {getpid(), now.tv_sec, now.tv_nsec, (intptr_t)characters};
  uint64_t      bits   = DigestBytes(EmptyDigest(), seed, sizeof seed).high;

  for (int i = 0; i < NUM_RANDOM_CHARACTERS; i++, bits /= strlen(alphabet)) {
    characters[i] = alphabet[bits % strlen(alphabet)];
  }
}

void RenamePoclScratchFolder(char *code, size_t size) {
  if (size < HEADER_SIZE || memcmp(code, magic, sizeof magic)) return;
  for (size_t at = 0; at + strlen(prefix) + NUM_RANDOM_CHARACTERS <= HEADER_SIZE; at++) {
    if (!memcmp(code + at, prefix, strlen(prefix))) Randomize(code + at + strlen(prefix));
  }
}
