// The table through which the interface reaches a backend. Arguments have been checked, locks are held, and every
// array is in the backend's own memory and is long enough. A backend never sees a CeedVector or calls the public API.
#pragma once

#include "core/object.h"
#include "core/plan.h"

typedef enum {
  UPDATE_FILL,        // w = alpha
  UPDATE_COPY,        // w = x
  UPDATE_SCALE,       // w = alpha w
  UPDATE_AXPBY,       // w = alpha x + beta w
  UPDATE_MULTIPLY,    // w = x y, where any of the three may be one array
  UPDATE_RECIPROCAL,  // w = 1 / w, where |w| > alpha
  UPDATE_FILTER,      // w = 0, where |w| <= alpha
} UpdateKind;

// An update of the entries start + i * step, for i < count, where count is positive.
typedef struct {
  UpdateKind        kind;
  CeedSize          start, step, count;
  CeedScalar        alpha, beta;
  const CeedScalar *x, *y;
  CeedScalar       *w;
} VectorUpdate;

// Every reduction gives NaN if an entry is NaN, and the same bits each time.
typedef enum {
  REDUCTION_SUM_ABS,
  REDUCTION_MAX_ABS,
  REDUCTION_DOT,  // The only reduction that reads y.
} Reduction;

// Blocks of a restriction, which are elements unless it is blocked.
typedef struct {
  CeedInt first, count;
  // True for ApplyBlock and ApplyAtPointsInElement: count is 1, and the E-vector is [component][node][lane].
  bool is_alone;
} BlockRange;

typedef struct {
  CeedBasis         basis;
  CeedInt           num_elem;  // Positive.
  CeedTransposeMode t_mode;
  CeedEvalMode      mode;  // A mode that the basis has.
  bool              add;   // Only with CEED_TRANSPOSE.
  const CeedScalar *u;     // NULL for WEIGHT.
  CeedScalar       *v;
  // The rest serves evaluation at points, where the mode is INTERP or GRAD and host backends get one element.
  const CeedInt    *num_points;  // On the host, for each element.
  CeedInt           max_points;
  const CeedScalar *coordinates;
} BasisApplication;

// What a backend keeps between the runs of one sum of terms.
typedef struct Graph Graph;

struct Backend {
  // The side on which the backend computes. The side also fixes the layouts of E-vectors and of point data.
  CeedMemType side;

  // These hooks are optional. `open` sets up `backend_state`; `close` also follows an `open` that failed.
  int (*open)(Ceed ceed);
  void (*close)(Ceed ceed);
  int (*set_stream)(Ceed ceed, void *handle);

  DeviceMemory memory;  // Empty in host backends.

  struct {
    int (*update)(Ceed ceed, const VectorUpdate *update);
    int (*reduce)(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                  CeedScalar *result);
  } vector;

  Packer packer;  // Empty in backends that read point data only as it is given.

  // The forward map overwrites `v`; the transpose adds to it, in a fixed order on a deterministic resource.
  int (*apply_restriction)(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                           CeedScalar *v);
  int (*apply_basis)(const BasisApplication *application);
  // `in` and `out` are host arrays of one array for each field. The context comes as a mirror, NULL if there is none,
  // because only the backend knows on which side the function will run; it takes `context_access` there.
  int (*apply_qfunction)(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q,
                         const CeedScalar *const *in, CeedScalar *const *out);

  // Optional. The backend may hold back the work that it gets between `begin` and `end`, and then run independent parts
  // side by side, with the results of running them in turn.
  struct {
    const char *(*objection)(Ceed ceed);  // Why the other hooks must not be used, or NULL.
    // Whether an output of this length is better zeroed first than by its first term, which the others must wait for.
    bool (*zeroes_first)(Ceed ceed, CeedSize length);
    int (*begin)(Ceed ceed, Graph **graph);  // Creates the graph if it is NULL.
    int (*end)(Ceed ceed, Graph *graph);     // Follows each `begin` that succeeded.
    void (*describe)(const Graph *graph, Text *description);
    void (*destroy)(Ceed ceed, Graph *graph);
  } graph;

  // Optional, and for the profile. Neither raises errors.
  struct {
    bool (*try_wait)(Ceed ceed);  // Waits for the device, unless a graph or a capture is holding its work back.
    void (*mark_range)(Ceed ceed, const char *label);  // Opens a range of the vendor's profiler; NULL closes the last.
  } profiler;

  // For each action, the planners to ask, in order, up to a NULL. The last planner never declines.
  const Planner *const *planners[NUM_ACTIONS];
};

// Whether `ceed` can work on device memory that `owner` allocates. Two host contexts have none, and so agree.
static inline bool SharesDeviceMemory(Ceed ceed, Ceed owner) {
  if (owner->resource->driver != ceed->resource->driver) return false;
  if (owner == ceed || ceed->backend->side == CEED_MEM_HOST) return true;
  return ceed->backend->memory.is_shared && ceed->backend->memory.is_shared(ceed, owner);
}
