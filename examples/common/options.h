// The command line that the examples share.
#pragma once

#include <ceed.h>

typedef struct {
  const char *resource;
  const char *output;  // The path of a VTK file, or NULL.
  CeedInt     degree, size, max_iterations;
  double      tolerance;
} Options;

// Ends the program after --help, or with a message if an option is wrong.
Options ParseOptions(int argc, char **argv, const char *summary, CeedInt default_degree, CeedInt default_size);

// Ends the program with a message if the resource only compiles.
void RequireComputation(Ceed ceed);

// Opens the chosen resource. An error in the library ends the program with a message, so no call needs a check.
Ceed OpenResource(const Options *options);
