#include "backends/cpu/steps/packed.h"

#include <math.h>

#include "backends/cpu/prefetch/streams.h"
#include "core/analysis/index_map.h"

// Consecutive components at consecutive points, in one of an input's arrays.
typedef struct {
  VectorName array;
  CeedSize   start;  // The index of the first entry in element 0.
  CeedSize   point_stride;
  Ranges     ranges;
  uint64_t   per_element;  // For the exceptions: the components that have constants.
} Block;

// Where an input's exceptions are read.
typedef struct {
  VectorName array;
  int        number;  // The evaluation's.
  CeedInt    width, num_elem;
  CeedSize   elem_bytes, comp_bytes;
  int        num_constants;
  uint8_t    components[MAX_PACKED_COMPONENTS];  // For each constant.
} Exceptions;

// Reads the block for one element, into the lane at `to`.
static void ReadLane(const Block *block, const Operands *operands, CeedInt e, CeedScalar *to) {
  const Ranges      ranges = block->ranges;
  const CeedSize    start = block->start + e * ranges.elem_stride, stride = block->point_stride;
  const void *const array = ArrayOf(operands, block->array);

  for (CeedSize c = 0, i = start; c < ranges.count; c++, i += ranges.stride - ranges.size * stride) {
    for (CeedSize q = 0; q < ranges.size; q++, i += stride, to += ranges.width) {
      *to = block->array.kind == ARRAY_FLOATS ? ((const float *)array)[i] : ((const CeedScalar *)array)[i];
    }
  }
}

// Padding repeats the last element, so that the QFunction sees only real data.
static CeedInt PaddedElement(const Batch *batch, CeedInt lane) {
  return BatchElement(batch, (CeedInt)SizeMin(lane, batch->count - 1));
}

static void ReadBlock(const Block *block, Batch *batch, CeedScalar *to) {
  const Ranges  *ranges   = &block->ranges;
  const CeedInt *elements = batch->order ? batch->order + batch->first : NULL;
  const CeedSize start    = block->start + (elements ? 0 : batch->first * ranges->elem_stride);
  const void    *array    = ArrayOf(batch->operands, block->array);

  if (block->point_stride != 1 || batch->count < ranges->width) {
    for (CeedInt l = 0; l < ranges->width; l++) ReadLane(block, batch->operands, PaddedElement(batch, l), to + l);
  } else if (block->array.kind == ARRAY_FLOATS) {
    batch->kernels->widen_ranges(ranges, elements, (const float *)array + start, to, batch->cursor);
  } else if (ranges->width > 1) {
    batch->kernels->gather_ranges(ranges, elements, (const CeedScalar *)array + start, to, batch->cursor);
  } else {
    const RowCopy copy = {ranges->count, ranges->size, .from_stride = ranges->stride, .to_stride = ranges->size};

    batch->kernels->copy_rows(&copy, (const CeedScalar *)array + start + ElementAt(elements, 0) * ranges->elem_stride,
                              to);
  }
}

static void RunBlock(const Step *step, Batch *batch) { ReadBlock(step->data, batch, StepOutput(step, batch)); }

static CeedInt CountExceptions(CeedSize num_elem, const CeedScalar *constants, CeedSize stride) {
  CeedInt count = 0;

  for (CeedSize e = 0; e < num_elem; e++) count += isnan(constants[e * stride]) != 0;
  return count;
}

// Whether so many lanes are exceptions that it is faster to transpose a component of the whole batch.
static bool ReadsAllLanes(CeedInt num_exceptions, CeedInt width) { return 4 * num_exceptions > 3 * width; }

// Reads a component at each point where its constant is NaN.
static void RunExceptions(const Step *step, Batch *batch) {
  const Block      *first     = step->data;
  const CeedInt     width     = first->ranges.width;
  const CeedScalar *constants = StepInput(step, batch);

  if (!batch->kernels->has_nan(step->outer * width, constants)) return;
  for (uint64_t rest = first->per_element; rest; rest &= rest - 1, constants += width) {
    const CeedSize c     = __builtin_ctzll(rest);
    CeedScalar    *to    = StepOutput(step, batch) + c * first->ranges.size * width;
    Block          block = *first;

    const CeedInt count = CountExceptions(width, constants, 1);

    block.start += c * block.ranges.stride;
    if (ReadsAllLanes(count, width)) {
      ReadBlock(&block, batch, to);
      continue;
    }
    for (CeedInt l = 0; count && l < width; l++) {
      if (isnan(constants[l])) ReadLane(&block, batch->operands, PaddedElement(batch, l), to + l);
    }
  }
}

static void AddBlock(Program *program, Block block, Place out) {
  const Ranges *ranges = &block.ranges;
  Step          step   = {RunBlock, .out = out};

  if (ranges->stride == ranges->size && block.point_stride == 1)
    block.ranges.size *= ranges->count, block.ranges.count = 1;
  if (block.point_stride == 1 && (ranges->width > 1 || block.array.kind == ARRAY_FLOATS)) {
    const CeedSize lanes = program->kernels->lanes;

    step.num_prefetches =
        ranges->count * (ranges->width > 1 ? ranges->size / 4 * ranges->width / lanes : ranges->size / (4 * lanes));
  }
  step.data = ProgramKeep(program, &block, sizeof block);
  ProgramAddStep(program, step);
}

// The array from which the input is read at each point.
static VectorName PointArray(const Evaluation *eval, PointFormat format) {
  return format.is_single ? (VectorName){eval->number, .kind = ARRAY_FLOATS}
                          : (VectorName){eval->vector, .kind = ARRAY_GIVEN};
}

// The end of the components from `first` on that have its form.
static CeedInt EndOfForm(PointFormat format, CeedInt first, CeedInt num_comp) {
  CeedInt end = first + 1;

  while (end < num_comp && HasComponent(format.per_element, end) == HasComponent(format.per_element, first) &&
         HasComponent(format.weighted, end) == HasComponent(format.weighted, first)) {
    end++;
  }
  return end;
}

// The stream spans the components that have no constants, and any that lie between them.
static void AddPointStream(Program *program, const Evaluation *eval, PointFormat format) {
  CeedElemRestriction rstr  = eval->rstr;
  CeedSize            first = 0, end = rstr->num_comp;

  while (first < end && HasComponent(format.per_element, (CeedInt)first)) first++;
  while (first < end && HasComponent(format.per_element, (CeedInt)end - 1)) end--;
  if (first < end)
    AddRangeStream(program, PointArray(eval, format), first * rstr->elem_size, rstr->l_strides.elem,
                   (end - first) * rstr->elem_size);
}

// Prefetches the values of the next batch's exceptions, whose constants a stream has brought. A step takes the `inner`
// constants from number `outer` on.
static void PrefetchExceptions(const Step *step, Batch *batch) {
  const Exceptions *exceptions = step->data;
  const CeedSize    first = (CeedSize)batch->next_index * exceptions->width, count = exceptions->num_constants;
  const CeedSize    end       = SizeMin(first + exceptions->width, exceptions->num_elem);
  const CeedScalar *constants = batch->operands->packed[exceptions->number].constants;
  const char       *array     = ArrayOf(batch->operands, exceptions->array);

  if (!batch->order && !batch->kernels->has_nan((end - first) * count, constants + first * count)) return;
  for (CeedSize i = step->outer; i < step->outer + step->inner; i++) {
    const bool takes_all =
        !batch->order &&
        ReadsAllLanes(CountExceptions(end - first, constants + first * count + i, count), exceptions->width);

    for (CeedSize p = first; p < end; p++) {
      const CeedSize e = ElementAt(batch->order, p);

      if (!takes_all && !isnan(constants[e * count + i])) continue;
      const char *range = array + e * exceptions->elem_bytes + exceptions->components[i] * exceptions->comp_bytes;

      for (CeedSize byte = 0; byte < exceptions->comp_bytes; byte += CACHE_LINE) PREFETCH_LINE(range + byte);
      PREFETCH_LINE(range + exceptions->comp_bytes - 1);
    }
  }
}

// Large elements take a step for each component, since a core stalls if it asks for many lines at once.
static void AddExceptionPrefetches(Program *program, const Evaluation *eval, PointFormat format) {
  const CeedSize item_size  = format.is_single ? sizeof(float) : sizeof(CeedScalar);
  Exceptions     exceptions = {PointArray(eval, format),
                               eval->number,
                               program->width,
                               program->problem->num_elem,
                               .elem_bytes = eval->rstr->l_strides.elem * item_size,
                               .comp_bytes = eval->rstr->elem_size * item_size};

  for (CeedInt c = 0; c < MAX_PACKED_COMPONENTS; c++) {
    if (HasComponent(format.per_element, c)) exceptions.components[exceptions.num_constants++] = (uint8_t)c;
  }
  const void    *kept = ProgramKeep(program, &exceptions, sizeof exceptions);
  const CeedSize size = exceptions.comp_bytes > (CeedSize)program->tuning->prefetch.lines_at_once * CACHE_LINE
                            ? 1
                            : exceptions.num_constants;

  for (CeedSize first = 0; first < exceptions.num_constants; first += size)
    ProgramAddPrefetchStep(program, (Step){PrefetchExceptions, .outer = first, .inner = size, .data = kept});
}

Place AddPackedInput(Program *program, const Evaluation *eval) {
  const PointFormat format = FormatOf(program->problem, eval);
  const CeedSize    count  = FormatNumConstants(format);
  const VectorName  array  = {eval->number, .kind = ARRAY_CONSTANTS};

  if (RestrictionHasContiguousElements(eval->rstr)) {
    AddPointStream(program, eval, format);
    if (format.has_exceptions) AddExceptionPrefetches(program, eval, format);
  }
  if (!count) return (Place){0};
  const Place constants = ProgramAddBuffer(program, count * program->width);

  AddRangeStream(program, array, 0, count, count);
  AddBlock(program, (Block){array, .point_stride = 1, .ranges = {1, count, count, count, program->width}}, constants);
  return constants;
}

// What a component's constant is multiplied by at the points of a plane. NULL after an error.
static const CeedScalar *FactorsOf(Program *program, bool is_weighted, CeedSize first, CeedSize count) {
  CeedScalar       *factors = PROGRAM_NEW(program, count, CeedScalar);
  const CeedScalar *weights = NULL;

  if (factors && is_weighted)
    ProgramCheck(program, BasisDenseMatrix(program->problem->weights, CEED_EVAL_WEIGHT, &weights));
  for (CeedSize q = 0; factors && q < count; q++) factors[q] = weights ? weights[first + q] : 1;
  return factors;
}

void AddUnpacking(Program *program, const Evaluation *eval, Place constants, CeedInt plane, Place out) {
  const PointFormat format  = FormatOf(program->problem, eval);
  const Strides     strides = eval->rstr->l_strides;
  const CeedSize    size = eval->rstr->elem_size / program->num_planes, first = plane * size;
  const Block       first_comp = {PointArray(eval, format),
                                  first * strides.node,
                            size == 1 ? 1 : strides.node,
                                  {1, size, strides.comp, strides.elem, program->width},
                                  format.per_element};
  Place             next       = constants;

  for (CeedInt c = 0, end; c < eval->rstr->num_comp; c = end) {
    const Place to    = Shifted(out, c * program->row_length);
    Block       block = first_comp;

    end = EndOfForm(format, c, eval->rstr->num_comp);
    if (HasComponent(format.per_element, c)) {
      ProgramAddStep(program, (Step){program->kernels->broadcast, next, to, .outer = end - c, .inner = size,
                                     .in_stride = program->width,
                                     .data      = FactorsOf(program, HasComponent(format.weighted, c), first, size)});
      next = Shifted(next, (CeedSize)(end - c) * program->width);
    } else {
      block.start += c * strides.comp;
      block.ranges.count = end - c;
      AddBlock(program, block, to);
    }
  }
  if (!format.has_exceptions) return;
  ProgramAddStep(program, (Step){RunExceptions, constants, out, .outer = FormatNumConstants(format),
                                 .data = ProgramKeep(program, &first_comp, sizeof first_comp)});
}
