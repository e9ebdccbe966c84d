// Parses the examples' command line.
#include "common/options.h"

#include <ceed/sumac.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/system.h"

static void PrintHelp(const char *program, const char *summary, const Options *defaults) {
  printf("Usage: %s [OPTION VALUE]...\n%s\n\n", program, summary);
  printf("  --resource NAME      where to run, such as /gpu/cuda or /cpu/self:threads=4 (%s)\n", defaults->resource);
  printf("  --degree P           polynomial degree of the elements (%d)\n", defaults->degree);
  printf("  --size N             the mesh has N x N x N elements (%d)\n", defaults->size);
  printf("  --tolerance T        stop when the residual has fallen by this factor (%g)\n", defaults->tolerance);
  printf("  --max-iterations N   give up after this many iterations (%d)\n", defaults->max_iterations);
  printf("  --output FILE        write the solution for ParaView, as .vtu, .vts, or else legacy .vtk\n");
  printf("  --help               print this text\n");
}

static CeedInt ParseCount(const char *name, const char *text, long most) {
  char      *end;
  const long count = strtol(text, &end, 10);

  if (*end || count < 1 || count > most)
    Quit("%s is \"%s\"; it must be a whole number from 1 to %ld", name, text, most);
  return (CeedInt)count;
}

static double ParseFraction(const char *name, const char *text) {
  char        *end;
  const double fraction = strtod(text, &end);

  if (*end || !(fraction > 0 && fraction < 1)) Quit("%s is \"%s\"; it must be a number between 0 and 1", name, text);
  return fraction;
}

static const char *ValueOf(char **option) {
  if (!option[1]) Quit("%s needs a value", option[0]);
  return option[1];
}

Options ParseOptions(int argc, char **argv, const char *summary, CeedInt default_degree, CeedInt default_size) {
  const Options defaults = {.resource       = "/cpu/self",
                            .degree         = default_degree,
                            .size           = default_size,
                            .max_iterations = 10000,
                            .tolerance      = sizeof(CeedScalar) == sizeof(double) ? 1e-10 : 1e-6};
  Options       options  = defaults;

  for (char **option = &argv[1]; option < &argv[argc]; option += 2) {
    const char *name = *option;

    if (!strcmp(name, "--help")) {
      PrintHelp(argv[0], summary, &defaults);
      exit(EXIT_SUCCESS);
    }
    if (!strcmp(name, "--resource")) options.resource = ValueOf(option);
    else if (!strcmp(name, "--output")) options.output = ValueOf(option);
    else if (!strcmp(name, "--degree")) options.degree = ParseCount(name, ValueOf(option), 32);
    else if (!strcmp(name, "--size")) options.size = ParseCount(name, ValueOf(option), 1000);
    else if (!strcmp(name, "--max-iterations")) options.max_iterations = ParseCount(name, ValueOf(option), INT32_MAX);
    else if (!strcmp(name, "--tolerance")) options.tolerance = ParseFraction(name, ValueOf(option));
    else Quit("%s is not an option; --help lists them", name);
  }
  if (3 * pow(options.size * options.degree + 1, 3) > INT32_MAX) {
    Quit("--size %d with --degree %d has too many nodes for 32-bit offsets", options.size, options.degree);
  }
  return options;
}

// A resource such as /gpu/cuda:target=sm_90 gives zero for every result, which a solver would take for convergence.
void RequireComputation(Ceed ceed) {
  const char *resource;
  CeedVector  one;
  CeedScalar  square;

  CeedVectorCreate(ceed, 1, &one);
  CeedVectorSetArray(one, CEED_MEM_HOST, CEED_COPY_VALUES, &(CeedScalar){1});
  SumacVectorDot(one, one, &square);
  CeedVectorDestroy(&one);
  CeedGetResource(ceed, &resource);
  if (square == 0) Quit("%s only compiles kernels, and runs nothing; to solve, leave out target=", resource);
}

Ceed OpenResource(const Options *options) {
  Ceed ceed;

  setenv("CEED_ERROR_HANDLER", "exit", 0);
  CeedInit(options->resource, &ceed);
  // Devices compile QFunctions from source, whose paths the C compiler may have recorded relative to this folder.
  CeedAddJitSourceRoot(ceed, BUILD_FOLDER);
  RequireComputation(ceed);
  return ceed;
}
