// The tuned schedules in the kernel cache.
#pragma once

#include "backends/device/schedule.h"
#include "backends/jit/cache.h"
#include "core/problem.h"

// A key that problems share if they have one QFunction, like fields, about as many elements, and one kind of device.
int RecordKey(const Problem *problem, Digest *key);

// Returns false if the cache has no record under `key`.
bool RecordRead(const Cache *cache, Digest key, Schedule *schedule);
void RecordWrite(const Cache *cache, Digest key, const Schedule *schedule);
