// A GPU as planners see it: limits and memory. No vendor shows through.
// All work runs in one queue, in the order submitted.
#pragma once

#include "backends/device/runtime/launch.h"
#include "backends/device/schedule.h"
#include "backends/device/tuning.h"

const DeviceLimits *DeviceLimitsOf(Ceed ceed);
const Tuning       *DeviceTuningOf(Ceed ceed);

// What the schedule forces for a choice, or else `by_rule`.
int DeviceChoose(Ceed ceed, Choice choice, int by_rule);

// Device memory is a handle, which allows no pointer arithmetic on the host: kernels take offsets as arguments.
// Allocating no bytes gives NULL, which DeviceFree ignores. A kernel may take NULL, but may not see it as such.
int  DeviceAllocate(Ceed ceed, size_t bytes, void **data);
void DeviceFree(Ceed ceed, void *data);
int  DeviceCopy(Ceed ceed, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes);
int  DeviceUpload(Ceed ceed, const void *host, size_t bytes, void **data);  // Allocates and copies.
int  DeviceZero(Ceed ceed, void *data, size_t bytes);                       // The bytes are a multiple of four.
int  DeviceWait(Ceed ceed);  // Waits until all work that was submitted is complete.

// Fails if JitAtomicAdd would lose sums in this array, which may be a caller's.
int DeviceCheckAtomicSums(Ceed ceed, const void *data);

// Whether the caller is recording the queue into a graph, so that a launch may be replayed with the same arguments.
// Launches, zeroing and copies within the device are then recorded and not run. A copy from the host into memory that
// has just been allocated runs at once, and any other copy that involves the host is an error.
bool DeviceIsRecording(Ceed ceed);

// Whether the caller is recording the queue, or has ever recorded work of this Ceed.
bool DeviceHasRecorded(Ceed ceed);

// Frees the uploads that were kept for graphs.
void DeviceFreeKept(Ceed ceed);
