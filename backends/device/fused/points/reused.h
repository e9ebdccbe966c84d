// A device array that is filled again and again. Callers may change their counts of points at every call, and freeing
// device memory waits for the device.
#pragma once

#include "backends/device/runtime/device.h"

// `ReusedArray array = {0}` is empty.
typedef struct {
  void  *data;
  size_t capacity;  // The bytes that may be overwritten.
} ReusedArray;

// Makes room for `bytes`, and copies them from `host` unless that is NULL. The array's address may change.
int  ReusedArraySet(ReusedArray *array, Ceed ceed, const void *host, size_t bytes);
void ReusedArrayClear(ReusedArray *array, Ceed ceed);
