#include "backends/device/runtime/commands.h"

#include <stdlib.h>
#include <string.h>

int ReserveItems(Ceed ceed, CeedSize count, size_t item_size, CeedSize *capacity, void *array) {
  if (count <= *capacity) return CEED_ERROR_SUCCESS;
  CEED_CALL(Reallocate(ceed, 2 * (size_t)count, item_size, array));
  *capacity = 2 * count;
  return CEED_ERROR_SUCCESS;
}

int CommandsAppend(Ceed ceed, CommandList *list, Command command, const Argument *arguments) {
  CEED_CALL(COMMANDS_RESERVE(ceed, list, commands, list->num_commands + 1));
  CEED_CALL(COMMANDS_RESERVE(ceed, list, arguments, list->num_arguments + command.num_arguments));
  command.first_argument = list->num_arguments;
  for (int i = 0; i < command.num_arguments; i++) list->arguments[list->num_arguments++] = arguments[i];
  list->commands[list->num_commands++] = command;
  return CEED_ERROR_SUCCESS;
}

static bool ArgumentsAreEqual(const Argument *a, const Argument *b) {
  static const size_t sizes[] = {[ARGUMENT_MEMORY] = sizeof a->memory,
                                 [ARGUMENT_INT]    = sizeof a->integer,
                                 [ARGUMENT_SIZE]   = sizeof a->size,
                                 [ARGUMENT_SCALAR] = sizeof a->scalar};

  // All members of a union start at one address.
  return a->kind == b->kind && !memcmp(&a->size, &b->size, sizes[a->kind]);
}

bool CommandsAgreeAt(const CommandList *a, const CommandList *b, int index) {
  const Command *x = &a->commands[index], *y = &b->commands[index];

  if (x->function != y->function || x->num_arguments != y->num_arguments || x->summed != y->summed ||
      x->zeroed_bytes != y->zeroed_bytes || x->grid.num_blocks != y->grid.num_blocks ||
      x->grid.num_threads != y->grid.num_threads || x->grid.shared_bytes != y->grid.shared_bytes) {
    return false;
  }
  for (int i = 0; i < x->num_arguments; i++) {
    if (!ArgumentsAreEqual(ArgumentsOf(a, x) + i, ArgumentsOf(b, y) + i)) return false;
  }
  return true;
}

bool CommandsAreEqual(const CommandList *a, const CommandList *b) {
  bool are_equal = a->num_commands == b->num_commands;

  for (int i = 0; are_equal && i < a->num_commands; i++) are_equal = CommandsAgreeAt(a, b, i);
  return are_equal;
}

// Drivers cannot all change the size of a zeroing.
bool CommandsHaveSameShape(const CommandList *a, const CommandList *b) {
  if (a->num_commands != b->num_commands) return false;
  for (int i = 0; i < a->num_commands; i++) {
    const Command *x = &a->commands[i], *y = &b->commands[i];

    if (x->function != y->function || x->zeroed_bytes != y->zeroed_bytes) return false;
    if (x->num_dependencies != y->num_dependencies || x->first_dependency != y->first_dependency) return false;
  }
  return !a->num_dependencies || !memcmp(a->dependencies, b->dependencies, a->num_dependencies * sizeof(int));
}

bool CommandsUse(const CommandList *list, const void *memory) {
  for (CeedSize i = 0; i < list->num_arguments; i++) {
    if (list->arguments[i].kind == ARGUMENT_MEMORY && list->arguments[i].memory == memory) return true;
  }
  return false;
}

void CommandsFree(CommandList *list) {
  free(list->commands);
  free(list->arguments);
  free(list->dependencies);
  free(list->order);
  free(list->scratch);
}
