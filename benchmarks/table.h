// The table of cases.
#pragma once

#include "job.h"

enum { MAX_USUAL = 4 };

typedef struct {
  CeedInt degree;
  double  size;
} Usual;

typedef struct {
  const char *name;
  Setup      *setup;
  CeedInt     min_degree, max_degree;  // Both are zero for a case that has no degree.
  Usual       usual[MAX_USUAL + 1];    // What is run unless the user says otherwise. A size of zero ends the list.
} Case;

// The standard operators and `stream` come first, and the survey's cases follow.
extern const Case cases[];
extern const int  num_cases;

bool IsInSurvey(const Case *c);

// The usual size at `degree` or, if that degree is not usual, at the highest one that is.
double UsualSize(const Case *c, CeedInt degree);
