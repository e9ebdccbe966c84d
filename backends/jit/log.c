#include "backends/jit/log.h"

#include <stdlib.h>
#include <string.h>

static const char identifier_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

static void AppendName(Text *text, const char *name, size_t length) {
  const size_t prefix = strncmp(name, USER_PREFIX, strlen(USER_PREFIX)) ? 0 : strlen(USER_PREFIX);

  TextAppend(text, "%.*s", (int)(length > prefix ? length - prefix : length), length > prefix ? name + prefix : name);
}

// In the Itanium ABI a function's symbol is _Z, an L if it is static or an N if it has a scope, and each name after its
// length. The types of the parameters follow, and are dropped. False if the word is no such symbol.
static bool AppendDemangled(Text *text, const char *word, const char *end) {
  if (strncmp(word, "_Z", 2)) return false;
  const bool  has_scope = word[2] == 'N';
  const char *at        = word + 2 + strspn(word + 2, "LNK");
  int         num_names = 0;

  while (at < end && '0' < *at && *at <= '9' && (has_scope || !num_names)) {
    char               *name;
    const unsigned long length = strtoul(at, &name, 10);

    if (length > (unsigned long)(end - name)) break;
    if (num_names++) TextAppend(text, "::");
    AppendName(text, name, length);
    at = name + length;
  }
  return num_names;
}

void RestoreNames(Text *log) {
  Text restored = {.has_failed = log->has_failed};

  for (const char *at = TextString(log); *at;) {
    const size_t gap = strcspn(at, identifier_characters), length = strspn(at + gap, identifier_characters);

    TextAppend(&restored, "%.*s", (int)gap, at);
    at += gap;
    if (length && !AppendDemangled(&restored, at, at + length)) AppendName(&restored, at, length);
    at += length;
  }
  TextFree(log);
  *log = restored;
}
