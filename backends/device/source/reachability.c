// A search over names: reaching a name reaches the words of each declaration and macro that has the name.
#include "backends/device/source/reachability.h"

typedef struct {
  Outline *outline;
  Name    *pending;
  bool     pastes;  // A reachable macro has `##`, which can make any name.
} Search;

// The item after the declaration or function at file scope that starts at `item`.
static Item *EndOfDeclaration(const Outline *outline, Item *item) {
  while (item < outline->code.end && !Is(item, ";") && !(Is(item, "{") && Is(item - 1, ")"))) item = After(item);
  return After(item) < outline->code.end ? After(item) : outline->code.end;
}

// True for a macro that may stand for a declared name, or for whole declarations.
static bool MayDeclare(const Item *word) {
  for (const Item *macro = word->name->definition; macro; macro = macro->next_definition) {
    for (const Item *item = macro + 1; item->macro; item++) {
      if (Is(item, "{ ;")) return true;
    }
  }
  return word->name->definition && Is(word + 1, "( [ = , ;");
}

// True if code can use the declaration only through the names that the outline has found in it.
static bool IsUsedOnlyByName(Item *first, const Item *end) {
  bool has_name = false;

  for (Item *item = first; item < end; item = After(item)) {
    if (Is(item, "enum namespace operator ::") || MayDeclare(item)) return false;
    has_name |= item->is_declarator || Is(item, "CEED_QFUNCTION");
  }
  return has_name;
}

static void ReachName(Search *search, Name *name) {
  if (name == search->outline->names || (name->flags & IS_REACHED)) return;
  name->flags |= IS_REACHED;
  name->next_pending = search->pending;
  search->pending    = name;
}

static void ReachItems(Search *search, Item *first, const Item *end) {
  for (Item *item = first; item < end; item++) {
    item->is_unreachable = false;
    search->pastes |= Is(item, "##");
    ReachName(search, item->name);
  }
}

static void ReachDefinitions(Search *search, const Name *name) {
  for (Item *use = name->first_uses[0]; use; use = use->next_use) {
    if (!use->is_declarator || !use->is_unreachable) continue;
    ReachItems(search, use->declaration, EndOfDeclaration(search->outline, use->declaration));
  }
  for (Item *macro = name->definition; macro; macro = macro->next_definition)
    ReachItems(search, macro, NextLine(macro));
}

void MarkUnreachable(Outline *outline) {
  Search search = {.outline = outline};

  for (Item *item = outline->directives.first; item < outline->directives.end; item++)
    item->is_unreachable = item->macro;
  for (Item *first = outline->code.first, *end; first < outline->code.end; first = end) {
    end = EndOfDeclaration(outline, first);
    for (Item *item = first; item < end; item++) {
      item->declaration    = first;
      item->is_unreachable = true;
    }
    if (!IsUsedOnlyByName(first, end)) ReachItems(&search, first, end);
  }
  ReachName(&search, NameOf(outline, WordOf("JitUserFunction")));
  while (search.pending) {
    const Name *name = search.pending;

    search.pending = name->next_pending;
    ReachDefinitions(&search, name);
  }
  if (!search.pastes) return;
  ReachItems(&search, outline->code.first, outline->code.end);
  ReachItems(&search, outline->directives.first, outline->directives.end);
}
