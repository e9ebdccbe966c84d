#include "support/random_operator.h"

#include "support/random_qfunction.h"

_Static_assert(MAX_CASE_FIELDS <= MAX_RANDOM_FIELDS, "The QFunction's context must hold every field");

CeedInt FieldSize(const RandomOperator *random, const FieldCase *field) {
  const Space *space = &random->spaces[field->space];

  return field->mode == CEED_EVAL_WEIGHT ? 1 : space->spec.num_comp * SpaceNumDirections(space, field->mode);
}

static void DrawSpaces(RandomOperator *random) {
  const OperatorCase *spec = random->spec;

  random->domain = (Domain){.dim = spec->dim, .Q = spec->Q, .num_elem = spec->num_elem, .num_points = spec->Q};
  for (int s = 0; s < MAX_SPACES && spec->spaces[s].num_comp; s++, random->num_spaces++) {
    const Structure *structure = &spec->spaces[s].structure;

    if (IsTensorKind(spec->spaces[s].basis)) random->domain.num_points = IntegerPower(spec->Q, spec->dim);
    if (HasProducts(structure)) random->domain.num_points = StructureNumPoints(structure, spec->dim, spec->Q);
  }
  if (spec->max_points) {
    random->domain.num_points = spec->max_points;
    DomainScatterPoints(&random->domain, spec->in_order);
  }
  for (int s = 0; s < random->num_spaces; s++) {
    random->spaces[s] = spec->spaces[s].is_twin ? random->spaces[s - 1] : SpaceDraw(&random->domain, spec->spaces[s]);
    random->spaces[s].spec.basis = spec->spaces[s].basis;
  }
}

// Pads the active spaces of a side to one length, as the library requires.
static void MatchActiveLengths(RandomOperator *random, const OperatorSide *side) {
  for (int f = 0; f < side->num_fields; f++) {
    for (int g = 0; g < side->num_fields; g++) {
      CeedSize      *length = &random->spaces[side->fields[f].space].l_size;
      const CeedSize other  = random->spaces[side->fields[g].space].l_size;

      if (side->fields[f].role == ACTIVE_FIELD && side->fields[g].role == ACTIVE_FIELD && other > *length)
        *length = other;
    }
  }
}

static OperatorSide SideOf(const FieldCase *fields) {
  OperatorSide side = {.fields = fields};

  while (side.num_fields < MAX_CASE_FIELDS && fields[side.num_fields].role != NO_FIELD) side.num_fields++;
  return side;
}

// Backend strides differ between resources, so there the values are dealt out by element, component and node.
static CeedVector RandomVectorOn(Ceed ceed, const Space *space) {
  CeedScalar *values = RandomArray(space->l_size);

  for (CeedInt e = 0; space->spec.layout == BACKEND_STRIDES && e < space->domain->num_elem; e++) {
    for (CeedInt c = 0; c < space->spec.num_comp; c++) {
      for (CeedInt n = 0; n < space->elem_size; n++) values[SpaceIndex(space, e, c, n)] = RandomScalar();
    }
  }
  return VectorOf(ceed, space->l_size, values);
}

static const char *FieldName(const RandomOperator *random, const OperatorSide *side, int f) {
  enum { CAPACITY = 32 };
  char *name = Scratch(CAPACITY, 1);

  snprintf(name, CAPACITY, "%s %d", side == &random->in ? "input" : "output", f);
  return name;
}

static CeedQFunction CreateQFunction(Ceed ceed, RandomOperator *random) {
  MixContext          *mix = random->context = Scratch(1, sizeof *mix);
  CeedQFunction        qf;
  CeedQFunctionContext context;

  random->function   = random->spec->function ? random->spec->function : Mix;
  mix->vector_length = random->spec->vector_length ? random->spec->vector_length : 1;
  mix->num_inputs    = random->in.num_fields;
  mix->num_outputs   = random->out.num_fields;
  // Not Mix_loc, which a compiler cache may make relative to the build folder.
  const char *locator = random->spec->locator ? random->spec->locator : TESTS_FOLDER "/support/random_qfunction.h:Mix";

  CeedQFunctionCreateInterior(ceed, mix->vector_length, random->function, locator, &qf);
  for (int f = 0; f < mix->num_inputs; f++) {
    mix->input_sizes[f] = FieldSize(random, &random->in.fields[f]);
    mix->is_active[f]   = random->in.fields[f].role == ACTIVE_FIELD;
    mix->has_active_input |= mix->is_active[f];
    CeedQFunctionAddInput(qf, FieldName(random, &random->in, f), mix->input_sizes[f], random->in.fields[f].mode);
  }
  for (int f = 0; f < mix->num_outputs; f++) {
    mix->output_sizes[f] = FieldSize(random, &random->out.fields[f]);
    CeedQFunctionAddOutput(qf, FieldName(random, &random->out, f), mix->output_sizes[f], random->out.fields[f].mode);
  }
  CeedQFunctionContextCreate(ceed, &context);
  CeedQFunctionContextSetData(context, CEED_MEM_HOST, CEED_COPY_VALUES, sizeof *mix, mix);
  CeedQFunctionSetContext(qf, context);
  CeedQFunctionSetContextWritable(qf, false);
  CeedQFunctionContextDestroy(&context);
  return qf;
}

static void SetFields(Ceed ceed, RandomOperator *random, OperatorSide *side) {
  for (int f = 0; f < side->num_fields; f++) {
    const FieldCase *field = &side->fields[f];
    const Space     *space = &random->spaces[field->space];
    const char      *name  = FieldName(random, side, f);
    const int        v     = FieldVector(field);

    if (field->mode == CEED_EVAL_WEIGHT) {
      CeedOperatorSetField(random->op, name, CEED_ELEMRESTRICTION_NONE, space->basis, CEED_VECTOR_NONE);
      continue;
    }
    if (!side->vectors[v]) side->vectors[v] = RandomVectorOn(ceed, space);
    side->lengths[v] = space->l_size;
    CeedOperatorSetField(random->op, name, space->rstr, field->mode == CEED_EVAL_NONE ? CEED_BASIS_NONE : space->basis,
                         v == ACTIVE_VECTOR ? CEED_VECTOR_ACTIVE : side->vectors[v]);
  }
}

static void SetPoints(Ceed ceed, RandomOperator *random) {
  Space      points      = SpaceDraw(&random->domain, (SpaceCase){.num_comp = random->spec->dim, .layout = AT_POINTS});
  CeedVector coordinates = VectorOf(ceed, points.l_size, random->domain.coordinates);

  SpaceCreateObjects(ceed, &points);
  CeedOperatorAtPointsSetPoints(random->op, points.rstr, coordinates);
  CeedVectorDestroy(&coordinates);
  SpaceDestroy(&points);
}

RandomOperator *RandomOperatorCreate(Ceed ceed, const OperatorCase *spec) {
  RandomOperator *random = Scratch(1, sizeof *random);

  *random = (RandomOperator){.spec = spec, .in = SideOf(spec->in), .out = SideOf(spec->out)};
  DrawSpaces(random);
  // The inputs come round again, because they may share a space that the outputs have padded.
  MatchActiveLengths(random, &random->in);
  MatchActiveLengths(random, &random->out);
  MatchActiveLengths(random, &random->in);
  for (int s = 0; s < random->num_spaces; s++) SpaceCreateObjects(ceed, &random->spaces[s]);
  CeedQFunction qf = CreateQFunction(ceed, random);

  (spec->max_points ? CeedOperatorCreateAtPoints : CeedOperatorCreate)(ceed, qf, NULL, NULL, &random->op);
  CeedQFunctionDestroy(&qf);
  SetFields(ceed, random, &random->in);
  SetFields(ceed, random, &random->out);
  if (spec->max_points) SetPoints(ceed, random);
  return random;
}

void RandomOperatorDestroy(RandomOperator *random) {
  CeedOperatorDestroy(&random->op);
  for (int s = 0; s < random->num_spaces; s++) SpaceDestroy(&random->spaces[s]);
  for (int v = 0; v < NUM_VECTORS; v++) {
    CeedVectorDestroy(&random->in.vectors[v]);
    CeedVectorDestroy(&random->out.vectors[v]);
  }
}

void RandomOperatorApply(const RandomOperator *random, bool add) {
  CeedVector u = random->in.vectors[ACTIVE_VECTOR], v = random->out.vectors[ACTIVE_VECTOR];

  (add ? CeedOperatorApplyAdd : CeedOperatorApply)(random->op, u ? u : CEED_VECTOR_NONE, v ? v : CEED_VECTOR_NONE,
                                                   CEED_REQUEST_IMMEDIATE);
}
