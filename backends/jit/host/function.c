#define _GNU_SOURCE  // For fegetexcept.
#include "backends/jit/host/function.h"

#include <fenv.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "backends/jit/host/library.h"
#include "backends/jit/host/trial.h"
#include "backends/jit/user_source.h"
#include "core/attachment.h"
#include "core/memory.h"
#include "core/source.h"

// A compiled function runs alone once it has agreed with the pointer on this many points: those of a few batches.
enum { TRIAL_POINTS = 2048 };

// Attached to a QFunction, for each size that its context has had.
typedef struct {
  Attachment            attachment;
  size_t                context_size;
  CeedQFunctionUser     compiled;
  Text                  objection;        // Why there is no compiled function.
  _Atomic(const char *) trial_objection;  // Why it is not used.
  _Atomic CeedSize      points_to_try;
} HostFunction;

static void DestroyFunction(Attachment *attachment) {
  TextFree(&((HostFunction *)attachment)->objection);
  free(attachment);
}

static HostFunction *FindFunction(CeedQFunction qf) {
  HostFunction *function = AttachmentFirst(qf, DestroyFunction);

  while (function && function->context_size != qf->context_size) function = AttachmentNext(&function->attachment);
  return function;
}

static int Run(CeedQFunction qf, void *context, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  HostFunction *function = FindFunction(qf);
  Verdict       verdict;

  if (!function->compiled || function->trial_objection) return QFunctionCallPointer(qf, context, Q, in, out);
  if (function->points_to_try <= 0) return function->compiled(context, Q, in, out);
  const int result = CallOnTrial(qf, function->compiled, context, Q, in, out, &verdict);

  if (verdict.objection) function->trial_objection = verdict.objection;
  if (verdict.is_evidence) function->points_to_try -= Q;
  return result;
}

static bool TrapsExceptions(void) {
#ifdef __GLIBC__
  return fegetexcept() > 0;
#else
  return false;
#endif
}

// Vectorised code computes both sides of a branch, and so may divide by zero where the pointer does not.
static int Build(CeedQFunction qf, HostFunction *function) {
  const QFunctionSource *source    = &qf->source;
  Text                  *objection = &function->objection;
  bool                   is_found  = true;

  if (source->kind == SOURCE_FILE) CEED_CALL(SourceFileExists(CeedOf(qf), source->file, &is_found));
  if (source->kind == SOURCE_NONE) TextAppend(objection, "it has no source");
  else if (!is_found) TextAppend(objection, "%s is not found; CeedAddJitSourceRoot adds a folder", source->file);
  else if (!IsFunctionName(source->function)) TextAppend(objection, "\"%s\" is no function's name", source->function);
  else if (qf->user && TrapsExceptions()) TextAppend(objection, "the program traps floating-point exceptions");
  else return BuildHostFunction(qf, &function->compiled, objection);
  return TextCheck(CeedOf(qf), objection);
}

// A derivative's code always has variables of its own, so those of its source are looked for in the residual's.
static int CheckVariablesOfRoot(CeedQFunction qf) {
  const CeedQFunction root      = QFunctionRoot(qf);
  Text                objection = {0};
  CeedQFunctionUser   unused;
  int                 err = CEED_ERROR_SUCCESS;

  if (!qf->source.has_duals || !root->user || root->source.kind != SOURCE_FILE) return err;
  CEED_TRY(BuildHostFunction(root, &unused, &objection));
  CEED_ENSURE(CeedOf(qf), strcmp(TextString(&objection), VARIABLES_OBJECTION), CEED_ERROR_BACKEND,
              "QFunction \"%s\" cannot be differentiated, since " VARIABLES_OBJECTION "; put that in its context",
              QFunctionName(root));
done:
  TextFree(&objection);
  return err;
}

static int CreateFunction(CeedQFunction qf) {
  const Ceed ceed = CeedOf(qf);
  const bool may_fall_back =
      qf->user && (qf->source.kind == SOURCE_NONE || !ceed->options[OPTION_JIT_ERROR_ON_FAILURE].flag);
  HostFunction *function;
  int           err;

  CEED_CALL(CEED_NEW(ceed, 1, &function));
  function->context_size  = qf->context_size;
  function->points_to_try = qf->user ? TRIAL_POINTS : 0;
  CEED_TRY(Build(qf, function));
  CEED_ENSURE(ceed, function->compiled || may_fall_back, CEED_ERROR_BACKEND,
              "%sQFunction \"%s\" must be compiled, as %s, but %s",
              strstr(TextString(&function->objection), "error") ? QFunctionRules(qf) : "", QFunctionName(qf),
              qf->user ? "JitErrorOnFailure is set" : "it has no pointer", TextString(&function->objection));
  CEED_TRY(CheckVariablesOfRoot(qf));
  AttachmentPublish(qf, &function->attachment, DestroyFunction);
  qf->runner = Run;
  function   = NULL;
done:
  if (function) DestroyFunction(&function->attachment);
  return err;
}

// A derived QFunction with an adapter has no code of its own on the host: the adapter calls its parent.
static CeedQFunction OwnerOfCode(CeedQFunction qf) {
  while (qf->adapter && qf->source.parent) qf = qf->source.parent;
  return qf;
}

int PrepareHostFunction(CeedQFunction qf) {
  qf                  = OwnerOfCode(qf);
  const bool compiles = CeedOf(qf)->resource->compiles_qfunctions;

  CEED_REQUIRE(CeedOf(qf), qf->user || qf->source.kind == SOURCE_TEXT || (compiles && qf->source.kind != SOURCE_NONE),
               CEED_ERROR_BACKEND,
               "QFunction \"%s\" was created with a NULL function; running it on the host needs one",
               QFunctionName(qf));
  return (compiles || !qf->user) && !FindFunction(qf) ? CreateFunction(qf) : CEED_ERROR_SUCCESS;
}

void DescribeHostFunction(CeedQFunction qf, Text *description) {
  const HostFunction *function = FindFunction(OwnerOfCode(qf));

  if (!function) return;
  const char *objection = function->compiled ? function->trial_objection : TextString(&function->objection);

  if (objection) TextAppend(description, "QFunction: its pointer, because %s\n", objection);
  else
    TextAppend(description, "QFunction: compiled for this processor%s\n",
               function->points_to_try > 0 ? ", and still compared with its pointer" : "");
}
