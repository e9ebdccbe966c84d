#include "interface/vector/view.h"

#include <string.h>

#include "core/memory.h"
#include "core/text.h"
#include "interface/object.h"
#include "interface/vector/access.h"

// Whether printf can take `format` with one double as its only argument.
static bool IsScalarFormat(const char *format) {
  int num_conversions = 0;

  for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
    if (*++at == '%') continue;
    at += strspn(at, "-+ #'.0123456789");
    at += *at == 'l';
    if (!*at || !strchr("aAeEfFgG", *at)) return false;
    num_conversions++;
  }
  return num_conversions <= 1;
}

static CeedSize Modulo(CeedSize a, CeedSize b) { return (a % b + b) % b; }

// Skips the indices that the walk from `start` meets before it enters the vector.
static CeedSize FirstIndex(CeedSize start, CeedSize step, CeedSize length) {
  if (step > 0) return start < 0 ? Modulo(start, step) : start;
  return start >= length ? length - 1 - Modulo(length - 1 - start, -step) : start;
}

static int ViewRange(CeedVector vec, CeedSize start, CeedSize stop, CeedInt step, const char *format, FILE *stream) {
  const CeedSize    end  = stop == -1 || stop > vec->length ? vec->length : stop;
  Text              line = {0};
  const CeedScalar *values;
  int               err;

  CEED_REQUIRE_POINTER(CeedOf(vec), stream);
  CEED_REQUIRE(CeedOf(vec), step != 0, CEED_ERROR_MINOR, "step is 0; it must not be");
  CEED_REQUIRE(CeedOf(vec), !format || IsScalarFormat(format), CEED_ERROR_MINOR,
               "fp_fmt is \"%s\"; it must be a printf format for one double", format);
  TextAppend(&line, "  %s", format ? format : "%g");
  CEED_TRY(TextCheck(CeedOf(vec), &line));
  CEED_TRY(VectorAcquireOnHost(vec, ACCESS_READ, &values));
  ViewLine(vec, stream, "CeedVector length %td", vec->length);
  if (start != 0 || stop != vec->length || step != 1) {
    ViewLine(vec, stream, "  start: %td", start);
    ViewLine(vec, stream, "  stop:  %td", stop);
    ViewLine(vec, stream, "  step:  %d", step);
  }
  for (CeedSize i = FirstIndex(start, step, vec->length); step > 0 ? i < end : i > SizeMax(end, -1); i += step) {
    ViewLine(vec, stream, line.data, (double)values[i]);
  }
  if (end != vec->length) ViewLine(vec, stream, "  ...");
  err = VectorRelease(vec, ACCESS_READ);
done:
  TextFree(&line);
  return err;
}

int VectorView(CeedObject object, FILE *stream) {
  CeedVector vec = (CeedVector)object;

  return ViewRange(vec, 0, vec->length, 1, "%12.8f", stream);
}

int CeedVectorView(CeedVector vec, const char *fp_fmt, FILE *stream) {
  CEED_ENTER(vec);
  return ViewRange(vec, 0, vec->length, 1, fp_fmt, stream);
}

int CeedVectorViewRange(CeedVector vec, CeedSize start, CeedSize stop, CeedInt step, const char *fp_fmt, FILE *stream) {
  CEED_ENTER(vec);
  return ViewRange(vec, start, stop, step, fp_fmt, stream);
}
