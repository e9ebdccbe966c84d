#include "run.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

static void PrintHeading(const Run *run, Ceed ceed) {
  const char *resource;

  CeedGetResource(ceed, &resource);
  printf("# %s %s %s\n", resource, run->action, run->order);
  printf("# problem\tdegree\tunknowns\tsetup_s\tmicroseconds\tMDoF/s\tGB/s\tchecksum\n");
  fflush(stdout);
}

static void Pause(void) {
  alarm(0);
  puts("# ready");
  fflush(stdout);
  for (int letter = 0; letter != '\n' && letter != EOF;) letter = getchar();
}

// Returns the exit status of the job's process.
static int Measure(const Run *run, const Case *c, Job *job) {
  alarm(run->time_limit);
  if (!JobConnect(job, run->resource)) return EXIT_FAILURE;
  if (!run->num_jobs) PrintHeading(run, job->ceed);
  const double setup_seconds = JobPrepare(job, c->setup);

  if (run->pauses) Pause();
  alarm(run->time_limit);
  const Measurement result = JobMeasure(job, run->batch_seconds);

  if (result.checksum == 0) {
    fprintf(stderr, "The result of %s is zero, so nothing ran; CUDA and HIP only compile when given a target\n",
            c->name);
    return EXIT_FAILURE;
  }
  printf("%s\t%d\t%td\t%.3f\t%.2f\t%.1f\t%.1f\t%.9e\n", c->name, job->degree, job->unknowns, setup_seconds,
         1e6 * result.seconds, 1e-6 * (double)job->unknowns / result.seconds, 1e-9 * job->bytes / result.seconds,
         result.checksum);
  if (run->pauses) Pause();  // Freeing a device takes long, and would disturb the next timing.
  return EXIT_SUCCESS;
}

void RunJob(Run *run, const Case *c, Job job) {
  int status;

  fflush(stdout);
  const pid_t child = fork();

  if (!child) {
    setvbuf(stdin, NULL, _IONBF, 0);  // Later lines are for later jobs.
    status = Measure(run, c, &job);
    fflush(stdout);
    _exit(status);
  }
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    perror("Cannot run a job");
    exit(EXIT_FAILURE);
  }
  run->num_jobs++;
  if (!status) return;
  run->num_failures++;
  printf("# %s\t%d\t%s\n", c->name, job.degree,
         WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM ? "timed out" : "failed");
}
