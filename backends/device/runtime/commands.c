#include "backends/device/runtime/commands.h"

#include <stdlib.h>
#include <string.h>

// Grows an array by doubling, until it has room for `count` items.
static int Reserve(Ceed ceed, CeedSize count, size_t item_size, CeedSize *capacity, void *array) {
  if (count <= *capacity) return CEED_ERROR_SUCCESS;
  CEED_CALL(Reallocate(ceed, 2 * (size_t)count, item_size, array));
  *capacity = 2 * count;
  return CEED_ERROR_SUCCESS;
}

#define RESERVE(ceed, list, array, count) \
  Reserve(ceed, count, sizeof *(list)->array, &(list)->capacities.array, &(list)->array)

int CommandsAppend(Ceed ceed, CommandList *list, Command command, const Argument *arguments) {
  CEED_CALL(RESERVE(ceed, list, commands, list->num_commands + 1));
  CEED_CALL(RESERVE(ceed, list, arguments, list->num_arguments + command.num_arguments));
  command.first_argument = list->num_arguments;
  for (int i = 0; i < command.num_arguments; i++) list->arguments[list->num_arguments++] = arguments[i];
  list->commands[list->num_commands++] = command;
  return CEED_ERROR_SUCCESS;
}

// One command's use of an array. Consecutive reads form a group, as do consecutive atomic sums, and an update is a
// group of its own. Each group waits for the one before it.
typedef struct Visit {
  const void         *memory;
  int                 command;
  ArrayUse            use;
  const struct Visit *peer;     // The previous visit in the same group.
  const struct Visit *awaited;  // The last visit of the previous group.
} Visit;

// The search's memory, in one allocation that the list keeps.
typedef struct {
  Visit        *visits;  // By argument.
  const Visit **latest;  // A hash table of each array's latest visit, with linear probing.
  CeedSize      table_size;
  int          *waiters;  // For each command, the last command that was made to wait for it.
} Search;

static int StartSearch(Ceed ceed, CommandList *list, Search *search) {
  const CeedSize table_size  = 2 * list->num_arguments + 1;
  const CeedSize visit_bytes = list->num_arguments * (CeedSize)sizeof(Visit);
  const CeedSize other_bytes = table_size * (CeedSize)sizeof(void *) + list->num_commands * (CeedSize)sizeof(int);

  CEED_CALL(Reserve(ceed, visit_bytes + other_bytes, 1, &list->capacities.scratch, &list->scratch));
  search->visits     = list->scratch;
  search->latest     = (const Visit **)(search->visits + list->num_arguments);
  search->table_size = table_size;
  search->waiters    = (int *)(search->latest + table_size);
  memset((void *)search->latest, 0, other_bytes);
  return CEED_ERROR_SUCCESS;
}

static void JoinGroup(const Search *search, Visit *visit) {
  CeedSize slot = (CeedSize)((uintptr_t)visit->memory % search->table_size);

  while (search->latest[slot] && search->latest[slot]->memory != visit->memory) slot = (slot + 1) % search->table_size;
  const Visit *latest = search->latest[slot];
  const bool   joins  = latest && latest->use == visit->use && visit->use != USE_UPDATE;

  visit->peer          = joins ? latest : NULL;
  visit->awaited       = joins ? latest->awaited : latest;
  search->latest[slot] = visit;
}

static int AwaitGroup(Ceed ceed, CommandList *list, const Search *search, const Visit *visit) {
  for (const Visit *other = visit->awaited; other; other = other->peer) {
    if (other->command == visit->command || search->waiters[other->command] == visit->command) continue;
    CEED_CALL(RESERVE(ceed, list, dependencies, list->num_dependencies + 1));
    list->dependencies[list->num_dependencies++] = other->command;
    list->commands[visit->command].num_dependencies++;
    search->waiters[other->command] = visit->command;
  }
  return CEED_ERROR_SUCCESS;
}

static ArrayUse UseOf(const Command *command, int position, const void *memory) {
  if (!command->function) return USE_UPDATE;
  return memory == command->summed ? USE_SUM : (ArrayUse)command->function->attributes.uses[position];
}

int CommandsFindDependencies(Ceed ceed, CommandList *list) {
  Search search;

  CEED_CALL(StartSearch(ceed, list, &search));
  list->num_dependencies = 0;
  for (int index = 0; index < list->num_commands; index++) {
    Command        *command   = &list->commands[index];
    const Argument *arguments = ArgumentsOf(list, command);

    command->first_dependency = list->num_dependencies;
    command->num_dependencies = 0;
    for (int i = 0; i < command->num_arguments; i++) {
      Visit *visit = &search.visits[command->first_argument + i];

      if (arguments[i].kind != ARGUMENT_MEMORY || !arguments[i].memory) continue;
      *visit = (Visit){.memory = arguments[i].memory, .command = index, .use = UseOf(command, i, arguments[i].memory)};
      JoinGroup(&search, visit);
      CEED_CALL(AwaitGroup(ceed, list, &search, visit));
    }
  }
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
    if (x->num_dependencies != y->num_dependencies) return false;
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
  free(list->scratch);
}
