// Lists the files that `#include MACRO` may name. Which of a macro's definitions holds is for the compiler to say, so
// each outcome comes with the condition under which it is the true one.
#pragma once

#include "backends/jit/names.h"

// A definition on which an outcome depends must be followed by one of this prefix and the macro's name, as its number.
#define DEFINITION_PREFIX "JIT_DEFINITION_"

typedef struct {
  Token name;
  int   previous;  // The number of the macro's previous definition, or zero.
} Definition;

typedef struct {
  int  last_definition;
  bool is_consulted;
} Macro;

// Every #define of some texts, whether or not the compiler will reach it. Starts zeroed.
typedef struct {
  Names       names;
  Macro      *macros;       // By the name's number, less one.
  Definition *definitions;  // By number, less one.
  int         num_definitions, num_consulted;
  bool        has_failed;
} Macros;

void MacrosAdd(Macros *macros, const char *text);
void MacrosFree(Macros *macros);

// The number of the definition whose name is this very token, if an outcome depends on it; otherwise zero.
int ConsultedDefinition(const Macros *macros, Token name);

// True for a macro such as `#define HAS(file) __has_include(file)`.
bool WrapsHasInclude(const Macros *macros, Token name);

enum { MAX_CHOICES = 32 };

// Steps through the combinations of definitions. Starts zeroed.
typedef struct {
  struct {
    int macro, definition;  // Definition zero stands for an undefined macro.
  } choices[MAX_CHOICES];
  int  num_choices, num_outcomes;
  Text expansion, condition;
} Outcome;

// Expands the text from `start` to `end` under the next combination. At the end it frees the texts and returns false.
bool NextOutcome(Macros *macros, const char *start, const char *end, Outcome *outcome);
