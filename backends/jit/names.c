// A hash table that numbers the distinct words of a source.
#include "backends/jit/names.h"

#include <stdlib.h>

#include "backends/jit/digest.h"

enum { FIRST_CAPACITY = 256 };

static int *SlotOf(const Names *names, Token word) {
  size_t slot = DigestBytes(EmptyDigest(), word.start, (size_t)TokenLength(word)).low;

  for (;; slot++) {
    int *number = &names->slots[slot % (size_t)names->num_slots];

    if (!*number || TokensEqual(names->words[*number], word)) return number;
  }
}

int NamesFind(const Names *names, Token word) { return names->count ? *SlotOf(names, word) : 0; }

// At most half of the slots are ever taken.
static bool Enlarge(Names *names) {
  const int num_slots = names->num_slots ? 4 * names->num_slots : FIRST_CAPACITY;
  Token    *words     = realloc(names->words, (size_t)num_slots / 2 * sizeof *words);
  int      *slots     = words ? calloc((size_t)num_slots, sizeof *slots) : NULL;

  if (words) names->words = words;
  names->has_failed |= !slots;
  if (!slots) return false;
  free(names->slots);
  names->slots     = slots;
  names->num_slots = num_slots;
  for (int i = 1; i <= names->count; i++) *SlotOf(names, words[i]) = i;
  return true;
}

int NamesAdd(Names *names, Token word) {
  if (word.kind != TOKEN_WORD || (names->count + 1 >= names->num_slots / 2 && !Enlarge(names))) return 0;
  int *number = SlotOf(names, word);

  if (!*number) {
    *number               = ++names->count;
    names->words[*number] = word;
  }
  return *number;
}

void NamesFree(Names *names) {
  free(names->words);
  free(names->slots);
  *names = (Names){0};
}

// The capacity is the power of two at or above the count, so it need not be stored.
bool GrowArray(void *array, int count, size_t item_size, bool *has_failed) {
  void *items;

  if (*has_failed) return false;
  if (count && (count < FIRST_CAPACITY || (count & (count - 1)))) return true;
  memcpy(&items, array, sizeof items);
  items       = realloc(items, (count ? 2 * (size_t)count : FIRST_CAPACITY) * item_size);
  *has_failed = !items;
  if (items) memcpy(array, &items, sizeof items);
  return items;
}
