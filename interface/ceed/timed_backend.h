// Gives the profile the calls that are made outside operators, by standing between a Ceed and its backend.
#pragma once

#include "core/backend.h"

// These two do nothing unless the Ceed is profiled. The first follows the backend's `open`; the second precedes
// `close`.
int  TimedBackendInstall(Ceed ceed);
void TimedBackendRemove(Ceed ceed);
