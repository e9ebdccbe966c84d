// The reference backend: plain loops, written to be read. Every other backend is tested against it.
#pragma once

#include "core/backend.h"

extern const Backend ref_backend;
