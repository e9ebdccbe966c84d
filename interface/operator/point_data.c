#include "interface/operator/point_data.h"

#include <stdlib.h>

#include "interface/operator/ready.h"
#include "interface/operator/terms.h"
#include "interface/vector/packed.h"

struct PackedInput {
  PackedCopy *copy;       // Kept while an objection passes, so that its storage is too.
  const char *objection;  // Why this apply reads the vector's own array, or NULL.
};

static const char why_unread[] = "the plan reads no other form";

static bool IsPassivePointData(const Evaluation *eval) {
  return eval->rstr && !eval->basis && !eval->values->is_active;
}

static CeedVector VectorOf(CeedOperator term, const Evaluation *eval) {
  return term->sides[INPUTS].slots[eval->vector].vec;
}

static CeedBasis FindWeights(CeedOperator term) {
  for (const Side *side = term->sides; side < term->sides + NUM_SIDES; side++) {
    for (const Field *field = side->list.fields; field < side->list.fields + side->list.num_fields; field++) {
      if (field->basis) return field->basis;
    }
  }
  return NULL;
}

static int Allocate(CeedOperator term) {
  const int    count   = term->sides[INPUTS].list.num_evaluations;
  TermPacking *packing = &term->packing;

  packing->weights = FindWeights(term);
  if (!packing->formats) CEED_CALL(CEED_NEW(CeedOf(term), count, &packing->formats));
  if (!packing->arrays) CEED_CALL(CEED_NEW(CeedOf(term), count, &packing->arrays));
  return CEED_NEW(CeedOf(term), count, &packing->inputs);
}

static const char *ObjectionToField(CeedOperator term, const Evaluation *eval) {
  const Packer *packer = &CeedOf(term)->backend->packer;

  if (!packer->sample) return "the backend reads no other form";
  if (term->points) return "the operator is at points";
  if (eval->rstr->type != CEED_RESTRICTION_STRIDED) return "its restriction is not strided";
  if (term->packing.is_unread) return why_unread;
  return packer->objection ? packer->objection(CeedOf(term)) : NULL;
}

static const char *ObjectionToVector(CeedOperator term, CeedVector vec, const ApplyVectors *vectors) {
  if (!IsObject(vec) || !VectorHasValues(vec) || VectorHasWriter(vec)) return "it has no values yet";
  if (vec == vectors->out || FindFirstWrite(vectors->op, vec)) return "the apply also writes it";
  if (MirrorIsBorrowed(&vec->values) && term->point_settings.compression != SUMAC_COMPRESSION_ALWAYS) {
    return "its array is borrowed, and may change unseen";
  }
  return NULL;
}

static const char *ObjectionToCompression(CeedOperator term, CeedElemRestriction rstr) {
  const SumacCompression compression = term->point_settings.compression;
  const CeedSize         least_size  = CeedOf(term)->backend->packer.least_bytes / (CeedSize)sizeof(CeedScalar);

  if (compression == SUMAC_COMPRESSION_NEVER) return "compression is off";
  if (rstr->elem_size == 1) return "an element has one point";
  return compression == SUMAC_COMPRESSION_AUTOMATIC && rstr->l_size < least_size ? "it is too small to gain" : NULL;
}

// Whether data is compressed then depends on its past, which would keep results from repeating bit for bit.
static bool MayWait(CeedOperator term) {
  return term->point_settings.compression == SUMAC_COMPRESSION_AUTOMATIC && !CeedOf(term)->resource->is_deterministic;
}

static int PackInput(CeedOperator term, const Evaluation *eval, const ApplyVectors *vectors, bool has_overlaps) {
  TermPacking      *packing   = &term->packing;
  PackedInput      *input     = &packing->inputs[eval->number];
  CeedVector        vec       = VectorOf(term, eval);
  const char *const why_whole = ObjectionToCompression(term, eval->rstr);
  const PackRequest request   = {CeedOf(term),
                                 eval->rstr,
                                 packing->weights,
                                 .compresses = !why_whole,
                                 .narrows    = term->point_settings.is_single && sizeof(CeedScalar) > sizeof(float),
                                 .may_wait   = !why_whole && MayWait(term)};

  packing->formats[eval->number] = (PointFormat){0};
  input->objection               = ObjectionToField(term, eval);
  if (!input->objection && !request.compresses && !request.narrows) input->objection = why_whole;
  if (input->objection) PackedCopyRelease(&input->copy);
  else input->objection = has_overlaps ? "the apply's vectors overlap" : ObjectionToVector(term, vec, vectors);
  if (input->objection) return CEED_ERROR_SUCCESS;
  CEED_CALL(VectorPack(vec, &request, &input->copy));
  packing->formats[eval->number] = input->copy->format;
  packing->arrays[eval->number]  = PackedCopyArrays(input->copy);
  return CEED_ERROR_SUCCESS;
}

int TermPack(CeedOperator term, const ApplyVectors *vectors, bool has_overlaps) {
  const FieldList *list = &term->sides[INPUTS].list;

  if (!term->packing.inputs) CEED_CALL(Allocate(term));
  for (const Evaluation *eval = list->evaluations; eval < list->evaluations + list->num_evaluations; eval++) {
    if (IsPassivePointData(eval)) CEED_CALL(PackInput(term, eval, vectors, has_overlaps));
  }
  return CEED_ERROR_SUCCESS;
}

const PointFormat *TermFormats(CeedOperator term) {
  for (int i = 0; i < term->sides[INPUTS].list.num_evaluations; i++) {
    if (!FormatIsPlain(term->packing.formats[i])) return term->packing.formats;
  }
  return NULL;
}

void TermStopPacking(CeedOperator term) {
  TermPacking     *packing = &term->packing;
  const FieldList *list    = &term->sides[INPUTS].list;

  packing->is_unread = true;
  for (int i = 0; packing->inputs && i < list->num_evaluations; i++) {
    if (!packing->inputs[i].copy) continue;
    PackedCopyRelease(&packing->inputs[i].copy);
    packing->inputs[i].objection = why_unread;
    packing->formats[i]          = (PointFormat){0};
  }
}

void TermClearPacking(CeedOperator term) {
  TermStopPacking(term);
  free(term->packing.inputs);
  free(term->packing.formats);
  free(term->packing.arrays);
}

static void DescribeCopy(CeedOperator term, const PackedCopy *copy, Text *line) {
  const PointFormat format = copy->format;

  if (format.per_element) {
    TextAppend(line, "%d of %d components once for each element, %d of them times the weights%s",
               FormatNumConstants(format), copy->request.rstr->num_comp, __builtin_popcountll(format.weighted),
               format.has_exceptions ? ", with exceptions" : "");
  } else {
    TextAppend(line, "at each point, because %s",
               copy->request.compresses ? copy->why_uncompressed : ObjectionToCompression(term, copy->request.rstr));
  }
  if (format.is_single) TextAppend(line, "; in single precision");
  if (copy->why_double) TextAppend(line, "; in double precision, because %s", copy->why_double);
}

void TermDescribePacking(CeedOperator term, Text *description) {
  const Side *side = &term->sides[INPUTS];

  for (int i = 0; i < side->list.num_evaluations; i++) {
    const Evaluation  *eval  = &side->list.evaluations[i];
    const PackedInput *input = &term->packing.inputs[i];

    if (!IsPassivePointData(eval)) continue;
    TextAppend(description, "point data \"%s\": ", side->fields[eval->values - side->list.fields]->declared->name);
    if (input->objection) TextAppend(description, "as given, because %s", input->objection);
    else DescribeCopy(term, input->copy, description);
    TextAppend(description, "\n");
  }
}

int SumacOperatorSetPointCompression(CeedOperator op, SumacCompression compression) {
  CEED_ENTER(op);
  CEED_REQUIRE(CeedOf(op), (unsigned)compression <= SUMAC_COMPRESSION_ALWAYS, CEED_ERROR_INCOMPATIBLE,
               "compression is %d; it must be a SumacCompression", (int)compression);
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_terms; i++) op->terms[i]->point_settings.compression = compression;
  return CEED_ERROR_SUCCESS;
}

int SumacOperatorSetPointPrecision(CeedOperator op, CeedScalarType precision) {
  CEED_ENTER(op);
  CEED_REQUIRE(CeedOf(op), precision == CEED_SCALAR_FP32 || precision == CEED_SCALAR_FP64, CEED_ERROR_INCOMPATIBLE,
               "precision is %d; it must be CEED_SCALAR_FP32 or CEED_SCALAR_FP64", (int)precision);
  CEED_CALL(OperatorFlatten(op));
  for (int i = 0; i < op->num_terms; i++) op->terms[i]->point_settings.is_single = precision == CEED_SCALAR_FP32;
  return CEED_ERROR_SUCCESS;
}
