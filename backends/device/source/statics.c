// Follows the uses of static variables, to find those that change and those whose address leaves their block.
#include "backends/device/source/statics.h"

// How many pointers in a row an address is followed through: to see if it escapes, and if it is written through.
enum { MAX_ALIASES = 8, MAX_WRITE_DEPTH = 4 };

static bool StartsStatement(const Item *item) { return item[-1].token.kind == TOKEN_END || Is(item - 1, "; { } :"); }

// The number of pointers in a declaration, or more.
static int Indirection(const Item *first, const Item *end) {
  int count = 0;

  for (const Item *item = first; item < end && count < 2; item++) count += Is(item, "*") + item->name->indirection;
  return count;
}

// A pointer can be stored through `T **p`, `T *p[]` and `void *p`, but not through `T *const *p`.
static bool CanStorePointer(Item *first, const Item *end) {
  int count = 0;

  if (Is(end - 1, "ctx context")) return false;
  for (Item *item = first; item < end; item = After(item)) {
    const bool is_array = Is(item, "[") && !Is(item - 1, "] )");

    count += (Is(item, "*") && !Is(item + 1, "const")) + is_array + Is(item, "void") + item->name->indirection;
    if (Is(item, "(")) count += Indirection(item, item->partner);
  }
  return count > 1;
}

static bool MayKeepPointers(const Item *first, Item *name) {
  Item *parameter = name + 2;

  for (Item *item = parameter; item <= name[1].partner; item = After(item)) {
    if (item != name[1].partner && !Is(item, ",")) continue;
    if (CanStorePointer(parameter, item)) return true;
    parameter = item + 1;
  }
  return Indirection(first, name) > 0;
}

// Finds the types that hold pointers, and then the functions that may keep them.
static void MarkPointers(Outline *outline) {
  Item *first = outline->code.first;

  for (Item *line = outline->directives.first; line < outline->directives.end; line = NextLine(line)) {
    Item *end = NextLine(line) - 1;

    if (Is(line, "define") && IsWord(line + 1) && Is(end - 1, "*")) line[1].name->indirection = 2;
  }
  for (Item *item = first; item < outline->code.end; item = After(item)) {
    if (IsWord(item) && Is(item + 1, "(") && MayKeepPointers(first, item)) item->name->flags |= MAY_KEEP_POINTERS;
    if (Is(item, ";") && Is(first, "typedef struct union")) {
      const int indirection = Indirection(first, item);

      for (Item *name = first; name < item; name = After(name)) {
        if (IsTag(name) ? Is(name + 1, "{") : IsWord(name) && Is(name + 1, "[ , ;"))
          name->name->indirection = indirection;
      }
    }
    if (Is(item, ";") || (Is(item, "{") && Is(item - 1, ")"))) first = After(item);
  }
}

typedef struct {
  Item       *name;
  const Item *end;   // The end of its scope.
  int         rank;  // The subscripts that it takes to reach a value.
} Variable;

// What a use of a variable comes to, with its subscripts and members.
typedef struct {
  const Item *before, *after;
  int         rank;  // The subscripts that are still lacking.
} Access;

static Access AccessAt(Item *use, int rank) {
  Item *before = use - 1, *after = use + 1;

  for (;;) {
    if (Is(after, "[")) {
      rank--;
      after = After(after);
    } else if (Is(after, ". ->")) {
      rank = after[1].name->rank;
      after += 2;
    } else if (Is(before, "(") && before->partner == after &&
               (!IsWord(before - 1) || Is(before - 1, "return sizeof"))) {
      before--, after++;
    } else if (rank > 0 && Is(after, "++ --")) {
      after++;
    } else if (Is(before, "*") && rank > 0) {
      before--, rank--;
    } else if (rank > 0 && Is(before, "(") && Is(before - 1, "*") && Is(after, "+ -")) {
      after = After(before--);
    } else {
      return (Access){before, after, rank};
    }
  }
}

static bool GivesAddress(Access access) {
  const Item *left        = access.before - 1;
  const bool  has_operand = left->token.kind == TOKEN_NUMBER || Is(left, "]") || (IsWord(left) && !Is(left, "return"));

  return !Is(access.before, "sizeof") && (access.rank > 0 || (Is(access.before, "&") && !has_operand));
}

static bool Writes(Access access) {
  return Is(access.before, "++ --") || Is(access.after, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
}

static bool IsMember(const Item *use) { return Is(use - 1, ". ->"); }

// True if the word is declared here, as in `T name =`, `T *name =` or `T (*name)[3] =`.
static bool IsDeclared(const Item *name) {
  const Item *type = name - 1;

  while (Is(type, "* const restrict __restrict __restrict__")) type--;
  if (Is(type, ",") && name->parent && Is(name->parent, "{") && Is(name + 1, "= , ; [")) {
    while (type - 1 > name->parent && !Is(type - 1, ";") && !(Is(type - 1, "}") && Is(type[-1].partner - 1, ") else")))
      type = type[-1].partner < type ? type[-1].partner : type - 1;
    return IsWord(type) && !Is(type, "return") && (IsWord(type + 1) || Is(type + 1, "*"));
  }
  if (Is(type, "(") && Is(name + 1, ")") && Is(name + 2, "[")) type--;
  else if (!Is(name + 1, "= , ; [ )")) return false;
  if (!IsWord(type) || Is(type, "return else do sizeof")) return false;
  // In `x = a * name;` the word before is no type.
  return type == name - 1 || IsWord(type - 1) || StartsStatement(type) || Is(type - 1, "( ,");
}

static bool Escapes(Variable variable, int num_aliases);

// An address is safe as the argument of a function that keeps none, and in a new pointer that does not escape.
static bool AddressEscapes(const Item *use, Access access, const Item *end, int num_aliases) {
  const Item *call = use->parent, *assignment = Is(access.before, "&") ? access.before - 1 : access.before;

  if (call && Is(call, "(") && IsWord(call - 1) && !Is(call - 1, "return for if while switch")) {
    return Has(call - 1, MAY_KEEP_POINTERS | USER_DEFINES) || !(Has(call - 1, USER_DECLARES) || Is(call - 1, "memcpy"));
  }
  Item *alias = (Item *)assignment - 1;

  if (!Is(assignment, "=") || !IsWord(alias) || !IsDeclared(alias) || num_aliases == MAX_ALIASES) return true;
  return Escapes((Variable){alias, end, access.rank > 1 ? access.rank : 1}, num_aliases + 1);
}

// True unless the variable's address certainly stays within its scope.
static bool Escapes(Variable variable, int num_aliases) {
  for (Item *use = variable.name->next_use; use && use < variable.end; use = use->next_use) {
    const Access access = AccessAt(use, variable.rank);

    if (!IsMember(use) && GivesAddress(access) && AddressEscapes(use, access, variable.end, num_aliases)) return true;
  }
  for (Item *use = variable.name->name->first_uses[1]; use; use = use->next_use) {
    if (!IsMember(use) && GivesAddress(AccessAt(use, variable.rank))) return true;
  }
  return false;
}

// True for the body of a function out of which no pointer can get.
static bool IsSealed(const Item *block) {
  const Item *name = block[-1].partner - 1;

  if (block->parent || !Is(block - 1, ")")) return false;
  if (Is(name, ")")) return Is(name->partner - 1, "CEED_QFUNCTION");
  return Has(name, USER_DECLARES) && !Has(name, MAY_KEEP_POINTERS | USER_DEFINES);
}

// A jump past the initialiser of an automatic variable would leave it without a value.
static bool MayBeSkipped(const Outline *outline, const Item *name) {
  const Item *block = name->parent, *body = block;

  while (body->parent) body = body->parent;
  for (const Item *jump = NameOf(outline, WordOf("goto"))->first_uses[0]; jump && jump < name; jump = jump->next_use) {
    if (jump > body) return true;
  }
  if (!Is(block - 1, ")") || !Is(block[-1].partner - 1, "switch")) return false;
  for (const Item *label = name; label < block->partner; label++) {
    if (Is(label, "case default") && label->parent == block) return true;
  }
  return false;
}

// What code does with an address, from the most harmless.
typedef enum { ONLY_READS, MAY_WRITE, WRITES } Effect;

static Effect Worse(Effect a, Effect b) { return a > b ? a : b; }

// The number of the argument that holds `item`, in the parentheses around it.
static int ArgumentNumber(const Item *item) {
  int number = 0;

  for (Item *other = item->parent + 1; other < item; other = After(other)) number += Is(other, ",");
  return number;
}

// The name of a parameter in the list that `open` starts, or NULL.
static Item *ParameterName(Item *open, int number) {
  for (Item *item = open + 1; item < open->partner; item = After(item)) {
    number -= Is(item, ",");
    if (number) continue;
    if (Is(item, "(") && Is(item + 1, "*") && IsWord(item->partner - 1)) return item->partner - 1;
    if (IsWord(item) && Is(item + 1, "[ , )")) return item;
  }
  return NULL;
}

static Effect EffectOfAddress(const Item *use, Access access, int depth);

// True if a macro names the variable, other than as one of its own parameters.
static bool IsNamedByMacro(const Item *name) {
  const Item *use = name->name->first_uses[1];

  while (use && (!use->macro || IsMember(use) || IsParameter(use))) use = use->next_use;
  return use;
}

static Effect EffectThrough(Variable pointer, int depth) {
  if (!pointer.name || depth == MAX_WRITE_DEPTH) return MAY_WRITE;
  Effect effect = IsNamedByMacro(pointer.name) ? MAY_WRITE : ONLY_READS;

  for (Item *use = pointer.name->next_use; use && use < pointer.end && effect != WRITES; use = use->next_use) {
    const Access access = AccessAt(use, pointer.rank);

    if (IsMember(use)) continue;
    if (GivesAddress(access)) effect = Worse(effect, EffectOfAddress(use, access, depth + 1));
    else if (Writes(access)) effect = WRITES;
    // A member function, or a macro that is given the value, could change it.
    else if (Is(access.after, "(") || (Is(access.before, "( ,") && use->parent && Has(use->parent - 1, USER_DEFINES)))
      effect = MAY_WRITE;
  }
  return effect;
}

// Follows an argument into each definition of the function that it is passed to.
static Effect EffectOfCall(const Item *argument, int rank, int depth) {
  const Item *function   = argument->parent - 1;
  const int   number     = ArgumentNumber(argument);
  Effect      effect     = ONLY_READS;
  bool        is_defined = false;

  if (Is(function, "memcpy memset")) return number ? ONLY_READS : WRITES;
  for (Item *name = function->name->first_uses[0]; name; name = name->next_use) {
    if (!name->is_declarator || !Is(name + 1, "(") || !Is(After(name + 1), "{")) continue;
    const Variable parameter = {ParameterName(name + 1, number), After(name + 1)->partner, rank};

    effect     = Worse(effect, EffectThrough(parameter, depth));
    is_defined = true;
  }
  return is_defined ? effect : MAY_WRITE;
}

// Follows the address that `use` gives into a new pointer, or into a function.
static Effect EffectOfAddress(const Item *use, Access access, int depth) {
  const Item *assignment = Is(access.before, "&") ? access.before - 1 : access.before, *block = use->parent;
  const int   rank  = access.rank > 1 ? access.rank : 1;
  Item       *alias = (Item *)assignment - 1;

  if (Is(assignment, "=") && IsWord(alias) && IsDeclared(alias)) {
    while (block && !Is(block, "{")) block = block->parent;
    return block ? EffectThrough((Variable){alias, block->partner, rank}, depth) : MAY_WRITE;
  }
  return block && Is(block, "(") && IsWord(block - 1) ? EffectOfCall(use, rank, depth) : MAY_WRITE;
}

// Declines the changes in the variable's scope, but for those in a block or function that has another of the name.
// Where an address cannot be followed, a table with values is taken to lack only its `const`, and any other variable to
// be changed.
static void DeclineChanges(Outline *outline, Variable variable, bool is_table) {
  const Item *hidden_until = NULL;

  for (Item *use = variable.name->next_use; use && use < variable.end; use = use->next_use) {
    const Access access = AccessAt(use, variable.rank);

    if (IsMember(use) || !use->parent || (hidden_until && use < hidden_until)) continue;
    if (IsDeclared(use)) {
      hidden_until = use->parent->partner;
      if (Is(hidden_until, ")") && Is(hidden_until + 1, "{")) hidden_until = hidden_until[1].partner;
    } else if (Writes(access) ||
               (GivesAddress(access) && EffectOfAddress(use, access, 0) >= (is_table ? WRITES : MAY_WRITE))) {
      Replace(outline, use, DECLINED "static_variable_that_changes");
    }
  }
  for (Item *use = variable.name->name->first_uses[1]; use; use = use->next_use) {
    if (!use->macro || IsMember(use) || IsParameter(use) || IsDeclared(use) || !Writes(AccessAt(use, variable.rank)))
      continue;
    Replace(outline, use, DECLINED "static_variable_that_changes");
  }
}

// True for the `=` of an initialiser in braces other than `{0}`, or of a string.
static bool HasValues(const Item *equals) {
  if (!Is(equals, "=")) return false;
  return equals[1].token.kind == TOKEN_QUOTED || (Is(equals + 1, "{") && !(Is(equals + 2, "0") && Is(equals + 3, "}")));
}

// `first` starts a declaration of static storage; `keyword` is its `static`, if that must go. Returns its end.
static Item *EditDeclaration(Outline *outline, Item *first, const Item *keyword) {
  const Item *scope_end   = first->parent ? first->parent->partner : outline->code.end;
  bool        is_constant = false, is_pointer_constant = false, is_in_initialiser = false, is_safe = true;
  bool        declares_variables = true;
  Item       *item               = first;

  for (; item < scope_end && !Is(item, ";"); item = After(item)) {
    if (Is(item, "= ,")) is_in_initialiser = Is(item, "=");
    if (is_in_initialiser) continue;
    if (Is(item, "{") && Is(item - 1, ") const")) return item;
    declares_variables &= !Is(item, "typedef using template namespace __shared__ __device__");
    if (Is(item, "const constexpr")) is_constant = is_pointer_constant = true;
    if (Is(item, "*")) is_pointer_constant = false;
    if (!declares_variables || !IsWord(item) || IsTag(item) || !Is(item + 1, "[ = , ;")) continue;
    Variable variable = {item, scope_end, 0};
    Item    *next     = item + 1;

    for (const Item *type = first; IsWord(type) && type < item; type++) variable.rank += type->name->rank;
    for (; Is(next, "["); next = After(next)) variable.rank++;
    // A change counts wherever it is, since the host may call a function that the QFunction does not.
    if (!is_pointer_constant && !item->is_unreachable) DeclineChanges(outline, variable, HasValues(next));
    if (!keyword) continue;
    is_safe &= Is(next, "=") && !MayBeSkipped(outline, item) && (IsSealed(item->parent) || !Escapes(variable, 0));
  }
  if (keyword && keyword->is_unreachable) Replace(outline, keyword, "");
  else if (keyword && is_constant)
    Replace(outline, keyword, is_safe ? "" : DECLINED "static_constant_that_must_outlive_its_block");
  return item;
}

void EditStatics(Outline *outline, bool must_be_automatic) {
  if (must_be_automatic) MarkPointers(outline);
  for (Item *item = outline->code.first; item < outline->code.end; item = After(item)) {
    if (StartsStatement(item) && IsWord(item)) item = EditDeclaration(outline, item, NULL);
  }
  for (Item *keyword = NameOf(outline, WordOf("static"))->first_uses[0]; keyword; keyword = keyword->next_use) {
    Item *first = keyword;

    if (!keyword->parent || !Is(keyword->parent, "{")) continue;
    while (IsWord(first - 1)) first--;
    EditDeclaration(outline, first, must_be_automatic ? keyword : NULL);
  }
}
