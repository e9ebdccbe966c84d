// The enumerations' names and checks. Programs may hold copies of the tables, so their sizes are part of the ABI.
#include "interface/enums.h"

#include "core/ceed.h"

const char *const CeedMemTypes[] = {[CEED_MEM_HOST] = "host", [CEED_MEM_DEVICE] = "device"};

const char *const CeedCopyModes[] = {
    [CEED_COPY_VALUES] = "copy values",
    [CEED_USE_POINTER] = "use pointer",
    [CEED_OWN_POINTER] = "own pointer",
};

const char *const CeedTransposeModes[] = {[CEED_NOTRANSPOSE] = "no transpose", [CEED_TRANSPOSE] = "transpose"};

const char *const CeedEvalModes[] = {
    [CEED_EVAL_NONE] = "none",     [CEED_EVAL_INTERP] = "interpolation",
    [CEED_EVAL_GRAD] = "gradient", [CEED_EVAL_DIV] = "divergence",
    [CEED_EVAL_CURL] = "curl",     [CEED_EVAL_WEIGHT] = "quadrature weights",
};

const char *const CeedQuadModes[] = {[CEED_GAUSS] = "Gauss", [CEED_GAUSS_LOBATTO] = "Gauss Lobatto"};

#define TOPOLOGY(name, text) [CEED_TOPOLOGY_##name] = (text)
const char *const CeedElemTopologies[] = {TOPOLOGY(LINE, "line"),          TOPOLOGY(TRIANGLE, "triangle"),
                                          TOPOLOGY(QUAD, "quadrilateral"), TOPOLOGY(TET, "tetrahedron"),
                                          TOPOLOGY(PYRAMID, "pyramid"),    TOPOLOGY(PRISM, "prism"),
                                          TOPOLOGY(HEX, "hexahedron")};

const char *const CeedContextFieldTypes[] = {[CEED_CONTEXT_FIELD_DOUBLE] = "double", "int32", "bool"};

static const char *const error_types[] = {
    "operation unsupported by backend",
    "internal backend error",
    "generic major error",
    "success",
    "generic minor error",
    "dimension mismatch",
    "object setup incomplete",
    "incompatible arguments",
    "access lock in use",
};

const char *const *CeedErrorTypes = &error_types[-CEED_ERROR_UNSUPPORTED];

int CheckMemType(Ceed ceed, CeedMemType mem_type) {
  CEED_REQUIRE(ceed, mem_type == CEED_MEM_HOST || mem_type == CEED_MEM_DEVICE, CEED_ERROR_MINOR,
               "mem_type is %d; it must be a CeedMemType", (int)mem_type);
  return CEED_ERROR_SUCCESS;
}

int CheckCopyMode(Ceed ceed, CeedCopyMode copy_mode) {
  CEED_REQUIRE(ceed, (unsigned)copy_mode <= CEED_OWN_POINTER, CEED_ERROR_MINOR,
               "copy_mode is %d; it must be a CeedCopyMode", (int)copy_mode);
  return CEED_ERROR_SUCCESS;
}

int CheckTransposeMode(Ceed ceed, CeedTransposeMode t_mode) {
  CEED_REQUIRE(ceed, t_mode == CEED_NOTRANSPOSE || t_mode == CEED_TRANSPOSE, CEED_ERROR_MINOR,
               "t_mode is %d; it must be a CeedTransposeMode", (int)t_mode);
  return CEED_ERROR_SUCCESS;
}

int CheckEvalMode(Ceed ceed, CeedEvalMode mode) {
  CEED_REQUIRE(ceed, (unsigned)mode <= CEED_EVAL_WEIGHT && CeedEvalModes[mode], CEED_ERROR_DIMENSION,
               "eval_mode is %d; it must be exactly one CeedEvalMode", (int)mode);
  return CEED_ERROR_SUCCESS;
}

int CheckLendable(Ceed ceed, CeedMemType mem_type, const char *verb) {
  CEED_CALL(CheckMemType(ceed, mem_type));
  CEED_REQUIRE(ceed, mem_type == CEED_MEM_HOST || ceed->lends_device_memory, CEED_ERROR_BACKEND,
               "Can only %s HOST memory for this backend", verb);
  return CEED_ERROR_SUCCESS;
}

const char *const CeedFESpaces[] = {
    [CEED_FE_SPACE_H1]    = "H^1 space",
    [CEED_FE_SPACE_HDIV]  = "H(div) space",
    [CEED_FE_SPACE_HCURL] = "H(curl) space",
};
