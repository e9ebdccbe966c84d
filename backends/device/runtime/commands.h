// Lists of launches and zeroings that have been recorded and not run.
#pragma once

#include "backends/device/runtime/driver.h"

// Grows an array by doubling, until it has room for `count` items.
int ReserveItems(Ceed ceed, CeedSize count, size_t item_size, CeedSize *capacity, void *array);

#define COMMANDS_RESERVE(ceed, list, array, count) \
  ReserveItems(ceed, count, sizeof *(list)->array, &(list)->capacities.array, &(list)->array)

// Copies a command and its arguments to the end of the list.
int CommandsAppend(Ceed ceed, CommandList *list, Command command, const Argument *arguments);

// Whether command `index` is the same in both lists, arguments included.
bool CommandsAgreeAt(const CommandList *a, const CommandList *b, int index);
bool CommandsAreEqual(const CommandList *a, const CommandList *b);

// Whether a graph of one list can be updated to run the other. Both must have their dependencies.
bool CommandsHaveSameShape(const CommandList *a, const CommandList *b);

bool CommandsUse(const CommandList *list, const void *memory);

// Empties the list, but keeps its storage.
static inline void CommandsReset(CommandList *list) {
  list->num_commands = list->num_arguments = list->num_dependencies = 0;
}

void CommandsFree(CommandList *list);
