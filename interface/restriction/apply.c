#include "interface/restriction/apply.h"

#include <string.h>

#include "core/backend.h"
#include "core/memory.h"
#include "interface/enums.h"
#include "interface/request.h"
#include "interface/restriction/points.h"
#include "interface/vector/access.h"
#include "interface/vector/create.h"
#include "interface/vector/loans.h"

static Access OutputAccess(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector v) {
  // The spare slots of a host E-vector at points keep their values.
  const bool has_spare_slots = rstr->type == CEED_RESTRICTION_POINTS && CeedOf(rstr)->backend->side == CEED_MEM_HOST;

  return t_mode == CEED_TRANSPOSE || (has_spare_slots && VectorHasValues(v)) ? ACCESS_UPDATE : ACCESS_WRITE;
}

// Applies `blocks`, whose E-vector has `e_size` entries.
static int Apply(CeedElemRestriction rstr, BlockRange blocks, CeedSize e_size, CeedTransposeMode t_mode, CeedVector u,
                 CeedVector v) {
  Ceed              ceed = CeedOf(rstr);
  const CeedScalar *u_values;
  CeedScalar       *v_values;

  CEED_CALL(CheckTransposeMode(ceed, t_mode));
  CEED_CALL(VectorCheckLength(ceed, u, "u", t_mode == CEED_TRANSPOSE ? e_size : rstr->l_size));
  CEED_CALL(VectorCheckLength(ceed, v, "ru", t_mode == CEED_TRANSPOSE ? rstr->l_size : e_size));
  if (!blocks.count) return CEED_ERROR_SUCCESS;
  CEED_REQUIRE(ceed, !VectorsOverlap(u, v), CEED_ERROR_INCOMPATIBLE,
               "u and ru are the same vector, or overlap; they must differ");
  const VectorLoan loans[] = {{u, ACCESS_READ, &u_values}, {v, OutputAccess(rstr, t_mode, v), &v_values}};

  CEED_CALL(VectorsAcquire(ceed, COUNT_OF(loans), loans));
  const int err = e_size ? ceed->backend->apply_restriction(rstr, blocks, t_mode, u_values, v_values) : 0;

  return VectorsRelease(COUNT_OF(loans), loans, err);
}

static int ApplyAlone(CeedElemRestriction rstr, CeedInt block, CeedTransposeMode t_mode, CeedVector u, CeedVector v) {
  const CeedSize e_size = (CeedSize)rstr->block_size * RestrictionElemSize(rstr, block) * rstr->num_comp;

  return Apply(rstr, (BlockRange){.first = block, .count = 1, .is_alone = true}, e_size, t_mode, u, v);
}

int RestrictionApply(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector u, CeedVector v) {
  return Apply(rstr, (BlockRange){.count = RestrictionNumBlocks(rstr)}, rstr->e_size, t_mode, u, v);
}

int CeedElemRestrictionApply(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedVector u, CeedVector ru,
                             CeedRequest *request) {
  CompleteRequest(request);
  CEED_ENTER(rstr);
  return RestrictionApply(rstr, t_mode, u, ru);
}

int CeedElemRestrictionApplyBlock(CeedElemRestriction rstr, CeedInt block, CeedTransposeMode t_mode, CeedVector u,
                                  CeedVector ru, CeedRequest *request) {
  CompleteRequest(request);
  CEED_ENTER(rstr);
  CEED_REQUIRE(CeedOf(rstr), block >= 0 && block < RestrictionNumBlocks(rstr), CEED_ERROR_DIMENSION,
               "block is %d; it must be from 0 to %d", block, RestrictionNumBlocks(rstr) - 1);
  return ApplyAlone(rstr, block, t_mode, u, ru);
}

int CeedElemRestrictionApplyAtPointsInElement(CeedElemRestriction rstr, CeedInt elem, CeedTransposeMode t_mode,
                                              CeedVector u, CeedVector ru, CeedRequest *request) {
  CompleteRequest(request);
  CEED_ENTER(rstr);
  CEED_CALL(RestrictionCheckAtPoints(rstr, CEED_ERROR_UNSUPPORTED));
  CEED_CALL(RestrictionCheckPointsElement(rstr, elem));
  return ApplyAlone(rstr, elem, t_mode, u, ru);
}

int CeedElemRestrictionCreateVector(CeedElemRestriction rstr, CeedVector *lvec, CeedVector *evec) {
  CEED_ENTER(rstr);
  int        err   = CEED_ERROR_SUCCESS;
  CeedVector fresh = NULL;

  if (lvec) CEED_TRY(VectorCreate(CeedOf(rstr), rstr->l_size, &fresh));
  if (evec) CEED_TRY(VectorCreate(CeedOf(rstr), rstr->e_size, evec));
  CEED_OFFER(lvec, ObjectRetain(fresh));
done:
  ObjectRelease(fresh);
  return err;
}

// Adds one to the host array `counts`, of `l_size` entries, for each E-vector entry that maps there.
static void CountUses(CeedElemRestriction rstr, CeedScalar *counts) {
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    const CeedInt size = RestrictionElemSize(rstr, e);

    for (CeedInt c = 0; c < rstr->num_comp; c++) {
      for (CeedInt n = 0; n < size; n++) counts[RestrictionIndex(rstr, e, c, n)] += 1;
    }
  }
}

// Counting on the host, where the offsets always are, needs no E-vector and no kernel.
int CeedElemRestrictionGetMultiplicity(CeedElemRestriction rstr, CeedVector mult) {
  CEED_ENTER(rstr);
  CeedScalar *counts;

  CEED_CALL(VectorCheckLength(CeedOf(rstr), mult, "mult", rstr->l_size));
  CEED_CALL(VectorAcquireOnHost(mult, ACCESS_WRITE, &counts));
  if (counts) memset(counts, 0, mult->values.bytes);
  CountUses(rstr, counts);
  return VectorRelease(mult, ACCESS_WRITE);
}

CeedSize RestrictionFlops(CeedElemRestriction rstr, CeedTransposeMode t_mode) {
  static const int factors[][2] = {
      [CEED_RESTRICTION_STANDARD] = {0, 1},      [CEED_RESTRICTION_ORIENTED] = {1, 2},
      [CEED_RESTRICTION_CURL_ORIENTED] = {5, 6}, [CEED_RESTRICTION_STRIDED] = {0, 1},
      [CEED_RESTRICTION_POINTS] = {0, 0},
  };

  return SizeProduct(rstr->e_size, factors[rstr->type][t_mode]);
}

int CeedElemRestrictionGetFlopsEstimate(CeedElemRestriction rstr, CeedTransposeMode t_mode, CeedSize *flops) {
  CEED_ENTER(rstr);
  CEED_CALL(CheckTransposeMode(CeedOf(rstr), t_mode));
  CEED_RETURN_VALUE(rstr, flops, RestrictionFlops(rstr, t_mode));
}
