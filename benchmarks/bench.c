// Times calls through the public API alone, so that one program measures any libceed.so. This file reads the command.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "run.h"

static const char usage[] =
    "usage: bench [OPTION...] RESOURCE PROBLEMS DEGREES UNKNOWNS [ACTION [ORDER]]\n"
    "       bench --list\n"
    "  PROBLEMS, DEGREES and UNKNOWNS are lists, such as bp1,bp3 1,2,4 1e5,1e7. The problem `stream` measures memory.\n"
    "  A problem may also be a family, such as `points`, or `survey` or `all`.\n"
    "  DEGREES may be `usual`, and 0.1x unknowns are a tenth of the usual number; --list gives both.\n"
    "  ACTION is apply, client (an apply as frameworks make it), diagonal or assemble.\n"
    "  ORDER is touch, lex or shuffled. The survey's cases take neither.\n"
    "  --batch=SECONDS    the length of each of the five batches that are timed (0.04)\n"
    "  --timeout=SECONDS  gives up on a case whose set-up or timing takes longer\n"
    "  --mesh=KIND        curved (the default), straight (a sheared box) or mixed (that, with a tenth curved)\n"
    "  --single           asks Sumac for point data in single precision\n"
    "  --pause            waits for a line of input before each timing, and again after it\n";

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

// Takes the next number from a list, or returns zero at its end. A number followed by x is a multiple of `usual`.
static double NextNumber(const char *what, const char **list, double usual) {
  char  *end;
  double number = strtod(*list, &end);

  if (!**list) return 0;
  if (*end == 'x') number *= usual, end++;
  if (!(number >= 1 && number <= 2e8) || (*end && *end != ',')) Refuse(what, *list, "a list of numbers from 1 to 2e8");
  *list = end + (*end == ',');
  return number;
}

// Returns whether `option` is `name`=SECONDS.
static bool ReadSeconds(const char *option, const char *name, double *seconds) {
  const size_t length = strlen(name);
  char        *end;

  if (strncmp(option, name, length) || option[length] != '=') return false;
  const char *text = option + length + 1;

  *seconds = strtod(text, &end);
  if (!*text || *end || !(*seconds >= 0 && *seconds <= 1e6)) Refuse(name, text, "a number of seconds from 0 to 1e6");
  return true;
}

static void ReadOption(Run *run, Job *job, const char *option) {
  static const char *const geometries[] = {"curved", "straight", "mixed", NULL};
  double                   seconds;

  if (!strcmp(option, "--pause")) run->pauses = true;
  else if (!strcmp(option, "--single")) setenv("SUMAC_POINT_PRECISION", "fp32", true);  // Other libraries ignore it.
  else if (!strncmp(option, "--mesh=", 7))
    job->geometry = Choose("--mesh", option + 7, geometries, "curved, straight or mixed");
  else if (ReadSeconds(option, "--batch", &seconds)) run->batch_seconds = seconds;
  else if (ReadSeconds(option, "--timeout", &seconds)) run->time_limit = (unsigned)ceil(seconds);
  else Refuse("An option", option, "--batch=SECONDS, --timeout=SECONDS, --mesh=KIND, --single or --pause");
}

static void RunDegree(Run *run, const Case *c, Job job, CeedInt degree, const char *size) {
  job.degree = degree;
  job.size   = NextNumber("UNKNOWNS", &size, UsualSize(c, degree));
  if (degree > c->max_degree) printf("# %s has no degree %d; its highest is %d\n", c->name, degree, c->max_degree);
  else if (degree < c->min_degree) printf("# %s has no degree %d; its lowest is %d\n", c->name, degree, c->min_degree);
  else RunJob(run, c, job);
}

// Runs the case at each degree, with the first size of the list.
static void RunSize(Run *run, const Case *c, Job job, const char *degrees, const char *sizes) {
  double degree;

  if (!c->max_degree || !strcmp(degrees, "usual")) {
    for (const Usual *usual = c->usual; usual->size; usual++) RunDegree(run, c, job, usual->degree, sizes);
    return;
  }
  for (const char *rest = degrees; (degree = NextNumber("DEGREES", &rest, 0));) {
    if (degree != floor(degree)) Refuse("DEGREES", degrees, "a list of whole numbers");
    RunDegree(run, c, job, (CeedInt)degree, sizes);
  }
}

static bool IsNamed(const Case *c, const char *name) {
  const size_t length = strlen(name);

  if (!strcmp(name, "all") || (!strcmp(name, "survey") && IsInSurvey(c))) return true;
  return !strncmp(c->name, name, length) && (!c->name[length] || c->name[length] == '-');
}

static void RunProblem(Run *run, const char *name, Job job, const char *degrees, const char *sizes) {
  bool is_known = false;

  for (const Case *c = cases; c < cases + num_cases; c++) {
    if (!IsNamed(c, name)) continue;
    is_known = true;
    if (IsInSurvey(c) && job.action != ACTION_APPLY) Refuse("ACTION", run->action, "apply for the survey's cases");
    if (IsInSurvey(c) && job.order != ORDER_TOUCH) Refuse("ORDER", run->order, "touch for the survey's cases");
    for (const char *rest = sizes; *rest; rest += *rest == ',') {
      RunSize(run, c, job, degrees, rest);
      rest += strcspn(rest, ",");
    }
  }
  if (!is_known) Refuse("A problem", name, "one that --list gives, a family of them, survey or all");
}

static int List(void) {
  for (const Case *c = cases; c < cases + num_cases; c++) {
    for (const Usual *usual = c->usual; usual->size; usual++) {
      printf("%s\t%d\t%g\t%s\n", c->name, usual->degree, usual->size, IsInSurvey(c) ? "survey" : "standard");
    }
  }
  return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  static const char *const actions[] = {"apply", "client", "diagonal", "assemble", NULL};
  static const char *const orders[]  = {"touch", "lex", "shuffled", NULL};
  Run                      run       = {.batch_seconds = 0.04};
  Job                      job       = {0};

  if (argc == 2 && !strcmp(argv[1], "--list")) return List();
  for (; argc > 5 && !strncmp(argv[1], "--", 2); argc--, argv++) ReadOption(&run, &job, argv[1]);
  if (argc < 5 || argc > 7) {
    fputs(usage, stderr);
    return 2;
  }
  run.resource = argv[1];
  run.action   = argc > 5 ? argv[5] : actions[ACTION_APPLY];
  run.order    = argc > 6 ? argv[6] : orders[ORDER_TOUCH];
  job.action   = Choose("ACTION", run.action, actions, "apply, client, diagonal or assemble");
  job.order    = Choose("ORDER", run.order, orders, "touch, lex or shuffled");
  for (char *state, *name = strtok_r(argv[2], ",", &state); name; name = strtok_r(NULL, ",", &state)) {
    RunProblem(&run, name, job, argv[3], argv[4]);
  }
  return run.num_failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
