#include "backends/device/jit/token.h"

// Not <ctype.h>, whose answers depend on the caller's locale.
static bool IsDigit(char c) { return c >= '0' && c <= '9'; }
static bool IsWordPart(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80);
}

// The length of the escaped newline at `at`, or zero.
static int SpliceLength(const char *at) {
  if (at[0] != '\\') return 0;
  return at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static const char *SkipBlanks(const char *at) {
  for (;;) {
    if (*at && strchr(" \t\r\f\v", *at)) {
      at++;
    } else if (SpliceLength(at)) {
      at += SpliceLength(at);
    } else if (at[0] == '/' && at[1] == '/') {
      while (*at && *at != '\n') at += SpliceLength(at) ? SpliceLength(at) : 1;
    } else if (at[0] == '/' && at[1] == '*') {
      const char *close = strstr(at + 2, "*/");

      at = close ? close + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

// A lone quote, as in the prose of an #error, runs to the end of its line.
static const char *SkipQuoted(const char *at) {
  const char quote = *at++;

  while (*at && *at != '\n' && *at != quote) at += SpliceLength(at) ? SpliceLength(at) : at[0] == '\\' && at[1] ? 2 : 1;
  return *at == quote ? at + 1 : at;
}

Token FirstToken(const char *text) {
  const char *start = SkipBlanks(text), *end = start;

  if (!*start) return (Token){TOKEN_END, start, end};
  if (*start == '"' || *start == '\'') return (Token){TOKEN_QUOTED, start, SkipQuoted(start)};
  if (!IsWordPart(*start)) return (Token){*start == '\n' ? TOKEN_NEWLINE : TOKEN_SYMBOL, start, start + 1};
  const bool is_number = IsDigit(*start);

  while (IsWordPart(*end) || (is_number && (*end == '.' || (*end == '\'' && IsWordPart(end[1]))))) end++;
  return (Token){is_number ? TOKEN_NUMBER : TOKEN_WORD, start, end};
}

bool TokenIsOneOf(Token token, const char *words) {
  while (*words) {
    const Token word = {.start = words, .end = words + strcspn(words, " ")};

    if (TokensEqual(token, word)) return true;
    words = *word.end ? word.end + 1 : word.end;
  }
  return false;
}

Token EndOfLine(Token token) {
  while (!EndsLine(token)) token = NextToken(token);
  return token;
}

Token NextCodeToken(Token token) {
  do {
    token = NextToken(token);
    if (TokenIs(token, "#")) token = EndOfLine(token);
  } while (token.kind == TOKEN_NEWLINE);
  return token;
}

// In valid C, a '#' outside a directive can only start one.
Token FirstDirective(const char *text) {
  Token token = FirstToken(text);

  while (token.kind != TOKEN_END && !TokenIs(token, "#")) token = NextToken(token);
  return token;
}

void AppendQuoted(Text *text, const char *string) {
  TextAppend(text, "\"");
  while (*string) {
    const char *plain = string;

    // A question mark could start a trigraph.
    while ((unsigned char)*string >= ' ' && !strchr("\"\\?", *string)) string++;
    AppendRange(text, plain, string);
    if (*string) TextAppend(text, (unsigned char)*string < ' ' ? "\\%03o" : "\\%c", *string), string++;
  }
  TextAppend(text, "\"");
}

void AppendUnquoted(Text *text, Token literal) {
  for (const char *at = literal.start + 1; at < literal.end - 1; at++) {
    int character = *at;

    if (*at == '\\' && at + 4 < literal.end && IsDigit(at[1])) {
      character = 64 * (at[1] - '0') + 8 * (at[2] - '0') + (at[3] - '0');
      at += 3;
    } else if (*at == '\\') {
      character = *++at;
    }
    TextAppend(text, "%c", character);
  }
}
