#include "backends/device/ordered/csr.h"

#include <stdlib.h>

#include "core/analysis/footprint.h"
#include "core/analysis/index_map.h"
#include "core/attachment.h"

// The transposed restriction in CSR form. Row i is a node of the L-vector, and lists its places among the nodes of all
// elements: terms[starts[i]] up to terms[starts[i+1]]. The table is attached to the restriction, since all operators on
// a mesh need the same one, and so it belongs to the restriction's Ceed, which need not be the operator's.
typedef struct {
  Attachment attachment;
  Ceed       ceed;
  CeedSize   num_rows;
  // If the restriction touches most of the vector, every node has a row, and row i has its first component at i * step.
  // Otherwise only the touched nodes have rows, and `indices` says where they are.
  CeedSize step;
  bool     components_overlap;
  void    *starts, *terms, *indices;
} TransposeCsr;

// The host's data while it builds a table.
typedef struct {
  Footprint footprint;
  uint32_t *rows;  // If only the touched nodes have rows: for each slot of the footprint, one more than its row.
  int64_t  *indices;
  uint32_t *starts, *terms;
} Draft;

static void DestroyTransposeCsr(Attachment *attachment) {
  TransposeCsr *csr = (TransposeCsr *)attachment;

  DeviceFree(csr->ceed, csr->starts);
  DeviceFree(csr->ceed, csr->terms);
  DeviceFree(csr->ceed, csr->indices);
  free(csr);
}

static CeedSize NumTerms(CeedElemRestriction rstr) { return (CeedSize)rstr->num_elem * rstr->elem_size; }

// Interlaced components leave gaps between the offsets, which the lists need not have.
static CeedSize NodeStep(CeedElemRestriction rstr) {
  if (!RestrictionIsInterlaced(rstr) || rstr->l_size % rstr->num_comp) return 1;
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < rstr->elem_size; n++) {
      if (RestrictionIndex(rstr, e, 0, n) % rstr->num_comp) return 1;
    }
  }
  return rstr->num_comp;
}

// Numbers the touched nodes as the elements reach them, so that neighbouring rows read neighbouring terms.
static int NumberRows(CeedElemRestriction rstr, TransposeCsr *csr, Draft *draft) {
  CEED_CALL(CEED_NEW(csr->ceed, draft->footprint.num_slots, &draft->rows));
  CEED_CALL(CEED_NEW(csr->ceed, draft->footprint.num_nodes, &draft->indices));
  csr->step     = 1;
  csr->num_rows = 0;
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < rstr->elem_size; n++) {
      const CeedSize index = RestrictionIndex(rstr, e, 0, n), slot = FootprintSlot(&draft->footprint, index);

      if (draft->rows[slot]) continue;
      draft->indices[csr->num_rows++] = index;
      draft->rows[slot]               = (uint32_t)csr->num_rows;
    }
  }
  return DeviceUpload(csr->ceed, draft->indices, csr->num_rows * sizeof *draft->indices, &csr->indices);
}

static inline CeedSize RowOf(const TransposeCsr *csr, const Draft *draft, CeedSize index) {
  if (draft->rows) return draft->rows[FootprintSlot(&draft->footprint, index)] - 1;
  return csr->step == 1 ? index : index / csr->step;
}

// Builds the lists by a counting sort. It fills each list from the back, which leaves `starts` at the lists' starts.
static void SortTerms(CeedElemRestriction rstr, const TransposeCsr *csr, const Draft *draft) {
  uint32_t *starts = draft->starts;

  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < rstr->elem_size; n++) starts[RowOf(csr, draft, RestrictionIndex(rstr, e, 0, n))]++;
  }
  for (CeedSize i = 0; i < csr->num_rows; i++) starts[i + 1] += starts[i];
  for (CeedInt e = rstr->num_elem - 1; e >= 0; e--) {
    for (CeedInt n = rstr->elem_size - 1; n >= 0; n--) {
      draft->terms[--starts[RowOf(csr, draft, RestrictionIndex(rstr, e, 0, n))]] = (uint32_t)e * rstr->elem_size + n;
    }
  }
}

static int FillTransposeCsr(CeedElemRestriction rstr, TransposeCsr *csr, Draft *draft) {
  const Ceed ceed = csr->ceed;

  CEED_CALL(FootprintCreate(rstr, &draft->footprint));
  csr->step               = NodeStep(rstr);
  csr->num_rows           = DivideUp(rstr->l_size - (rstr->num_comp - 1) * RestrictionComponentStride(rstr), csr->step);
  csr->components_overlap = csr->step == 1 && FootprintHasOverlap(&draft->footprint, rstr);
  if (2 * draft->footprint.num_nodes < csr->num_rows) CEED_CALL(NumberRows(rstr, csr, draft));
  CEED_CALL(CEED_NEW(ceed, csr->num_rows + 1, &draft->starts));
  CEED_CALL(CEED_NEW_ALIGNED(ceed, NumTerms(rstr), &draft->terms));
  SortTerms(rstr, csr, draft);
  CEED_CALL(DeviceUpload(ceed, draft->starts, (csr->num_rows + 1) * sizeof *draft->starts, &csr->starts));
  return DeviceUpload(ceed, draft->terms, NumTerms(rstr) * sizeof *draft->terms, &csr->terms);
}

static int BuildTransposeCsr(CeedElemRestriction rstr, const TransposeCsr **result) {
  Draft         draft = {0};
  TransposeCsr *csr;

  CEED_CALL(CEED_NEW(CeedOf(rstr), 1, &csr));
  csr->ceed     = CeedOf(rstr);
  const int err = FillTransposeCsr(rstr, csr, &draft);

  FootprintFree(&draft.footprint);
  free(draft.rows);
  free(draft.indices);
  free(draft.starts);
  free(draft.terms);
  if (err) {
    DestroyTransposeCsr(&csr->attachment);
    return err;
  }
  AttachmentPublish(rstr, &csr->attachment, DestroyTransposeCsr);
  *result = csr;
  return CEED_ERROR_SUCCESS;
}

static int BuildKernel(OrderedSum *sum, Ceed ceed, CeedElemRestriction rstr, const TransposeCsr *csr) {
  Signature *signature = &sum->signature;
  Text       source    = {0};

  CEED_CALL(SignatureAddRestriction(signature, rstr));
  SignatureAdd(signature, SizeArgument(csr->num_rows), "JitSize num_rows");
  SignatureAdd(signature, MemoryArgument(csr->starts), "JIT_GLOBAL const unsigned *JIT_RESTRICT starts");
  SignatureAdd(signature, MemoryArgument(csr->terms), "JIT_GLOBAL const unsigned *JIT_RESTRICT terms");
  SignatureAdd(signature, MemoryArgument(csr->indices), "JIT_GLOBAL const JitSize *JIT_RESTRICT indices");
  SignatureAdd(signature, MemoryArgument(sum->e_vector), "JIT_GLOBAL const CeedScalar *JIT_RESTRICT e_vector");
  SignatureAddOperand(signature, BINDING_OUTPUT, 0);
  SignatureAddOperand(signature, BINDING_OVERWRITE, 0);
  Emit(&source, "#include \"jit-source/ordered/csr.h\"");
  EmitKernelHead(&source, signature, "OrderedSum", sum->grid, 1);
  Emit(&source,
       "const TransposeCsr csr = {/*is_interlaced=*/%d, /*has_indices=*/%d, /*step=*/%td, /*num_rows=*/num_rows, "
       "/*starts=*/starts, /*terms=*/terms, /*indices=*/indices};",
       RestrictionIsInterlaced(rstr), csr->indices != NULL, csr->step);
  Emit(&source, "SumInOrder(rstr0, csr, e_vector, out0, overwrite0);");
  Emit(&source, "}");
  const int err = KernelBuild(ceed, NULL, &source, "OrderedSum", &sum->kernel, NULL);

  TextFree(&source);
  return err;
}

int OrderedSumCreate(OrderedSum *sum, Ceed ceed, CeedElemRestriction rstr, Text *objection) {
  const TransposeCsr *csr     = AttachmentFirst(rstr, DestroyTransposeCsr);
  const size_t        e_bytes = NumTerms(rstr) * rstr->num_comp * sizeof(CeedScalar);

  if (NumTerms(rstr) > UINT32_MAX) {
    TextAppend(objection, "an ordered sum of %td nodes needs more than 32-bit indices", NumTerms(rstr));
    return CEED_ERROR_SUCCESS;
  }
  if (!csr) CEED_CALL(BuildTransposeCsr(rstr, &csr));
  if (csr->components_overlap) {
    TextAppend(objection, "an output's components share entries, so they cannot be summed side by side");
    return CEED_ERROR_SUCCESS;
  }
  const int      num_threads = DeviceTuningOf(ceed)->fused.ordered_sum_threads;
  const CeedSize num_entries = csr->num_rows * rstr->num_comp;

  sum->covered_length = num_entries == rstr->l_size ? rstr->l_size : -1;
  sum->grid           = (Grid){DivideUp(num_entries, num_threads), num_threads, 0};
  sum->held_bytes     = e_bytes + (csr->num_rows + NumTerms(rstr)) * sizeof(uint32_t);
  if (csr->indices) sum->held_bytes += csr->num_rows * sizeof(int64_t);
  CEED_CALL(DeviceAllocate(ceed, e_bytes, &sum->e_vector));
  return BuildKernel(sum, ceed, rstr, csr);
}

int OrderedSumRun(OrderedSum *sum, Target target) {
  return SignatureLaunch(&sum->signature, sum->kernel, sum->grid, &(Operands){.outputs = &target});
}

void OrderedSumClear(OrderedSum *sum, Ceed ceed) {
  DeviceFree(ceed, sum->e_vector);
  SignatureFree(&sum->signature);
}
