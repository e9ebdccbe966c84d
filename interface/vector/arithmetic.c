#include "interface/vector/arithmetic.h"

#include <ceed/sumac.h>
#include <math.h>

#include "core/backend.h"
#include "core/memory.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"

// Checks the operands, any of which may be NULL. A lock is reported before missing data.
static int CheckOperands(CeedVector w, Access access, CeedVector x, CeedVector y) {
  if (w) CEED_CALL(VectorCheckLock(w, access));
  if (y) CEED_CALL(VectorCheckLock(y, ACCESS_READ));
  if (x) CEED_CALL(VectorCheckAccess(x, ACCESS_READ));
  if (y) CEED_CALL(VectorCheckAccess(y, ACCESS_READ));
  return w ? VectorCheckAccess(w, access) : CEED_ERROR_SUCCESS;
}

static int Read(Ceed ceed, CeedVector vec, const CeedScalar **array) {
  return vec ? MirrorAccess(&vec->values, ceed->backend->side, ACCESS_READ, array) : CEED_ERROR_SUCCESS;
}

// Backends go entry by entry, so an input that overlaps `w` at a shift is read from `copy`.
static int ReadApart(CeedVector w, CeedVector vec, Mirror *copy, const CeedScalar **array) {
  Ceed              ceed = CeedOf(w);
  const CeedMemType side = ceed->backend->side;

  if (!vec || vec == w || !VectorsOverlap(vec, w)) return Read(ceed, vec, array);
  CEED_CALL(MirrorsReconcile(&w->values, &vec->values));
  CEED_CALL(Read(ceed, vec, array));
  if (*array == w->values.sides[side].data) return CEED_ERROR_SUCCESS;
  *copy = (Mirror){.ceed = ceed, .bytes = vec->values.bytes};
  CEED_CALL(MirrorSet(copy, side, CEED_COPY_VALUES, (void *)*array));
  return MirrorAccess(copy, side, ACCESS_READ, array);
}

static int ShareResult(CeedVector w, CeedVector vec) {
  return vec && VectorsOverlap(vec, w) ? MirrorsReconcile(&w->values, &vec->values) : CEED_ERROR_SUCCESS;
}

// Fills in the arrays of `update` and runs it on the backend of `w`, which must reach `x` and `y`.
static int Update(VectorUpdate update, CeedVector w, Access access, CeedVector x, CeedVector y) {
  Ceed ceed = CeedOf(w);

  CEED_CALL(CheckOperands(w, access, x, y));
  w->state += 2;
  if (!update.count) return CEED_ERROR_SUCCESS;
  int    err    = CEED_ERROR_SUCCESS;
  Mirror x_copy = {0}, y_copy = {0};

  CEED_TRY(ReadApart(w, x, &x_copy, &update.x));
  CEED_TRY(ReadApart(w, y, &y_copy, &update.y));
  CEED_TRY(MirrorAccess(&w->values, ceed->backend->side, access, &update.w));
  CEED_TRY(ceed->backend->vector.update(ceed, &update));
  CEED_TRY(ShareResult(w, x));
  CEED_TRY(ShareResult(w, y));
  CEED_TRY(VectorPublish(w));
done:
  if (x_copy.ceed) MirrorClear(&x_copy);
  if (y_copy.ceed) MirrorClear(&y_copy);
  return err;
}

static VectorUpdate OverAll(CeedVector w, UpdateKind kind, CeedScalar alpha) {
  return (VectorUpdate){.kind = kind, .step = 1, .count = w->length, .alpha = alpha};
}

// Narrows `update` to a range within `length` entries.
static int SetRange(Ceed ceed, CeedSize start, CeedSize stop, CeedSize step, CeedSize length, VectorUpdate *update) {
  CEED_REQUIRE(ceed, stop >= -1 && stop <= length, CEED_ERROR_ACCESS, "stop is %td; it must be from -1 to %td", stop,
               length);
  CEED_REQUIRE(ceed, start >= 0, CEED_ERROR_ACCESS, "start is %td; it must not be negative", start);
  CEED_REQUIRE(ceed, step >= 1, CEED_ERROR_ACCESS, "step is %td; it must be positive", step);
  const CeedSize span = (stop == -1 ? length : stop) - start;

  update->start = start;
  update->count = span > 0 ? (span - 1) / step + 1 : 0;
  update->step  = update->count > 1 ? step : 1;
  return CEED_ERROR_SUCCESS;
}

// A source that the backend of `to` cannot reach goes through the host, lent to a temporary vector in reach.
static int Copy(VectorUpdate update, CeedVector to, Access access, CeedVector from) {
  if (to == from) return VectorCheckAccess(from, ACCESS_READ);
  if (VectorIsInReach(CeedOf(to), from)) return Update(update, to, access, from, NULL);
  int        err;
  void      *values;
  CeedVector bridge = NULL;

  CEED_TRY(CheckOperands(to, access, from, NULL));
  CEED_TRY(MirrorAccess(&from->values, CEED_MEM_HOST, ACCESS_READ, &values));
  CEED_TRY(VectorCreate(CeedOf(to), from->length, &bridge));
  CEED_TRY(MirrorSet(&bridge->values, CEED_MEM_HOST, CEED_USE_POINTER, values));
  CEED_TRY(Update(update, to, access, bridge, NULL));
done:
  ObjectRelease(bridge);
  return err;
}

static int Reduce(Reduction kind, CeedVector x, CeedVector y, CeedScalar *result) {
  Ceed              ceed = CeedOf(x);
  const CeedScalar *x_values, *y_values = NULL;

  CEED_CALL(CheckOperands(NULL, ACCESS_READ, x, y));
  *result = 0;
  if (!x->length) return CEED_ERROR_SUCCESS;
  CEED_CALL(Read(ceed, x, &x_values));
  CEED_CALL(Read(ceed, y, &y_values));
  return ceed->backend->vector.reduce(ceed, kind, x->length, x_values, y_values, result);
}

static int CheckSameCeed(CeedVector a, CeedVector b, const char *names) {
  CEED_REQUIRE(CeedOf(a), CeedOf(a) == CeedOf(b), CEED_ERROR_INCOMPATIBLE,
               "%s come from different contexts; they must share one Ceed", names);
  return CEED_ERROR_SUCCESS;
}

static int CheckSameLength(CeedVector a, CeedVector b, const char *names, int code) {
  CEED_REQUIRE(CeedOf(a), a->length == b->length, code, "%s have lengths %td and %td; they must be equal", names,
               a->length, b->length);
  return CEED_ERROR_SUCCESS;
}

int VectorFill(CeedVector vec, CeedScalar value) {
  return Update(OverAll(vec, UPDATE_FILL, value), vec, ACCESS_WRITE, NULL, NULL);
}

int VectorReciprocal(CeedVector vec) {
  return Update(OverAll(vec, UPDATE_RECIPROCAL, (CeedScalar)CEED_EPSILON), vec, ACCESS_UPDATE, NULL, NULL);
}

int CeedVectorSetValue(CeedVector vec, CeedScalar value) {
  CEED_ENTER(vec);
  return VectorFill(vec, value);
}

int CeedVectorSetValueStrided(CeedVector vec, CeedSize start, CeedSize stop, CeedSize step, CeedScalar value) {
  CEED_ENTER(vec);
  VectorUpdate update = {.kind = UPDATE_FILL, .alpha = value};

  CEED_CALL(SetRange(CeedOf(vec), start, stop, step, vec->length, &update));
  return Update(update, vec, ACCESS_UPDATE, NULL, NULL);
}

int CeedVectorCopy(CeedVector vec, CeedVector vec_copy) {
  CEED_ENTER(vec);
  CEED_REQUIRE_OBJECT(CeedOf(vec), vec_copy);
  CEED_CALL(CheckSameLength(vec, vec_copy, "vec and vec_copy", CEED_ERROR_INCOMPATIBLE));
  return Copy(OverAll(vec_copy, UPDATE_COPY, 0), vec_copy, ACCESS_WRITE, vec);
}

int CeedVectorCopyStrided(CeedVector vec, CeedSize start, CeedSize stop, CeedSize step, CeedVector vec_copy) {
  CEED_ENTER(vec);
  CEED_REQUIRE_OBJECT(CeedOf(vec), vec_copy);
  const CeedSize length = SizeMin(vec->length, vec_copy->length), end = stop == -1 ? length : stop;
  VectorUpdate   update = {.kind = UPDATE_COPY};

  if (!length) return CEED_ERROR_SUCCESS;
  CEED_CALL(SetRange(CeedOf(vec), start, stop, step, length, &update));
  CEED_REQUIRE(CeedOf(vec), start <= end, CEED_ERROR_ACCESS, "start is %td; it must not pass the range's end, %td",
               start, end);
  return Copy(update, vec_copy, ACCESS_UPDATE, vec);
}

int CeedVectorScale(CeedVector x, CeedScalar alpha) {
  CEED_ENTER(x);
  return Update(OverAll(x, UPDATE_SCALE, alpha), x, ACCESS_UPDATE, NULL, NULL);
}

int CeedVectorFilter(CeedVector x, CeedScalar threshold) {
  CEED_ENTER(x);
  return Update(OverAll(x, UPDATE_FILTER, threshold), x, ACCESS_UPDATE, NULL, NULL);
}

int CeedVectorReciprocal(CeedVector vec) {
  CEED_ENTER(vec);
  return VectorReciprocal(vec);
}

static int Combine(CeedVector y, CeedScalar alpha, CeedScalar beta, CeedVector x) {
  VectorUpdate update = OverAll(y, UPDATE_AXPBY, alpha);

  CEED_REQUIRE_OBJECT(CeedOf(y), x);
  CEED_CALL(CheckSameLength(y, x, "y and x", CEED_ERROR_UNSUPPORTED));
  CEED_REQUIRE(CeedOf(y), !VectorsOverlap(x, y), CEED_ERROR_UNSUPPORTED,
               "x and y are the same vector, or overlap; they must differ");
  CEED_CALL(CheckSameCeed(y, x, "y and x"));
  update.beta = beta;
  return Update(update, y, ACCESS_UPDATE, x, NULL);
}

int CeedVectorAXPY(CeedVector y, CeedScalar alpha, CeedVector x) {
  CEED_ENTER(y);
  return Combine(y, alpha, 1, x);
}

int CeedVectorAXPBY(CeedVector y, CeedScalar alpha, CeedScalar beta, CeedVector x) {
  CEED_ENTER(y);
  return Combine(y, alpha, beta, x);
}

int CeedVectorPointwiseMult(CeedVector w, CeedVector x, CeedVector y) {
  CEED_ENTER(w);
  CEED_REQUIRE_OBJECT(CeedOf(w), x);
  CEED_REQUIRE_OBJECT(CeedOf(w), y);
  CEED_REQUIRE(CeedOf(w), x->length >= w->length && y->length >= w->length, CEED_ERROR_UNSUPPORTED,
               "x and y have lengths %td and %td; each needs at least that of w, %td", x->length, y->length, w->length);
  CEED_CALL(CheckSameCeed(w, x, "w and x"));
  CEED_CALL(CheckSameCeed(w, y, "w and y"));
  return Update(OverAll(w, UPDATE_MULTIPLY, 0), w, ACCESS_WRITE, x, y);
}

int CeedVectorNorm(CeedVector vec, CeedNormType type, CeedScalar *norm) {
  CEED_ENTER(vec);
  CEED_REQUIRE_POINTER(CeedOf(vec), norm);
  if (type == CEED_NORM_1) return Reduce(REDUCTION_SUM_ABS, vec, NULL, norm);
  if (type == CEED_NORM_MAX) return Reduce(REDUCTION_MAX_ABS, vec, NULL, norm);
  CEED_REQUIRE(CeedOf(vec), type == CEED_NORM_2, CEED_ERROR_MINOR, "type is %d; it must be a CeedNormType", (int)type);
  CEED_CALL(Reduce(REDUCTION_DOT, vec, vec, norm));
  *norm = (CeedScalar)sqrt(*norm);
  return CEED_ERROR_SUCCESS;
}

int SumacVectorDot(CeedVector x, CeedVector y, CeedScalar *result) {
  CEED_ENTER(x);
  CEED_REQUIRE_OBJECT(CeedOf(x), y);
  CEED_REQUIRE_POINTER(CeedOf(x), result);
  CEED_CALL(CheckSameLength(x, y, "x and y", CEED_ERROR_DIMENSION));
  CEED_CALL(CheckSameCeed(x, y, "x and y"));
  return Reduce(REDUCTION_DOT, x, y, result);
}
