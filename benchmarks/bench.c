// Times operators through the public API alone, so that one program measures any libceed.so.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "problems.h"

static const char usage[] =
    "usage: %s RESOURCE PROBLEMS DEGREES UNKNOWNS [ACTION [ORDER]]\n"
    "  PROBLEMS, DEGREES and UNKNOWNS are lists, such as bp1,bp3 1,2,4 1e5,1e7. The problem `stream` measures memory.\n"
    "  ACTION is apply, client (an apply as frameworks make it), diagonal or assemble.\n"
    "  ORDER is touch, lex or shuffled.\n";

typedef enum { APPLY, CLIENT, DIAGONAL, ASSEMBLE, STREAM } Action;

typedef struct {
  Action       action;
  CeedOperator op;
  CeedVector   u, v;
} Work;

static double Now(void) {
  struct timespec time;

  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// A framework has its own arrays, and lends them to fresh vectors for one call.
static void ApplyBorrowed(Work work) {
  const Ceed  ceed = CeedOperatorReturnCeed(work.op);
  CeedMemType memory;
  CeedSize    length;
  CeedVector  in, out;
  CeedScalar *x, *y;

  CeedGetPreferredMemType(ceed, &memory);
  CeedVectorGetLength(work.u, &length);
  CeedVectorGetArray(work.u, memory, &x);
  CeedVectorGetArrayWrite(work.v, memory, &y);
  CeedVectorCreate(ceed, length, &in);
  CeedVectorCreate(ceed, length, &out);
  CeedVectorSetArray(in, memory, CEED_USE_POINTER, x);
  CeedVectorSetArray(out, memory, CEED_USE_POINTER, y);
  CeedOperatorApply(work.op, in, out, CEED_REQUEST_IMMEDIATE);
  CeedVectorTakeArray(in, memory, NULL);
  CeedVectorTakeArray(out, memory, NULL);
  CeedVectorDestroy(&in);
  CeedVectorDestroy(&out);
  CeedVectorRestoreArray(work.u, &x);
  CeedVectorRestoreArray(work.v, &y);
}

// Seconds for `count` actions and one norm, which waits for the device.
static double Time(Work work, long count) {
  const double start = Now();
  CeedScalar   norm;

  for (long i = 0; i < count; i++) {
    switch (work.action) {
      case APPLY: CeedOperatorApply(work.op, work.u, work.v, CEED_REQUEST_IMMEDIATE); break;
      case CLIENT: ApplyBorrowed(work); break;
      case DIAGONAL: CeedOperatorLinearAssembleDiagonal(work.op, work.v, CEED_REQUEST_IMMEDIATE); break;
      case ASSEMBLE: CeedOperatorLinearAssemble(work.op, work.v); break;
      case STREAM: CeedVectorAXPY(work.v, 0.5, work.u); break;
    }
  }
  CeedVectorNorm(work.v, CEED_NORM_2, &norm);
  return Now() - start;
}

static int Ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The median of five batches of about 40 ms, less the cost of the norm.
static double SecondsPerAction(Work work) {
  const double wait  = fmin(Time(work, 0), Time(work, 0));
  const long   count = (long)ceil(0.04 / fmax((Time(work, 2) - wait) / 2, 4e-6));
  double       seconds[5];

  for (int i = 0; i < 5; i++) seconds[i] = (Time(work, count) - wait) / (double)count;
  qsort(seconds, 5, sizeof *seconds, Ascending);
  return seconds[2];
}

static CeedVector NoisyVector(Ceed ceed, CeedSize length) {
  CeedVector  vec;
  CeedScalar *values;

  CeedVectorCreate(ceed, length, &vec);
  CeedVectorGetArrayWrite(vec, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < length; i++) values[i] = Noise(i + 12345);
  CeedVectorRestoreArray(vec, &values);
  return vec;
}

static double Checksum(CeedVector vec) {
  const CeedScalar *values;
  CeedSize          length;
  long double       sum = 0;

  CeedVectorGetLength(vec, &length);
  CeedVectorGetArrayRead(vec, CEED_MEM_HOST, &values);
  for (CeedSize i = 0; i < length; i++) sum += values[i] * (1.5 + Noise(i));
  CeedVectorRestoreArrayRead(vec, &values);
  return (double)sum;
}

// Times the work, prints its row and destroys it.
static void Report(const char *name, CeedInt degree, double setup_seconds, double bytes, Work work) {
  const double checksum = Checksum(work.v), seconds = SecondsPerAction(work);
  CeedSize     length;

  if (checksum == 0) {
    fprintf(stderr, "The result of %s is zero, so nothing ran; CUDA and HIP only compile when given a target\n", name);
    exit(EXIT_FAILURE);
  }
  CeedVectorGetLength(work.u, &length);
  printf("%s\t%d\t%td\t%.3f\t%.2f\t%.1f\t%.1f\t%.9e\n", name, degree, length, setup_seconds, 1e6 * seconds,
         1e-6 * (double)length / seconds, 1e-9 * bytes / seconds, checksum);
  fflush(stdout);
  CeedOperatorDestroy(&work.op);
  CeedVectorDestroy(&work.u);
  CeedVectorDestroy(&work.v);
}

static void RunStream(Ceed ceed, CeedSize length) {
  const Work work = {STREAM, NULL, NoisyVector(ceed, length), NoisyVector(ceed, length)};

  Report("stream", 0, Time(work, 1), 3.0 * (double)length * sizeof(CeedScalar), work);
}

static CeedOperator CompositeOf(Ceed ceed, CeedOperator part) {
  CeedOperator composite;

  CeedOperatorCreateComposite(ceed, &composite);
  CeedOperatorCompositeAddSub(composite, part);
  CeedOperatorDestroy(&part);
  return composite;
}

static void RunCase(Ceed ceed, Case c, Action action) {
  CeedSize num_unknowns;
  CeedInt  num_elem, elem_size;

  CeedElemRestrictionGetLVectorSize(c.rstr, &num_unknowns);
  CeedElemRestrictionGetNumElements(c.rstr, &num_elem);
  CeedElemRestrictionGetElementSize(c.rstr, &elem_size);
  const CeedSize rows   = elem_size * c.problem->num_comp,
                 length = action == ASSEMBLE ? num_elem * rows * rows : num_unknowns;
  Work         work     = {.action = action, .u = NoisyVector(ceed, num_unknowns)};
  const double start    = Now();

  CasePrepare(ceed, &c);
  work.op = CaseOperator(ceed, &c, action == CLIENT);
  if (action == CLIENT) work.op = CompositeOf(ceed, work.op);
  CeedVectorCreate(ceed, length, &work.v);
  Time(work, 1);
  // The arrays that the caller hands over, each moved once.
  const double vector_bytes = (double)(length + (action <= CLIENT ? num_unknowns : 0)) * sizeof(CeedScalar);

  Report(c.problem->name, c.degree, Now() - start,
         vector_bytes + CaseGeometryBytes(&c) + (action == ASSEMBLE ? 0 : CaseIndexBytes(&c)), work);
  CaseDestroy(&c);
}

static _Noreturn void Refuse(const char *what, const char *text, const char *rule) {
  fprintf(stderr, "%s is \"%s\"; it must be %s\n", what, text, rule);
  exit(2);
}

static int Choose(const char *what, const char *word, const char *const *choices, const char *rule) {
  for (int i = 0; choices[i]; i++) {
    if (!strcmp(word, choices[i])) return i;
  }
  Refuse(what, word, rule);
}

// Takes the next number from a list, or returns zero at its end.
static double NextNumber(const char *what, const char **list) {
  char        *end;
  const double number = strtod(*list, &end);

  if (!**list) return 0;
  if (!(number >= 1 && number <= 2e8) || (*end && *end != ',')) Refuse(what, *list, "a list of numbers from 1 to 2e8");
  *list = end + (*end == ',');
  return number;
}

static void RunProblem(Ceed ceed, const char *name, const char *degrees, const char *sizes, Action action,
                       Order order) {
  const Problem *problem = problems;
  double         size, degree;

  while (problem < problems + num_problems && strcmp(problem->name, name)) problem++;
  if (problem == problems + num_problems && strcmp(name, "stream")) {
    Refuse("A problem", name, "bp1 to bp6, mesh, solid, tet, curl, mass2d, diffusion2d or stream");
  }
  while ((size = NextNumber("UNKNOWNS", &sizes))) {
    if (problem == problems + num_problems) {
      RunStream(ceed, (CeedSize)size);
      continue;
    }
    for (const char *rest = degrees; (degree = NextNumber("DEGREES", &rest));) {
      if (degree != floor(degree)) Refuse("DEGREES", degrees, "a list of whole numbers");
      if (degree <= ProblemMaxDegree(problem)) {
        RunCase(ceed, CaseCreate(ceed, problem, (CeedInt)degree, size, order), action);
      } else {
        printf("# %s has no degree %.0f; its highest is %d\n", name, degree, ProblemMaxDegree(problem));
      }
    }
  }
}

int main(int argc, char **argv) {
  static const char *const actions[] = {"apply", "client", "diagonal", "assemble", NULL};
  static const char *const orders[]  = {"touch", "lex", "shuffled", NULL};
  const char              *resource;
  Ceed                     ceed;  // Its default error handler ends the program on any error.

  if (argc < 5 || argc > 7) {
    fprintf(stderr, usage, argv[0]);
    return 2;
  }
  const Action action = argc > 5 ? Choose("ACTION", argv[5], actions, "apply, client, diagonal or assemble") : APPLY;
  const Order  order  = argc > 6 ? Choose("ORDER", argv[6], orders, "touch, lex or shuffled") : ORDER_TOUCH;

  if (CeedInit(argv[1], &ceed)) return EXIT_FAILURE;
  CeedGetResource(ceed, &resource);
  printf("# %s %s %s\n", resource, actions[action], orders[order]);
  printf("# problem\tdegree\tunknowns\tsetup_s\tmicroseconds\tMDoF/s\tGB/s\tchecksum\n");
  for (char *state, *name = strtok_r(argv[2], ",", &state); name; name = strtok_r(NULL, ",", &state)) {
    RunProblem(ceed, name, argv[3], argv[4], action, order);
  }
  return CeedDestroy(&ceed);
}
