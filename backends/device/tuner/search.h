// Searches for the fastest schedule of a planner by hill climbing, one choice at a time.
#pragma once

#include "backends/device/tuner/candidate.h"
#include "backends/device/tuner/trial.h"

// Whether a term's share of the time allows any search.
bool SearchHasTime(const Operands *operands);

// Replaces `best` by a faster candidate of the same planner, if it finds one. Its forced choices stay.
int SearchSchedules(Trial *trial, Candidate *best);
