// The 128-bit FNV-1a hash, which names and checks kernels. It guards against accidents; the cache's folder is private.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  uint64_t high, low;
} Digest;

static inline Digest EmptyDigest(void) { return (Digest){0x6c62272e07bb0142U, 0x62b821756295c58dU}; }

static inline Digest DigestBytes(Digest digest, const void *data, size_t size) {
  const unsigned char *bytes = data;

  for (size_t i = 0; i < size; i++) {
    // Multiplies by the prime 2^88 + 315.
    const uint64_t low   = digest.low ^ bytes[i];
    const uint64_t carry = ((low >> 32) * 315 + ((low & 0xffffffffU) * 315 >> 32)) >> 32;

    digest = (Digest){digest.high * 315 + carry + (low << 24), low * 315};
  }
  return digest;
}

// Takes in the terminator too, so that the borders between strings count.
static inline Digest DigestString(Digest digest, const char *string) {
  return DigestBytes(digest, string, strlen(string) + 1);
}

static inline bool DigestsEqual(Digest a, Digest b) { return a.high == b.high && a.low == b.low; }
