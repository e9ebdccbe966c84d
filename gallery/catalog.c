#include "gallery/catalog.h"

#include <string.h>

#include "gallery/mass.h"
#include "gallery/poisson.h"
#include "gallery/scale.h"

// clang-format off
#define SOURCE(file, f) .locator = "gallery/" file ":" #f, .function = (f)

#define BUILD(file, f, dim, qdata_size, num_flops)                                                \
  {#f, SOURCE(file, f), .flops = (num_flops), .num_inputs = 2,                                    \
   .fields = {{"dx", (dim) * (dim), CEED_EVAL_GRAD}, {"weights", 1, CEED_EVAL_WEIGHT},            \
              {"qdata", (qdata_size), CEED_EVAL_NONE}}}

#define APPLY(file, f, input, output, mode, size, qdata_size, num_flops)                          \
  {#f, SOURCE(file, f), .flops = (num_flops), .num_inputs = 2,                                    \
   .fields = {{(input), (size), (mode)}, {"qdata", (qdata_size), CEED_EVAL_NONE}, {(output), (size), (mode)}}}

const GalleryEntry gallery_catalog[] = {
    BUILD("mass.h",    Mass1DBuild,    1, 1, 1),
    BUILD("mass.h",    Mass2DBuild,    2, 1, 4),
    BUILD("mass.h",    Mass3DBuild,    3, 1, 15),
    BUILD("poisson.h", Poisson1DBuild, 1, 1, 1),
    BUILD("poisson.h", Poisson2DBuild, 2, 3, 17),
    BUILD("poisson.h", Poisson3DBuild, 3, 6, 69),
    APPLY("mass.h",    MassApply,             "u",  "v",  CEED_EVAL_INTERP, 1, 1, 1),
    APPLY("mass.h",    Vector3MassApply,      "u",  "v",  CEED_EVAL_INTERP, 3, 1, 3),
    APPLY("poisson.h", Poisson1DApply,        "du", "dv", CEED_EVAL_GRAD,   1, 1, 1),
    APPLY("poisson.h", Poisson2DApply,        "du", "dv", CEED_EVAL_GRAD,   2, 3, 6),
    APPLY("poisson.h", Poisson3DApply,        "du", "dv", CEED_EVAL_GRAD,   3, 6, 15),
    APPLY("poisson.h", Vector3Poisson1DApply, "du", "dv", CEED_EVAL_GRAD,   3, 1, 3),
    APPLY("poisson.h", Vector3Poisson2DApply, "du", "dv", CEED_EVAL_GRAD,   6, 3, 18),
    APPLY("poisson.h", Vector3Poisson3DApply, "du", "dv", CEED_EVAL_GRAD,   9, 6, 45),
    {"Identity",           SOURCE("scale.h", Identity),       .flops = 0,  .num_inputs = 1,
     .is_sized_by_context = {true, true}, .comes_with_context = true},
    {"Identity to scalar", SOURCE("scale.h", IdentityScalar), .flops = 0,  .num_inputs = 1},
    {"Scale",              SOURCE("scale.h", Scale),          .flops = -1, .num_inputs = 2,
     .is_sized_by_context = {true, true, true}},
    {"Scale (scalar)",     SOURCE("scale.h", ScaleScalar),    .flops = -1, .num_inputs = 2,
     .is_sized_by_context = {true, false, true}},
};
// clang-format on

const int gallery_size = sizeof gallery_catalog / sizeof *gallery_catalog;

const GalleryEntry *GalleryFind(const char *name) {
  for (int i = 0; i < gallery_size; i++) {
    if (!strcmp(gallery_catalog[i].name, name)) return &gallery_catalog[i];
  }
  return NULL;
}
