#pragma once

#include "backends/device/runtime/driver.h"

extern const Driver mock_driver;
