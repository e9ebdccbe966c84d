// The choices that planners make by rule, and that a user or the tuner may make in their place. Every schedule gives a
// correct plan: a planner takes the nearest configuration that fits the device.
#pragma once

#include "core/text.h"

// The tuner tries the choices in this order, the weightiest first.
typedef enum {
  CHOICE_FACTORS,    // Whether dense bases are applied by their Kronecker factors.
  CHOICE_GATHER,     // The nodes that a thread of a tensor kernel gathers: a Gather.
  CHOICE_COLUMNS,    // Whether a thread contracts along z in its registers, and not in shared memory.
  CHOICE_EARLY,      // Whether point data is loaded before the contractions.
  CHOICE_THREADS,    // The most threads in a block.
  CHOICE_BATCH,      // The elements in a block, with dense products.
  CHOICE_ROUNDS,     // The columns or points that each thread takes in turn.
  CHOICE_REGISTERS,  // The registers for a thread, which set the occupancy.
  CHOICE_PREFETCH,   // Whether a block prefetches its point data.
  CHOICE_LOOKAHEAD,  // Whether a block prefetches the offsets of a later one.
  CHOICE_INPUT,      // Whether zeroing blocks prefetch the input.
  CHOICE_SORTED,     // Whether atomic sums are sorted by address.
  CHOICE_BANK,       // Whether the 1D matrices are in constant memory.
  NUM_CHOICES,
} Choice;

// A zeroed schedule leaves all to the rules.
typedef struct {
  int  values[NUM_CHOICES];
  bool is_forced[NUM_CHOICES];
  bool is_made[NUM_CHOICES];  // A planner has come to the choice, and `values` holds what it took.
} Schedule;

static inline Schedule ScheduleWith(Schedule schedule, Choice choice, int value) {
  schedule.values[choice]    = value;
  schedule.is_forced[choice] = true;
  return schedule;
}

// The next value worth trying above `value`, or below it if `direction` is negative. Returns false if there is none.
bool ChoiceStep(Choice choice, int direction, int *value);

// Reads a list such as "threads=128,prefetch=1". `origin` names the text in a message.
int ScheduleParse(Ceed ceed, const char *origin, const char *text, Schedule *schedule);

// Appends the choices that have been made, as ScheduleParse reads them.
void ScheduleDescribe(const Schedule *schedule, Text *text);
