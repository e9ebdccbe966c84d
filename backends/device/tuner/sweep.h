// Times a problem with each fitted constant a step up and a step down, for benchmarks/fit.py to find a better table.
#pragma once

#include "backends/device/tuner/candidate.h"
#include "backends/device/tuner/trial.h"

// Prints a line for each change that alters the plan, with its speed against that of `rules`.
int SweepConstants(Trial *trial, const Candidate *rules);
