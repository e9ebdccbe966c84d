#include "backends/cpu/threads/variables.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/memory.h"

static const char *SkipSpaces(const char *text) {
  while (isspace((unsigned char)*text)) text++;
  return text;
}

bool IsAtEnd(const char *text) { return !*SkipSpaces(text); }

const char *Variable(const char *name) {
  const char *value = getenv(name);

  return value && !IsAtEnd(value) ? value : NULL;
}

void WarnOfVariable(const char *name, const char *rule) {
  fprintf(stderr, "Sumac: ignoring %s=\"%s\"; it must be %s\n", name, Variable(name), rule);
}

bool ReadWord(const char **text, const char *word) {
  const char *start = SkipSpaces(*text);

  if (strncasecmp(start, word, strlen(word))) return false;
  *text = start + strlen(word);
  return true;
}

bool ReadNumber(const char **text, long least, long most, long *number) {
  char *end;

  *number = strtol(*text, &end, 10);
  if (end == *text || *number < least || *number > most) return false;
  *text = end;
  return true;
}

// Returns the size in bytes, or zero if the text is not a valid size.
static size_t ParseSize(const char *text) {
  long count;

  if (!ReadNumber(&text, 1, LONG_MAX, &count)) return 0;
  const int shift = ReadWord(&text, "G") ? 30 : ReadWord(&text, "M") ? 20 : ReadWord(&text, "B") ? 0 : 10;

  if (shift == 10) ReadWord(&text, "K");
  if (shift) ReadWord(&text, "B");
  return IsAtEnd(text) ? (size_t)SizeProduct(count, (CeedSize)1 << shift) : 0;
}

size_t RequestedStackSize(void) {
  static const char *const names[] = {"OMP_STACKSIZE", "GOMP_STACKSIZE", "KMP_STACKSIZE"};

  for (int i = 0; i < COUNT_OF(names); i++) {
    if (!Variable(names[i])) continue;
    const size_t size = ParseSize(Variable(names[i]));

    if (size) return size;
    WarnOfVariable(names[i], "a size such as 64M");
  }
  return 0;
}

int LimitThreads(int num_threads) {
  const char *text = Variable("OMP_THREAD_LIMIT");
  long        limit;

  if (!text) return num_threads;
  if (ReadNumber(&text, 1, LONG_MAX, &limit) && IsAtEnd(text)) return (int)SizeMin(num_threads, limit);
  WarnOfVariable("OMP_THREAD_LIMIT", "a positive integer");
  return num_threads;
}

bool IsWaitPolicyPassive(void) {
  const char *policy = Variable("OMP_WAIT_POLICY");

  return policy && ReadWord(&policy, "passive");
}
