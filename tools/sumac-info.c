// Lists the resources that work here, manages the kernel cache, and checks that QFunctions compile.
#include <ceed.h>
#include <ceed/sumac.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "backends/jit/cache.h"

enum { EXIT_USAGE = 2, NUM_TRIAL_FIELDS = 16, TEXT_CAPACITY = 1024 };

static int Usage(FILE *stream, int status) {
  fputs(
      "Usage: sumac-info                  List the resources and devices, and why any is unavailable.\n"
      "       sumac-info cache [--clear]  Show the kernel cache, or empty it.\n"
      "       sumac-info check --target TARGET [-I FOLDER]... [-D NAME[=VALUE]]... FILE[:FUNCTION]...\n"
      "                                   Compile QFunctions: the one named, or all that the file defines.\n"
      "TARGET is an architecture such as sm_90 or gfx90a, which needs no GPU, or opencl for the default device.\n",
      stream);
  return status;
}

static int ShowCache(bool clears) {
  Cache cache;

  CacheOpen(&cache);
  const CacheUsage usage = CacheTrim(&cache, clears ? 0 : UINT64_MAX);

  printf("Kernel cache %s\n", cache.folder.path);
  if (cache.is_open) {
    printf("  %" PRIu64 " entries, %.1f of %" PRIu64 " MB\n", usage.num_entries, (double)usage.bytes / (1 << 20),
           cache.max_bytes >> 20);
  } else {
    printf("  not in use: %s\n", cache.objection);
  }
  return clears && (!cache.is_open || usage.num_entries) ? EXIT_FAILURE : EXIT_SUCCESS;
}

// Prints the name of the resource's device, or exits with CeedInit's message.
static int PrintDeviceName(const char *resource) {
  Ceed        ceed;
  const char *name;

  setenv("CEED_ERROR_HANDLER", "exit", 1);
  unsetenv("CEED_DEBUG");
  CeedInit(resource, &ceed);
  SumacGetDeviceName(ceed, &name);
  fprintf(stderr, "%s\n", name);
  return CeedDestroy(&ceed);
}

// Opens the resource in a child process, since a broken driver may crash. Stores what the child said.
static bool Probe(const char *resource, char text[TEXT_CAPACITY]) {
  FILE *output = tmpfile();
  int   status = 0;

  fflush(NULL);
  const pid_t child = output ? fork() : -1;

  if (child == 0) {
    dup2(fileno(output), STDERR_FILENO);
    _exit(PrintDeviceName(resource));
  }
  const bool has_ended = child > 0 && waitpid(child, &status, 0) == child;

  snprintf(text, TEXT_CAPACITY, "%s", has_ended ? "its driver crashed" : "no process could be started to try it");
  if (has_ended && WIFEXITED(status) && !fseek(output, 0, SEEK_SET)) {
    text[fread(text, 1, TEXT_CAPACITY - 1, output)] = '\0';
  }
  if (output) fclose(output);
  return has_ended && status == 0;
}

// The cause in CeedInit's message, which follows the resource.
static const char *Cause(const char *message, const char *resource) {
  const char *found = strstr(message, resource), *after = found ? found + strlen(resource) : "";

  if (!strncmp(after, ": ", 2)) return after + 2;
  found = strstr(message, "(): ");
  return found ? found + strlen("(): ") : message;
}

static void ShowDevices(const char *vendor) {
  char resource[64], text[TEXT_CAPACITY];

  printf("%s\n", vendor);
  for (int id = 0;; id++) {
    snprintf(resource, sizeof resource, "%s:device_id=%d", vendor, id);
    const bool  is_open = Probe(resource, text);
    const char *line    = is_open ? text : Cause(text, resource);

    if (is_open) printf("  device_id=%d  %.*s\n", id, (int)strcspn(line, "\n"), line);
    else if (id == 0) printf("  unavailable: %.*s\n", (int)strcspn(line, "\n"), line);
    if (!is_open) return;
  }
}

static int ShowAll(void) {
  size_t      count;
  char      **names;
  int         major, minor, patch;
  const char *version;

  SumacGetVersion(&version);
  CeedGetVersion(&major, &minor, &patch, NULL);
  printf("Sumac %s, with the libCEED %d.%d.%d API, in %s precision\n\nResources in this build\n", version, major, minor,
         patch, sizeof(CeedScalar) > sizeof(float) ? "double" : "single");
  CeedRegistryGetList(&count, &names, NULL);
  for (size_t i = 0; i < count; i++) printf("  %s\n", names[i]);
  free(names);
  printf("\n");
  ShowDevices("/gpu/cuda");
  ShowDevices("/gpu/hip");
  ShowDevices("/gpu/opencl");
  printf("\n");
  return ShowCache(false);
}

static int PrintError(Ceed ceed, const char *file, int line, const char *function, int code, const char *format,
                      va_list *args) {
  vfprintf(stderr, format, *args);
  fputc('\n', stderr);
  return code;
}

// An input or an output of one value, at the one point of one element.
static int AddTrialField(CeedQFunction qf, int number) {
  char name[16];

  snprintf(name, sizeof name, "%d", number);
  return (number < NUM_TRIAL_FIELDS ? CeedQFunctionAddInput : CeedQFunctionAddOutput)(qf, name, 1, CEED_EVAL_NONE);
}

static int SetTrialField(CeedOperator op, CeedElemRestriction rstr, int number) {
  char name[16];

  snprintf(name, sizeof name, "%d", number);
  return CeedOperatorSetField(op, name, rstr, CEED_BASIS_NONE, CEED_VECTOR_ACTIVE);
}

// Planning an operator compiles its QFunction and runs nothing. With no host function to fall back on, OpenCL fails as
// the others do.
static bool CheckFunction(Ceed ceed, const char *locator) {
  CeedQFunction       qf   = NULL;
  CeedElemRestriction rstr = NULL;
  CeedOperator        op   = NULL;
  FILE               *view = tmpfile();
  int                 err  = !view || CeedQFunctionCreateInterior(ceed, 1, NULL, locator, &qf);

  for (int i = 0; i < 2 * NUM_TRIAL_FIELDS && !err; i++) err = AddTrialField(qf, i);
  err = err || CeedElemRestrictionCreateStrided(ceed, 1, 1, 1, 1, CEED_STRIDES_BACKEND, &rstr) ||
        CeedOperatorCreate(ceed, qf, NULL, NULL, &op);
  for (int i = 0; i < 2 * NUM_TRIAL_FIELDS && !err; i++) err = SetTrialField(op, rstr, i);
  err = err || SumacOperatorViewPlan(op, view);
  printf("%s %s\n", locator, err ? "does not compile" : "compiles");
  fflush(stdout);
  CeedOperatorDestroy(&op);
  CeedElemRestrictionDestroy(&rstr);
  CeedQFunctionDestroy(&qf);
  if (view) fclose(view);
  return !err;
}

// Checks each function whose definition starts a line.
static bool CheckFile(Ceed ceed, const char *path) {
  FILE  *stream   = fopen(path, "r");
  char  *line     = NULL, name[256], locator[PATH_MAX + sizeof name];
  size_t capacity = 0;
  int    count = 0, num_failed = 0;

  if (!stream) {
    perror(path);
    return false;
  }
  while (getline(&line, &capacity, stream) >= 0) {
    if (sscanf(line, " CEED_QFUNCTION ( %255[A-Za-z0-9_]", name) != 1) continue;
    snprintf(locator, sizeof locator, "%s:%s", path, name);
    num_failed += !CheckFunction(ceed, locator);
    count++;
  }
  if (!count) fprintf(stderr, "%s defines no QFunction at the start of a line; name one as FILE:FUNCTION\n", path);
  free(line);
  fclose(stream);
  return count && !num_failed;
}

static int Check(int argc, char **argv) {
  if (argc < 3 || strcmp(argv[0], "--target")) return Usage(stderr, EXIT_USAGE);
  const char *target    = argv[1];
  const bool  is_opencl = !strcmp(target, "opencl");
  char        resource[TEXT_CAPACITY];
  Ceed        ceed;
  int         num_files = 0, num_failed = 0;

  if (is_opencl) snprintf(resource, sizeof resource, "/gpu/opencl/ref");
  else snprintf(resource, sizeof resource, "/gpu/%s/ref:target=%s", strncmp(target, "gfx", 3) ? "cuda" : "hip", target);
  setenv("CEED_ERROR_HANDLER", "exit", 1);
  CeedInit(resource, &ceed);
  CeedSetErrorHandler(ceed, PrintError);
  for (int i = 2; i < argc && num_files >= 0; i++) {
    const char *argument = argv[i];

    if (*argument != '-') {
      const bool names_function = strchr(argument, ':') && access(argument, F_OK);

      num_failed += !(names_function ? CheckFunction : CheckFile)(ceed, argument);
      num_files++;
    } else if ((argument[1] == 'I' || argument[1] == 'D') && (argument[2] || ++i < argc)) {
      (argument[1] == 'I' ? CeedAddJitSourceRoot : CeedAddJitDefine)(ceed, argument[2] ? argument + 2 : argv[i]);
    } else {
      num_files = -1;
    }
  }
  CeedDestroy(&ceed);
  if (num_files <= 0) return Usage(stderr, EXIT_USAGE);
  return num_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
  if (argc == 1) return ShowAll();
  if (!strcmp(argv[1], "check")) return Check(argc - 2, argv + 2);
  if (!strcmp(argv[1], "cache") && (argc == 2 || (argc == 3 && !strcmp(argv[2], "--clear"))))
    return ShowCache(argc == 3);
  return !strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") ? Usage(stdout, EXIT_SUCCESS) : Usage(stderr, EXIT_USAGE);
}
