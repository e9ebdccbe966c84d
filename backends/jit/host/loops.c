#include "backends/jit/host/loops.h"

#include "backends/jit/token.h"

static int Nesting(Token token) {
  return TokenIs(token, "(") + TokenIs(token, "{") - TokenIs(token, ")") - TokenIs(token, "}");
}

// The word before the first `=` in the header of the `for` at `loop`.
static Token CounterOf(Token loop) {
  Token token = loop;

  while (token.kind != TOKEN_END && !TokenIs(token, ";") && !TokenIs(NextToken(token), "=")) token = NextToken(token);
  return token;
}

static bool HeaderMentions(Token loop, Token word) {
  Token token = NextToken(loop);

  for (int depth = 0; token.kind != TOKEN_END && (depth += Nesting(token)) > 0; token = NextToken(token)) {
    if (TokensEqual(token, word)) return true;
  }
  return false;
}

// The statement ends at the first semicolon or brace outside all brackets. That misses an `else`, which costs only
// speed.
static bool IsTriangular(Token loop) {
  const Token counter = CounterOf(loop);
  int         depth   = 0;

  if (counter.kind != TOKEN_WORD) return false;
  for (Token token = NextToken(loop); token.kind != TOKEN_END; token = NextToken(token)) {
    depth += Nesting(token);
    if (depth <= 0 && (TokenIs(token, ";") || TokenIs(token, "}"))) break;
    if (TokenIs(token, "for") && HeaderMentions(token, counter)) return true;
  }
  return false;
}

void MarkTriangularLoops(Text *source) {
  const char *copied = TextString(source);
  Text        marked = {0};

  for (Token token = FirstToken(copied); token.kind != TOKEN_END; token = NextToken(token)) {
    if (!TokenIs(token, "for") || !TokenIs(NextToken(token), "(") || !IsTriangular(token)) continue;
    AppendRange(&marked, copied, token.start);
    TextAppend(&marked, "JIT_UNROLL_OUTER ");
    copied = token.start;
  }
  TextAppend(&marked, "%s", copied);
  TextFree(source);
  *source = marked;
}
