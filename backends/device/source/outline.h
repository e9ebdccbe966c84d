// The user's part of a source as tokens, with its brackets matched and its names classified. It is made before
// preprocessing, so it holds every branch of a conditional that the compiler might take.
#pragma once

#include "backends/device/source/reading.h"
#include "backends/jit/includes.h"
#include "backends/jit/names.h"

// What is known of a name, anywhere in the source.
enum {
  KERNEL_DEFINES    = 1 << 0,  // As a macro.
  KERNEL_DECLARES   = 1 << 1,  // At file scope.
  USER_DEFINES      = 1 << 2,
  USER_DECLARES     = 1 << 3,
  IS_TESTED         = 1 << 4,  // By #ifdef or `defined`.
  IS_QUALIFIED      = 1 << 5,  // As in `std::name`.
  MAY_KEEP_POINTERS = 1 << 6,  // A function that could return one, or store one for its caller. Set by statics.c.
  IS_REACHED        = 1 << 7,  // From the QFunction. Set by reachability.c.
  FIRST_FREE_FLAG   = 1 << 8,  // This bit and the higher ones are for renaming.c.
};

typedef struct Item Item;

typedef struct Name {
  unsigned     flags;
  int          rank;           // The most subscripts that follow it.
  int          indirection;    // For a type: at least as many pointers as lead through it.
  Item        *first_uses[2];  // In code, and in directives.
  Item        *definition;     // The macro's name in one of its #define lines.
  struct Name *next_pending;   // For the work lists of reachability.c and renaming.c.
} Name;

struct Item {
  Token token;
  int   header;           // The number of its text, or -1 for the main one.
  Name *name;             // All tokens but words share a blank one.
  Item *parent;           // The innermost open bracket, or NULL. The brace of `extern "C" {` is none.
  Item *partner;          // A bracket's other half. The end closes one that is left open. Other items have themselves.
  Item *next_use;         // The next item with the same word in the same list.
  Item *macro;            // In the body of a #define, the macro's name.
  Item *next_definition;  // At that name, the same in another #define.
  Item *declaration;      // The first item of the declaration at file scope that holds this one.
  bool  is_declarator;    // The word is the name that a declaration at file scope declares.
  bool  is_unreachable;   // The QFunction does not use the declaration or macro that holds this item.
  bool  is_edited;
};

// Items of the kind TOKEN_END lie on both sides, so a look at a few neighbours needs no check.
typedef struct {
  Item *first, *end;
} Items;

// Puts `text` in the place of a range, which may be empty.
typedef struct {
  int         header, number;
  const char *start, *end, *text;
} Edit;

typedef struct {
  Items code;        // In the order of inclusion, each header once.
  Items directives;  // Each from its keyword to its newline.
  Names words;
  Name *names;  // By the word's number.
  Edit *edits;
  int   num_edits;
  bool  has_failed;
  void *storage[2];
} Outline;

// The user's part is the range of the main text from `start` to `end`, with the user's headers. The rest is the
// kernel's. Returns false if memory runs out; the outline needs OutlineFree either way.
bool OutlineCreate(const Sources *sources, const char *start, const char *end, Outline *outline);
void OutlineFree(Outline *outline);

// What is known of a word; the blank name if the user's part does not have it.
static inline Name *NameOf(const Outline *outline, Token word) {
  return &outline->names[NamesFind(&outline->words, word)];
}

static inline bool Is(const Item *item, const char *words) { return TokenIsOneOf(item->token, words); }
static inline bool IsWord(const Item *item) { return item->token.kind == TOKEN_WORD; }
static inline bool Has(const Item *item, unsigned flags) { return item->name->flags & flags; }
static inline bool IsTag(const Item *item) { return IsWord(item) && Is(item - 1, "struct union enum"); }

// The item after this one, or after its partner if it opens a bracket.
static inline Item *After(Item *item) { return item->partner > item ? item->partner + 1 : item + 1; }

// The start of the directive after the one that `item` is in.
static inline Item *NextLine(Item *item) {
  while (!EndsLine(item->token)) item++;
  return item + 1;
}

// True for the operand of #ifdef and its kin, or of `defined`.
bool IsTestedMacro(const Item *item);

// True for a word in a #define that is one of the macro's parameters.
bool IsParameter(const Item *item);

// Edits take effect in AppendEdited. Among edits that overlap, the one that was made first counts.
void EditRange(Outline *outline, const Item *item, const char *start, const char *end, const char *text);

static inline void Replace(Outline *outline, const Item *item, const char *text) {
  EditRange(outline, item, item->token.start, item->token.end, text);
}

static inline void Prefix(Outline *outline, const Item *item, const char *text) {
  EditRange(outline, item, item->token.start, item->token.start, text);
}

// Appends a range of the text `header` with its edits. Call SortEdits first, and take the texts in their order.
void SortEdits(Outline *outline);
void AppendEdited(const Outline *outline, int *next_edit, int header, const char *start, const char *end, Text *text);
