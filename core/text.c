#include "core/text.h"

#include <stdlib.h>
#include <string.h>

bool TextReserve(Text *text, size_t extra) {
  const size_t needed = text->length + extra + 1;

  if (needed <= text->capacity) return true;
  char *data = realloc(text->data, 2 * needed);

  text->has_failed |= !data;
  if (!data) return false;
  data[text->length] = '\0';
  text->data         = data;
  text->capacity     = 2 * needed;
  return true;
}

// Writes as much as there is room for, and returns the whole length.
static int Write(Text *text, const char *format, va_list args) {
  va_list again;

  va_copy(again, args);
  const int length =
      vsnprintf(text->data ? text->data + text->length : NULL, text->capacity - text->length, format, again);

  va_end(again);
  return length;
}

void TextAppendList(Text *text, const char *format, va_list args) {
  if (text->has_failed) return;
  const int length = Write(text, format, args);

  if (length < 0) text->has_failed = true;
  else if (text->length + (size_t)length >= text->capacity && TextReserve(text, (size_t)length))
    Write(text, format, args);
  if (!text->has_failed) text->length += (size_t)length;
  else if (text->data) text->length += strlen(text->data + text->length);
}

void TextAppend(Text *text, const char *format, ...) {
  va_list args;

  va_start(args, format);
  TextAppendList(text, format, args);
  va_end(args);
}

void Emit(Text *text, const char *format, ...) {
  va_list args;

  if (format[0] == '}') text->depth--;
  TextAppend(text, "%*s", 2 * text->depth, "");
  va_start(args, format);
  TextAppendList(text, format, args);
  va_end(args);
  if (format[0] && format[strlen(format) - 1] == '{') text->depth++;
  TextAppend(text, "\n");
}

void TextAppendIndented(Text *text, const char *lines, int indent) {
  while (*lines) {
    const int length = (int)strcspn(lines, "\n");

    if (length) TextAppend(text, "%*s%.*s\n", indent, "", length, lines);
    lines += length + (lines[length] == '\n');
  }
}

int TextCheck(Ceed ceed, const Text *text) {
  CEED_REQUIRE(ceed, !text->has_failed, CEED_ERROR_MAJOR, "Out of host memory after %zu bytes of text", text->length);
  return CEED_ERROR_SUCCESS;
}

void TextFree(Text *text) {
  free(text->data);
  *text = (Text){0};
}
