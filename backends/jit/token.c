// Splits C source into preprocessing tokens, and quotes and unquotes strings.
#include "backends/jit/token.h"

// Not <ctype.h>, whose answers depend on the caller's locale.
static bool IsDigit(char c) { return c >= '0' && c <= '9'; }
static bool IsWordPart(char c) {
  return IsDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80);
}

static bool IsOneOf(char c, const char *characters) { return c && strchr(characters, c); }

// Returns the new length. Compilers take a null character for a blank.
static size_t NormalizeCharacters(char *text, size_t size) {
  size_t length = 0;

  for (size_t i = size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3) ? 3 : 0; i < size; i++) {
    if (text[i] == '\r' && i + 1 < size && text[i + 1] == '\n') continue;
    text[length++] = text[i] == '\r' ? '\n' : text[i] ? text[i] : ' ';
  }
  return length;
}

void NormalizeLines(char *text, size_t size) {
  char *to = text, last = '\n';
  int   num_splices = 0;  // Removed splices, which go back in after the next blank or separator.

  memcpy(text + NormalizeCharacters(text, size), "\n\n", 3);  // The first newline may be spliced.
  for (const char *from = text; *from;) {
    const size_t num_blanks = *from == '\\' ? strspn(from + 1, " \t\f\v") : 0;

    if (*from == '\\' && from[1 + num_blanks] == '\n') {
      from += 2 + num_blanks;
      num_splices++;
    } else {
      last = *to++ = *from++;
    }
    if (!IsOneOf(last, "\n \t,;({")) continue;
    for (; num_splices; num_splices--) {
      if (last != '\n') *to++ = '\\';
      *to++ = '\n';
    }
  }
  *to = '\0';
}

static bool IsSplice(const char *at) { return at[0] == '\\' && at[1] == '\n'; }

static const char *SkipBlanks(const char *at) {
  for (;;) {
    if (IsOneOf(*at, " \t\r\f\v")) {
      at++;
    } else if (IsSplice(at)) {
      at += 2;
    } else if (at[0] == '/' && at[1] == '/') {
      while (*at && *at != '\n') at += IsSplice(at) ? 2 : 1;
    } else if (at[0] == '/' && at[1] == '*') {
      for (at += 2; *at && (at[0] != '*' || at[1] != '/');) at++;
      if (*at) at += 2;
    } else {
      return at;
    }
  }
}

// A lone quote, as in the prose of an #error, runs to the end of its line.
static const char *SkipQuoted(const char *at) {
  const char quote = *at++;

  while (*at && *at != '\n' && *at != quote) at += at[0] == '\\' && at[1] ? 2 : 1;
  return *at == quote ? at + 1 : at;
}

static const char *SkipNumber(const char *at) {
  while (IsWordPart(*at) || *at == '.' || (*at == '\'' && IsWordPart(at[1])) ||
         (IsOneOf(*at, "+-") && IsOneOf(at[-1], "eEpP"))) {
    at++;
  }
  return at;
}

// `<<` and `>>` are left as two symbols each, since they may be the brackets of templates.
static Token SymbolAt(const char *at) {
  static const char *const symbols[][2] = {{"%:%:", "##"}, {"%:", "#"}, {"<%", "{"}, {"%>", "}"}, {"<:", "["},
                                           {":>", "]"},    {"<<="},     {">>="},     {"..."},     {"##"},
                                           {"->"},         {"++"},      {"--"},      {"&&"},      {"::"}};

  if (!IsOneOf(at[1], ":%><=.#+-&") || (!strncmp(at, "<::", 3) && !IsOneOf(at[3], ":>"))) {
    return (Token){TOKEN_SYMBOL, at, at + 1, NULL};
  }
  for (size_t i = 0; i < sizeof symbols / sizeof *symbols; i++) {
    const size_t length = strlen(symbols[i][0]);

    if (!strncmp(at, symbols[i][0], length)) return (Token){TOKEN_SYMBOL, at, at + length, symbols[i][1]};
  }
  return (Token){TOKEN_SYMBOL, at, at + (at[1] == '=' && IsOneOf(*at, "=!<>+-*/%&|^") ? 2 : 1), NULL};
}

Token FirstToken(const char *text) {
  const char *start = SkipBlanks(text), *end = start;

  if (!*start) return (Token){TOKEN_END, start, end, NULL};
  if (*start == '\n') return (Token){TOKEN_NEWLINE, start, start + 1, NULL};
  if (IsOneOf(*start, "\"'")) return (Token){TOKEN_QUOTED, start, SkipQuoted(start), NULL};
  if (IsDigit(start[*start == '.'])) return (Token){TOKEN_NUMBER, start, SkipNumber(start), NULL};
  while (IsWordPart(*end)) end++;
  return end > start ? (Token){TOKEN_WORD, start, end, NULL} : SymbolAt(start);
}

static bool Matches(Token token, const char *list, bool is_whole) {
  if (token.digraph_for) token = WordOf(token.digraph_for);
  while (*list) {
    const char *at = token.start;

    while (at < token.end && *list != ' ' && *at == *list) at++, list++;
    if ((!*list || *list == ' ') && (!is_whole || at == token.end)) return true;
    while (*list && *list++ != ' ') continue;
  }
  return false;
}

bool TokenIsOneOf(Token token, const char *words) { return Matches(token, words, true); }
bool TokenHasPrefix(Token token, const char *prefixes) { return Matches(token, prefixes, false); }

Token EndOfLine(Token token) {
  while (!EndsLine(token)) token = NextToken(token);
  return token;
}

Token FirstDirective(const char *text) {
  Token token = FirstToken(text);

  while (token.kind != TOKEN_END && !TokenIs(token, "#")) token = NextToken(EndOfLine(token));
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
