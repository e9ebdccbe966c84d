#include "backends/device/fused/points/source.h"

#include "backends/device/source/qfunction.h"

static const PointsLayout *LayoutOf(const FusedPlan *plan) { return &((const PointsKernelPlan *)plan)->layout; }

static const Placement *PlacementOf(const FusedPlan *plan, const Evaluation *eval) {
  return &LayoutOf(plan)->placements[eval->number];
}

static int RestrictionOf(const FusedPlan *plan, CeedElemRestriction rstr) {
  return SignatureRestrictionNumber(&plan->signature, rstr);
}

static void EmitInclude(const FusedPlan *plan, Text *source) {
  CeedSize line = 1, box = 1;

  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const Evaluation *eval = FusedContracted(plan, i);

    line = SizeMax(line, SizeMax(eval->basis->P, NumChebyshevTerms(eval->basis)));
    box  = SizeMax(box, BoxSize(eval, PlacementOf(plan, eval)));
  }
  Emit(source, "#define MAX_LINE %td", line);
  Emit(source, "#define MAX_BOX %td", box);
  Emit(source, "#include \"jit-source/fused/points.h\"");
}

static void EmitTables(const FusedPlan *plan, Text *source) {
  for (int i = 0; i < FusedNumContracted(plan); i++) {
    const CeedBasis basis = FusedContracted(plan, i)->basis;
    const int       count = NumChebyshevTerms(basis) * basis->P;

    if (BasisNumber(plan, basis) != i) continue;
    Emit(source, "JIT_TABLE CeedScalar chebyshev%d[] = {", i);
    for (int k = 0; k < count; k++) {
      TextAppend(source, "%s", k % basis->P ? " " : "  ");
      AppendLiteral(source, basis->chebyshev[k]);
      TextAppend(source, "%s", (k + 1) % basis->P ? "," : ",\n");
    }
    Emit(source, "};");
  }
}

static void EmitEvaluation(const FusedPlan *plan, const Evaluation *eval, Text *source) {
  static const char *const sums[] = {
      [ACTION_APPLY] = "OUTPUT", [ACTION_DIAGONAL] = "DIAGONAL", [ACTION_POINT_BLOCK] = "POINT_BLOCKS"};
  const Placement *placement = PlacementOf(plan, eval);
  const CeedBasis  basis     = eval->basis;
  const Action     action    = eval == plan->out->evaluations ? plan->plan.problem->action : ACTION_APPLY;

  Emit(source,
       "const Evaluation eval%d = {/*sums=*/SUMS_%s, /*dim=*/%d, /*P=*/%d, /*num_terms=*/%d, "
       "/*chebyshev=*/chebyshev%d, /*num_comp=*/%td, /*num_nodes=*/%d, /*is_interlaced=*/%d, /*has_values=*/%d, "
       "/*has_grad=*/%d, /*rolls_planes=*/%d, /*box_rows=*/%d, /*box_planes=*/%d, /*num_modal_axes=*/%d, "
       "/*in_record=*/%d, /*shapes_in_record=*/%d, /*slot_stride=*/%d, /*s_start=*/s_memory + %d};",
       eval->number, sums[action], basis->dim, basis->P, NumChebyshevTerms(basis), BasisNumber(plan, basis),
       NumAtNode(plan, eval), basis->num_nodes, action == ACTION_POINT_BLOCK || RestrictionIsInterlaced(eval->rstr),
       eval->values != NULL, eval->derivative != NULL,
       basis->num_nodes > FusedTuningOf(plan)->points.max_unrolled_nodes, placement->box_rows, placement->box_planes,
       placement->num_modal_axes, placement->in_record, placement->shapes_in_record, placement->slot_stride,
       placement->start);
}

// The kernel's second launch only adds the carries.
static void EmitCarryLaunch(const FusedPlan *plan, Text *source) {
  Emit(source, "if (adds_carries) {");
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int n = plan->out->evaluations[i].number;

    if (!HasCarries(plan, i)) continue;
    Emit(source,
         "AddCarries(splits + (first_block + JIT_BLOCK) * SPLIT_LENGTH, first_elem, eval%d, scatter%d, carries%d);", n,
         n, n);
  }
  Emit(source, "return;");
  Emit(source, "}");
}

static void EmitDeclarations(const FusedPlan *plan, Text *source) {
  const PointsLayout *layout = LayoutOf(plan);

  if (!plan->plan.problem->is_partial) Emit(source, "const int first_elem = 0;");
  for (int i = 0; i < FusedNumContracted(plan); i++) EmitEvaluation(plan, FusedContracted(plan, i), source);
  for (int i = 0; i < plan->out->num_evaluations; i++)
    EmitScatter(source, &plan->signature, &plan->outputs[i], &plan->out->evaluations[i]);
  if (layout->rule.stores_nodes) EmitCarryLaunch(plan, source);
  Emit(source,
       "const PointBatch batch = PointBatchOfBlock(rows, first_block + JIT_BLOCK, first_elem, /*num_threads=*/%d, "
       "/*max_points=*/%d, /*num_slots=*/%d, /*record_stride=*/%d, /*s_records=*/s_memory + %d, "
       "/*s_row=*/(JIT_SHARED int *)(s_memory + %d));",
       plan->config.num_threads, layout->rule.max_points, layout->rule.num_slots, layout->record_stride,
       layout->records_start, layout->row_start);
}

static void EmitGather(const FusedPlan *plan, Text *source) {
  const int coordinates = LayoutOf(plan)->coordinates_in_record;

  if (coordinates != NOT_IN_RECORD) {
    Emit(source, "GatherRecords(batch, rstr%d, coordinates, %d);", RestrictionOf(plan, plan->plan.problem->points),
         coordinates);
  }
  FOR_EACH_WITHOUT_BASIS(eval, plan->in) {
    if (PlacementOf(plan, eval)->in_record == NOT_IN_RECORD) continue;
    Emit(source, "GatherRecords(batch, rstr%d, in%d, %d);", RestrictionOf(plan, eval->rstr), eval->vector,
         PlacementOf(plan, eval)->in_record);
  }
  FOR_EACH_WITH_BASIS(eval, plan->in) {
    Emit(source, "GatherSlots(batch, eval%d, rstr%d, in%d);", eval->number, RestrictionOf(plan, eval->rstr),
         eval->vector);
  }
  Emit(source, "FinishGather(batch);");
}

static void EmitPointInputs(const FusedPlan *plan, Text *source) {
  if (FusedNumContracted(plan)) {
    Emit(source, "CeedScalar r_x[3] = {0};");
    Emit(source, "ReadPointData(point, rstr%d, coordinates, %d, r_x);", RestrictionOf(plan, plan->plan.problem->points),
         LayoutOf(plan)->coordinates_in_record);
  }
  FOR_EACH_WITH_BASIS(eval, plan->in) {
    Emit(source, "EvaluateAtPoint(eval%d, point, r_x, r_in + %d, r_in + %d);", eval->number, FirstOf(eval->values),
         FirstOf(eval->derivative));
  }
  FOR_EACH_WITHOUT_BASIS(eval, plan->in) {
    if (eval->rstr) {
      Emit(source, "ReadPointData(point, rstr%d, in%d, %d, r_in + %d);", RestrictionOf(plan, eval->rstr), eval->vector,
           PlacementOf(plan, eval)->in_record, eval->values->first);
    } else {
      Emit(source, "r_in[%d] = 1;", eval->values->first);
    }
  }
}

static void EmitCall(const FusedPlan *plan, Text *source) {
  Emit(source, "QFunction(context, r_in, r_out);");
  FOR_EACH_WITH_BASIS(eval, plan->out) {
    Emit(source, "KeepOutputs(eval%d, point, r_out + %d, r_out + %d);", eval->number, FirstOf(eval->values),
         FirstOf(eval->derivative));
  }
  FOR_EACH_WITHOUT_BASIS(eval, plan->out) {
    Emit(source, "WritePointData(point, scatter%d, %d, r_out + %d);", eval->number, PlacementOf(plan, eval)->in_record,
         eval->values->first);
  }
}

// Appends `call(probe, <the field's directions>, <its values in array>` and `end`, for each active field.
static void EmitForActiveFields(const Evaluation *eval, const FieldList *list, const char *call, const char *array,
                                const char *end, Text *source) {
  for (const Field *field = list->fields; field < list->fields + list->num_fields; field++) {
    if (!field->is_active) continue;
    Emit(source, "%s(probe, %d, %d, %s + %d%s", call, FieldIsDerivative(field) && eval->values,
         FieldNumDirections(field), array, field->first, end);
  }
}

static void EmitProbes(const FusedPlan *plan, Text *source) {
  const Evaluation *eval     = plan->out->evaluations;
  const Group      *group    = plan->in->groups;
  const int         num_comp = eval->basis->num_comp, column_length = (int)(NumAtNode(plan, eval) / num_comp);
  const int         first = eval->values && !group->num_values, count = group->num_values + group->num_derivatives;

  Emit(source, "#pragma unroll %d", num_comp * count <= FusedTuningOf(plan)->points.max_unrolled_probes ? num_comp : 1);
  Emit(source, "for (int c = 0; c < %d; c++) {", num_comp);
  Emit(source, "CeedScalar r_terms[%d] = {0};", NumDiagonalTerms(eval) * column_length);
  Emit(source, "JIT_UNROLL for (int a = %d; a < %d; a++) {", first, first + count);
  Emit(source, "const Probe probe = {/*num_comp=*/%d, /*column_length=*/%d, c, a};", num_comp, column_length);
  EmitForActiveFields(eval, plan->in, "SetUnit", "r_in", ");", source);
  Emit(source, "QFunction(context, r_in, r_out);");
  EmitForActiveFields(eval, plan->out, "AddResponse", "r_out", ", r_terms);", source);
  Emit(source, "}");
  Emit(source, "KeepTerms(eval%d, point, c, %d, r_terms);", eval->number, column_length);
  Emit(source, "}");
}

// The shape functions go to the record as soon as its inputs have been read, which frees their registers.
static void EmitPoints(const FusedPlan *plan, Text *source) {
  Emit(source, "JIT_ROLLED");
  Emit(source, "for (int p = JIT_THREAD; p < batch.num_points; p += batch.num_threads) {");
  Emit(source, "const Point point = PointOf(batch, p);");
  Emit(source, "CeedScalar r_in[%td], r_out[%td] = {0};", SizeMax(plan->in->size, 1), SizeMax(plan->out->size, 1));
  EmitPointInputs(plan, source);
  FOR_EACH_WITH_BASIS(eval, plan->out) {
    const Placement *placement = PlacementOf(plan, eval);

    if (placement->keeps_shapes)
      Emit(source, "KeepShapes(eval%d, point, r_x, %d);", eval->number, placement->keeps_slopes);
  }
  if (plan->plan.problem->action == ACTION_APPLY) EmitCall(plan, source);
  else EmitProbes(plan, source);
  Emit(source, "}");
}

static void EmitScatters(const FusedPlan *plan, Text *source) {
  Emit(source, "JIT_BARRIER();");
  FOR_EACH_WITHOUT_BASIS(eval, plan->out) {
    const int in_record = PlacementOf(plan, eval)->in_record;

    if (in_record != NOT_IN_RECORD) Emit(source, "ScatterRecords(batch, scatter%d, %d);", eval->number, in_record);
  }
  if (!plan->out->num_with_basis) return;
  FOR_EACH_WITH_BASIS(eval, plan->out) Emit(source, "SumRuns(batch, eval%d);", eval->number);
  Emit(source, "JIT_BARRIER();");
  for (int i = 0; i < plan->out->num_with_basis; i++) {
    const int n = plan->out->evaluations[i].number;

    if (HasCarries(plan, i)) Emit(source, "ScatterSlots(batch, eval%d, scatter%d, carries%d);", n, n, n);
    else Emit(source, "ScatterSlots(batch, eval%d, scatter%d, 0);", n, n);
  }
}

static void EmitBody(const FusedPlan *plan, Text *source) {
  EmitDeclarations(plan, source);
  EmitGather(plan, source);
  EmitPoints(plan, source);
  EmitScatters(plan, source);
}

const FusedShape points_shape = {
    .kernel_name = "FusedPoints", .emit_include = EmitInclude, .emit_tables = EmitTables, .emit_body = EmitBody};
