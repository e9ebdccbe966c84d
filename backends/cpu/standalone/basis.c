#include "backends/cpu/standalone/basis.h"

#include "backends/cpu/cpu.h"
#include "backends/cpu/program/shape.h"
#include "backends/cpu/standalone/workspace.h"
#include "backends/cpu/steps/points.h"
#include "backends/ref/basis.h"

// The caller's arrays are [direction][component][node or point][element], as a batch's are. So the steps of a batch
// with all the elements of a call work in place, and other batches copy a component of a few elements at a time.
struct BasisProgram {
  Program               program;
  const BasisWorkspace *workspace;
  CeedInt               num_comp;       // The components in a batch.
  int                   input, output;  // The buffers that stand for the caller's arrays; 0 where a step copies.

  // The program's steps as the last call ran them, with its width and the places of its arrays.
  Step    *steps;
  CeedInt  width;
  CeedSize input_offset, output_offset;
};

// The rows of a batch with all the elements are adjacent. An input's spare lanes get zeros.
static RowCopy RowsOfBatch(const BasisProgram *kept, const Batch *batch, CeedSize num_rows, bool is_input) {
  const CeedSize num_elem = kept->workspace->application->num_elem, width = kept->width;
  const bool     add = !is_input && kept->workspace->application->add;

  if (num_elem == width) return (RowCopy){1, num_rows * width, .add = add};
  if (is_input) return (RowCopy){num_rows, batch->count, width > 1 ? width : 0, num_elem, width, false};
  return (RowCopy){num_rows, batch->count, 0, width, num_elem, add};
}

// A copying step moves `outer` directions of `inner` nodes or points, from component `index` of the batch on.
static void CopyBatch(const Step *step, const Batch *batch, bool is_input) {
  const BasisProgram     *kept        = step->data;
  const BasisApplication *application = kept->workspace->application;
  const CeedSize          num_elem = application->num_elem, width = kept->width;
  const CeedSize          num_rows = kept->num_comp * step->inner;
  const RowCopy           copy     = RowsOfBatch(kept, batch, num_rows, is_input);

  for (CeedSize d = 0; d < step->outer; d++) {
    const CeedSize start = (d * application->basis->num_comp + batch->index) * step->inner * num_elem + batch->first;

    if (is_input)
      batch->kernels->copy_rows(&copy, application->u + start, StepOutput(step, batch) + d * num_rows * width);
    else batch->kernels->copy_rows(&copy, StepInput(step, batch) + d * num_rows * width, application->v + start);
  }
}

static void CopyIn(const Step *step, Batch *batch) { CopyBatch(step, batch, true); }
static void CopyOut(const Step *step, Batch *batch) { CopyBatch(step, batch, false); }

// The step that copies the values at the nodes, or at the points. An array that is used in place gets no room.
static Step CopyStep(BasisProgram *kept, const BasisApplication *application, bool is_input, bool is_in_place) {
  CeedBasis      basis    = application->basis;
  const bool     at_nodes = is_input == (application->t_mode == CEED_NOTRANSPOSE);
  const CeedSize outer    = at_nodes ? 1 : BasisNumDirections(basis, application->mode);
  const CeedSize inner    = at_nodes ? basis->num_nodes : basis->num_points;
  const Place    place =
      ProgramAddBuffer(&kept->program, is_in_place ? 0 : outer * inner * kept->num_comp * kept->program.width);

  if (is_in_place) *(is_input ? &kept->input : &kept->output) = place.buffer;
  return (Step){is_input ? CopyIn : CopyOut, place, place, outer, inner, .data = kept};
}

// Whether the contractions that reach the end of the input stop there. They read past a row that is shorter than a
// vector, unless it is a single value, which they broadcast.
static bool ReadsExactly(const Program *program, const FactoredBasis *basis, bool is_forward) {
  if (!is_forward && basis->num_axes > 1 && !basis->is_tensor) return program->width >= program->kernels->lanes;
  const CeedSize row = program->width * SizeOfAxes(basis->Q, 0, is_forward ? 0 : basis->num_axes - 1);

  return row >= program->kernels->lanes || (row == 1 && !basis->is_collocated);
}

// Kernels overwrite their results, so an output is in place only if it is not added to.
static void AddSteps(BasisProgram *kept, const BasisApplication *application, bool is_whole) {
  CeedBasis  basis      = application->basis;
  Program   *program    = &kept->program;
  const bool is_forward = application->t_mode == CEED_NOTRANSPOSE, is_values = application->mode == CEED_EVAL_INTERP;
  const bool is_identity = is_values && basis->is_collocated;
  const bool in_place    = is_whole && !is_identity;
  const Step first =
      CopyStep(kept, application, true, in_place && ReadsExactly(program, FactoredBasisOf(basis), is_forward));
  Step last = CopyStep(kept, application, false, in_place && !application->add);

  if (is_identity) last.in = last.out = first.out;
  const Place points = is_forward ? last.in : first.out, none = {0};

  if (!kept->input) ProgramAddStep(program, first);
  AddBasisComponents(program, basis, kept->num_comp, is_values ? points : none, is_values ? none : points,
                     application->t_mode, is_forward ? first.out : last.in);
  if (!kept->output) ProgramAddStep(program, last);
}

// Finds the running call's program, or builds it. One program is scaled to serve all counts from MAX_WHOLE_WIDTH on.
static int FindProgram(BasisWorkspace *workspace, bool is_whole, BasisProgram **found) {
  const BasisApplication *application = workspace->application;
  CeedBasis               basis       = application->basis;
  const Cpu              *cpu         = CpuOf(CeedOf(basis));
  const CeedInt           whole_width = is_whole ? CeedIntMin(application->num_elem, MAX_WHOLE_WIDTH) : 0;
  BasisProgram          **slot        = BasisWorkspaceSlot(workspace, whole_width);
  Program                *program;

  *found = *slot;
  if (*found) return CEED_ERROR_SUCCESS;
  const CeedInt width = is_whole ? whole_width : ChooseBasisWidth(basis, cpu->kernels, &cpu->tuning.batch);

  CEED_CALL(BasisWorkspaceAddProgram(workspace, sizeof(BasisProgram), width, &program));
  BasisProgram *kept = (BasisProgram *)program;

  kept->workspace = workspace;
  kept->num_comp  = is_whole ? application->basis->num_comp : 1;
  AddSteps(kept, application, is_whole);
  CEED_CALL(ProgramFinish(program));
  kept->steps = PROGRAM_NEW(program, program->num_steps, Step);
  CEED_CALL(program->err);
  *found = *slot = kept;
  return CEED_ERROR_SUCCESS;
}

// A length that is in proportion to the width, for batches of `width`.
static CeedSize Scaled(const BasisProgram *kept, CeedInt width, CeedSize length) {
  return length / kept->program.width * width;
}

// How many times as far apart as the program's the buffers are, in batches of `width`.
static CeedSize Spacing(const BasisProgram *kept, CeedInt width) {
  return width == kept->program.width ? 1 : DivideUp(width, kept->program.width);
}

// Places in the caller's arrays count from the start of the array.
static CeedSize ScaledOffset(const BasisProgram *kept, CeedInt width, Place place) {
  const CeedSize start      = kept->program.buffers[place.buffer].offset;
  const bool     is_callers = place.buffer == kept->input || place.buffer == kept->output;

  return (is_callers ? 0 : Spacing(kept, width) * start) + Scaled(kept, width, place.offset - start);
}

static void ScaleSteps(BasisProgram *kept, CeedInt width) {
  for (int s = 0; s < kept->program.num_steps; s++) {
    Step *step = &kept->steps[s];

    *step            = kept->program.steps[s];
    step->in.offset  = ScaledOffset(kept, width, step->in);
    step->out.offset = ScaledOffset(kept, width, step->out);
    if (step->data == kept) continue;  // The step is a copy, and not a contraction.
    step->inner      = Scaled(kept, width, step->inner);
    step->in_stride  = Scaled(kept, width, step->in_stride);
    step->out_stride = Scaled(kept, width, step->out_stride);
  }
  kept->width        = width;
  kept->input_offset = kept->output_offset = 0;
}

// Steps find all their arrays from the scratch memory.
static CeedSize OffsetOf(const BasisProgram *kept, const CeedScalar *array) {
  return (CeedSize)((uintptr_t)array - (uintptr_t)kept->workspace->scratch) / (CeedSize)sizeof(CeedScalar);
}

// Points the steps at the running call's arrays.
static void AimSteps(BasisProgram *kept) {
  const CeedSize input  = OffsetOf(kept, kept->workspace->application->u);
  const CeedSize output = OffsetOf(kept, kept->workspace->application->v);

  for (Step *step = kept->steps; step < kept->steps + kept->program.num_steps; step++) {
    if (step->in.buffer == kept->input) step->in.offset += input - kept->input_offset;
    if (step->in.buffer == kept->output) step->in.offset += output - kept->output_offset;
    if (step->out.buffer == kept->output) step->out.offset += output - kept->output_offset;
  }
  kept->input_offset  = input;
  kept->output_offset = output;
}

static int ApplyAtQuadraturePoints(BasisWorkspace *workspace) {
  CeedBasis     basis    = workspace->application->basis;
  const CeedInt num_elem = workspace->application->num_elem;

  if (!workspace->max_whole) {
    CEED_CALL(FactorBasis(basis));
    workspace->max_whole = MostInOneBatch(basis, &CpuOf(CeedOf(basis))->tuning.batch);
  }
  const bool    is_whole = num_elem <= workspace->max_whole;
  Batch        *batch    = &workspace->batch;
  BasisProgram *kept;

  CEED_CALL(FindProgram(workspace, is_whole, &kept));
  const CeedInt width = is_whole ? num_elem : kept->program.width;

  CEED_CALL(BasisWorkspaceReserve(workspace, Spacing(kept, width) * kept->program.scratch_size));
  if (width != kept->width) ScaleSteps(kept, width);
  AimSteps(kept);
  for (batch->index = 0; batch->index < basis->num_comp; batch->index += kept->num_comp) {
    for (CeedSize e = 0; e < num_elem; e += width) {
      batch->first = (CeedInt)e;
      batch->count = (CeedInt)SizeMin(width, num_elem - e);
      for (const Step *step = kept->steps; step < kept->steps + kept->program.num_steps; step++) step->run(step, batch);
    }
  }
  return CEED_ERROR_SUCCESS;
}

// The kernels work on the caller's arrays, and scratch memory holds only their work space and their table.
static int ApplyAtPoints(BasisWorkspace *workspace) {
  const BasisApplication *application = workspace->application;
  CeedBasis               basis       = application->basis;
  const Cpu              *cpu         = CpuOf(CeedOf(basis));
  const PointKernels     *kernels     = cpu->kernels->find_point_kernels(basis);
  const bool              is_forward  = application->t_mode == CEED_NOTRANSPOSE;
  const int               order       = application->mode == CEED_EVAL_GRAD;
  const CeedSize          count = application->max_points, most = cpu->tuning.batch.max_points,
                 work_size = PointsWorkSize(basis, cpu->kernels);
  CeedScalar *u = (CeedScalar *)application->u, *values = is_forward ? application->v : u;

  CEED_CALL(BasisWorkspaceReserve(workspace, work_size + ShapeTableSize(basis, 1, most + cpu->kernels->lanes)));
  PointsTask task = {.num_comp    = basis->num_comp,
                     .comp_stride = count,
                     is_forward ? u : application->v,
                     workspace->scratch,
                     application->add};

  for (CeedSize first = 0; first < count; first += most, task.add = true) {
    const Shapes shapes = {basis->dim, basis->P, order, SizeMin(most, count - first), workspace->scratch + work_size};

    for (CeedInt d = 0; d < (order ? basis->dim : 1); d++)
      task.rows[order + d] = values + count * d * basis->num_comp + first;
    kernels->tabulate(&shapes, basis, application->coordinates + first, count);
    (is_forward ? kernels->evaluate : kernels->integrate)[order](&shapes, &task);
  }
  return CEED_ERROR_SUCCESS;
}

// Each axis multiplies out the weights of the faster ones, in place and so from the back.
static void WriteWeights(CeedBasis basis, CeedSize num_elem, CeedScalar *v) {
  CeedSize size = num_elem;

  for (CeedSize e = 0; e < num_elem; e++) v[e] = 1;
  for (int axis = 0; axis < BasisNumAxes(basis); axis++, size *= basis->Q) {
    for (CeedSize q = basis->Q - 1; q >= 0; q--) {
      const CeedScalar weight = basis->q_weight[q];

      for (CeedSize i = 0; i < size; i++) v[q * size + i] = weight * v[i];
    }
  }
}

int CpuApplyBasis(const BasisApplication *application) {
  BasisWorkspace *workspace;

  if (application->mode == CEED_EVAL_WEIGHT) {
    WriteWeights(application->basis, application->num_elem, application->v);
    return CEED_ERROR_SUCCESS;
  }
  if (BasisNumAxes(application->basis) > MAX_AXES) return RefApplyBasis(application);
  CEED_CALL(BasisWorkspaceTake(application, &workspace));
  const int err = application->num_points ? ApplyAtPoints(workspace) : ApplyAtQuadraturePoints(workspace);

  BasisWorkspaceReturn(workspace);
  return err;
}
