#include "backends/device/ordered/csr.h"

#include <stdlib.h>

#include "core/analysis/index_map.h"

// The transposed restriction in CSR form: for each node of the L-vector, its places among the nodes of all elements:
// terms[starts[i]] up to terms[starts[i+1]]. The table is attached to the restriction, since all operators on a mesh
// need the same one, and so it belongs to the restriction's Ceed, which need not be the operator's.
typedef struct {
  Attachment attachment;
  Ceed       ceed;
  CeedSize   step, num_nodes;  // Node i has its first component at i * step.
  bool       components_overlap;
  void      *starts, *terms;
} TransposeCsr;

static void DestroyTransposeCsr(Attachment *attachment) {
  TransposeCsr *csr = (TransposeCsr *)attachment;

  DeviceFree(csr->ceed, csr->starts);
  DeviceFree(csr->ceed, csr->terms);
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

static CeedSize NodeOf(CeedElemRestriction rstr, CeedSize step, CeedInt e, CeedInt n) {
  return step == 1 ? RestrictionIndex(rstr, e, 0, n) : RestrictionIndex(rstr, e, 0, n) / step;
}

// Builds the lists by a counting sort. It fills each list from the back, which leaves `starts` at the lists' starts.
static void SortTerms(CeedElemRestriction rstr, const TransposeCsr *csr, uint32_t *starts, uint32_t *terms) {
  for (CeedInt e = 0; e < rstr->num_elem; e++) {
    for (CeedInt n = 0; n < rstr->elem_size; n++) starts[NodeOf(rstr, csr->step, e, n)]++;
  }
  for (CeedSize i = 0; i < csr->num_nodes; i++) starts[i + 1] += starts[i];
  for (CeedInt e = rstr->num_elem - 1; e >= 0; e--) {
    for (CeedInt n = rstr->elem_size - 1; n >= 0; n--) {
      terms[--starts[NodeOf(rstr, csr->step, e, n)]] = (uint32_t)e * rstr->elem_size + n;
    }
  }
}

static int BuildTransposeCsr(CeedElemRestriction rstr, const TransposeCsr **result) {
  const Ceed    ceed   = CeedOf(rstr);
  int           err    = CEED_ERROR_SUCCESS;
  uint32_t     *starts = NULL, *terms = NULL;
  TransposeCsr *csr = NULL;

  CEED_CALL(CEED_NEW(ceed, 1, &csr));
  csr->ceed      = ceed;
  csr->step      = NodeStep(rstr);
  csr->num_nodes = DivideUp(rstr->l_size - (rstr->num_comp - 1) * RestrictionComponentStride(rstr), csr->step);
  CEED_TRY(CEED_NEW(ceed, csr->num_nodes + 1, &starts));
  CEED_TRY(CEED_NEW_ALIGNED(ceed, NumTerms(rstr), &terms));
  SortTerms(rstr, csr, starts, terms);
  if (csr->step == 1) CEED_TRY(RestrictionFindOverlap(rstr, &csr->components_overlap));
  CEED_TRY(DeviceUpload(ceed, starts, (csr->num_nodes + 1) * sizeof *starts, &csr->starts));
  CEED_TRY(DeviceUpload(ceed, terms, NumTerms(rstr) * sizeof *terms, &csr->terms));
  ObjectAttach(rstr, &csr->attachment, DestroyTransposeCsr);
  *result = csr;
done:
  if (err) DestroyTransposeCsr(&csr->attachment);
  free(starts);
  free(terms);
  return err;
}

static int BuildKernel(OrderedSum *sum, Ceed ceed, CeedElemRestriction rstr, const TransposeCsr *csr) {
  Signature *signature = &sum->signature;
  Text       source    = {0};

  CEED_CALL(SignatureAddRestriction(signature, rstr));
  SignatureAdd(signature, SizeArgument(csr->num_nodes), "JitSize num_nodes");
  SignatureAdd(signature, MemoryArgument(csr->starts), "JIT_GLOBAL const unsigned *JIT_RESTRICT starts");
  SignatureAdd(signature, MemoryArgument(csr->terms), "JIT_GLOBAL const unsigned *JIT_RESTRICT terms");
  SignatureAdd(signature, MemoryArgument(sum->e_vector), "JIT_GLOBAL const CeedScalar *JIT_RESTRICT e_vector");
  SignatureAddOperand(signature, BINDING_OUTPUT, 0);
  SignatureAddOperand(signature, BINDING_OVERWRITE, 0);
  Emit(&source, "#include \"jit-source/ordered/csr.h\"");
  EmitKernelHead(&source, signature, "OrderedSum", sum->grid, 1);
  Emit(&source,
       "const TransposeCsr csr = {/*is_interlaced=*/%d, /*step=*/%td, /*num_nodes=*/num_nodes, /*starts=*/starts, "
       "/*terms=*/terms};",
       RestrictionIsInterlaced(rstr), csr->step);
  Emit(&source, "SumInOrder(rstr0, csr, e_vector, out0, overwrite0);");
  Emit(&source, "}");
  const int err = KernelBuild(ceed, NULL, &source, "OrderedSum", &sum->kernel, NULL);

  TextFree(&source);
  return err;
}

int OrderedSumCreate(OrderedSum *sum, Ceed ceed, CeedElemRestriction rstr, Text *objection) {
  const TransposeCsr *csr     = ObjectFindAttachment(rstr, DestroyTransposeCsr);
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
  const CeedSize num_entries = csr->num_nodes * rstr->num_comp;

  sum->covered_length = num_entries == rstr->l_size ? rstr->l_size : -1;
  sum->grid           = (Grid){DivideUp(num_entries, num_threads), num_threads, 0};
  sum->held_bytes     = e_bytes + (csr->num_nodes + NumTerms(rstr)) * sizeof(uint32_t);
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
