// What a basis keeps for the calls that apply it by itself: programs, and scratch memory that they share. A call has a
// workspace to itself, so a basis has as many as threads have used it at once.
#pragma once

#include <stdatomic.h>

#include "backends/cpu/program/program.h"
#include "core/backend.h"

// A call with up to this many elements that is one batch has a program for its count. No wider batch has kernels of its
// own.
enum { MAX_WHOLE_WIDTH = 128 };

typedef struct BasisProgram BasisProgram;

typedef struct {
  Attachment              attachment;
  atomic_bool             is_busy;
  const BasisApplication *application;  // The running call.
  CeedSize                max_whole;    // The most elements that go as one batch; zero until the basis is factored.
  Problem                 problem;
  Batch                   batch;
  CeedScalar             *scratch;
  CeedSize                scratch_size;
  Program               **programs;
  int                     num_programs;
  // [values or derivative][forward, transposed or added][the width for a call that is one batch, or 0 for any other]
  BasisProgram *slots[2][3][MAX_WHOLE_WIDTH + 1];
} BasisWorkspace;

// Finds or makes an idle workspace of the call's basis. After a success, the caller must return it.
int BasisWorkspaceTake(const BasisApplication *application, BasisWorkspace **workspace);

static inline void BasisWorkspaceReturn(BasisWorkspace *workspace) {
  atomic_store_explicit(&workspace->is_busy, false, memory_order_release);
}

// Where the workspace keeps the running call's program.
static inline BasisProgram **BasisWorkspaceSlot(BasisWorkspace *workspace, CeedInt whole_width) {
  const BasisApplication *call = workspace->application;

  return &workspace->slots[call->mode != CEED_EVAL_INTERP][(call->t_mode == CEED_TRANSPOSE) + call->add][whole_width];
}

// Adds an empty program for batches of `width`, as the first member of `bytes` zeroed bytes.
int BasisWorkspaceAddProgram(BasisWorkspace *workspace, size_t bytes, CeedInt width, Program **program);

// Makes the scratch memory at least this large.
int BasisWorkspaceReserve(BasisWorkspace *workspace, CeedSize size);
