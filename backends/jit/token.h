// C's lexical rules, with which to find directives and names in a source that has not been preprocessed.
#pragma once

#include <string.h>

#include "core/text.h"

typedef enum { TOKEN_END, TOKEN_NEWLINE, TOKEN_WORD, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_SYMBOL } TokenKind;

typedef struct {
  TokenKind   kind;
  const char *start, *end;
  const char *digraph_for;  // The symbol that a digraph stands for; otherwise NULL.
} Token;

// Rewrites `size` bytes of a file in place as a string that all compilers, and FirstToken, read as GCC reads the file:
// it has no byte order mark, only "\n" ends a line, and no line splice has blanks in it or splits a word or a symbol.
// Lines keep their numbers. There must be room for three more bytes.
void NormalizeLines(char *text, size_t size);

// The first token of normalised text. Blanks, comments and line splices are no tokens.
Token FirstToken(const char *text);

static inline Token NextToken(Token token) { return FirstToken(token.end); }
static inline Token WordOf(const char *text) { return (Token){TOKEN_WORD, text, text + strlen(text), NULL}; }
static inline int   TokenLength(Token token) { return (int)(token.end - token.start); }
static inline bool  EndsLine(Token token) { return token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE; }

// The arguments with which "%.*s" prints a token.
#define TOKEN_TEXT(token) TokenLength(token), (token).start

static inline bool TokensEqual(Token a, Token b) {
  return TokenLength(a) == TokenLength(b) && !memcmp(a.start, b.start, (size_t)TokenLength(a));
}

static inline bool TokenIs(Token token, const char *text) {
  return TokensEqual(token.digraph_for ? WordOf(token.digraph_for) : token, WordOf(text));
}

// True if the token is among `words`, or starts with one of `prefixes`. Both lists have spaces between their items.
bool TokenIsOneOf(Token token, const char *words);
bool TokenHasPrefix(Token token, const char *prefixes);

// The token that ends the line that `token` is on.
Token EndOfLine(Token token);

// `text` must start a line. Returns the '#' of its first directive, or TOKEN_END.
Token FirstDirective(const char *text);

static inline Token NextDirective(Token directive) { return FirstDirective(EndOfLine(directive).end); }

// True if the macro that a #define names takes arguments.
static inline bool HasParameters(Token name) { return *name.end == '('; }

static inline void AppendRange(Text *text, const char *start, const char *end) {
  TextAppend(text, "%.*s", (int)(end - start), start);
}

// Appends a string literal with the value `string`, whatever bytes that has.
void AppendQuoted(Text *text, const char *string);

// Appends the value of a literal that AppendQuoted wrote.
void AppendUnquoted(Text *text, Token literal);
