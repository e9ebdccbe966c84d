// The names of enumerators. Programs may hold copies of these tables, so their sizes are part of the ABI.
#include <ceed/ceed.h>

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

const char *const CeedElemTopologies[] = {
    [CEED_TOPOLOGY_LINE] = "line",       [CEED_TOPOLOGY_TRIANGLE] = "triangle", [CEED_TOPOLOGY_QUAD] = "quadrilateral",
    [CEED_TOPOLOGY_TET] = "tetrahedron", [CEED_TOPOLOGY_PYRAMID] = "pyramid",   [CEED_TOPOLOGY_PRISM] = "prism",
    [CEED_TOPOLOGY_HEX] = "hexahedron",
};

const char *const CeedContextFieldTypes[] = {
    [CEED_CONTEXT_FIELD_DOUBLE] = "double",
    [CEED_CONTEXT_FIELD_INT32]  = "int32",
    [CEED_CONTEXT_FIELD_BOOL]   = "bool",
};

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
