// What a case is given, and what it fills in. Each job has a process to itself, so it frees only what is large.
#pragma once

#include "mesh.h"

typedef enum { ACTION_APPLY, ACTION_CLIENT, ACTION_DIAGONAL, ACTION_ASSEMBLE } Action;

typedef enum {
  ORDER_TOUCH,     // Nodes are numbered as the elements first meet them, as unstructured codes do.
  ORDER_LEX,       // Nodes are numbered along the axes.
  ORDER_SHUFFLED,  // Nodes are numbered by touch, and the elements are then listed in random order.
} Order;

enum { MAX_DEGREE = 31, MAX_COUNTED = 256 };

typedef struct Job Job;
struct Job {
  // The request.
  CeedInt    degree;
  double     size;    // About how many unknowns are wanted.
  Action     action;  // Only the standard operators have a choice of action and order.
  Order      order;
  Geometry   geometry;
  Ceed       ceed;
  bool       on_gpu;
  CeedVector fence;        // The timer waits for the device by taking the norm of this vector.
  double     setup_start;  // A case may move the start, to leave its mesh out of the set-up time.

  // The case's answer.
  void (*act)(Job *);         // The action that is timed.
  double (*checksum)(Job *);  // NULL stands for the checksum of v.
  void        *state;         // Whatever else those two functions need.
  CeedOperator op;
  CeedVector   u, v;
  CeedSize     unknowns;
  double       bytes;  // The size of the arrays that an action must move, or zero where that means nothing.

  // What the job's operators share: the vertices of its one mesh, and the arrays that `bytes` already counts.
  Connectivity vertices;
  CeedVector   coordinates;
  const void  *counted[MAX_COUNTED];
  int          num_counted;
};

typedef void Setup(Job *);
