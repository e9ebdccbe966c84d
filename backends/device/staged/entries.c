#include "backends/device/staged/entries.h"

#include "core/analysis/matrix_blocks.h"

// The counts of SIDE_PARAMETERS and FORM_PARAMETERS in jit-source/generic/assembly.h, with the two arguments before
// FORM_PARAMETERS.
enum { NUM_SIDE_ARGUMENTS = NUM_RESTRICTION_ARGUMENTS + 10, NUM_FORM_ARGUMENTS = 2 + 2 * NUM_SIDE_ARGUMENTS + 8 };

typedef struct {
  Argument values[NUM_FORM_ARGUMENTS + 5];
  int      count;
} Arguments;

static void Push(Arguments *arguments, const Argument *values, int count) {
  for (int i = 0; i < count; i++) arguments->values[arguments->count++] = values[i];
}

#define PUSH(arguments, ...) Push((arguments), (const Argument[]){__VA_ARGS__}, COUNT_OF(((Argument[]){__VA_ARGS__})))

ShapesKind ShapesKindOf(const Problem *problem, CeedBasis basis) {
  if (!basis) return SHAPES_IDENTITY;
  return problem->points ? SHAPES_AT_POINTS : BasisNumAxes(basis) > 1 ? SHAPES_TENSOR : SHAPES_DENSE;
}

static void PushSide(Arguments *arguments, const Problem *problem, const Field *field, Rows shapes) {
  const CeedBasis  basis       = field->basis;
  const ShapesKind kind        = ShapesKindOf(problem, basis);
  CeedSize         derivatives = 0;

  if (kind == SHAPES_AT_POINTS) {
    derivatives = RowsFrom(shapes, basis->dim * basis->P).offset;
  } else if (basis) {
    shapes      = (Rows){BasisTableOf(basis)->data, BasisTableOf(basis)->interp, 0};
    derivatives = BasisTableOf(basis)->derivative;
  }
  RestrictionArguments(field->rstr, field->rstr->orientation, arguments->values + arguments->count);
  arguments->count += NUM_RESTRICTION_ARGUMENTS;
  PUSH(arguments, IntArgument(kind), IntArgument(basis ? basis->dim : 0), IntArgument(basis ? basis->P : 0),
       IntArgument(basis && !problem->points ? basis->Q : problem->num_points), MemoryArgument(shapes.data),
       SizeArgument(shapes.offset), SizeArgument(derivatives), SizeArgument(shapes.stride),
       IntArgument(field->mode != CEED_EVAL_INTERP), IntArgument(FieldNumDirections(field)));
}

// Runs a thread for each entry of `num_rows` rows of `v`.
static int Launch(const Form *form, GenericKernel kernel, CeedSize num_rows, CeedSize row_length,
                  const Argument *options, int num_options, Rows v) {
  const Problem *problem   = form->problem;
  const void    *starts    = problem->points ? problem->points->arrays->offsets.sides[CEED_MEM_DEVICE].data : NULL;
  const Rows     responses = RowsFrom(form->responses, form->out->first);
  Arguments      arguments = {0};

  PUSH(&arguments, SizeArgument(num_rows * row_length), SizeArgument(row_length));
  PushSide(&arguments, problem, form->in, form->in_shapes);
  PushSide(&arguments, problem, form->out, form->out_shapes);
  PUSH(&arguments, IntArgument(form->chunk.first), IntArgument(problem->num_points),
       IntArgument(problem->points != NULL), MemoryArgument(starts), ROWS_ARGUMENTS(responses),
       SizeArgument(problem->out.size));
  Push(&arguments, options, num_options);
  PUSH(&arguments, ROWS_ARGUMENTS(v));
  return GenericLaunch(problem->ceed, kernel, num_rows * row_length, arguments.values, arguments.count);
}

CeedInt NumBlockRows(const Problem *problem, const Field *field) {
  return field->rstr->num_comp * (problem->action == ACTION_POINT_BLOCK ? field->rstr->num_comp : 1);
}

int FormAddBlocks(const Form *form, Rows blocks) {
  const CeedInt  num_rows  = NumBlockRows(form->problem, form->out);
  const Argument options[] = {IntArgument(form->in_comp), IntArgument(num_rows / form->out->rstr->num_comp)};

  return Launch(form, KERNEL_BLOCK_ENTRIES, num_rows, (CeedSize)form->chunk.count * RestrictionWidth(form->out->rstr),
                options, COUNT_OF(options), blocks);
}

int ScatterBlocks(const Problem *problem, Chunk chunk, const Field *field, Rows blocks, const Operands *operands) {
  const ScatterKind kind = problem->action == ACTION_POINT_BLOCK ? SCATTER_POINT_BLOCKS : SCATTER_DIAGONAL;

  return RestrictionScatter(problem->ceed, field->rstr, chunk, kind, blocks, operands->result.data);
}

int FormWriteMatrices(const Form *form, const Operands *operands) {
  const Problem *problem = form->problem;
  const Field   *in = form->in, *out = form->out;
  const CeedSize comp_length = (CeedSize)out->rstr->num_comp * out->rstr->elem_size * in->rstr->elem_size;
  const CeedSize start       = operands->result_offset +
                         MatrixBlockStart(&problem->in, &problem->out, problem->num_elem, in->group, out->group) +
                         form->in_comp * comp_length;
  const Rows     matrices = {operands->result.data, start, in->rstr->num_comp * comp_length};
  const Argument add      = IntArgument(in != problem->in.groups[in->group].first_field ||
                                        out != problem->out.groups[out->group].first_field);

  return Launch(form, KERNEL_MATRIX_ENTRIES, form->chunk.count, comp_length, &add, 1,
                RowsFrom(matrices, form->chunk.first));
}
