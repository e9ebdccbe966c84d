#include "interface/vector/packed.h"

#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "core/memory.h"
#include "interface/vector/access.h"

// Enough elements to tell a tenth from a half, and few enough that data which does not compress costs almost nothing.
enum { SAMPLE_SIZE = 64 };

// A pass over the data costs about one apply, so values that are read this often have repaid it several times.
enum { SETTLED_READS = 8 };

static bool SameWeights(CeedBasis a, CeedBasis b) {
  if (!a || !b) return a == b;
  return a->Q == b->Q && a->num_points == b->num_points && !memcmp(a->q_weight, b->q_weight, a->Q * sizeof(CeedScalar));
}

static bool SameLayout(CeedElemRestriction a, CeedElemRestriction b) {
  return a->num_elem == b->num_elem && a->elem_size == b->elem_size && a->num_comp == b->num_comp &&
         a->l_size == b->l_size && !memcmp(&a->l_strides, &b->l_strides, sizeof a->l_strides);
}

static bool Meets(const PackedCopy *copy, const PackRequest *request) {
  const PackRequest *own = &copy->request;

  return own->ceed == request->ceed && own->compresses == request->compresses && own->narrows == request->narrows &&
         own->may_wait == request->may_wait && (own->rstr == request->rstr || SameLayout(own->rstr, request->rstr)) &&
         (own->weights == request->weights || SameWeights(own->weights, request->weights));
}

static int Join(CeedVector vec, const PackRequest *request, PackedCopy **result) {
  PackedCopy *copy = vec->packed_copies;

  while (copy && !Meets(copy, request)) copy = copy->next;
  if (!copy) {
    CEED_CALL(CEED_NEW(request->ceed, 1, &copy));
    *copy = (PackedCopy){.vec = vec, .request = *request, .next = vec->packed_copies};
    ObjectRetain(request->rstr);
    ObjectRetain(request->weights);
    vec->packed_copies = copy;
  }
  copy->num_users++;
  *result = copy;
  return CEED_ERROR_SUCCESS;
}

void PackedCopyRelease(PackedCopy **address) {
  PackedCopy *copy = *address;

  *address = NULL;
  if (!copy || --copy->num_users) return;
  PackedCopy **link = &copy->vec->packed_copies;

  while (*link != copy) link = &(*link)->next;
  *link = copy->next;
  MirrorClear(&copy->constants);
  MirrorClear(&copy->floats);
  ObjectRelease(copy->request.rstr);
  ObjectRelease(copy->request.weights);
  free(copy);
}

static CeedInt CommonDivisor(CeedInt a, CeedInt b) { return b ? CommonDivisor(b, a % b) : a; }

// A step that shares no factor with the count of elements cannot keep to one side of a structured mesh.
static CeedInt SampleStep(CeedInt num_elem) {
  CeedInt step = (CeedInt)DivideUp(num_elem, SAMPLE_SIZE);

  while (CommonDivisor(num_elem, step) > 1) step++;
  return step;
}

// A component gets the form that more of the sample fits, if that is at least half. It then costs one constant in each
// element, and saves the points of those that fit.
static void ChooseForms(const FitCounts *fits, CeedInt count, PackedCopy *copy) {
  CeedElemRestriction rstr   = copy->request.rstr;
  PointFormat         format = {0};
  double              saved  = 0;

  for (CeedInt c = 0; c < SizeMin(rstr->num_comp, MAX_PACKED_COMPONENTS); c++) {
    const double share = (double)SizeMax(fits->constant[c], fits->weighted[c]) / count;

    if (share < 0.5 || share * rstr->elem_size <= 1) continue;
    format.per_element |= (uint64_t)1 << c;
    format.weighted |= (uint64_t)(fits->weighted[c] > fits->constant[c]) << c;
    saved += share * rstr->elem_size - 1;
  }
  if (!format.per_element) {
    copy->why_uncompressed = "it varies within most elements";
  } else if (saved < LEAST_SAVING * rstr->elem_size * rstr->num_comp) {
    copy->why_uncompressed = "constants would save too little";
  } else {
    copy->format = format;
  }
}

static int Compress(PackedCopy *copy, const CeedScalar *values) {
  const Ceed      ceed   = copy->request.ceed;
  const Packer   *packer = &ceed->backend->packer;
  const PointData data   = {copy->request.rstr, values, copy->request.weights,
                            copy->request.may_wait && !copy->was_sampled};
  const CeedInt num_elem = data.rstr->num_elem, step = SampleStep(num_elem), count = (CeedInt)DivideUp(num_elem, step);
  FitCounts     fits = {0};
  CeedScalar   *constants;

  CEED_CALL(packer->sample(ceed, &data, step, count, &fits));
  copy->was_sampled = true;
  ChooseForms(&fits, count, copy);
  if (!copy->format.per_element) return CEED_ERROR_SUCCESS;
  const size_t bytes = (size_t)num_elem * FormatNumConstants(copy->format) * sizeof *constants;

  CEED_CALL(MirrorAsScratch(&copy->constants, ceed, ceed->backend->side, bytes, &constants));
  return packer->compress(ceed, &data, &copy->format, constants);
}

static int Narrow(PackedCopy *copy, const CeedScalar *values) {
  const Ceed     ceed   = copy->request.ceed;
  const CeedSize length = copy->request.rstr->l_size;
  float         *floats;

  if (!FormatReadsPoints(copy->format, copy->request.rstr->num_comp)) return CEED_ERROR_SUCCESS;
  CEED_CALL(MirrorAsScratch(&copy->floats, ceed, ceed->backend->side, (size_t)length * sizeof *floats, &floats));
  CEED_CALL(ceed->backend->packer.narrow(ceed, values, length, floats, &copy->format.is_single));
  if (!copy->format.is_single) copy->why_double = "a float cannot hold one of its values";
  return CEED_ERROR_SUCCESS;
}

static int Refresh(PackedCopy *copy) {
  int               err = CEED_ERROR_SUCCESS;
  const CeedScalar *values;

  copy->is_current       = false;
  copy->format           = (PointFormat){0};
  copy->why_uncompressed = copy->why_double = NULL;
  CEED_CALL(VectorAcquire(copy->request.ceed, copy->vec, ACCESS_READ, &values));
  if (copy->is_waiting) copy->why_uncompressed = "it changes too often";
  else if (copy->request.compresses) CEED_TRY(Compress(copy, values));
  if (copy->request.narrows) CEED_TRY(Narrow(copy, values));
  copy->is_current = true;
  copy->state      = copy->vec->state;
done:
  return FirstError(err, VectorRelease(copy->vec, ACCESS_READ));
}

// Counts a read, and returns whether the copy must be made anew. New values wait if the last ones never settled.
static bool NoteRead(PackedCopy *copy) {
  if (!copy->is_current || copy->state != copy->vec->state) {
    copy->is_waiting = copy->request.may_wait && copy->is_current && copy->num_reads < SETTLED_READS;
    copy->num_reads  = 1;
    return true;
  }
  if (copy->num_reads < SETTLED_READS) copy->num_reads++;
  if (!copy->is_waiting || copy->num_reads < SETTLED_READS) return false;
  copy->is_waiting = false;
  return true;
}

int VectorPack(CeedVector vec, const PackRequest *request, PackedCopy **copy) {
  if (*copy && !Meets(*copy, request)) PackedCopyRelease(copy);
  if (!*copy) CEED_CALL(Join(vec, request, copy));
  return NoteRead(*copy) ? Refresh(*copy) : CEED_ERROR_SUCCESS;
}

PackedArrays PackedCopyArrays(const PackedCopy *copy) {
  const CeedMemType side = copy->request.ceed->backend->side;

  return (PackedArrays){copy->constants.sides[side].data, copy->floats.sides[side].data};
}
