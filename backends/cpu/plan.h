// The batched planner: builds a program for one batch, and a team of threads that runs it over the mesh.
#pragma once

#include "core/plan.h"

extern const Planner batched_planner;
