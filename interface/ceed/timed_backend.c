#include "interface/ceed/timed_backend.h"

#include <stdlib.h>

#include "core/memory.h"
#include "core/profile/timer.h"

typedef struct {
  Backend        table;
  const Backend *inner;
} TimedBackend;

// Returns the backend to call.
static const Backend *Start(Timer *timer, Ceed ceed, const char *name, const char *action, CeedSize num_scalars) {
  TimerStart(timer, ceed, (EventKey){EVENT_CALL, name, action, 0});
  timer->tally.bytes = (double)num_scalars * sizeof(CeedScalar);
  return ((const TimedBackend *)ceed->backend)->inner;
}

static int Update(Ceed ceed, const VectorUpdate *update) {
  const UpdateKind kind    = update->kind;
  const bool       reads_w = kind != UPDATE_FILL && kind != UPDATE_COPY && kind != UPDATE_MULTIPLY;
  const int        passes  = 1 + reads_w + (update->x != NULL) + (update->y != NULL);
  Timer            timer;

  return TimerStop(&timer,
                   Start(&timer, ceed, "CeedVector", "update", passes * update->count)->vector.update(ceed, update));
}

static int Reduce(Ceed ceed, Reduction kind, CeedSize length, const CeedScalar *x, const CeedScalar *y,
                  CeedScalar *result) {
  Timer          timer;
  const Backend *inner = Start(&timer, ceed, "CeedVector", "norm or dot", (y && y != x ? 2 : 1) * length);

  return TimerStop(&timer, inner->vector.reduce(ceed, kind, length, x, y, result));
}

static const char *ActionOf(CeedTransposeMode t_mode) { return t_mode == CEED_TRANSPOSE ? "transpose" : "apply"; }

static int ApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                            CeedScalar *v) {
  Timer          timer;
  const Backend *inner = Start(&timer, CeedOf(rstr), "CeedElemRestriction", ActionOf(t_mode), 0);

  return TimerStop(&timer, inner->apply_restriction(rstr, blocks, t_mode, u, v));
}

static int ApplyBasis(const BasisApplication *application) {
  Timer          timer;
  const Backend *inner = Start(&timer, CeedOf(application->basis), "CeedBasis", ActionOf(application->t_mode), 0);

  return TimerStop(&timer, inner->apply_basis(application));
}

static int ApplyQFunction(CeedQFunction qf, Mirror *context, Access context_access, CeedInt Q,
                          const CeedScalar *const *in, CeedScalar *const *out) {
  Timer          timer;
  const Backend *inner = Start(&timer, CeedOf(qf), "CeedQFunction", "apply", 0);

  return TimerStop(&timer, inner->apply_qfunction(qf, context, context_access, Q, in, out));
}

int TimedBackendInstall(Ceed ceed) {
  TimedBackend *timed;

  if (ceed->settings.profile != PROFILE_ON) return CEED_ERROR_SUCCESS;
  ProfileOpen();
  CEED_CALL(CEED_NEW(ceed, 1, &timed));
  *timed                         = (TimedBackend){*ceed->backend, ceed->backend};
  timed->table.vector.update     = Update;
  timed->table.vector.reduce     = Reduce;
  timed->table.apply_restriction = ApplyRestriction;
  timed->table.apply_basis       = ApplyBasis;
  timed->table.apply_qfunction   = ApplyQFunction;
  ceed->backend                  = &timed->table;
  return CEED_ERROR_SUCCESS;
}

void TimedBackendRemove(Ceed ceed) {
  if (!ceed->backend || ceed->backend->apply_basis != ApplyBasis) return;
  TimedBackend *timed = (TimedBackend *)ceed->backend;

  ceed->backend = timed->inner;
  free(timed);
}
