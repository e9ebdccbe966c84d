// The backend's own threads. This is the only place that uses OpenMP.
#pragma once

typedef void (*ThreadTask)(void *argument, int thread);

// Runs task(argument, t) for each t < num_threads, and waits. They run one after another in a build without OpenMP
// and inside a caller's parallel region, so they must not wait for each other.
void ForEachThread(int num_threads, ThreadTask task, void *argument);
