// Checks each way in which a batch unpacks point data, with each instruction set.
#include "cpu/instruction_sets.h"
#include "support/packed_cases.h"

// Each last batch is partly filled.
// clang-format off
static const OperatorCase cases[] = {
    {"batches of several vectors", .dim = 3, .Q = 3, .num_elem = 75,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, STORED(3)}, THROUGH(INTERP)},
    {"plane by plane", .dim = 3, .Q = 5, .num_elem = 19,
     .spaces = {{GAUSS, .P = 3, .num_comp = 3}, STORED(6)}, THROUGH(GRAD)},
    {"single-element batches", .dim = 2, .Q = 47, .num_elem = 3,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, STORED(48)}, THROUGH(INTERP), .cpu_view = "elements in a batch: 1\n"},
    {"the user's strides", .dim = 3, .Q = 3, .num_elem = 37,
     .spaces = {{GAUSS, .P = 2, .num_comp = 1}, {NO_BASIS, .num_comp = 5, .layout = USER_STRIDES}}, THROUGH(GRAD)},
    {"more components than a format has bits", .dim = 3, .Q = 6, .num_elem = 27,
     .spaces = {{DENSE_HCURL, .P = 6, .num_comp = 1}, STORED(67)}, THROUGH(CURL)},
};
// clang-format on

static void CheckForms(Ceed ceed, const OperatorCase *spec, const char *set) {
  RandomOperator *random = RandomOperatorCreate(ceed, spec);

  for (int form = 0; form < 4; form++) {
    const bool has_exceptions = form & 1, is_single = form & 2;

    SetCase("%s, %s, form %d", spec->why, set, form);
    DrawPackedData(random, has_exceptions);
    SumacOperatorSetPointCompression(random->op, SUMAC_COMPRESSION_ALWAYS);
    SumacOperatorSetPointPrecision(random->op, is_single ? CEED_SCALAR_FP32 : CEED_SCALAR_TYPE);
    CheckPackedApply(random, is_single);
    SumacOperatorViewPlan(random->op, StartCapture());
    const char *view = EndCapture();

    EXPECT_CONTAINS(view, "once for each element");
    if (spec->cpu_view) EXPECT_CONTAINS(view, spec->cpu_view);
  }
  RandomOperatorDestroy(random);
  FreeScratch();
}

static void TestUnpacking(Ceed ceed) {
  for (int s = 0; s < COUNT_OF(instruction_sets); s++) {
    Ceed capped = OpenCapped(instruction_sets[s]);

    for (int i = 0; i < COUNT_OF(cases); i++) CheckForms(capped, &cases[i], instruction_sets[s]);
    CeedDestroy(&capped);
  }
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestUnpacking)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
