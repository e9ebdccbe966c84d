// Rewrites what C and a device's language read differently. The edits are made before preprocessing. Each keeps the
// meaning, or else makes the compiler reject the source.
#include "backends/device/source/adapt.h"

#include <limits.h>

#include "backends/device/source/reachability.h"
#include "backends/device/source/renaming.h"
#include "backends/device/source/statics.h"
#include "core/memory.h"

static const char specifiers[] = "char const double int long signed static typedef unsigned volatile extern register";

// How many times a word, or the macro that it names, says `specifier`.
static int CountSpecifier(const Item *item, const char *specifier) {
  int most = Is(item, specifier);

  for (const Item *macro = item->name->definition; macro; macro = macro->next_definition) {
    int count = 0;

    for (const Item *word = macro + 1; IsWord(word); word++) count += Is(word, specifier);
    if (count > most) most = count;
  }
  return most;
}

// True for an argument of a macro that puts `long` beside one of its arguments.
static bool MayBeLengthened(const Item *item) {
  const Item *macro = item->parent && Is(item->parent, "(") ? item->parent[-1].name->definition : NULL;

  for (; macro; macro = macro->next_definition) {
    for (const Item *word = macro + 1; word->macro; word++) {
      if (Is(word, "long") && (IsParameter(word - 1) || IsParameter(word + 1))) return true;
    }
  }
  return false;
}

// `first` starts a run of words, in which the parts of a type may come in any order.
static void EditType(Outline *outline, const Item *first, bool is_opencl) {
  const Item *last_long = NULL, *plain_char = NULL;
  int         num_longs = 0, num_long_words = 0;
  bool        is_double = false, has_sign = false;

  if (!first->is_unreachable && Is(first, is_opencl ? "double long" : "double") && MayBeLengthened(first)) {
    Prefix(outline, first->parent - 1, DECLINED "long_type_from_a_macro ");
  }
  if (!IsWord(first + 1) && !Is(first, "char")) return;
  for (const Item *item = first; IsWord(item); item++) {
    if (!Is(item, specifiers) && !Has(item, USER_DEFINES)) continue;
    const bool is_long = CountSpecifier(item, "long");

    num_longs += is_long;
    num_long_words += Is(item, "long");
    is_double |= CountSpecifier(item, "double");
    has_sign |= CountSpecifier(item, "signed") || CountSpecifier(item, "unsigned");
    if (is_long && (!last_long || Is(item, "long"))) last_long = item;
    if (Is(item, "char")) plain_char = item;
  }
  // Devices compute a `long double` as a `double`, and disagree on its size.
  if (last_long && is_double && !first->is_unreachable) Replace(outline, last_long, DECLINED "long_double");
  if (!is_opencl || is_double) return;
  // In OpenCL C, `long long` has 16 bytes and `char` is signed, whatever the host's are.
  if (num_longs > 1 && num_long_words) Replace(outline, last_long, "");
  else if (num_longs > 1 && !first->is_unreachable) Replace(outline, last_long, DECLINED "long_long");
  else if (plain_char && !has_sign && CHAR_MIN == 0) Prefix(outline, plain_char, "unsigned ");
}

// Shortens the suffix `LL` of a number, or one that is to be pasted to a number.
static void EditSuffix(Outline *outline, const Item *item) {
  const bool is_suffix = IsWord(item) && Is(item, "LL ll ULL ull LLU llu uLL Ull") &&
                         (Is(item - 1, "##") || (Is(item - 1, ",") && Is(item + 1, ")") && item->parent &&
                                                 Has(item->parent - 1, USER_DEFINES) && !Has(item, USER_DECLARES)));

  if (item->token.kind != TOKEN_NUMBER && !is_suffix) return;
  for (const char *at = item->token.start; at + 1 < item->token.end; at++) {
    if ((*at == 'l' || *at == 'L') && at[1] == *at) EditRange(outline, item, at, at + 1, "");
  }
}

// C converts `void *` to any pointer, and contexts are often read so: `const Context *context = ctx;`.
static void EditPointerCopy(Outline *outline, const Item *item) {
  if (!Is(item, "ctx context") || !Is(item - 1, "=") || !Is(item + 1, ";")) return;
  Prefix(outline, item, "JitConvert(");
  Prefix(outline, item + 1, ")");
}

// NVRTC has no compound literals, but C++ says the same without the parentheses: `(Pair){1, 2}` is `Pair{1, 2}`.
static void EditCompoundLiteral(Outline *outline, const Item *item) {
  if (!Is(item, "(") || !IsWord(item + 1) || !Is(item + 2, ")") || !Is(item + 3, "{")) return;
  if (!Is(item - 1, "return = ( , ? : {")) return;
  Replace(outline, item, " ");
  Replace(outline, item + 2, " ");
}

// In C a character constant is an `int`, and so is a comparison. A unary plus makes them that in C++.
static void EditSizeOf(Outline *outline, Item *item) {
  if (!Is(item, "sizeof")) return;
  Item *open = item + 1;

  if (*open->token.start == '\'') Prefix(outline, open, "+");
  if (!Is(open, "(") || !Is(open->partner, ")")) return;
  bool is_int = Is(open + 1, "!") || (*open[1].token.start == '\'' && open->partner == open + 2);

  for (Item *part = open + 1; part < open->partner; part = After(part)) is_int |= Is(part, "< > <= >= == != &&");
  if (!is_int) return;
  Prefix(outline, open, "(+");
  Prefix(outline, open->partner, ")");
}

static void EditItems(Outline *outline, Items items, Reading reading) {
  const bool is_opencl = reading >= READING_C_FOR_OPENCL;

  for (Item *item = items.first; item < items.end; item++) {
    // The name that a #define gives is no part of its body.
    const bool starts_run =
        !Is(item - 1, "define") && !Is(item, "define") && (!IsWord(item - 1) || Is(item - 2, "define"));

    if (IsWord(item) && starts_run) EditType(outline, item, is_opencl);
    // A call that never runs only has to compile, and `sizeof` makes a number of any arguments.
    if (IsLongDoubleFunction(item)) Replace(outline, item, item->is_unreachable ? "sizeof" : DECLINED "long_double");
    if (is_opencl) EditSuffix(outline, item);
    // An `inline` function that is not static has no definition to link to.
    if (is_opencl && Is(item, "inline") && !Is(item - 1, "define undef") && !IsTestedMacro(item))
      Replace(outline, item, "");
    if (reading != READING_C_FOR_CXX) continue;
    EditPointerCopy(outline, item);
    EditCompoundLiteral(outline, item);
    EditSizeOf(outline, item);
  }
}

// Before OpenCL C 2.0, a variable at file scope must be in constant memory.
static void EditConstants(Outline *outline) {
  for (const Item *item = NameOf(outline, WordOf("const"))->first_uses[0]; item; item = item->next_use) {
    const Item *end = item;

    while (!item->parent && end < outline->code.end && !Is(end, "( { ; =")) end++;
    if (Is(end, "=")) Replace(outline, item, "__constant");
  }
}

// C++ lets a tag stand for its type. A source relies on that if the tag's first use without its keyword is as a type.
static void EmitTagTypedefs(const Outline *outline, Text *text) {
  for (Item *tag = outline->code.first; tag < outline->code.end; tag = After(tag)) {
    if (!IsTag(tag) || !Is(tag + 1, "{")) continue;
    const Item *use = tag->name->first_uses[0];

    while (use && IsTag(use)) use = use->next_use;
    if (!use || !(IsWord(use + 1) || Is(use + 1, "*"))) continue;
    TextAppend(text, "typedef %.*s %.*s %.*s;\n", TOKEN_TEXT(tag[-1].token), TOKEN_TEXT(tag->token),
               TOKEN_TEXT(tag->token));
  }
}

static int CopyHeaders(Ceed ceed, const Sources *sources, const Outline *outline, int next_edit, Sources *adapted) {
  CEED_CALL(CEED_NEW(ceed, sources->num_headers, &adapted->headers));
  for (int i = 0; i < sources->num_headers; i++) {
    const Text *text   = &sources->headers[i].text;
    Header     *header = &adapted->headers[adapted->num_headers++];

    *header      = sources->headers[i];
    header->text = (Text){0};
    AppendEdited(outline, &next_edit, i, text->data, text->data + text->length, &header->text);
    CEED_CALL(TextCheck(ceed, &header->text));
  }
  return CEED_ERROR_SUCCESS;
}

// Appends the user's part, and returns the number of its first edit that is in a header.
static int EmitUserSource(Outline *outline, const char *start, const char *end, Reading reading, Text *text) {
  Text after     = {0};
  int  next_edit = 0;

  MarkUnreachable(outline);
  EditStatics(outline, reading == READING_C_FOR_OPENCL_1);
  EditItems(outline, outline->code, reading);
  EditItems(outline, outline->directives, reading);
  if (reading == READING_C_FOR_OPENCL_1) EditConstants(outline);
  Rename(outline, reading, text, &after);
  DeclineVisibleEdits(outline);
  if (reading >= READING_C_FOR_OPENCL) EmitTagTypedefs(outline, text);
  SortEdits(outline);
  AppendEdited(outline, &next_edit, -1, start, end, text);
  TextAppend(text, "%s", TextString(&after));
  text->has_failed |= after.has_failed || outline->has_failed;
  TextFree(&after);
  return next_edit;
}

int AdaptSources(Ceed ceed, const Sources *sources, Reading reading, Sources *adapted) {
  const char *source = sources->main.data;
  const char *begin = strstr(source, USER_SOURCE_BEGIN), *end = begin ? strstr(begin, "\n" USER_SOURCE_END) : NULL;
  Text       *text      = &adapted->main;
  Outline     outline   = {0};
  int         next_edit = 0, err;

  if (end) {
    const char *start = begin + strlen(USER_SOURCE_BEGIN);

    if (reading != READING_CXX) TextAppend(text, "#define JIT_READS_C\n");
    AppendRange(text, source, begin);
    end++;
    if (OutlineCreate(sources, start, end, &outline)) next_edit = EmitUserSource(&outline, start, end, reading, text);
    else text->has_failed = true;
    source = end + strlen(USER_SOURCE_END);
  }
  TextAppend(text, "%s", source);
  CEED_TRY(TextCheck(ceed, text));
  CEED_TRY(CopyHeaders(ceed, sources, &outline, next_edit, adapted));
done:
  OutlineFree(&outline);
  return err;
}
