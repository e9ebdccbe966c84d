// Operators whose point data takes every packed form at once, one for each way in which a fused kernel reads it.
#pragma once

#include <math.h>

#include "support/schedule_cases.h"

// The point data is space 1. Its components are in turn weighted constants, plain constants and random values.
typedef struct {
  ScheduleCase schedule;
  bool         has_exceptions, is_single;
} PackedCase;

// clang-format off
static const PackedCase packed_cases[] = {
    {{{"columns in registers", .dim = 3, .Q = 7, .num_elem = 23, .device_plan = "fused tensor",
       .spaces = {{GAUSS, .P = 3, .num_comp = 1}, STORED(5)}, THROUGH(GRAD)}, "columns of 7"},
     .has_exceptions = true},
    {{{"a rolled column, with the user's strides", .dim = 3, .Q = 5, .num_elem = 7, .device_plan = "fused tensor",
       .spaces = {{GAUSS, .P = 2, .num_comp = 1}, {NO_BASIS, .num_comp = 4, .layout = USER_STRIDES}, STORED(2)},
       .in = {ACTIVE(GRAD, 0), PASSIVE(NONE, 1)}, .out = {ACTIVE(NONE, 2)}}, "columns of 5"},
     .is_single = true},
    {{{"a dense basis on a shuffled mesh", .dim = 3, .Q = 8, .num_elem = 30001, .device_plan = "fused dense",
       .spaces = {{DENSE_HCURL, .P = 6, .num_comp = 1, .numbering = SHUFFLED}, STORED(3)}, THROUGH(CURL)}, "sorted"},
     .has_exceptions = true, .is_single = true},
};
// clang-format on

// Draws new point data. What is read at each point fits in a float, so the dense reference holds in either precision.
static inline void DrawPackedData(const RandomOperator *random, bool has_exceptions) {
  const Space      *space  = &random->spaces[1];
  CeedScalar       *values = RandomArray(space->l_size);
  const CeedScalar *weights;
  const bool        is_tensor = IsTensorKind(random->spaces[0].spec.basis);
  const CeedInt     Q         = random->domain.Q;

  CeedBasisGetQWeights(random->spaces[0].basis, &weights);
  for (CeedInt e = 0; e < random->domain.num_elem; e++) {
    for (CeedInt c = 0; c < space->spec.num_comp; c++) {
      const CeedScalar constant = RandomScalar();
      const bool       varies   = c % 3 == 2 || (has_exceptions && (e + c) % 7 == 3);

      for (CeedInt q = 0; q < space->elem_size; q++) {
        const CeedScalar weight = is_tensor ? weights[q % Q] * weights[q / Q % Q] * weights[q / Q / Q] : weights[q];

        values[SpaceIndex(space, e, c, q)] = varies ? (float)RandomScalar() : c % 3 ? constant : constant * weight;
      }
    }
  }
  CeedVectorSetArray(random->in.vectors[1], CEED_MEM_HOST, CEED_COPY_VALUES, values);
}

static inline RandomOperator *PackedOperatorCreate(Ceed ceed, const PackedCase *row) {
  RandomOperator *random = RandomOperatorCreate(ceed, &row->schedule.spec);

  DrawPackedData(random, row->has_exceptions);
  SumacOperatorSetPointCompression(random->op, SUMAC_COMPRESSION_ALWAYS);
  SumacOperatorSetPointPrecision(random->op, row->is_single ? CEED_SCALAR_FP32 : CEED_SCALAR_TYPE);
  return random;
}

// Unlike CheckApply, this keeps the point data. If `is_rounded`, any of that may be read from floats.
static inline void CheckPackedApply(const RandomOperator *random, bool is_rounded) {
  const CeedSize length                = random->out.lengths[ACTIVE_VECTOR];
  CeedScalar    *expected[NUM_VECTORS] = {[ACTIVE_VECTOR] = Scratch(length, sizeof(CeedScalar))};

  AddDenseReference(random, ValuesOf(random->in.vectors[ACTIVE_VECTOR]), expected);
  RandomOperatorApply(random, false);
  const CeedScalar *actual = ValuesOf(random->out.vectors[ACTIVE_VECTOR]);

  for (CeedSize i = 0; is_rounded && i < length; i++) {
    if (fabs(actual[i] - expected[ACTIVE_VECTOR][i]) < 1e-5) expected[ACTIVE_VECTOR][i] = actual[i];
  }
  EXPECT_ARRAY(length, actual, expected[ACTIVE_VECTOR]);
}
