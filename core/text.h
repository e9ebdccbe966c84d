// A growing string. A failed allocation is recorded, so writers check once, at the end. `Text text = {0}` is empty.
#pragma once

#include "core/error.h"

typedef struct {
  char  *data;
  size_t length, capacity;
  int    depth;  // The number of braces that Emit has left open.
  bool   has_failed;
} Text;

// Makes room for `extra` more characters. An append that fails later still keeps as much as there is room for.
bool TextReserve(Text *text, size_t extra);

void TextAppend(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void TextAppendList(Text *text, const char *format, va_list args);

// Appends each line of `lines` that is not empty, after `indent` spaces.
void TextAppendIndented(Text *text, const char *lines, int indent);

// Appends one line of C. A line that ends in '{' indents those after it, up to one that starts with '}'.
void Emit(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Raises an error if any write to `text` was lost.
int TextCheck(Ceed ceed, const Text *text);

static inline const char *TextString(const Text *text) { return text->data ? text->data : ""; }

// Frees the storage, and leaves `text` empty and usable.
void TextFree(Text *text);
