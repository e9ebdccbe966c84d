// The library context: the chosen backend, the error handler and the settings for run-time compilation.
#pragma once

#include <ceed/sumac.h>

#include "core/handle.h"
#include "core/options.h"

enum { ERROR_MESSAGE_CAPACITY = 1024 };

typedef struct Backend Backend;
typedef struct Driver  Driver;

// A backend's calls for device memory. A copy to or from the host is complete on return.
typedef struct {
  int (*allocate)(Ceed ceed, size_t bytes, void **data);
  void (*release)(Ceed ceed, void *data);
  int (*copy)(Ceed ceed, void *to, CeedMemType to_side, const void *from, CeedMemType from_side, size_t bytes);
  // Returns once the device has finished all its work, so that the host may touch memory that the two share.
  int (*wait)(Ceed ceed);
  // Optional. Whether `ceed` may use the memory of `other`, a different Ceed with the same driver.
  bool (*is_shared)(Ceed ceed, Ceed other);
} DeviceMemory;

// One name that CeedInit accepts. Several names may share a backend.
typedef struct {
  const char    *name;
  int            priority;  // Among the names that a request matches, the smallest wins.
  const Backend *backend;
  const Driver  *driver;               // For device backends.
  bool           is_deterministic;     // Sums are taken in a fixed order.
  bool           checks_memory;        // Outputs are poisoned, and read-only data is watched.
  bool           is_serial;            // A QFunction that may write its context gets each point once.
  bool           never_fuses;          // A device applies an operator in separate kernels.
  bool           compiles_qfunctions;  // The host compiles sources, though they have pointers.
} Resource;

// The forms in which an operator may read its point data.
typedef struct {
  SumacCompression compression;
  bool             is_single;
} PointSettings;

// What SUMAC_PROFILE asks for. PROFILE_RANGES only marks operators for a vendor's profiler.
typedef enum { PROFILE_OFF, PROFILE_ON, PROFILE_RANGES } ProfileLevel;

// What the query of a resource string, and the environment, ask for.
typedef struct {
  int           device_id, platform_id;  // Negative for the default.
  int           num_threads;             // Zero for the default.
  char          target[64];              // A GPU architecture to plan for in place of the device's own, or "".
  PointSettings point_data;              // For new operators.
  ProfileLevel  profile;
} Settings;

typedef struct {
  char  **strings;
  CeedInt count, num_loans;
} StringList;

typedef struct WorkVectors WorkVectors;

struct Ceed_private {
  struct CeedObject_private object;
  const Resource           *resource;
  const Backend            *backend;
  const DeviceMemory       *device_memory;  // The backend's, for mirrors, which cannot see a Backend.
  void                     *backend_state;
  Settings                  settings;
  const char               *device_name;             // NULL on the host. Set by the backend.
  int                       device_id;               // See SumacGetDeviceId(). Set by the backend, with the name.
  bool                      lends_device_memory;     // Callers may name CEED_MEM_DEVICE. Set by the backend.
  bool                      syncs_borrowed_outputs;  // The backend copies results to borrowed host arrays.
  CeedErrorHandler          error_handler;
  char                      error_message[ERROR_MESSAGE_CAPACITY];
  bool                      qfunction_has_failed;  // An error came from a QFunction. Its reader clears it.
  bool                      is_debug;
  Option                    options[NUM_CEED_OPTIONS];
  StringList                source_roots, defines, rust_roots;
  WorkVectors              *work_vectors;
};
