// Keeps the user's names apart from those of the kernel and of the device, and leads C's library to its stand-ins.
#pragma once

#include "backends/device/source/outline.h"

// Edits the outline, and appends the directives that go before and after the user's part.
void Rename(Outline *outline, Reading reading, Text *before, Text *after);

// True for a function of C's library that takes a `long double`.
bool IsLongDoubleFunction(const Item *item);

// Once all edits are made, declines where `#` or `##` would make one visible.
void DeclineVisibleEdits(Outline *outline);
