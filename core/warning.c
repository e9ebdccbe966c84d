#include "core/warning.h"

#include <stdatomic.h>
#include <string.h>

#include "core/memory.h"

enum { MAX_WARNINGS = 1024 };  // More would be read by nobody.

static bool IsFirstMention(uint64_t key) {
  static _Atomic uint64_t mentioned[MAX_WARNINGS];

  for (int i = 0; i < MAX_WARNINGS; i++) {
    uint64_t found = 0;

    if (atomic_compare_exchange_strong(&mentioned[i], &found, key)) return true;
    if (found == key) break;
  }
  return false;
}

// One call prints the whole, so that the warnings of several ranks do not mix.
void WarnOnce(const char *subject, const char *topic, const char *format, ...) {
  char    message[2 * ERROR_MESSAGE_CAPACITY];
  va_list args;

  if (!IsFirstMention((31 * Fingerprint(subject, strlen(subject)) + Fingerprint(topic, strlen(topic))) | 1)) return;
  va_start(args, format);
  vsnprintf(message, sizeof message, format, args);
  va_end(args);
  fprintf(stderr, "Sumac: warning: %s\n", message);
}
