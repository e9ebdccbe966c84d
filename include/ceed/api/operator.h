/// @file
/// Operators, which bind each field of a QFunction to a restriction, a basis and a vector, or sum other operators.
/// A field is *active* if its vector is CEED_VECTOR_ACTIVE, and *passive* if it has a vector of its own.
/// A composite's *sub-operators* are its direct children; its *terms* are its single operators, at any depth.
#ifndef CEED_API_OPERATOR_H
#define CEED_API_OPERATOR_H

#include "handles.h"

/// @name Creation
/// @{

/// Makes an operator whose fields are yet to be set. `dqf` and `dqfT` are never evaluated, and may be NULL.
CEED_EXTERN int CeedOperatorCreate(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT,
                                   CeedOperator *op);

/// Makes an operator that evaluates its fields at the points of CeedOperatorAtPointsSetPoints().
CEED_EXTERN int CeedOperatorCreateAtPoints(Ceed ceed, CeedQFunction qf, CeedQFunction dqf, CeedQFunction dqfT,
                                           CeedOperator *op);

/// Makes an empty sum of operators.
CEED_EXTERN int CeedOperatorCreateComposite(Ceed ceed, CeedOperator *op);

/// Binds the QFunction's field `field_name`. CEED_EVAL_NONE takes CEED_BASIS_NONE; CEED_EVAL_WEIGHT takes
/// CEED_ELEMRESTRICTION_NONE and CEED_VECTOR_NONE. Fields cannot change once the operator has been found ready.
CEED_EXTERN int CeedOperatorSetField(CeedOperator op, const char *field_name, CeedElemRestriction rstr, CeedBasis basis,
                                     CeedVector vec);

/// Sets the points: an at-points restriction with `dim` components, and reference coordinates that each apply reads.
CEED_EXTERN int CeedOperatorAtPointsSetPoints(CeedOperator op, CeedElemRestriction rstr_points,
                                              CeedVector point_coords);

/// Checks that the operator is complete. Calls that need a complete operator do this themselves.
CEED_EXTERN int CeedOperatorCheckReady(CeedOperator op);

/// Copies a name for views and CeedOperatorCompositeGetSubByName(). NULL clears it.
CEED_EXTERN int CeedOperatorSetName(CeedOperator op, const char *name);

/// Replaces the reference in `op_copy` with one to `op`.
CEED_EXTERN int CeedOperatorReferenceCopy(CeedOperator op, CeedOperator *op_copy);

/// Releases a reference.
CEED_EXTERN int CeedOperatorDestroy(CeedOperator *op);

/// @}

/// @name Applying
/// Pass CEED_VECTOR_NONE for a side with no active field.
/// @{

/// Overwrites `out` and the passive outputs. `in` and `out` must be different vectors.
CEED_EXTERN int CeedOperatorApply(CeedOperator op, CeedVector in, CeedVector out, CeedRequest *request);

/// Adds to `out` and to the passive outputs.
CEED_EXTERN int CeedOperatorApplyAdd(CeedOperator op, CeedVector in, CeedVector out, CeedRequest *request);

/// Adds to `out`, and overwrites the passive outputs.
CEED_EXTERN int CeedOperatorApplyAddActive(CeedOperator op, CeedVector in, CeedVector out, CeedRequest *request);

/// @}

/// @name Composites
/// @{

/// Appends a sub-operator, which may itself be a composite. All have the same active lengths.
CEED_EXTERN int CeedOperatorCompositeAddSub(CeedOperator composite_op, CeedOperator sub_op);

/// Gives the number of sub-operators.
CEED_EXTERN int CeedOperatorCompositeGetNumSub(CeedOperator op, CeedInt *num_suboperators);

/// Lends the array of sub-operators. Neither the array nor its handles are the caller's to destroy.
CEED_EXTERN int CeedOperatorCompositeGetSubList(CeedOperator op, CeedOperator **sub_operators);

/// Lends the first sub-operator that was given this name, or gives NULL.
CEED_EXTERN int CeedOperatorCompositeGetSubByName(CeedOperator op, const char *op_name, CeedOperator *sub_op);

/// If true, each term finishes before the next starts, so that one may read what an earlier one wrote.
CEED_EXTERN int CeedOperatorCompositeSetSequential(CeedOperator op, bool is_sequential);

/// Gives the flag of CeedOperatorCompositeSetSequential(), which is false at first.
CEED_EXTERN int CeedOperatorCompositeIsSequential(CeedOperator op, bool *is_sequential);

/// With false, a composite runs its terms in turn, and not as a CUDA graph. Other operators and backends accept either.
CEED_EXTERN int CeedOperatorSetEnableCudaGraph(CeedOperator op, bool enable_graph);

/// Overwrites `mult` with the number of terms whose active input touches each entry.
/// The `num_skip_indices` sub-operators listed in `skip_indices` are not counted.
CEED_EXTERN int CeedOperatorCompositeGetMultiplicity(CeedOperator op, CeedInt num_skip_indices, CeedInt *skip_indices,
                                                     CeedVector mult);

/// @}

/// @name Context fields
/// @{

/// Gives a new reference to the context of the operator's QFunction, or NULL.
CEED_EXTERN int CeedOperatorGetContext(CeedOperator op, CeedQFunctionContext *ctx);

/// Lends the label of a context field, or gives NULL. On a composite it stands for that field in every term that has
/// it.
CEED_EXTERN int CeedOperatorGetContextFieldLabel(CeedOperator op, const char *field_name,
                                                 CeedContextFieldLabel *field_label);

/// Writes a `double` field, and marks the assembled QFunction as out of date.
CEED_EXTERN int CeedOperatorSetContextDouble(CeedOperator op, CeedContextFieldLabel field_label, double *values);

/// Lends the values of a `double` field.
CEED_EXTERN int CeedOperatorGetContextDoubleRead(CeedOperator op, CeedContextFieldLabel field_label, size_t *num_values,
                                                 const double **values);

/// Ends the loan of a `double` field.
CEED_EXTERN int CeedOperatorRestoreContextDoubleRead(CeedOperator op, CeedContextFieldLabel field_label,
                                                     const double **values);

/// Writes an `int32_t` field, and marks the assembled QFunction as out of date.
CEED_EXTERN int CeedOperatorSetContextInt32(CeedOperator op, CeedContextFieldLabel field_label, int32_t *values);

/// Lends the values of an `int32_t` field.
CEED_EXTERN int CeedOperatorGetContextInt32Read(CeedOperator op, CeedContextFieldLabel field_label, size_t *num_values,
                                                const int32_t **values);

/// Ends the loan of an `int32_t` field.
CEED_EXTERN int CeedOperatorRestoreContextInt32Read(CeedOperator op, CeedContextFieldLabel field_label,
                                                    const int32_t **values);

/// Writes a `bool` field, and marks the assembled QFunction as out of date.
CEED_EXTERN int CeedOperatorSetContextBoolean(CeedOperator op, CeedContextFieldLabel field_label, bool *values);

/// Lends the values of a `bool` field.
CEED_EXTERN int CeedOperatorGetContextBooleanRead(CeedOperator op, CeedContextFieldLabel field_label,
                                                  size_t *num_values, const bool **values);

/// Ends the loan of a `bool` field.
CEED_EXTERN int CeedOperatorRestoreContextBooleanRead(CeedOperator op, CeedContextFieldLabel field_label,
                                                      const bool **values);

/// @}

/// @name Inspection
/// @{

/// Lends the name that was set, or else the QFunction's.
CEED_EXTERN int CeedOperatorGetName(CeedOperator op, const char **name);

/// Gives the number of elements of an operator that is not a composite.
CEED_EXTERN int CeedOperatorGetNumElements(CeedOperator op, CeedInt *num_elem);

/// Gives the number of quadrature points in each element; 0 at points.
CEED_EXTERN int CeedOperatorGetNumQuadraturePoints(CeedOperator op, CeedInt *num_qpts);

/// Gives the lengths of the active input and output, or -1 for a side with none. Either output may be NULL.
CEED_EXTERN int CeedOperatorGetActiveVectorLengths(CeedOperator op, CeedSize *input_size, CeedSize *output_size);

/// Estimates the floating-point operations of one apply, by a fixed formula that does not follow the backend's method.
CEED_EXTERN int CeedOperatorGetFlopsEstimate(CeedOperator op, CeedSize *flops);

/// Says whether the operator came from CeedOperatorCreateAtPoints().
CEED_EXTERN int CeedOperatorIsAtPoints(CeedOperator op, bool *is_at_points);

/// Gives new references to the points and their coordinates. Either output may be NULL.
CEED_EXTERN int CeedOperatorAtPointsGetPoints(CeedOperator op, CeedElemRestriction *rstr_points,
                                              CeedVector *point_coords);

/// Lends the arrays of fields, in the QFunction's order. Any output may be NULL.
CEED_EXTERN int CeedOperatorGetFields(CeedOperator op, CeedInt *num_input_fields, CeedOperatorField **input_fields,
                                      CeedInt *num_output_fields, CeedOperatorField **output_fields);

/// Lends the field of that name, or gives NULL.
CEED_EXTERN int CeedOperatorGetFieldByName(CeedOperator op, const char *field_name, CeedOperatorField *op_field);

/// Lends the field's name.
CEED_EXTERN int CeedOperatorFieldGetName(CeedOperatorField op_field, const char **field_name);

/// Gives a new reference to the field's restriction, or its sentinel.
CEED_EXTERN int CeedOperatorFieldGetElemRestriction(CeedOperatorField op_field, CeedElemRestriction *rstr);

/// Gives a new reference to the field's basis, or its sentinel.
CEED_EXTERN int CeedOperatorFieldGetBasis(CeedOperatorField op_field, CeedBasis *basis);

/// Gives a new reference to the field's vector, or its sentinel.
CEED_EXTERN int CeedOperatorFieldGetVector(CeedOperatorField op_field, CeedVector *vec);

/// Gives what the four calls above give. Any output may be NULL.
CEED_EXTERN int CeedOperatorFieldGetData(CeedOperatorField op_field, const char **field_name, CeedElemRestriction *rstr,
                                         CeedBasis *basis, CeedVector *vec);

/// Gives a new reference to the Ceed that the operator was made from.
CEED_EXTERN int CeedOperatorGetCeed(CeedOperator op, Ceed *ceed);

/// Returns the Ceed that the operator was made from, borrowed.
CEED_EXTERN Ceed CeedOperatorReturnCeed(CeedOperator op);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedOperatorSetNumViewTabs(CeedOperator op, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedOperatorGetNumViewTabs(CeedOperator op, CeedInt *num_tabs);

/// Prints the sizes and fields, for each term of a composite.
CEED_EXTERN int CeedOperatorView(CeedOperator op, FILE *stream);

/// Prints only the names of the operator and its sub-operators.
CEED_EXTERN int CeedOperatorViewTerse(CeedOperator op, FILE *stream);

/// @}

#endif
