#include "backends/device/tuner/record.h"

#include <math.h>
#include <stdlib.h>

#include "backends/device/runtime/build.h"
#include "backends/device/source/qfunction.h"

#define RECORD_VERSION "schedule 2"  // Part of each key, so that no release reads the choices of another.

// Ranks hold similar numbers of elements, so sizes within a factor of this many share a record.
enum { SIZE_CLASS_FACTOR = 8 };

static void DescribeField(const Field *field, Text *text) {
  const CeedElemRestriction rstr  = field->rstr;
  const CeedBasis           basis = field->basis;

  TextAppend(text, "field %d %d %d", field->size, field->mode, field->vector);
  if (rstr)
    TextAppend(text, " restriction %d %d %d", rstr->type, rstr->orientation, RestrictionComponentStride(rstr) == 1);
  if (basis)
    TextAppend(text, " basis %d %d %d %d %d", basis->space, basis->dim, basis->P, basis->Q, basis->is_collocated);
}

static void DescribeProblem(const Problem *problem, Text *text) {
  const BackendState *state = StateOf(problem->ceed);

  TextAppend(text, "%s %s %s %s size %d %d", RECORD_VERSION, state->device.name, TextString(&state->device.identity),
             problem->ceed->settings.target, (int)(log(problem->num_elem) / log(SIZE_CLASS_FACTOR)),
             problem->points ? 0 : problem->num_points);
  for (int i = 0; i < problem->in.num_fields; i++) DescribeField(&problem->in.fields[i], text);
  for (int i = 0; i < problem->out.num_fields; i++) DescribeField(&problem->out.fields[i], text);
  for (int i = 0; i < problem->in.num_evaluations; i++) {
    const PointFormat format = FormatOf(problem, &problem->in.evaluations[i]);

    TextAppend(text, " format %d %d %d", FormatNumConstants(format), format.is_single, format.has_exceptions);
  }
  for (Choice c = 0; c < NUM_CHOICES; c++) {
    if (state->schedule.is_forced[c]) TextAppend(text, " forced %d %d", c, state->schedule.values[c]);
  }
}

int RecordKey(const Problem *problem, Digest *key) {
  Text    description = {0}, source = {0};
  Sources sources = {0};
  int     err;

  DescribeProblem(problem, &description);
  CEED_TRY(EmitQFunction(&source, problem->qf, problem->context_size));
  CEED_TRY(TextCheck(problem->ceed, &description));
  CEED_TRY(TextCheck(problem->ceed, &source));
  CEED_TRY(GatherSources((IncludeSearch){.ceed = CeedOf(problem->qf), .qf = problem->qf}, "QFunction", source.data,
                         &sources));
  *key = DigestSources(DigestString(EmptyDigest(), description.data), &sources);
done:
  SourcesFree(&sources);
  TextFree(&description);
  TextFree(&source);
  return err;
}

bool RecordRead(const Cache *cache, Digest key, Schedule *schedule) {
  size_t     size;
  Schedule  *record   = CacheRead(cache, key, &size);
  const bool is_found = record && size == sizeof *record;

  if (is_found) *schedule = *record;
  free(record);
  return is_found;
}

void RecordWrite(const Cache *cache, Digest key, const Schedule *schedule) {
  CacheWrite(cache, key, schedule, sizeof *schedule);
}
