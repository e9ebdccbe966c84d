#include "backends/device/generic/basis_apply.h"

#include <stdlib.h>

#include "backends/device/generic/basis.h"

// Uploads the running sum of the numbers of points. Only differences are used, so it may wrap around.
static int UploadStarts(const BasisApplication *application, void **starts) {
  const Ceed ceed = CeedOf(application->basis);
  uint32_t  *sums;

  CEED_CALL(CEED_NEW(ceed, (CeedSize)application->num_elem + 1, &sums));
  for (CeedInt e = 0; e < application->num_elem; e++) sums[e + 1] = sums[e] + (uint32_t)application->num_points[e];
  const int err = DeviceUpload(ceed, sums, ((size_t)application->num_elem + 1) * sizeof *sums, starts);

  free(sums);
  return err;
}

static int ApplyInChunks(const BasisApplication *application, const void *starts) {
  const CeedBasis basis        = application->basis;
  const bool      is_transpose = application->t_mode == CEED_TRANSPOSE, is_at_points = application->num_points;
  const CeedSize  num_elem = application->num_elem, num_nodes = basis->num_nodes;
  const CeedSize  num_points = is_at_points ? application->max_points : basis->num_points;
  const CeedSize  scratch    = BasisScratchLength(basis, is_at_points ? application->max_points : -1);
  const CeedSize  chunk_size = ChunkSize(CeedOf(basis), num_elem, scratch, 1);

  CEED_CALL(WorkspaceReserve(CeedOf(basis), SizeProduct(chunk_size, scratch)));
  for (CeedSize e = 0; e < num_elem; e += chunk_size) {
    const PointSet at = {
        application->max_points, {application->coordinates, e * num_points, num_elem * num_points}, starts, (CeedInt)e};
    const BasisStage stage = {
        .ceed     = CeedOf(basis),
        .basis    = basis,
        .mode     = application->mode,
        .num_elem = SizeMin(chunk_size, num_elem - e),
        .at       = is_at_points ? &at : NULL,
        .nodes    = {is_transpose ? application->v : application->u, e * num_nodes, num_elem * num_nodes},
        .points   = {is_transpose ? application->u : application->v, e * num_points, num_elem * num_points},
    };

    CEED_CALL(is_transpose ? BasisTranspose(&stage, application->add) : BasisForward(&stage));
  }
  return CEED_ERROR_SUCCESS;
}

int GenericApplyBasis(const BasisApplication *application) {
  void *starts = NULL;

  CEED_CALL(BasisPrepare(CeedOf(application->basis), application->basis));
  if (application->num_points && application->t_mode == CEED_TRANSPOSE) CEED_CALL(UploadStarts(application, &starts));
  const int err = ApplyInChunks(application, starts);

  DeviceFree(CeedOf(application->basis), starts);
  return err;
}
