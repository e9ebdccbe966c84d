// Times derived Jacobians and their transposes against their residuals. It is apart from `bench`, which must also run
// on libraries that lack them.
#include <ceed/sumac.h>
#include <math.h>
#include <string.h>

#include "cases/common.h"
#include "measure.h"
#include "qfunctions/nonlinear.h"

// Each gives the job its residual, and a state as its input.
static void SetUpSolid(Job *job, Physics physics) {
  const SolidContext constants = {1.2, 0.8, 1};
  const Mesh         mesh      = HexMesh(job, 3, BY_TOUCH);
  const Space        space     = HexSpace(job, &mesh, 3, job->degree, job->degree + 1);
  const Field        slopes    = Active(9, CEED_EVAL_GRAD, space);
  const Field        volume    = Stored(VolumeData(job, HexCoordinates(job, &mesh, job->degree + 1)));
  const CeedOperator residual  = MakeOperator(job, physics, MakeContext(job, &constants, sizeof constants),
                                              FIELDS(slopes, volume), FIELDS(slopes));

  TimeApply(job, residual, space.length, space.length);
  CeedVectorScale(job->u, 0.02 / (mesh.n * job->degree * job->degree));
}

static void SetUpConduction(Job *job, Physics physics) {
  const Mesh  mesh   = HexMesh(job, 1, BY_TOUCH);
  const Space space  = HexSpace(job, &mesh, 1, job->degree, job->degree + 2);
  const Field values = Active(1, CEED_EVAL_INTERP, space), slopes = Active(3, CEED_EVAL_GRAD, space);
  const Field metric = Stored(MetricData(job, HexCoordinates(job, &mesh, job->degree + 2)));

  TimeApply(job, MakeOperator(job, physics, NULL, FIELDS(values, slopes, metric), FIELDS(slopes)), space.length,
            space.length);
}

static void Series(Job *job) { SetUpSolid(job, PHYSICS(SolidBySeries)); }
static void Log(Job *job) { SetUpSolid(job, PHYSICS(SolidByLog)); }
static void Smooth(Job *job) { SetUpConduction(job, PHYSICS(SmoothConduction)); }
static void Branching(Job *job) { SetUpConduction(job, PHYSICS(BranchingConduction)); }

static const struct {
  const char *name;
  Setup      *setup;
} problems[] = {{"solid-series", Series}, {"solid-log", Log}, {"diffusion", Smooth}, {"diffusion-branch", Branching}};

// The operators take turns, so that a drift in the machine's speed hits them all.
enum { NUM_TURNS = 3 };

static void KeepBestTime(Job *job, CeedOperator op, CeedVector u, double *seconds) {
  job->op = op;
  job->u  = u;
  job->act(job);  // Compiles, which must not count as a long action.
  *seconds = fmin(*seconds, JobMeasure(job, 0.007).seconds);
}

static void Compare(const char *name, Job *job) {
  CeedOperator residual = job->op, jacobian, transpose;
  CeedVector   state    = job->u;
  CeedScalar   error;

  SumacOperatorCreateJacobian(residual, state, &jacobian);
  SumacOperatorCreateTranspose(jacobian, &transpose);
  SumacOperatorCheckJacobian(residual, jacobian, state, &error);
  CeedVector direction        = NoiseVector(job, job->unknowns, 7);
  double     residual_seconds = INFINITY, jacobian_seconds = INFINITY, transpose_seconds = INFINITY;

  for (int turn = 0; turn < NUM_TURNS; turn++) {
    KeepBestTime(job, residual, state, &residual_seconds);
    KeepBestTime(job, jacobian, direction, &jacobian_seconds);
    KeepBestTime(job, transpose, direction, &transpose_seconds);
  }
  printf("%s\t%d\t%td\t%.3e\t%.2f\t%.2f\t%.0e\n", name, job->degree, job->unknowns, residual_seconds,
         jacobian_seconds / residual_seconds, transpose_seconds / residual_seconds, error);
  fflush(stdout);
}

int main(int argc, char **argv) {
  const Job request = {.degree = argc > 3 ? atoi(argv[2]) : 0, .size = argc > 3 ? atof(argv[3]) : 0};

  if (request.degree < 1 || request.degree > MAX_DEGREE || !(request.size >= 1 && request.size <= 2e8)) {
    fprintf(stderr, "Usage: bench-derivatives RESOURCE DEGREE UNKNOWNS [PROBLEM]\n");
    return EXIT_FAILURE;
  }
  printf("problem\tdegree\tunknowns\tresidual_s\tjacobian/residual\ttranspose/residual\terror\n");
  for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
    Job job = request;

    if (argc > 4 && strcmp(argv[4], problems[i].name) != 0) continue;
    if (!JobConnect(&job, argv[1])) return EXIT_FAILURE;
    JobPrepare(&job, problems[i].setup);
    Compare(problems[i].name, &job);
  }
  _Exit(EXIT_SUCCESS);  // Jobs leave their objects to the end of the process, which a leak checker would report.
}
