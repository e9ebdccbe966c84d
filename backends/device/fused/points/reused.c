#include "backends/device/fused/points/reused.h"

#include <stdlib.h>

// A caller's graph holds the array that it was captured with. The device keeps an upload for it, and with no capacity
// the array is never overwritten.
static int UploadForGraph(ReusedArray *array, Ceed ceed, const void *host, size_t bytes) {
  void *zeros = NULL;

  ReusedArrayClear(array, ceed);
  if (!host) CEED_CALL(AllocateZeroed(ceed, 1, bytes, &zeros));
  const int err = DeviceUpload(ceed, host ? host : zeros, bytes, &array->data);

  free(zeros);
  return err;
}

int ReusedArraySet(ReusedArray *array, Ceed ceed, const void *host, size_t bytes) {
  if (!bytes) return CEED_ERROR_SUCCESS;
  if (DeviceIsRecording(ceed)) return UploadForGraph(array, ceed, host, bytes);
  if (bytes > array->capacity) {
    ReusedArrayClear(array, ceed);
    CEED_CALL(DeviceAllocate(ceed, bytes, &array->data));
    array->capacity = bytes;
  }
  return host ? DeviceCopy(ceed, array->data, CEED_MEM_DEVICE, host, CEED_MEM_HOST, bytes) : CEED_ERROR_SUCCESS;
}

void ReusedArrayClear(ReusedArray *array, Ceed ceed) {
  DeviceFree(ceed, array->data);
  *array = (ReusedArray){0};
}
