#include "backends/device/generic/restriction.h"

#include "backends/device/ordered/chains.h"

// These enumerations must match those in jit-source/common/restriction.h and jit-source/generic/restriction.h.
enum { RESTRICTION_OFFSETS, RESTRICTION_STRIDED, RESTRICTION_POINTS };
typedef enum { SUMMATION_NONE, SUMMATION_PLAIN, SUMMATION_ATOMIC, SUMMATION_CHAINED } Summation;

// One launch of the kernel Gather or Scatter.
typedef struct {
  Ceed                ceed;
  CeedElemRestriction rstr;
  Chunk               chunk;
  CeedSize            num_nodes;
  CeedInt             block_size;
  CeedSize            block_step;
  ComponentRange      comps;
  Rows                e_vector;
} Transfer;

static Transfer TransferOf(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, CeedSize num_elem, ComponentRange comps,
                           Rows rows) {
  return (Transfer){ceed, rstr, chunk, num_elem * RestrictionWidth(rstr), 1, RestrictionWidth(rstr), comps, rows};
}

static const void *DeviceSide(const Mirror *mirror) { return mirror->sides[CEED_MEM_DEVICE].data; }

int RestrictionPrepare(Ceed ceed, CeedElemRestriction rstr, CeedTransposeMode t_mode) {
  CEED_CALL(GenericBuild(ceed, GENERIC_RESTRICTION));
  if (rstr->type != CEED_RESTRICTION_STRIDED) {
    CEED_CALL(MirrorAccess(&rstr->arrays->offsets, CEED_MEM_DEVICE, ACCESS_READ, NULL));
  }
  if (rstr->orientation != ORIENTATION_NONE) {
    CEED_CALL(MirrorAccess(&rstr->arrays->orientations, CEED_MEM_DEVICE, ACCESS_READ, NULL));
  }
  return t_mode == CEED_TRANSPOSE && ceed->resource->is_deterministic ? TransposeChainsBuild(rstr) : CEED_ERROR_SUCCESS;
}

void RestrictionArguments(CeedElemRestriction rstr, Orientation orientation, Argument *arguments) {
  const bool is_strided = rstr->type == CEED_RESTRICTION_STRIDED, is_points = rstr->type == CEED_RESTRICTION_POINTS;

  *arguments++ = IntArgument(is_strided ? RESTRICTION_STRIDED : is_points ? RESTRICTION_POINTS : RESTRICTION_OFFSETS);
  *arguments++ = IntArgument(orientation);
  *arguments++ = IntArgument(RestrictionWidth(rstr));
  *arguments++ = IntArgument(rstr->num_comp);
  *arguments++ = SizeArgument(rstr->l_strides.node);
  *arguments++ = SizeArgument(RestrictionComponentStride(rstr));
  *arguments++ = SizeArgument(rstr->l_strides.elem);
  *arguments++ = MemoryArgument(is_strided ? NULL : DeviceSide(&rstr->arrays->offsets));
  *arguments   = MemoryArgument(orientation == ORIENTATION_NONE ? NULL : DeviceSide(&rstr->arrays->orientations));
}

static int Gather(Transfer t, const CeedScalar *u) {
  Argument rstr[NUM_RESTRICTION_ARGUMENTS];

  RestrictionArguments(t.rstr, t.rstr->orientation, rstr);
  return GENERIC_LAUNCH(t.ceed, KERNEL_GATHER, t.num_nodes, SizeArgument(t.num_nodes), RESTRICTION_ARGUMENTS(rstr),
                        IntArgument(t.chunk.first), IntArgument(t.chunk.first + t.chunk.count - 1),
                        IntArgument(t.block_size), SizeArgument(t.block_step), IntArgument(t.comps.first),
                        IntArgument(t.comps.count), MemoryArgument(u), ROWS_ARGUMENTS(t.e_vector));
}

static int LaunchScatter(Transfer t, ScatterKind kind, Summation summation, const void *chains, CeedScalar *v) {
  Argument rstr[NUM_RESTRICTION_ARGUMENTS];

  RestrictionArguments(t.rstr, kind == SCATTER_TRANSPOSE ? t.rstr->orientation : ORIENTATION_NONE, rstr);
  return GENERIC_LAUNCH(t.ceed, KERNEL_SCATTER, t.num_nodes, SizeArgument(t.num_nodes), RESTRICTION_ARGUMENTS(rstr),
                        IntArgument(t.chunk.first), IntArgument(t.block_size), SizeArgument(t.block_step),
                        IntArgument(t.comps.first), IntArgument(t.comps.count),
                        IntArgument(kind == SCATTER_POINT_BLOCKS), IntArgument(summation), MemoryArgument(chains),
                        ROWS_ARGUMENTS(t.e_vector), MemoryArgument(v));
}

static int Scatter(Transfer t, ScatterKind kind, CeedScalar *v) {
  if (!t.ceed->resource->is_deterministic) {
    CEED_CALL(DeviceCheckAtomicSums(t.ceed, v));
    return LaunchScatter(t, kind, SUMMATION_ATOMIC, NULL, v);
  }
  const TransposeChains *chains    = TransposeChainsOf(t.rstr);
  const Summation        summation = chains->distances ? SUMMATION_CHAINED : SUMMATION_PLAIN;

  if (!chains->components_overlap) return LaunchScatter(t, kind, summation, chains->distances, v);
  // Chains join nodes, so components that meet in the L-vector must take turns.
  for (CeedInt c = 0; c < t.comps.count; c++) {
    Transfer one = t;

    one.comps    = (ComponentRange){t.comps.first + c, 1};
    one.e_vector = RowsFrom(t.e_vector, c);
    CEED_CALL(LaunchScatter(one, kind, summation, chains->distances, v));
  }
  return CEED_ERROR_SUCCESS;
}

int RestrictionGather(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, ComponentRange comps, const CeedScalar *u,
                      Rows v) {
  return Gather(TransferOf(ceed, rstr, chunk, chunk.num_padded, comps, v), u);
}

int RestrictionStore(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, ComponentRange comps, Rows u, CeedScalar *v) {
  return LaunchScatter(TransferOf(ceed, rstr, chunk, chunk.count, comps, u), SCATTER_DIAGONAL, SUMMATION_NONE, NULL, v);
}

int RestrictionScatter(Ceed ceed, CeedElemRestriction rstr, Chunk chunk, ScatterKind kind, Rows u, CeedScalar *v) {
  const ComponentRange comps = {0, rstr->num_comp * (kind == SCATTER_POINT_BLOCKS ? rstr->num_comp : 1)};

  return Scatter(TransferOf(ceed, rstr, chunk, chunk.count, comps, u), kind, v);
}

int GenericApplyRestriction(CeedElemRestriction rstr, BlockRange blocks, CeedTransposeMode t_mode, const CeedScalar *u,
                            CeedScalar *v) {
  const Ceed     ceed       = CeedOf(rstr);
  const bool     is_forward = t_mode == CEED_NOTRANSPOSE;
  const CeedSize block_size = rstr->block_size, width = RestrictionWidth(rstr);
  // A launch has at most MAX_CHAIN_DISTANCE nodes, so no chain is broken within it.
  const CeedSize most_blocks = SizeMax(MAX_CHAIN_DISTANCE / SizeMax(width * block_size, 1), 1);
  const CeedSize block_step  = block_size * rstr->e_strides.elem;

  CEED_CALL(RestrictionPrepare(ceed, rstr, t_mode));
  for (CeedSize b = 0; b < blocks.count; b += most_blocks) {
    const CeedSize first      = (blocks.first + b) * block_size;
    const CeedSize num_padded = SizeMin(most_blocks, blocks.count - b) * block_size;
    const Chunk    chunk      = {(CeedInt)first, (CeedInt)SizeMin(num_padded, rstr->num_elem - first), num_padded};
    const Rows     rows       = {is_forward ? v : u, b * block_step, block_size * rstr->e_strides.comp};
    Transfer       t =
        TransferOf(ceed, rstr, chunk, is_forward ? num_padded : chunk.count, (ComponentRange){0, rstr->num_comp}, rows);

    t.block_size = rstr->block_size;
    t.block_step = block_step;
    if (blocks.is_alone && block_size == 1) t.num_nodes = t.e_vector.stride = RestrictionElemSize(rstr, chunk.first);
    CEED_CALL(is_forward ? Gather(t, u) : Scatter(t, SCATTER_TRANSPOSE, v));
  }
  return CEED_ERROR_SUCCESS;
}
