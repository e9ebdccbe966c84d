#include "backends/device/runtime/graph.h"

#include <stdlib.h>
#include <string.h>

#include "backends/device/runtime/commands.h"
#include "backends/device/runtime/dependencies.h"
#include "backends/device/runtime/state.h"

// Building a graph costs as much as running it many times, and a caller may alternate between calls whose launches
// differ, such as one that overwrites and one that adds.
enum { NUM_EXECUTABLES = 4 };

typedef struct {
  void       *handle;  // The driver's; NULL if there is none.
  CommandList list;    // What it runs.
} Executable;

struct Graph {
  CommandList recorded;
  const void *summed;                        // For the next command.
  Executable  executables[NUM_EXECUTABLES];  // The most recently used comes first.
  bool        ran_in_turn;
};

const char *GraphObjection(Ceed ceed) {
  if (!StateOf(ceed)->device.has_graphs) return "the driver builds no graphs";
  return ceed->options[OPTION_CUDA_ENABLE_GRAPH].flag ? NULL : "a setting has turned graphs off";
}

bool GraphsAreAvailable(Ceed ceed) { return !GraphObjection(ceed); }

// Ordered sums wait for the first term's in any case.
bool GraphZeroesFirst(Ceed ceed, CeedSize length) {
  if (ceed->resource->is_deterministic) return false;
  return (size_t)length * sizeof(CeedScalar) <= StateOf(ceed)->tuning->graph.max_zeroed_first_bytes;
}

// A caller who captures the stream gets the launches in turn.
int GraphBegin(Ceed ceed, Graph **graph) {
  BackendState *state = StateOf(ceed);

  if (!*graph) CEED_CALL(CEED_NEW(ceed, 1, graph));
  (*graph)->ran_in_turn = true;
  (*graph)->summed      = NULL;
  CommandsReset(&(*graph)->recorded);
  if (!IsCaptured(state)) state->recording = *graph;
  return CEED_ERROR_SUCCESS;
}

bool GraphIsRecording(Ceed ceed) { return StateOf(ceed)->recording; }

void GraphExpectSums(Ceed ceed, const void *data) {
  if (GraphIsRecording(ceed)) StateOf(ceed)->recording->summed = data;
}

int GraphRecord(Ceed ceed, Command command, const Argument *arguments) {
  Graph *graph = StateOf(ceed)->recording;

  command.summed = graph->summed;
  graph->summed  = NULL;
  return CommandsAppend(ceed, &graph->recorded, command, arguments);
}

bool GraphWillUse(Ceed ceed, const void *memory) {
  return GraphIsRecording(ceed) && CommandsUse(&StateOf(ceed)->recording->recorded, memory);
}

static bool RunInTurn(BackendState *state, const CommandList *list) {
  const Runtime *runtime = state->runtime;
  bool           has_run = true;

  for (int i = 0; has_run && i < list->num_commands; i++) {
    const Command  *command   = &list->commands[i];
    const Argument *arguments = ArgumentsOf(list, command);

    has_run = command->function
                  ? runtime->launch(&state->device, command->function, command->grid, arguments, command->num_arguments)
                  : runtime->zero(&state->device, (void *)arguments->memory, command->zeroed_bytes);
  }
  return has_run;
}

bool GraphAbandon(Ceed ceed) {
  BackendState *state = StateOf(ceed);
  const Graph  *graph = state->recording;
  int           previous;

  state->recording = NULL;
  return !graph || (Enter(state, &previous) && Leave(state, previous, RunInTurn(state, &graph->recorded)));
}

// The place of the first executable that matches the recording, or -1.
static int Find(const Graph *graph, bool matches(const CommandList *, const CommandList *)) {
  for (int i = 0; i < NUM_EXECUTABLES; i++) {
    if (graph->executables[i].handle && matches(&graph->executables[i].list, &graph->recorded)) return i;
  }
  return -1;
}

static Executable *MoveToFront(Graph *graph, int place) {
  const Executable moved = graph->executables[place];

  memmove(graph->executables + 1, graph->executables, place * sizeof moved);
  graph->executables[0] = moved;
  return graph->executables;
}

static bool Update(BackendState *state, const Executable *executable, const CommandList *list) {
  bool is_updated = true;

  for (int i = 0; is_updated && i < list->num_commands; i++) {
    is_updated = CommandsAgreeAt(&executable->list, list, i) ||
                 state->runtime->graph.update(&state->device, executable->handle, list, i);
  }
  return is_updated;
}

static void Discard(BackendState *state, Executable *executable) {
  if (executable->handle) state->runtime->graph.destroy(&state->device, executable->handle);
  executable->handle = NULL;
}

// Makes the first executable that of the recording: by updating one of its shape, or else in place of the oldest.
static bool Instantiate(BackendState *state, Graph *graph) {
  const int         place      = Find(graph, CommandsHaveSameShape);
  Executable       *executable = MoveToFront(graph, place < 0 ? NUM_EXECUTABLES - 1 : place);
  const CommandList list       = graph->recorded;

  if (place < 0 || !Update(state, executable, &list)) Discard(state, executable);
  graph->recorded  = executable->list;
  executable->list = list;
  return executable->handle || state->runtime->graph.create(&state->device, &list, &executable->handle);
}

static bool Launch(BackendState *state, Graph *graph, bool is_current) {
  graph->ran_in_turn = !is_current && !Instantiate(state, graph);
  return graph->ran_in_turn ? RunInTurn(state, &graph->executables[0].list)
                            : state->runtime->graph.launch(&state->device, graph->executables[0].handle);
}

int GraphEnd(Ceed ceed, Graph *graph) {
  BackendState *state = StateOf(ceed);
  int           previous;

  if (!state->recording || graph->recorded.num_commands < state->tuning->graph.min_commands) {
    return DRIVER_CHECK(ceed, GraphAbandon(ceed));
  }
  const int place = Find(graph, CommandsAreEqual);

  state->recording = NULL;
  if (place >= 0) MoveToFront(graph, place);
  else CEED_CALL(FindDependencies(ceed, &graph->recorded, state->tuning->graph.max_width));
  return DRIVER_CHECK(ceed, Enter(state, &previous) && Leave(state, previous, Launch(state, graph, place >= 0)));
}

void GraphDescribe(const Graph *graph, Text *description) {
  const CommandList *list = &graph->executables[0].list;

  if (graph->ran_in_turn) TextAppend(description, "the last run was in turn");
  else
    TextAppend(description, "the last run was a graph of %d launches, %d deep", list->num_commands, list->num_levels);
}

void GraphDestroy(Ceed ceed, Graph *graph) {
  BackendState *state = StateOf(ceed);
  int           previous;
  const bool    has_entered = Enter(state, &previous);

  for (int i = 0; i < NUM_EXECUTABLES; i++) {
    Discard(state, &graph->executables[i]);
    CommandsFree(&graph->executables[i].list);
  }
  if (has_entered) Leave(state, previous, true);
  CommandsFree(&graph->recorded);
  free(graph);
}
