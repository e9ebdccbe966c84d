// Makes the library's host allocations and driver calls fail, and counts what it holds. Programs that use this link
// the library's own objects, with the linker's --wrap. They also gain the resources /gpu/mock/{gen,shared,ref}.
#pragma once

#include <stdbool.h>

typedef enum { FAULT_ALLOCATION, FAULT_DRIVER_CALL } FaultKind;

// Of the coming events of this kind, lets `num_spared` succeed and fails the next. A negative number fails none.
void ScheduleFault(FaultKind kind, long num_spared);
bool HasFaultOccurred(void);

typedef struct {
  long host_blocks, host_bytes, device_blocks, modules;
  long entries;  // Calls of the driver's `enter` that await their `leave`.
} Holdings;

Holdings CountHoldings(void);
