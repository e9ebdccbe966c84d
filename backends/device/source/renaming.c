// Decides which of the user's names must change, and renames each by a macro or in place.
#include "backends/device/source/renaming.h"

#include "backends/jit/embedded.h"
#include "backends/jit/files.h"
#include "backends/jit/log.h"
#include "core/memory.h"

#define LIBRARY_PREFIX "jit_std_"  // As in jit-source/prelude/library.h.

enum {
  IS_STANDARD_MACRO = FIRST_FREE_FLAG,       // A header defines it.
  IS_ALWAYS_MACRO   = FIRST_FREE_FLAG << 1,  // A header that <ceed.h> includes does.
  // Macros that apply `#` or `##` to their arguments: as they are written, or after replacing the macros in them.
  STRINGIZES          = FIRST_FREE_FLAG << 2,
  PASTES              = FIRST_FREE_FLAG << 3,
  STRINGIZES_REPLACED = FIRST_FREE_FLAG << 4,
  PASTES_REPLACED     = FIRST_FREE_FLAG << 5,
  IS_EXPOSED          = FIRST_FREE_FLAG << 6,  // The source could see a macro of this name replace it.
  IS_RESPELT          = FIRST_FREE_FLAG << 7,  // Replacing macros gives other text for it than on the host.
  IS_RENAMED_IN_PLACE = FIRST_FREE_FLAG << 8,
  IS_LIBRARY          = FIRST_FREE_FLAG << 9,
  IS_NO_MACRO         = FIRST_FREE_FLAG << 10,  // On the host, whatever the device or the renaming makes of it.
  IS_PENDING          = FIRST_FREE_FLAG << 11,
};

// Words that C leaves to the programmer.
static const char cxx_keywords[] =
    "catch char16_t char32_t char8_t class co_await co_return co_yield concept "
    "const_cast consteval constinit decltype delete dynamic_cast explicit export friend mutable namespace new noexcept "
    "operator private protected public reinterpret_cast requires static_cast template this throw "
    "try typeid typename using virtual";
static const char opencl_keywords[] =
    "constant generic global half kernel local pipe private read_only read_write uniform vec_step write_only";

// What devices declare beyond C's library, less the width of a vector type.
static const char device_names[] =
    "abs_diff acospi add_sat all any asinpi atan2pi atanpi barrier bitselect blockDim blockIdx char clamp clock clz "
    "cospi cross ctz degrees dim distance dot double erfcinv erfcx erfinv event_t exp fast_distance fast_length "
    "fast_normalize float fract gridDim hadd half int isequal isnotequal isordered j jn length lgamma_r long longlong "
    "mad mad_hi mad_sat max maxmag mem_fence min minmag mix mul mul_hi norm normalize normcdf popcount pown powr "
    "prefetch queue_t radians rcbrt rhadd rhypot rnorm rootn rotate rsqrt sampler_t select short shuffle sign sincos "
    "sincospi sinpi smoothstep step sub_sat tanpi threadIdx uchar uint ulong upsample ushort warpSize y yn";
static const char device_prefixes[] =
    "as_ async_ atom_ atomic convert_ get_ half_ image make_ native_ read_image sub_group_ vload vstore work_group_ "
    "write_image CLK_ M_ MAXFLOAT";

// The functions of <math.h>, which have a twin for `float`, by the number of their arguments.
static const char *const math_functions[] = {
    ("acos acosh asin asinh atan atanh cbrt ceil cos cosh erf erfc exp exp2 expm1 fabs floor ilogb lgamma llrint "
     "llround log log10 log1p log2 logb lrint lround nan nearbyint rint round sin sinh sqrt tan tanh tgamma trunc"),
    "atan2 copysign fdim fmax fmin fmod frexp hypot ldexp modf nextafter nexttoward pow remainder scalbln scalbn",
    "fma remquo",
};
static const char integer_functions[] = "abs imaxabs labs llabs";
// The macros of <math.h> that take arguments. C++ compilers have the first four as functions.
static const char common_tests[] = "isfinite isinf isnan signbit";
static const char other_tests[] =
    "fpclassify isgreater isgreaterequal isless islessequal islessgreater isnormal isunordered";

// The number of arguments of the math function that `word` is, with or without `suffix`; zero if it is none.
static int CountArguments(Token word, char suffix, bool needs_suffix) {
  const Token stem = {TOKEN_WORD, word.start, word.end - 1, NULL};

  for (int i = 0; i < COUNT_OF(math_functions); i++) {
    if (TokenIsOneOf(word, math_functions[i])) return needs_suffix ? 0 : i + 1;
    if (*stem.end == suffix && TokenIsOneOf(stem, math_functions[i])) return i + 1;
  }
  return 0;
}

bool IsLongDoubleFunction(const Item *item) {
  return IsWord(item) && Is(item + 1, "(") && !Has(item, USER_DECLARES | USER_DEFINES) && !Is(item - 1, ". ->") &&
         CountArguments(item->token, 'l', true);
}

static bool IsMathTest(Token word) { return TokenIsOneOf(word, common_tests) || TokenIsOneOf(word, other_tests); }

static bool IsReserved(Token word) {
  return TokenHasPrefix(word, "Jit JIT_ jit_ Ceed CEED_ __") ||
         TokenIsOneOf(word, "_Pragma _Static_assert static_assert alignas _Alignas");
}

// Sources ask for these to learn about the compiler.
static bool IsCompilersMacro(Token word) {
  return TokenHasPrefix(word, "_ cl_ CL_ CUDA HIP NV_ POCL_ SUMAC_ FP_FAST_") || TokenIsOneOf(word, "linux unix");
}

static bool IsKeyword(Token word, Reading reading) {
  return reading != READING_CXX && TokenIsOneOf(word, reading == READING_C_FOR_CXX ? cxx_keywords : opencl_keywords);
}

static bool HasStandIn(Token word, const Name *name, Reading reading) {
  if (name->flags & (USER_DECLARES | IS_QUALIFIED)) return false;
  if (reading == READING_CXX) return TokenIsOneOf(word, other_tests);
  return CountArguments(word, 'f', false) || TokenIsOneOf(word, integer_functions) || IsMathTest(word);
}

static bool IsTakenByDevice(Token word) {
  Token stem = word;

  while (stem.end[-1] >= '0' && stem.end[-1] <= '9') stem.end--;
  if (TokenIsOneOf(stem, "j y") && TokenLength(word) != 2) return false;
  return TokenIsOneOf(stem, device_names) || TokenHasPrefix(word, device_prefixes) ||
         CountArguments(word, 'f', false) || TokenIsOneOf(word, integer_functions) || IsMathTest(word);
}

static void MarkStandardMacros(const Outline *outline) {
  for (int i = 0; i < num_embedded_files; i++) {
    const EmbeddedFile *file = &embedded_files[i];

    if (!TokenHasPrefix(WordOf(file->name), STANDARD_FOLDER)) continue;
    const bool is_always = TokenIsOneOf(WordOf(file->name + strlen(STANDARD_FOLDER)), "stdbool.h stddef.h stdint.h");

    for (Token hash = FirstDirective(file->text); hash.kind != TOKEN_END; hash = NextDirective(hash)) {
      const Token keyword = NextToken(hash);

      if (!TokenIs(keyword, "define")) continue;
      NameOf(outline, NextToken(keyword))->flags |= is_always ? IS_ALWAYS_MACRO : IS_STANDARD_MACRO;
    }
  }
  outline->names[0].flags = 0;
}

static bool Mark(const Item *item, unsigned flags) {
  const bool is_new = IsWord(item) && (item->name->flags & flags) != flags;

  if (is_new) item->name->flags |= flags;
  return is_new;
}

// What a macro's body makes of the macro. A string that is only printed changes no result.
static unsigned FlagsOfBody(const Item *name) {
  unsigned flags  = 0;
  bool     prints = false;

  for (const Item *item = name + 1; !EndsLine(item->token); item++) {
    if (Is(item, "#")) flags |= STRINGIZES;
    if (Is(item, "##")) flags |= PASTES;
    if (Has(item, STRINGIZES | STRINGIZES_REPLACED) && item->name != name->name) flags |= STRINGIZES_REPLACED;
    if (Has(item, PASTES | PASTES_REPLACED) && item->name != name->name) flags |= PASTES_REPLACED;
    flags |= item->name->flags & IS_RESPELT;
    prints |= Is(item, "printf fprintf assert _Pragma _Static_assert static_assert");
  }
  return prints ? flags & ~(STRINGIZES | STRINGIZES_REPLACED) : flags;
}

static void AddPending(Name *name, Name **pending) {
  if (!name->definition || (name->flags & IS_PENDING)) return;
  name->flags |= IS_PENDING;
  name->next_pending = *pending;
  *pending           = name;
}

// Passes flags between macros and the words of their bodies, until nothing changes.
static void SpreadFlags(const Outline *outline) {
  Name *pending = NULL;

  for (int i = 1; i <= outline->words.count; i++) AddPending(&outline->names[i], &pending);
  while (pending) {
    Name *name        = pending;
    bool  has_changed = false;

    pending = name->next_pending;
    name->flags &= ~(unsigned)IS_PENDING;
    for (const Item *macro = name->definition; macro; macro = macro->next_definition) {
      has_changed |= Mark(macro, FlagsOfBody(macro));
      for (const Item *item = macro + 1; Has(macro, IS_EXPOSED) && !EndsLine(item->token); item++) {
        if (Mark(item, IS_EXPOSED)) AddPending(item->name, &pending);
      }
    }
    for (const Item *use = has_changed ? name->first_uses[1] : NULL; use; use = use->next_use) {
      if (use->macro) AddPending(use->macro->name, &pending);
    }
  }
}

// The outermost call around `item` of a macro that has one of `flags`, or NULL.
static const Item *EnclosingCall(const Item *item, unsigned flags) {
  const Item *call = NULL;

  for (const Item *open = item->parent; open && !Is(open, "{"); open = open->parent) {
    if (Has(open - 1, flags) && Is(open, "(") && !Is(open - 2, "define")) call = open - 1;
  }
  return call;
}

static void MarkExposedNames(const Outline *outline) {
  const Items lists[]       = {outline->code, outline->directives};
  const bool  sees_function = NamesFind(&outline->words, WordOf("__func__"));

  SpreadFlags(outline);
  for (int i = 0; i < COUNT_OF(lists); i++) {
    for (const Item *item = lists[i].first; item < lists[i].end; item++) {
      if ((sees_function && Has(item, USER_DECLARES)) || EnclosingCall(item, STRINGIZES_REPLACED | PASTES_REPLACED))
        Mark(item, IS_EXPOSED);
    }
  }
  SpreadFlags(outline);
}

// C++ may overload what the device declares, so there only a clash with the kernel or the prelude is avoided. In C
// nothing can be overloaded, and no list has all the names that devices take, so a name stays only where a macro would
// be noticed.
static bool NeedsNewName(Token word, const Name *name, Reading reading) {
  if (name->flags & KERNEL_DEFINES) return true;
  if (IsKeyword(word, reading)) return true;
  if (!(name->flags & USER_DECLARES) || TokenIs(word, "operator")) return false;
  if (name->flags & KERNEL_DECLARES) return true;
  if (reading == READING_CXX)
    return TokenHasPrefix(word, "int_least int_fast uint_least uint_fast intmax_t uintmax_t intptr_t uintptr_t");
  return !(name->flags & (IS_EXPOSED | USER_DEFINES)) || (name->flags & IS_STANDARD_MACRO) || IsTakenByDevice(word);
}

// What the name meant comes back where the compiler can save macros, which NVRTC cannot; but only PoCL's built-ins are
// macros.
static void Localize(Token word, bool hides, Text *before, Text *after) {
  TextAppend(before, "#pragma push_macro(\"%.*s\")\n", TOKEN_TEXT(word));
  if (hides) TextAppend(before, "#undef %.*s\n", TOKEN_TEXT(word));
  TextAppend(after, "#undef %.*s\n#pragma pop_macro(\"%.*s\")\n", TOKEN_TEXT(word), TOKEN_TEXT(word));
}

// A macro does the renaming, so that names made by pasting follow too. One with parameters leaves `#name` as it was.
static void RenameByMacro(Token word, Name *name, Text *before, Text *after) {
  static const char *const parameters[] = {"", "(x)", "(x, y)", "(x, y, z)"};
  const bool               is_library   = name->flags & IS_LIBRARY;
  const int                count        = !is_library || !(name->flags & IS_EXPOSED) ? 0
                                          : TokenIsOneOf(word, integer_functions)    ? 1
                                                                                     : CountArguments(word, 'f', false);

  Localize(word, true, before, after);
  TextAppend(before, "#define %.*s%s %s%.*s%s\n", TOKEN_TEXT(word), parameters[count],
             is_library ? LIBRARY_PREFIX : USER_PREFIX, TOKEN_TEXT(word), parameters[count]);
  name->flags |= IS_NO_MACRO | (count ? 0 : IS_RESPELT);
}

static void RenameWord(Token word, Name *name, Reading reading, Text *before, Text *after) {
  if (IsReserved(word)) return;
  const bool is_renamed = NeedsNewName(word, name, reading);

  if (!is_renamed && HasStandIn(word, name, reading)) name->flags |= IS_LIBRARY;
  if (is_renamed || (name->flags & IS_LIBRARY)) {
    // Where the name is also that of a macro, the kernel's or the user's own, another macro cannot do the renaming.
    if (name->flags & (KERNEL_DEFINES | USER_DEFINES)) name->flags |= IS_RENAMED_IN_PLACE | IS_RESPELT;
    else RenameByMacro(word, name, before, after);
    return;
  }
  const bool is_visible = (name->flags & IS_ALWAYS_MACRO) || IsCompilersMacro(word);

  if (!is_visible && !(name->flags & (USER_DEFINES | IS_STANDARD_MACRO))) name->flags |= IS_NO_MACRO;
  // A standard macro is at hand without its header, but not for a source that asks for it or has the name itself.
  const bool hides = !is_visible && !(name->flags & IS_NO_MACRO) &&
                     ((name->flags & IS_TESTED) || ((name->flags & USER_DECLARES) && !(name->flags & USER_DEFINES)));

  if (hides || (name->flags & USER_DEFINES)) Localize(word, hides, before, after);
}

// The name of a library function may be made by pasting alone, as in `name##f`.
static void RenamePastedFunctions(const Outline *outline, const char *words, const char *suffix, Text *before,
                                  Text *after) {
  for (Token stem = FirstToken(words); stem.kind != TOKEN_END; stem = NextToken(stem)) {
    char word[32];

    snprintf(word, sizeof word, "%.*s%s", TOKEN_TEXT(stem), suffix);
    if (NamesFind(&outline->words, WordOf(word))) continue;
    RenameByMacro(WordOf(word), &(Name){.flags = IS_LIBRARY | IS_EXPOSED}, before, after);
  }
}

// True for a word in a condition or an #undef, unless it is a macro's argument there.
static bool IsConsulted(const Item *item) {
  if (item->macro || item->name->definition || Is(item, "defined") || EndsLine(item[-1].token)) return false;
  for (const Item *open = item->parent; open; open = open->parent) {
    if (IsWord(open - 1) && !EndsLine(open[-2].token)) return false;
  }
  return true;
}

static void EditWord(Outline *outline, const Item *item, bool is_in_directive) {
  const bool is_tested    = is_in_directive && IsTestedMacro(item);
  const bool is_consulted = is_tested || (is_in_directive && IsConsulted(item));

  if (is_tested && IsMathTest(item->token) && !Has(item, USER_DECLARES)) Replace(outline, item, "JIT_INCLUDED_MATH");
  else if (is_consulted && Has(item, IS_NO_MACRO)) Replace(outline, item, "JIT_NO_MACRO");
  else if (Is(item, "__cplusplus")) Replace(outline, item, "JIT_CPLUSPLUS");
  else if (Is(item, "__STDC_VERSION__")) Replace(outline, item, "JIT_STDC_VERSION");
  else if (Has(item, IS_RENAMED_IN_PLACE)) Prefix(outline, item, Has(item, IS_LIBRARY) ? LIBRARY_PREFIX : USER_PREFIX);
}

void Rename(Outline *outline, Reading reading, Text *before, Text *after) {
  bool pastes = false;

  MarkStandardMacros(outline);
  MarkExposedNames(outline);
  for (int i = 1; i <= outline->words.count; i++) {
    RenameWord(outline->words.words[i], &outline->names[i], reading, before, after);
    pastes |= outline->names[i].flags & PASTES;
  }
  if (pastes && reading != READING_CXX) {
    RenamePastedFunctions(outline, integer_functions, "", before, after);
    for (int i = 0; i < 2 * COUNT_OF(math_functions); i++) {
      RenamePastedFunctions(outline, math_functions[i / 2], i % 2 ? "f" : "", before, after);
    }
  }
  for (const Item *item = outline->code.first; item < outline->code.end; item++) EditWord(outline, item, false);
  for (const Item *item = outline->directives.first; item < outline->directives.end; item++) {
    EditWord(outline, item, true);
  }
}

// A wrong name that pasting makes is an error in code, but in a condition it reads as zero.
static void DeclineIn(Outline *outline, Items items, bool are_directives) {
  const Item *line = items.first;

  for (const Item *item = items.first; item < items.end; item++) {
    unsigned revealing = item->is_edited ? STRINGIZES | STRINGIZES_REPLACED : 0;

    if (EndsLine(item[-1].token)) line = item;
    if (Has(item, IS_RESPELT))
      revealing |= STRINGIZES_REPLACED | (are_directives && Is(line, "if elif") ? PASTES_REPLACED : 0);
    const Item *call = revealing ? EnclosingCall(item, revealing) : NULL;

    if (call) Prefix(outline, call, DECLINED "spelling_of_a_renamed_word ");
  }
}

void DeclineVisibleEdits(Outline *outline) {
  for (const Item *item = outline->directives.first; item < outline->directives.end; item++) {
    if (item->is_edited && item->macro) Mark(item->macro, IS_RESPELT);
  }
  SpreadFlags(outline);
  DeclineIn(outline, outline->code, false);
  DeclineIn(outline, outline->directives, true);
}
