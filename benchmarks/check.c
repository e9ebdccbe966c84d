// Runs every case at a tiny size on the given resource, and compares its checksum with the reference backend's.
#include <math.h>
#include <stdlib.h>

#include "measure.h"
#include "table.h"

static double ChecksumOn(const char *resource, const Case *c, Job job) {
  if (!JobConnect(&job, resource)) exit(EXIT_FAILURE);
  JobPrepare(&job, c->setup);
  return JobMeasure(&job, 0).checksum;
}

static bool Agrees(const char *resource, const Case *c, Job job) {
  // A checksum's terms have both signs and largely cancel.
  const double tolerance = sizeof(CeedScalar) == sizeof(double) ? 1e-9 : 1e-2;

  job.size            = 300;
  const double actual = ChecksumOn(resource, c, job), expected = ChecksumOn("/cpu/self/ref/serial", c, job);

  if (fabs(actual - expected) < tolerance * fabs(expected)) return true;
  printf("%s, degree %d, action %d, order %d: the checksum is %.9e, not %.9e\n", c->name, job.degree, job.action,
         job.order, actual, expected);
  return false;
}

int main(int argc, char **argv) {
  static const Job variants[] = {{.degree = 2, .action = ACTION_CLIENT, .order = ORDER_SHUFFLED},
                                 {.degree = 2, .action = ACTION_DIAGONAL, .order = ORDER_LEX},
                                 {.degree = 1, .action = ACTION_ASSEMBLE},
                                 {.degree = 1, .geometry = GEOMETRY_MIXED}};
  const char      *resource   = argc > 1 ? argv[1] : "/cpu/self";
  int              failures   = 0;

  for (const Case *c = cases; c < cases + num_cases; c++) {
    failures += !Agrees(resource, c, (Job){.degree = c->max_degree ? 2 : 0});
  }
  for (size_t i = 0; i < sizeof variants / sizeof *variants; i++) failures += !Agrees(resource, cases, variants[i]);
  printf("%d cases differ\n", failures);
  fflush(stdout);
  _Exit(failures > 0);  // Jobs leave their objects to the end of the process, which a leak checker would report.
}
