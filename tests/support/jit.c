#define _XOPEN_SOURCE 700  // For nftw.
#include "support/jit.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static char temporary_folder[PATH_MAX];

bool ResourceIsOpenCL(void) { return strstr(TestResource(), "/opencl"); }
bool ResourceRuns(void) { return ResourceIsOpenCL() || !strstr(TestResource(), ":target="); }

static int RemoveItem(const char *path, const struct stat *status, int kind, struct FTW *place) { return remove(path); }
static void RemoveTemporaryFolder(void) { nftw(temporary_folder, RemoveItem, 16, FTW_DEPTH | FTW_PHYS); }

char *TemporaryPath(const char *name) {
  if (!*temporary_folder) {
    const char *parent = getenv("TMPDIR");

    snprintf(temporary_folder, PATH_MAX, "%s/sumac-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
    if (!mkdtemp(temporary_folder)) abort();
    atexit(RemoveTemporaryFolder);
  }
  const size_t size = strlen(temporary_folder) + strlen(name) + 2;
  char        *path = Scratch(size, 1);

  snprintf(path, size, "%s/%s", temporary_folder, name);
  return path;
}

void WriteFile(const char *name, const char *text) {
  char *path = TemporaryPath(name);

  for (char *slash = path + strlen(temporary_folder); (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    mkdir(path, S_IRWXU);
    *slash = '/';
  }
  FILE *stream = fopen(path, "w");

  if (!stream || fputs(text, stream) < 0 || fclose(stream)) abort();
}

static void SetField(CeedOperator op, const char *name, CeedInt length, CeedInt size) {
  CeedElemRestriction rstr;

  CeedElemRestrictionCreateStrided(CeedOperatorReturnCeed(op), length, 1, size, length * size, (CeedInt[]){1, 1, size},
                                   &rstr);
  CeedOperatorSetField(op, name, rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
  CeedElemRestrictionDestroy(&rstr);
}

CeedOperator PointwiseOperator(Ceed ceed, CeedQFunctionUser function, const char *locator, CeedQFunctionContext context,
                               CeedInt length, CeedInt num_outputs) {
  CeedQFunction qf;
  CeedOperator  op;

  CeedQFunctionCreateInterior(ceed, 1, function, locator, &qf);
  CeedQFunctionAddInput(qf, "u", 1, CEED_EVAL_NONE);
  CeedQFunctionAddOutput(qf, "v", num_outputs, CEED_EVAL_NONE);
  CeedQFunctionSetContext(qf, context);
  CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  SetField(op, "u", length, 1);
  SetField(op, "v", length, num_outputs);
  CeedQFunctionDestroy(&qf);
  return op;
}

CeedScalar *Evaluate(CeedOperator op, CeedScalar input) {
  Ceed       ceed = CeedOperatorReturnCeed(op);
  CeedVector u    = VectorOf(ceed, 1, &input), v;
  CeedSize   input_length, output_length;

  CeedOperatorGetActiveVectorLengths(op, &input_length, &output_length);
  CeedVectorCreate(ceed, output_length, &v);
  CeedOperatorApply(op, u, v, CEED_REQUEST_IMMEDIATE);
  CeedScalar *values = ValuesOf(v);

  CeedVectorDestroy(&u);
  CeedVectorDestroy(&v);
  CeedOperatorDestroy(&op);
  return values;
}
