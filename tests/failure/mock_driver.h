#pragma once

#include "backends/device/driver.h"

extern const Driver mock_driver;
