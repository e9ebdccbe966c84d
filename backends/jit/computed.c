// Expands the operand of `#include MACRO` under each combination of the definitions that it may use.
#include "backends/jit/computed.h"

#include <stdlib.h>

// Past these limits an outcome is left out, and the compiler reports it if it is the true one.
enum { MAX_OUTCOMES = 1024, MAX_STEPS = 256, MAX_ARGUMENTS = 16, MAX_EXPANSION_BYTES = 1 << 14 };

void MacrosAdd(Macros *macros, const char *text) {
  for (Token hash = FirstDirective(text); hash.kind != TOKEN_END; hash = NextDirective(hash)) {
    const Token keyword = NextToken(hash), name = NextToken(keyword);
    const int   count = macros->names.count;

    if (!TokenIs(keyword, "define") || name.kind != TOKEN_WORD) continue;
    if (!GrowArray(&macros->macros, count, sizeof(Macro), &macros->has_failed) ||
        !GrowArray(&macros->definitions, macros->num_definitions, sizeof(Definition), &macros->has_failed)) {
      return;
    }
    const int number = NamesAdd(&macros->names, name);

    macros->has_failed = !number;
    if (!number) return;
    Macro *macro = &macros->macros[number - 1];

    if (number > count) *macro = (Macro){0};
    macros->definitions[macros->num_definitions++] = (Definition){name, macro->last_definition};
    macro->last_definition                         = macros->num_definitions;
  }
}

void MacrosFree(Macros *macros) {
  NamesFree(&macros->names);
  free(macros->macros);
  free(macros->definitions);
}

static Macro MacroOf(const Macros *macros, Token name) {
  const int number = NamesFind(&macros->names, name);

  return number ? macros->macros[number - 1] : (Macro){0};
}

int ConsultedDefinition(const Macros *macros, Token name) {
  const Macro macro  = MacroOf(macros, name);
  int         number = macro.is_consulted ? macro.last_definition : 0;

  while (number && macros->definitions[number - 1].name.start != name.start) {
    number = macros->definitions[number - 1].previous;
  }
  return number;
}

bool WrapsHasInclude(const Macros *macros, Token name) {
  for (int i = MacroOf(macros, name).last_definition; i; i = macros->definitions[i - 1].previous) {
    const Token defined = macros->definitions[i - 1].name, parameter = NextToken(NextToken(defined));
    const Token body = NextToken(NextToken(parameter)), operand = NextToken(NextToken(body));

    if (HasParameters(defined) && TokenIs(body, "__has_include") && TokensEqual(operand, parameter) &&
        EndsLine(NextToken(NextToken(operand)))) {
      return true;
    }
  }
  return false;
}

typedef struct {
  const char *start, *end;
} Range;

typedef struct {
  Macros  *macros;
  Outcome *outcome;
  int      num_steps;
} Expander;

// A macro that is being replaced, within those that led to it.
typedef struct Call {
  const struct Call *outer;
  Token              name, parameters[MAX_ARGUMENTS];
  Range              arguments[MAX_ARGUMENTS];
  int                count;
} Call;

// The definition that this outcome assumes for a word, or zero.
static int Choose(Expander *expander, Token word) {
  Outcome  *outcome = expander->outcome;
  const int number  = NamesFind(&expander->macros->names, word);

  if (!number) return 0;
  for (int i = 0; i < outcome->num_choices; i++) {
    if (outcome->choices[i].macro == number) return outcome->choices[i].definition;
  }
  if (outcome->num_choices == MAX_CHOICES) {
    expander->num_steps = MAX_STEPS;
    return 0;
  }
  Macro *macro = &expander->macros->macros[number - 1];

  expander->macros->num_consulted += !macro->is_consulted;
  macro->is_consulted                               = true;
  outcome->choices[outcome->num_choices].macro      = number;
  outcome->choices[outcome->num_choices].definition = macro->last_definition;
  outcome->num_choices++;
  return macro->last_definition;
}

// Pairs the parameters with the arguments in the parentheses that `*last` opens, and moves it to their end. Returns the
// token before the macro's body.
static Token ReadArguments(Call *call, Token *last, const char *end) {
  Token token = NextToken(call->name);

  while (!TokenIs(token, ")") && !EndsLine(token) && call->count < MAX_ARGUMENTS) {
    const Token parameter   = NextToken(token);
    const bool  is_variadic = TokenIs(parameter, "...");
    Range       argument    = {last->end, last->end};

    for (int depth = 0; !TokenIs(*last, ")") || depth || argument.end > argument.start; argument.end = last->end) {
      *last = NextToken(*last);
      if (last->start >= end || (!depth && TokenIsOneOf(*last, is_variadic ? ")" : ") ,"))) break;
      depth += TokenIs(*last, "(") - TokenIs(*last, ")");
    }
    call->parameters[call->count]  = is_variadic ? WordOf("__VA_ARGS__") : parameter;
    call->arguments[call->count++] = argument;
    token                          = TokenIs(parameter, ")") ? parameter : NextToken(parameter);
  }
  return token;
}

static const Range *ArgumentFor(const Call *call, Token word) {
  for (int i = 0; i < call->count; i++) {
    if (word.kind == TOKEN_WORD && TokensEqual(call->parameters[i], word)) return &call->arguments[i];
  }
  return NULL;
}

static void Expand(Expander *expander, const Call *outer, Range range, bool replaces, Text *text);

// Appends the body that follows `previous`, with the arguments in place.
static void Substitute(Expander *expander, const Call *call, Token previous, Text *text) {
  for (Token token = NextToken(previous); !EndsLine(token); previous = token, token = NextToken(token)) {
    if (TokenIs(token, "##")) continue;
    const bool   is_pasted = TokenIs(previous, "##"), is_stringized = TokenIs(previous, "#");
    const Range *argument = ArgumentFor(call, token);

    if (token.start > previous.end && !is_pasted && !is_stringized) TextAppend(text, " ");
    if (TokenIs(token, "#")) TextAppend(text, "\"");
    else if (!argument) AppendRange(text, token.start, token.end);
    else
      Expand(expander, call->outer, *argument, !is_pasted && !is_stringized && !TokenIs(NextToken(token), "##"), text);
    if (is_stringized) TextAppend(text, "\"");
  }
}

// Appends what the macro at `*token` gives, and moves `*token` to the end of its call. False if there is no call.
static bool Replace(Expander *expander, const Call *outer, Token *token, const char *end, Text *text) {
  for (const Call *call = outer; call; call = call->outer) {
    if (TokensEqual(call->name, *token)) return false;
  }
  const int definition = Choose(expander, *token);

  if (!definition || ++expander->num_steps >= MAX_STEPS) return false;
  Call  call        = {.outer = outer, .name = expander->macros->definitions[definition - 1].name};
  Token before_body = call.name;
  Text  body        = {0};

  if (HasParameters(call.name)) {
    if (NextToken(*token).start >= end || !TokenIs(NextToken(*token), "(")) return false;
    *token      = NextToken(*token);
    before_body = ReadArguments(&call, token, end);
  }
  Substitute(expander, &call, before_body, &body);
  Expand(expander, &call, (Range){TextString(&body), TextString(&body) + body.length}, true, text);
  text->has_failed |= body.has_failed;
  TextFree(&body);
  return true;
}

// Appends the tokens with one space for each gap between them, and with macros replaced if `replaces`.
static void Expand(Expander *expander, const Call *outer, Range range, bool replaces, Text *text) {
  const char *previous_end = NULL;

  for (Token token = FirstToken(range.start); token.start < range.end && !EndsLine(token); token = NextToken(token)) {
    if (text->length > MAX_EXPANSION_BYTES) expander->num_steps = MAX_STEPS;
    if (expander->num_steps >= MAX_STEPS) return;
    if (previous_end && token.start > previous_end) TextAppend(text, " ");
    if (!replaces || !Replace(expander, outer, &token, range.end, text)) AppendRange(text, token.start, token.end);
    previous_end = token.end;
  }
}

// Counts like an odometer: the last choice that has another value takes it, and later ones are made afresh.
static bool AdvanceChoices(const Macros *macros, Outcome *outcome) {
  while (outcome->num_choices && !outcome->choices[outcome->num_choices - 1].definition) outcome->num_choices--;
  if (!outcome->num_choices) return false;
  int *definition = &outcome->choices[outcome->num_choices - 1].definition;

  *definition = macros->definitions[*definition - 1].previous;
  return outcome->num_outcomes < MAX_OUTCOMES;
}

static void WriteCondition(const Macros *macros, Outcome *outcome) {
  TextAppend(&outcome->condition, "1");
  for (int i = 0; i < outcome->num_choices; i++) {
    const Token name       = macros->names.words[outcome->choices[i].macro];
    const int   definition = outcome->choices[i].definition;

    TextAppend(&outcome->condition, " && %sdefined(%.*s)", definition ? "" : "!", TOKEN_TEXT(name));
    if (definition)
      TextAppend(&outcome->condition, " && " DEFINITION_PREFIX "%.*s == %d", TOKEN_TEXT(name), definition);
  }
}

bool NextOutcome(Macros *macros, const char *start, const char *end, Outcome *outcome) {
  for (;;) {
    Expander expander = {macros, outcome, 0};

    TextFree(&outcome->expansion);
    TextFree(&outcome->condition);
    if (macros->has_failed || (outcome->num_outcomes++ && !AdvanceChoices(macros, outcome))) return false;
    Expand(&expander, NULL, (Range){start, end}, true, &outcome->expansion);
    WriteCondition(macros, outcome);
    macros->has_failed = outcome->expansion.has_failed || outcome->condition.has_failed;
    if (expander.num_steps < MAX_STEPS && !macros->has_failed) return true;
  }
}
