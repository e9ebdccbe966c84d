#include "interface/restriction/restriction.h"

static struct CeedElemRestriction_private none;

const CeedElemRestriction CEED_ELEMRESTRICTION_NONE = &none;
const CeedInt             CEED_STRIDES_BACKEND[3]   = {0, 0, 0};
