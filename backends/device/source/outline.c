// Reads the user's files into an outline, and applies the edits that are made to it.
#include "backends/device/source/outline.h"

#include <stdlib.h>

enum { MARGIN = 5, MAX_BRANCH_DEPTH = 64 };

// Items while their array still grows, when they refer to each other by number. Number zero is in the margin.
typedef struct {
  Token token;
  int   header, name, parent, partner;
} Draft;

typedef struct {
  Draft *items;
  int    count, open;  // `open` is the innermost open bracket.
} Drafts;

typedef struct {
  const Sources *sources;
  Outline       *outline;
  Drafts         code, directives;
  bool          *is_read;  // For each header.
} Reader;

static void Push(Reader *reader, Drafts *list, Token token, int header) {
  if (!GrowArray(&list->items, list->count, sizeof(Draft), &reader->outline->has_failed)) return;
  const int number = list->count++;
  Draft    *item   = &list->items[number];

  *item = (Draft){token, header, NamesAdd(&reader->outline->words, token), list->open, 0};
  if (token.kind != TOKEN_SYMBOL) return;
  if (TokenIsOneOf(token, "( [ {") && item[-1].token.kind != TOKEN_QUOTED) {
    list->open = number;
  } else if (TokenIsOneOf(token, ") ] }") && list->open) {
    item->partner                   = list->open;
    list->items[list->open].partner = number;
    list->open = item->parent = list->items[list->open].parent;
  }
}

static void PushMargins(Reader *reader) {
  const char *empty = "";

  reader->code.open = 0;
  for (int i = 0; i < MARGIN; i++) {
    Push(reader, &reader->code, FirstToken(empty), -1);
    Push(reader, &reader->directives, FirstToken(empty), -1);
  }
}

// True for `#if 0`, and for the branch that hides host code.
static bool IsNeverTaken(Token keyword) {
  const Token operand = NextToken(keyword);

  return ((TokenIs(keyword, "if") && TokenIs(operand, "0")) ||
          (TokenIs(keyword, "ifndef") && TokenIs(operand, "CEED_RUNNING_JIT_PASS"))) &&
         EndsLine(NextToken(operand));
}

// The directive that ends the branch that `hash` starts.
static Token EndOfBranch(Token hash) {
  for (int depth = 0; (hash = NextDirective(hash)).kind != TOKEN_END;) {
    const Token keyword = NextToken(hash);

    if (!depth && TokenHasPrefix(keyword, "el endif")) break;
    depth += TokenHasPrefix(keyword, "if") - TokenIs(keyword, "endif");
  }
  return hash;
}

static void Read(Reader *reader, int header, const char *start, const char *end);

static void ReadInclude(Reader *reader, Token literal) {
  const int number = HeaderNumber(reader->sources, literal);

  if (number < 0 || reader->is_read[number] || !reader->sources->headers[number].is_users) return;
  const Text *text = &reader->sources->headers[number].text;

  reader->is_read[number] = true;
  Read(reader, number, text->data, text->data + text->length);
}

// Returns the token after the directive's line.
static Token ReadDirective(Reader *reader, int header, Token keyword) {
  const bool is_kept = TokenIsOneOf(keyword, "define undef if elif ifdef ifndef elifdef elifndef");

  if (TokenIs(keyword, "include")) ReadInclude(reader, NextToken(keyword));
  for (Token token = keyword;; token = NextToken(token)) {
    if (EndsLine(token)) reader->directives.open = 0;
    if (is_kept) Push(reader, &reader->directives, token, header);
    if (EndsLine(token)) return NextToken(token);
  }
}

// Goes back to the bracket `open`. The last item closes those that were opened since.
static void Reopen(Drafts *list, int open) {
  for (; list->open > open; list->open = list->items[list->open].parent)
    list->items[list->open].partner = list->count - 1;
  list->open = open;
}

// Each branch of a conditional starts inside the same brackets, since only one of them will open or close any.
static void Read(Reader *reader, int header, const char *start, const char *end) {
  int open_at_if[MAX_BRANCH_DEPTH], depth = 0;

  for (Token token = FirstToken(start); token.start < end;) {
    if (!TokenIs(token, "#")) {
      for (; !EndsLine(token); token = NextToken(token)) Push(reader, &reader->code, token, header);
      token = NextToken(token);
      continue;
    }
    const Token keyword = NextToken(token);

    if (TokenHasPrefix(keyword, "if") && depth++ < MAX_BRANCH_DEPTH) open_at_if[depth - 1] = reader->code.open;
    if (TokenHasPrefix(keyword, "el") && depth && depth <= MAX_BRANCH_DEPTH)
      Reopen(&reader->code, open_at_if[depth - 1]);
    if (TokenIs(keyword, "endif") && depth) depth--;
    token = IsNeverTaken(keyword) ? EndOfBranch(token) : ReadDirective(reader, header, keyword);
  }
}

// Turns numbers into pointers.
static Items Finish(Outline *outline, const Drafts *drafts, int list) {
  Item *items = outline->has_failed ? NULL : calloc((size_t)drafts->count, sizeof *items);

  outline->storage[list] = items;
  outline->has_failed    = !items;
  if (!items) return (Items){0};
  Item *end = items + drafts->count - MARGIN;

  for (int i = drafts->count - 1; i >= 0; i--) {
    const Draft *draft = &drafts->items[i];
    Name        *name  = &outline->names[draft->name];

    items[i] = (Item){.token    = draft->token,
                      .header   = draft->header,
                      .name     = name,
                      .parent   = draft->parent ? &items[draft->parent] : NULL,
                      .partner  = draft->partner ? &items[draft->partner] : &items[i],
                      .next_use = name->first_uses[list]};
    if (draft->name) name->first_uses[list] = &items[i];
    if (!draft->partner && i + 1 < drafts->count && draft[1].parent == i) items[i].partner = end;
  }
  return (Items){items + MARGIN, end};
}

static bool IsDeclarator(const Item *item) {
  if (!IsWord(item - 1) && !Is(item - 1, "* & && } ,")) return false;
  if (Is(item, "char double float int long short signed unsigned void")) return false;
  if (Is(item + 1, "(")) return !Is(item + 2, "*");  // Not `int (*name)`.
  return Is(item + 1, "[ = , ;") || (IsTag(item) && Is(item + 1, "{"));
}

// As in `double (name)(double x)`, which is how a function is kept from a macro of its name.
static bool IsBeforeBracketedFunction(const Item *item) {
  return Is(item, "double float int long void CeedInt CeedScalar") && Is(item + 1, "(") && Is(item + 3, ")") &&
         Is(item + 4, "(");
}

// Gives `flag` to what `code` declares at file scope, in the names of `outline`.
static void MarkDeclarations(const Outline *outline, Items code, unsigned flag) {
  bool is_in_initialiser = false;

  for (Item *item = code.first; item < code.end; item = After(item)) {
    if (Is(item, "{") && (Is(item - 1, "enum") || Is(item - 2, "enum"))) {
      for (Item *member = item + 1; member < item->partner; member = After(member)) {
        if (Is(member - 1, "{ ,")) NameOf(outline, member->token)->flags |= flag;
      }
    }
    // In `= 2 * M_PI;` nothing is declared. A template's default argument ends with its '>'.
    if (Is(item, "= , ; > {")) is_in_initialiser = Is(item, "=");
    if (is_in_initialiser || !IsWord(item)) continue;
    Item *name = Is(item, "CEED_QFUNCTION JIT_KERNEL") || IsBeforeBracketedFunction(item) ? item + 2 : item;

    if (name == item && !IsDeclarator(item)) continue;
    name->is_declarator = true;
    NameOf(outline, name->token)->flags |= flag;
  }
}

static void MarkDefinitions(const Outline *outline, Items directives, unsigned flag) {
  for (Item *line = directives.first; line < directives.end; line = NextLine(line)) {
    if (Is(line, "define")) NameOf(outline, line[1].token)->flags |= flag;
  }
}

static void LinkDefinitions(Items directives) {
  for (Item *line = directives.first; line < directives.end; line = NextLine(line)) {
    Item *macro = line + 1;

    if (!Is(line, "define") || !IsWord(macro)) continue;
    macro->next_definition  = macro->name->definition;
    macro->name->definition = macro;
    for (Item *item = macro + 1; !EndsLine(item->token); item++) item->macro = macro;
  }
}

bool IsParameter(const Item *item) {
  const Item *macro = item->macro;

  if (!macro || !HasParameters(macro->token) || !IsWord(item)) return false;
  for (const Item *parameter = macro + 2; parameter < macro[1].partner && parameter->macro; parameter++) {
    if (parameter->name == item->name) return true;
  }
  return false;
}

bool IsTestedMacro(const Item *item) {
  if (EndsLine(item[-2].token) && Is(item - 1, "ifdef ifndef elifdef elifndef")) return IsWord(item);
  return IsWord(item) && (Is(item - 1, "defined") || (Is(item - 1, "(") && Is(item - 2, "defined")));
}

static void MarkUses(Items items, bool are_directives) {
  for (Item *item = items.first; item < items.end; item++) {
    int rank = 0;

    if (!IsWord(item)) continue;
    if (are_directives && IsTestedMacro(item)) item->name->flags |= IS_TESTED;
    if (Is(item - 1, "::")) item->name->flags |= IS_QUALIFIED;
    for (Item *next = item + 1; Is(next, "["); next = After(next)) rank++;
    if (rank > item->name->rank) item->name->rank = rank;
  }
}

// Makes the two lists from `num_ranges` pairs of pointers into the main text.
static bool ReadRanges(const Sources *sources, const char *const *ranges, int num_ranges, Outline *outline) {
  Reader reader = {.sources = sources, .outline = outline, .is_read = calloc((size_t)sources->num_headers + 1, 1)};

  *outline = (Outline){.has_failed = !reader.is_read};
  PushMargins(&reader);
  for (int i = 0; i < num_ranges && reader.is_read; i++) Read(&reader, -1, ranges[2 * i], ranges[2 * i + 1]);
  PushMargins(&reader);
  outline->names = calloc((size_t)outline->words.count + 1, sizeof *outline->names);
  outline->has_failed |= !outline->names || outline->words.has_failed;
  outline->code       = Finish(outline, &reader.code, 0);
  outline->directives = Finish(outline, &reader.directives, 1);
  free(reader.code.items);
  free(reader.directives.items);
  free(reader.is_read);
  return !outline->has_failed;
}

bool OutlineCreate(const Sources *sources, const char *start, const char *end, Outline *outline) {
  const char *const bounds[] = {sources->main.data, start, end, sources->main.data + sources->main.length};
  Outline           kernel   = {0};
  const bool        is_read  = ReadRanges(sources, bounds + 1, 1, outline) && ReadRanges(sources, bounds, 2, &kernel);

  if (is_read) {
    MarkDefinitions(outline, kernel.directives, KERNEL_DEFINES);
    MarkDeclarations(outline, kernel.code, KERNEL_DECLARES);
    MarkDefinitions(outline, outline->directives, USER_DEFINES);
    MarkDeclarations(outline, outline->code, USER_DECLARES);
    LinkDefinitions(outline->directives);
    MarkUses(outline->code, false);
    MarkUses(outline->directives, true);
    outline->names[0] = (Name){0};
  }
  OutlineFree(&kernel);
  return is_read;
}

void OutlineFree(Outline *outline) {
  NamesFree(&outline->words);
  free(outline->names);
  free(outline->edits);
  free(outline->storage[0]);
  free(outline->storage[1]);
}

void EditRange(Outline *outline, const Item *item, const char *start, const char *end, const char *text) {
  if (!GrowArray(&outline->edits, outline->num_edits, sizeof(Edit), &outline->has_failed)) return;
  outline->edits[outline->num_edits] = (Edit){item->header, outline->num_edits, start, end, text};
  outline->num_edits++;
  ((Item *)item)->is_edited = true;
}

static int CompareEdits(const void *first, const void *second) {
  const Edit *a = first, *b = second;

  if (a->header != b->header) return a->header - b->header;
  return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : a->number - b->number;
}

void SortEdits(Outline *outline) {
  if (outline->num_edits) qsort(outline->edits, (size_t)outline->num_edits, sizeof(Edit), CompareEdits);
}

void AppendEdited(const Outline *outline, int *next_edit, int header, const char *start, const char *end, Text *text) {
  for (; *next_edit < outline->num_edits && outline->edits[*next_edit].header == header; ++*next_edit) {
    const Edit *edit = &outline->edits[*next_edit];

    if (edit->start < start) continue;
    TextAppend(text, "%.*s%s", (int)(edit->start - start), start, edit->text);
    start = edit->end;
  }
  AppendRange(text, start, end);
}
