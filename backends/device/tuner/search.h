// Searches for the fastest schedule of a planner by hill climbing, one choice at a time.
#pragma once

#include "backends/device/tuner/candidate.h"
#include "backends/device/tuner/trial.h"

// Replaces `best` by a faster candidate of the same planner, if it finds one. Its forced choices stay.
int SearchSchedules(Trial *trial, Candidate *best);
