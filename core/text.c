#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static bool Reserve(Text *text, size_t extra) {
  const size_t needed = text->length + extra + 1;

  if (needed <= text->capacity) return true;
  char *data = realloc(text->data, 2 * needed);

  if (!data) return false;
  text->data     = data;
  text->capacity = 2 * needed;
  return true;
}

void TextAppendList(Text *text, const char *format, va_list args) {
  va_list again;

  va_copy(again, args);
  const int length = vsnprintf(NULL, 0, format, again);
  va_end(again);
  if (length < 0 || !Reserve(text, (size_t)length)) text->has_failed = true;
  if (text->has_failed) return;
  text->length += (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, args);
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

int TextCheck(Ceed ceed, const Text *text) {
  CEED_REQUIRE(ceed, !text->has_failed, CEED_ERROR_MAJOR, "Out of host memory after %zu bytes of text", text->length);
  return CEED_ERROR_SUCCESS;
}

void TextFree(Text *text) {
  free(text->data);
  *text = (Text){0};
}
