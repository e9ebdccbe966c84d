// The functions of ceed/ceed-env.h, and a Ceed's own values of its settings.
#pragma once

#include "core/ceed.h"

// Reads the environment. OptionsClear also follows a failure.
int  OptionsCreate(Ceed ceed);
void OptionsClear(Ceed ceed);
