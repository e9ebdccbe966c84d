// Just enough of C's lexical rules to find directives and names in a source that has not been preprocessed.
#pragma once

#include <string.h>

#include "core/text.h"

typedef enum { TOKEN_END, TOKEN_NEWLINE, TOKEN_WORD, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_SYMBOL } TokenKind;

// A symbol is one character.
typedef struct {
  TokenKind   kind;
  const char *start, *end;
} Token;

// The first token of `text`. Blanks, comments and escaped newlines are no tokens.
Token FirstToken(const char *text);

static inline Token NextToken(Token token) { return FirstToken(token.end); }
static inline int   TokenLength(Token token) { return (int)(token.end - token.start); }
static inline bool  EndsLine(Token token) { return token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE; }

static inline bool TokensEqual(Token a, Token b) {
  return TokenLength(a) == TokenLength(b) && !memcmp(a.start, b.start, (size_t)TokenLength(a));
}

static inline bool TokenIs(Token token, const char *text) {
  return TokensEqual(token, (Token){.start = text, .end = text + strlen(text)});
}

// True if the token is among `words`, which have spaces between them.
bool TokenIsOneOf(Token token, const char *words);

// The token that ends the line that `token` is on.
Token EndOfLine(Token token);

// The next token that is neither a newline nor part of a directive.
Token NextCodeToken(Token token);

// The '#' of the first directive that starts in `text`, or the end.
Token FirstDirective(const char *text);

static inline Token NextDirective(Token directive) { return FirstDirective(EndOfLine(directive).end); }

static inline void AppendRange(Text *text, const char *start, const char *end) {
  TextAppend(text, "%.*s", (int)(end - start), start);
}

// Appends a string literal with the value `string`, whatever bytes that has.
void AppendQuoted(Text *text, const char *string);

// Appends the value of a literal that AppendQuoted wrote.
void AppendUnquoted(Text *text, Token literal);
