#include "backends/jit/retype.h"

#include "backends/jit/token.h"

enum { MAX_ALIASES = 8 };

typedef struct {
  Text        edited;
  const char *copied;
  // A bit for each open bracket, the innermost lowest, which is set if the bracket holds members.
  uint64_t brackets;
  bool     follows_struct;        // The tokens since `struct` may be a tag.
  bool     follows_pragma;        // The next loop has a pragma of the user's, and can take no other.
  Token    aliases[MAX_ALIASES];  // The names that a typedef has given to CeedScalar.
  int      num_aliases;
} Scan;

static Token NextInCode(Token token) {
  do token = NextToken(token);
  while (token.kind == TOKEN_NEWLINE);
  return token;
}

static Token Skip(Token token, const char *words) { return TokenIsOneOf(token, words) ? NextToken(token) : token; }

static void Replace(Scan *scan, const char *start, const char *end, const char *replacement) {
  AppendRange(&scan->edited, scan->copied, start);
  TextAppend(&scan->edited, "%s", replacement);
  scan->copied = end;
}

static void TrackBrackets(Scan *scan, Token token) {
  if (TokenIs(token, "{") || TokenIs(token, "(")) {
    scan->brackets = scan->brackets << 1 | (scan->follows_struct && TokenIs(token, "{"));
  } else if (TokenIs(token, "}") || TokenIs(token, ")")) {
    scan->brackets >>= 1;
  }
  if (token.kind == TOKEN_SYMBOL) scan->follows_struct = false;
  scan->follows_struct |= TokenIsOneOf(token, "struct union class");
}

static bool NamesScalar(const Scan *scan, Token token) {
  for (int i = 0; i < scan->num_aliases; i++) {
    if (TokensEqual(token, scan->aliases[i])) return true;
  }
  return TokenIs(token, "CeedScalar");
}

static void TrackDeclarations(Scan *scan, Token token) {
  if (TokenIsOneOf(token, "; { }")) scan->follows_pragma = false;
  scan->follows_pragma |= TokenIsOneOf(token, "pragma _Pragma");
  if (TokenIs(token, "typedef") && NamesScalar(scan, NextToken(token)) && scan->num_aliases < MAX_ALIASES) {
    const Token name = NextToken(NextToken(token));

    if (name.kind == TOKEN_WORD) scan->aliases[scan->num_aliases++] = name;
  }
}

// GCC refuses to unroll a loop with no condition.
static bool HasCondition(Token loop) {
  Token token = NextInCode(loop);

  if (!TokenIs(token, "(")) return false;
  while (token.kind != TOKEN_END && !TokenIs(token, ";") && !TokenIs(token, ":")) token = NextToken(token);
  return TokenIs(token, ";") && !TokenIs(NextInCode(token), ";");
}

static void Edit(Scan *scan, Token token) {
  const bool is_member = scan->brackets & 1;

  if (TokenIs(token, "for") && !scan->follows_pragma && HasCondition(token))
    Replace(scan, token.start, token.start, "JIT_UNROLL_SOURCE ");
  if (is_member ? !NamesScalar(scan, token) : !TokenIs(token, "void")) return;
  const Token star = Skip(NextToken(token), "const");

  if (!TokenIs(star, "*")) return;
  if (is_member) {
    Replace(scan, token.start, token.end, "JitScalar");
  } else {
    const Token last = TokenIsOneOf(NextToken(star), "restrict __restrict __restrict__") ? NextToken(star) : star;

    Replace(scan, token.start, last.end, "JitPointer ");
  }
}

void RetypeForDuals(Text *text) {
  Scan scan = {.copied = TextString(text)};

  for (Token token = FirstToken(scan.copied); token.kind != TOKEN_END; token = NextToken(token)) {
    Edit(&scan, token);
    TrackBrackets(&scan, token);
    TrackDeclarations(&scan, token);
  }
  TextAppend(&scan.edited, "%s", scan.copied);
  TextFree(text);
  *text = scan.edited;
}
