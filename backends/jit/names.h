// Numbers the distinct words of a source, so that what is known of each can be kept in an array.
#pragma once

#include "backends/jit/token.h"

// A hash table of borrowed words. Like Text, it starts zeroed and remembers a failed allocation.
typedef struct {
  Token *words;  // By number, from 1 to `count`.
  int   *slots;
  int    count, num_slots;
  bool   has_failed;
} Names;

// The word's number, or zero if it has none. Adding gives zero only for a token that is no word, or on failure.
int NamesFind(const Names *names, Token word);
int NamesAdd(Names *names, Token word);

void NamesFree(Names *names);

// Makes room for item number `count` in an array that has been filled one item at a time. `array` is the address of its
// pointer. Failure is recorded in `has_failed`, after which nothing grows.
bool GrowArray(void *array, int count, size_t item_size, bool *has_failed);
