// This works on tokens, before preprocessing, so it can misread a source. The result of that is a compile error.
#include "backends/device/jit/adapt.h"

#include <stdlib.h>

#include "backends/device/jit/token.h"

// Words that C leaves to the programmer.
static const char cxx_keywords[] =
    "catch class concept delete explicit export friend mutable namespace new operator private protected public "
    "requires template this throw try typename using virtual";
static const char opencl_keywords[] =
    "constant generic global half kernel local pipe private read_only read_write uniform vec_step write_only";

// Functions of <math.h> that devices overload, so that C's conversions of the arguments would be ambiguous.
static const char *const math_functions[] = {
    ("acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor lgamma log log10 log1p "
     "log2 rint round sin sinh sqrt tan tanh tgamma trunc"),
    "atan2 copysign fdim fmax fmin fmod hypot nextafter pow remainder",
    "fma",
};

typedef struct {
  const char *start, *end;
} Range;

// A set, which remembers a failed allocation.
typedef struct {
  Token *tokens;
  int    count, capacity;
  bool   has_failed;
} Names;

// What a part of the source defines at file scope.
typedef struct {
  Names macros, declarations;
} Definitions;

static bool Contains(const Names *names, Token name) {
  for (int i = 0; i < names->count; i++) {
    if (TokensEqual(names->tokens[i], name)) return true;
  }
  return false;
}

static bool BelongsToPreludeOrCompiler(Token name) {
  static const char *const prefixes[] = {"Jit", "JIT_", "Ceed", "CEED_", "__"};

  for (int i = 0; i < COUNT_OF(prefixes); i++) {
    if (!strncmp(name.start, prefixes[i], strlen(prefixes[i]))) return true;
  }
  return TokenIsOneOf(name, "_Pragma _Static_assert static_assert alignas _Alignas operator");
}

static void Add(Names *names, Token name) {
  if (name.kind != TOKEN_WORD || BelongsToPreludeOrCompiler(name) || Contains(names, name)) return;
  if (names->count == names->capacity) {
    Token *tokens = realloc(names->tokens, (size_t)(2 * names->capacity + 64) * sizeof *tokens);

    names->has_failed |= !tokens;
    if (!tokens) return;
    names->tokens   = tokens;
    names->capacity = 2 * names->capacity + 64;
  }
  names->tokens[names->count++] = name;
}

// Steps through code, past directives, and knows how deep in brackets it is.
typedef struct {
  Token previous, token, next;
  int   depth;  // Of the brackets of all kinds around `token`.
} Cursor;

static Cursor StartCursor(Range range) {
  const Token none = {TOKEN_NEWLINE, range.start, range.start};

  return (Cursor){none, none, NextCodeToken(none), 0};
}

static bool Advance(Cursor *cursor, Range range) {
  // The brace of `extern "C" {` opens no scope.
  if (TokenIsOneOf(cursor->token, "( [ {") && cursor->previous.kind != TOKEN_QUOTED) cursor->depth++;
  *cursor = (Cursor){cursor->token, cursor->next, NextCodeToken(cursor->next), cursor->depth};
  if (TokenIsOneOf(cursor->token, ") ] }") && cursor->depth > 0) cursor->depth--;
  return cursor->token.start < range.end;
}

static bool IsTagKeyword(Token token) { return TokenIsOneOf(token, "struct union enum"); }
static bool DefinesTag(const Cursor *cursor) { return IsTagKeyword(cursor->previous) && TokenIs(cursor->next, "{"); }

static bool IsDeclarator(const Cursor *cursor) {
  if (cursor->previous.kind != TOKEN_WORD && !TokenIsOneOf(cursor->previous, "* & } ,")) return false;
  if (TokenIs(cursor->next, "(")) return !TokenIs(NextCodeToken(cursor->next), "*");  // Not `int (*name)`.
  return TokenIsOneOf(cursor->next, "[ = , ;") || DefinesTag(cursor);
}

static void Collect(Range range, Definitions *definitions) {
  bool is_in_enum = false, is_in_initialiser = false;

  for (Token hash = FirstDirective(range.start); hash.start < range.end; hash = NextDirective(hash)) {
    const Token keyword = NextToken(hash);

    if (TokenIs(keyword, "define")) Add(&definitions->macros, NextToken(keyword));
  }
  for (Cursor cursor = StartCursor(range); Advance(&cursor, range);) {
    if (cursor.depth == 1 && is_in_enum && TokenIsOneOf(cursor.previous, "{ ,")) {
      Add(&definitions->declarations, cursor.token);
    }
    if (cursor.depth > 0) continue;
    if (TokenIsOneOf(cursor.token, "enum } ; (")) is_in_enum = TokenIs(cursor.token, "enum");
    // In `= 2 * M_PI;` nothing is declared. A template's default argument ends with its '>'.
    if (TokenIsOneOf(cursor.token, "= , ; > }")) is_in_initialiser = TokenIs(cursor.token, "=");
    if (is_in_initialiser) continue;
    if (TokenIsOneOf(cursor.previous, "CEED_QFUNCTION JIT_KERNEL")) Add(&definitions->declarations, cursor.next);
    else if (IsDeclarator(&cursor)) Add(&definitions->declarations, cursor.token);
  }
}

// C++ may overload what the device declares, so there only a clash with the kernel is avoided. In C nothing can be
// overloaded, and devices take many names that C leaves free: `dot`, `min`, `double3`.
static void ChooseRenames(const Definitions *kernel, const Definitions *user, Reading reading, Names *renames) {
  for (int i = 0; i < user->declarations.count; i++) {
    const Token name = user->declarations.tokens[i];

    if (Contains(&user->macros, name) || Contains(&kernel->macros, name)) continue;
    if (reading != READING_CXX || Contains(&kernel->declarations, name)) Add(renames, name);
  }
  if (reading == READING_CXX) return;
  for (Token word = FirstToken(reading == READING_C_FOR_CXX ? cxx_keywords : opencl_keywords); word.kind != TOKEN_END;
       word       = NextToken(word)) {
    if (!Contains(&user->macros, word)) Add(renames, word);
  }
}

// True if the first use of `tag` without its keyword is as a type, which is C++, and not as a typedef's name.
static bool IsUsedAsType(Range range, Token tag) {
  for (Cursor cursor = StartCursor(range); Advance(&cursor, range);) {
    if (!TokensEqual(cursor.token, tag) || IsTagKeyword(cursor.previous)) continue;
    return cursor.next.kind == TOKEN_WORD || TokenIs(cursor.next, "*");
  }
  return false;
}

static void EmitTagTypedefs(Text *text, Range range) {
  for (Cursor cursor = StartCursor(range); Advance(&cursor, range);) {
    const Token keyword = cursor.previous, tag = cursor.token;

    if (cursor.depth > 0 || !DefinesTag(&cursor) || !IsUsedAsType(range, tag)) continue;
    TextAppend(text, "typedef %.*s %.*s %.*s;\n", TokenLength(keyword), keyword.start, TokenLength(tag), tag.start,
               TokenLength(tag), tag.start);
  }
}

// Copies a range to a text, with edits.
typedef struct {
  Text       *text;
  const char *copied;
} Editor;

// Copies what is before `token`, and drops the token. The caller may append a replacement.
static Text *Replace(Editor *editor, Token token) {
  AppendRange(editor->text, editor->copied, token.start);
  editor->copied = token.end;
  return editor->text;
}

// Turns `sqrt(` into `JIT_CALL_1(sqrt, JitDouble, `, and `sqrtf(` likewise.
static bool EditMathCall(Editor *editor, Token name, Token parenthesis) {
  const Token stem = {name.kind, name.start, name.end - 1};

  for (int i = 0; i < COUNT_OF(math_functions); i++) {
    const bool is_double = TokenIsOneOf(name, math_functions[i]);

    if (!is_double && (*stem.end != 'f' || !TokenIsOneOf(stem, math_functions[i]))) continue;
    TextAppend(Replace(editor, name), "JIT_CALL_%d", i + 1);
    TextAppend(Replace(editor, parenthesis), "(%.*s, %s, ", TokenLength(is_double ? name : stem), name.start,
               is_double ? "JitDouble" : "float");
    return true;
  }
  return false;
}

// OpenCL's `abs` is unsigned and its `long long` has 16 bytes, both without a word from the compiler. An `inline`
// function that is not static has no definition to link to.
static void EditForOpenCL(Editor *editor, Token token, Token next) {
  if (TokenIsOneOf(token, "abs labs llabs") && TokenIs(next, "(")) TextAppend(Replace(editor, token), "JitAbs");
  else if (TokenIs(token, "inline") || (TokenIs(token, "long") && TokenIs(next, "long"))) Replace(editor, token);
  else if (token.kind == TOKEN_NUMBER) {
    for (const char *at = token.start; at + 1 < token.end; at++) {
      if ((*at == 'l' || *at == 'L') && at[1] == *at) Replace(editor, (Token){.start = at, .end = at + 1});
    }
  }
}

// True for the start of a declaration of an initialised variable.
static bool StartsVariable(Token token) {
  while (token.kind != TOKEN_END && !TokenIsOneOf(token, "( { ; =")) token = NextCodeToken(token);
  return TokenIs(token, "=");
}

// Constants go to constant memory at file scope, and become automatic in a function.
static void EditStatic(Editor *editor, const Cursor *cursor) {
  const Token token = cursor->token;

  if (cursor->depth > 0) {
    if (TokenIs(token, "static") && TokenIs(cursor->next, "const")) Replace(editor, token);
  } else if (TokenIs(token, "const") && StartsVariable(token)) {
    TextAppend(Replace(editor, token), "__constant");
  }
}

// C converts `void *` to any pointer, and contexts are often read so: `const Context *context = ctx;`.
static void EditPointerCopy(Editor *editor, const Cursor *cursor) {
  const Token value = cursor->token;

  if (value.kind != TOKEN_WORD || !TokenIs(cursor->previous, "=") || !TokenIs(cursor->next, ";")) return;
  if (!TokenIsOneOf(value, "ctx context")) return;
  TextAppend(Replace(editor, value), "JitConvert(%.*s)", TokenLength(value), value.start);
}

// NVRTC has no compound literals, but C++ says the same without the parentheses: `(Pair){1, 2}` is `Pair{1, 2}`.
static void EditCompoundLiteral(Editor *editor, const Cursor *cursor) {
  if (!TokenIs(cursor->token, "(") || cursor->next.kind != TOKEN_WORD) return;
  const Token type = cursor->next, close = NextToken(type);
  const bool  is_operand = TokenIs(cursor->previous, "return") || TokenIsOneOf(cursor->previous, "= ( , ? : {");

  if (!is_operand || !TokenIs(close, ")") || !TokenIs(NextToken(close), "{")) return;
  TextAppend(Replace(editor, (Token){.start = cursor->token.start, .end = close.end}), " %.*s", TokenLength(type),
             type.start);
}

// `cursor` is at `token` unless that is in a directive, where only the edits are made that depend on no place.
static void EditToken(Editor *editor, Token token, const Cursor *cursor, Reading reading, const Definitions *user) {
  const bool  is_code = token.start == cursor->token.start;
  const Token next    = is_code ? cursor->next : NextToken(token);

  if (token.kind == TOKEN_WORD && TokenIs(next, "(")) {
    if (Contains(&user->declarations, token) || Contains(&user->macros, token)) return;
    if (EditMathCall(editor, token, next)) return;
  }
  if (reading != READING_C_FOR_CXX) EditForOpenCL(editor, token, next);
  if (is_code && reading == READING_C_FOR_OPENCL_1) EditStatic(editor, cursor);
  if (is_code && reading == READING_C_FOR_CXX) {
    EditPointerCopy(editor, cursor);
    EditCompoundLiteral(editor, cursor);
  }
}

static void EmitEdited(Text *text, Range range, Reading reading, const Definitions *kernel, const Definitions *user) {
  Editor editor = {text, range.start};
  Cursor cursor = StartCursor(range);

  for (Token token = FirstToken(range.start); token.start < range.end; token = NextToken(token)) {
    if (token.start == cursor.next.start) Advance(&cursor, range);
    if (token.start < editor.copied) continue;
    // The kernel's macros must outlive the user's source, so here it is the user's word that gives way.
    if (Contains(&kernel->macros, token))
      TextAppend(Replace(&editor, token), "user_%.*s", TokenLength(token), token.start);
    else if (reading != READING_CXX) EditToken(&editor, token, &cursor, reading, user);
  }
  AppendRange(text, editor.copied, range.end);
}

// Macros do the renaming, so that pasted names follow too. They end with the user's source, as do the user's own. What
// they hid comes back where the compiler can save macros, which NVRTC cannot; but only PoCL's built-ins are macros.
static void EmitUserSource(Text *text, Range range, Reading reading, const Definitions *kernel,
                           const Definitions *user) {
  Names local = {0};

  ChooseRenames(kernel, user, reading, &local);
  const int num_renames = local.count;

  for (int i = 0; i < user->macros.count; i++) {
    if (!Contains(&kernel->macros, user->macros.tokens[i])) Add(&local, user->macros.tokens[i]);
  }
  for (int i = 0; i < local.count; i++) {
    const int   length = TokenLength(local.tokens[i]);
    const char *name   = local.tokens[i].start;

    TextAppend(text, "#pragma push_macro(\"%.*s\")\n", length, name);
    if (i < num_renames)
      TextAppend(text, "#undef %.*s\n#define %.*s user_%.*s\n", length, name, length, name, length, name);
  }
  if (reading >= READING_C_FOR_OPENCL) EmitTagTypedefs(text, range);
  EmitEdited(text, range, reading, kernel, user);
  for (int i = 0; i < local.count; i++) {
    const int   length = TokenLength(local.tokens[i]);
    const char *name   = local.tokens[i].start;

    TextAppend(text, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", length, name, length, name);
  }
  text->has_failed |= local.has_failed;
  free(local.tokens);
}

// Returns whether all of them had been collected.
static bool FreeDefinitions(Definitions *definitions) {
  free(definitions->macros.tokens);
  free(definitions->declarations.tokens);
  return !definitions->macros.has_failed && !definitions->declarations.has_failed;
}

int AdaptSource(Ceed ceed, const char *source, Reading reading, Text *text) {
  const char *begin = strstr(source, USER_SOURCE_BEGIN), *end = begin ? strstr(begin, USER_SOURCE_END) : NULL;

  if (end) {
    const Range user_range = {begin + strlen(USER_SOURCE_BEGIN), end};
    const char *rest       = end + strlen(USER_SOURCE_END);
    Definitions kernel = {0}, user = {0};

    Collect((Range){source, begin}, &kernel);
    Collect((Range){rest, rest + strlen(rest)}, &kernel);
    Collect(user_range, &user);
    AppendRange(text, source, begin);
    EmitUserSource(text, user_range, reading, &kernel, &user);
    text->has_failed |= !FreeDefinitions(&kernel);
    text->has_failed |= !FreeDefinitions(&user);
    source = rest;
  }
  TextAppend(text, "%s", source);
  return TextCheck(ceed, text);
}
