#include "backends/device/runtime/dependencies.h"

#include <string.h>

#include "backends/device/runtime/commands.h"

static void ResetDependencies(const CommandList *list, Command *command) {
  command->first_dependency = list->num_dependencies;
  command->num_dependencies = 0;
}

// The command must be the one whose dependencies were reset last.
static int Await(Ceed ceed, CommandList *list, Command *command, int other) {
  CEED_CALL(COMMANDS_RESERVE(ceed, list, dependencies, list->num_dependencies + 1));
  list->dependencies[list->num_dependencies++] = other;
  command->num_dependencies++;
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
  Visit        *visits;  // The next free one. There is one for each argument and each command.
  const Visit **latest;  // A hash table of each array's latest visit, with linear probing.
  CeedSize      table_size;
  int          *waiters;  // For each command, the last command that was made to wait for it.
} Search;

static int StartSearch(Ceed ceed, CommandList *list, Search *search) {
  const CeedSize num_visits = list->num_arguments + list->num_commands, table_size = 2 * list->num_arguments + 1;
  const CeedSize visit_bytes = num_visits * (CeedSize)sizeof(Visit);
  const CeedSize other_bytes = table_size * (CeedSize)sizeof(void *) + list->num_commands * (CeedSize)sizeof(int);

  CEED_CALL(ReserveItems(ceed, visit_bytes + other_bytes, 1, &list->capacities.scratch, &list->scratch));
  search->visits     = list->scratch;
  search->latest     = (const Visit **)(search->visits + num_visits);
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
  Command *command = &list->commands[visit->command];

  for (const Visit *other = visit->awaited; other; other = other->peer) {
    if (other->command == visit->command || search->waiters[other->command] == visit->command) continue;
    CEED_CALL(Await(ceed, list, command, other->command));
    command->level                  = (int)SizeMax(command->level, list->commands[other->command].level + 1);
    search->waiters[other->command] = visit->command;
  }
  return CEED_ERROR_SUCCESS;
}

static int AddVisit(Ceed ceed, CommandList *list, Search *search, int command, const void *memory, ArrayUse use) {
  Visit *visit = search->visits++;

  *visit = (Visit){.memory = memory, .command = command, .use = use};
  JoinGroup(search, visit);
  return AwaitGroup(ceed, list, search, visit);
}

// A kernel of which the compiler says nothing may reach any array, as by a pointer in its context.
static bool IsBarrier(const Command *command) {
  return command->function && !memchr(command->function->attributes.uses, USE_READ, MAX_KERNEL_ARGUMENTS);
}

static ArrayUse UseOf(const Command *command, int position, const void *memory) {
  if (!command->function) return USE_UPDATE;
  return memory == command->summed ? USE_SUM : (ArrayUse)command->function->attributes.uses[position];
}

static int FindHazards(Ceed ceed, CommandList *list) {
  Search search;

  CEED_CALL(StartSearch(ceed, list, &search));
  list->num_dependencies = 0;
  for (int index = 0; index < list->num_commands; index++) {
    Command        *command   = &list->commands[index];
    const Argument *arguments = ArgumentsOf(list, command);

    ResetDependencies(list, command);
    // The list stands for all memory, which a barrier updates and every other command reads.
    CEED_CALL(AddVisit(ceed, list, &search, index, list, IsBarrier(command) ? USE_UPDATE : USE_READ));
    for (int i = 0; i < command->num_arguments; i++) {
      if (arguments[i].kind != ARGUMENT_MEMORY || !arguments[i].memory) continue;
      CEED_CALL(AddVisit(ceed, list, &search, index, arguments[i].memory, UseOf(command, i, arguments[i].memory)));
    }
  }
  return CEED_ERROR_SUCCESS;
}

// Orders the commands by a counting sort, and returns the most that one level has.
static int SortByLevel(CommandList *list) {
  int *starts = memset(list->scratch, 0, (list->num_commands + 1) * sizeof *starts), width = 0;

  list->num_levels = 0;
  for (const Command *command = list->commands; command < list->commands + list->num_commands; command++) {
    width            = (int)SizeMax(width, ++starts[command->level + 1]);
    list->num_levels = (int)SizeMax(list->num_levels, command->level + 1);
  }
  for (int level = 0; level < list->num_levels; level++) starts[level + 1] += starts[level];
  for (int i = 0; i < list->num_commands; i++) list->order[starts[list->commands[i].level]++] = i;
  return width;
}

enum { MAX_BRANCHES = 64 };

// The chains in which the commands of one level run.
typedef struct {
  int      count;
  int      last[MAX_BRANCHES];
  CeedSize num_blocks[MAX_BRANCHES];
} Branches;

static int LightestBranch(const Branches *branches) {
  int lightest = 0;

  for (int i = 1; i < branches->count; i++) {
    if (branches->num_blocks[i] < branches->num_blocks[lightest]) lightest = i;
  }
  return lightest;
}

// Each branch of a graph costs the host as much as many nodes, and a wait across branches takes twice as long as one
// within a branch. So a wide graph runs level by level, each in a few branches that wait for all of the level before.
static int Narrow(Ceed ceed, CommandList *list, int max_width) {
  Branches before = {0}, now = {0};

  list->num_dependencies = 0;
  for (int i = 0; i < list->num_commands; i++) {
    Command *command = &list->commands[list->order[i]];

    if (i && command->level != list->commands[list->order[i - 1]].level) {
      before = now;
      now    = (Branches){0};
    }
    const bool is_new = now.count < SizeMin(max_width, MAX_BRANCHES);
    const int  branch = is_new ? now.count++ : LightestBranch(&now);

    ResetDependencies(list, command);
    for (int k = 0; is_new && k < before.count; k++) CEED_CALL(Await(ceed, list, command, before.last[k]));
    if (!is_new) CEED_CALL(Await(ceed, list, command, now.last[branch]));
    now.last[branch] = list->order[i];
    now.num_blocks[branch] += SizeMax(command->grid.num_blocks, 1);
  }
  return CEED_ERROR_SUCCESS;
}

int FindDependencies(Ceed ceed, CommandList *list, int max_width) {
  CEED_CALL(FindHazards(ceed, list));
  CEED_CALL(COMMANDS_RESERVE(ceed, list, order, list->num_commands));
  return SortByLevel(list) > max_width ? Narrow(ceed, list, max_width) : CEED_ERROR_SUCCESS;
}
