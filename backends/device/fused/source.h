// The generator of a fused apply kernel. The arithmetic is in jit-source/fused/; the generator only names sizes and
// orders calls.
#pragma once

#include "backends/device/fused/plan.h"

// The parts of a kernel that differ between planners. Each planner's header in jit-source/fused/ defines Evaluation,
// ShareNodes, ReadColumn, WriteColumn and ScatterNodes.
typedef struct {
  const char *kernel_name;
  void (*emit_include)(const FusedPlan *plan, Text *source);  // Includes the planner's header.
  void (*emit_tables)(const FusedPlan *plan, Text *source);   // Optional. Tables go at file scope.
  // Declares `const Evaluation eval<number>`, which starts with `nodes<number>`.
  void (*emit_evaluation)(const FusedPlan *plan, const Evaluation *eval, Text *source);
  // Appends the stages between nodes and points, with a barrier between each two; transposed for the outputs. Returns
  // false if there are none.
  bool (*emit_stages)(const FusedPlan *plan, const FieldList *list, bool is_transposed, Text *source);
  // Optional. Appends the whole body of a kernel that has other stages than gather, contractions, points and scatter.
  void (*emit_body)(const FusedPlan *plan, Text *source);
  bool has_mix_nodes;        // The header also defines MixNodes.
  bool has_exact_occupancy;  // The planner counts the registers. Elsewhere a compiler's own choice does better.
} FusedShape;

// Declares `const Batch batch`, the elements of the block.
void EmitBatch(const FusedPlan *plan, Text *source);

// Declares `const Nodes nodes<number>`, by which threads divide an evaluation's nodes.
void EmitNodes(const FusedPlan *plan, const Evaluation *eval, Text *source);

// Writes the kernel for the plan's launch configuration.
int EmitFusedSource(const FusedPlan *plan, const FusedShape *shape, Text *source);
