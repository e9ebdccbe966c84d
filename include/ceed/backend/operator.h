/// @file
/// The state and structure of QFunctions, their contexts, and operators.
#ifndef CEED_BACKEND_OPERATOR_H
#define CEED_BACKEND_OPERATOR_H

#include "../ceed.h"

/// @name QFunctions
/// Strings are lent for the life of the QFunction.
/// @{

/// Adds a reference.
CEED_EXTERN int CeedQFunctionReference(CeedQFunction qf);

/// Gives the `vec_length` that the QFunction was created with.
CEED_EXTERN int CeedQFunctionGetVectorLength(CeedQFunction qf, CeedInt *vec_length);

/// Gives the numbers of inputs and outputs. Either output may be NULL.
CEED_EXTERN int CeedQFunctionGetNumArgs(CeedQFunction qf, CeedInt *num_input_fields, CeedInt *num_output_fields);

/// Lends the gallery name, or else the kernel name.
CEED_EXTERN int CeedQFunctionGetName(CeedQFunction qf, const char **name);

/// Lends the name of the function in its source file.
CEED_EXTERN int CeedQFunctionGetKernelName(CeedQFunction qf, const char **kernel_name);

/// Finds the source file and lends its path, or gives NULL if the QFunction has no source.
/// The gallery's sources are built into the library, so their paths are only names.
CEED_EXTERN int CeedQFunctionGetSourcePath(CeedQFunction qf, const char **source_path);

/// Gives the host function.
CEED_EXTERN int CeedQFunctionGetUserFunction(CeedQFunction qf, CeedQFunctionUser *f);

/// Gives a new reference to the attached context, or NULL.
CEED_EXTERN int CeedQFunctionGetContext(CeedQFunction qf, CeedQFunctionContext *ctx);

/// Lends the context's data, writable if the QFunction may write it, or gives NULL without a context.
CEED_EXTERN int CeedQFunctionGetContextData(CeedQFunction qf, CeedMemType mem_type, void *data);

/// Ends the loan of CeedQFunctionGetContextData().
CEED_EXTERN int CeedQFunctionRestoreContextData(CeedQFunction qf, void *data);

/// Says whether the QFunction came from CeedQFunctionCreateIdentity().
CEED_EXTERN int CeedQFunctionIsIdentity(CeedQFunction qf, bool *is_identity);

/// Gives the flag of CeedQFunctionSetContextWritable().
CEED_EXTERN int CeedQFunctionIsContextWritable(CeedQFunction qf, bool *is_writable);

/// Says whether the fields are fixed.
CEED_EXTERN int CeedQFunctionIsImmutable(CeedQFunction qf, bool *is_immutable);

/// Gives the floating-point operations for each point, or -1 if none were recorded.
CEED_EXTERN int CeedQFunctionGetFlopsEstimate(CeedQFunction qf, CeedSize *flops);

/// @}

/// @name QFunction contexts
/// @{

/// Adds a reference.
CEED_EXTERN int CeedQFunctionContextReference(CeedQFunctionContext ctx);

/// Gives a new reference to the Ceed that the QFunction context was made from.
CEED_EXTERN int CeedQFunctionContextGetCeed(CeedQFunctionContext ctx, Ceed *ceed);

/// Returns the Ceed that the QFunction context was made from, borrowed.
CEED_EXTERN Ceed CeedQFunctionContextReturnCeed(CeedQFunctionContext ctx);

/// Says whether either side holds data.
CEED_EXTERN int CeedQFunctionContextHasValidData(CeedQFunctionContext ctx, bool *has_valid_data);

/// Says whether that side's storage was lent with CEED_USE_POINTER.
CEED_EXTERN int CeedQFunctionContextHasBorrowedDataOfType(CeedQFunctionContext ctx, CeedMemType mem_type,
                                                          bool *has_borrowed_data_of_type);

/// Gives a counter that grows with each change of the data, and is odd while a writer holds it.
CEED_EXTERN int CeedQFunctionContextGetState(CeedQFunctionContext ctx, uint64_t *state);

/// Gives the destroy callback and its memory type. Either output may be NULL.
CEED_EXTERN int CeedQFunctionContextGetDataDestroy(CeedQFunctionContext ctx, CeedMemType *f_mem_type,
                                                   CeedQFunctionContextDataDestroyUser *f);

/// Lends the label of a registered field, or gives NULL.
CEED_EXTERN int CeedQFunctionContextGetFieldLabel(CeedQFunctionContext ctx, const char *field_name,
                                                  CeedContextFieldLabel *field_label);

/// Writes a field, whose type must be `field_type`. Writing the values that it already has changes nothing.
CEED_EXTERN int CeedQFunctionContextSetGeneric(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                               CeedContextFieldType field_type, void *value);

/// Lends the values of a field, whose type must be `field_type`. `value` is the address of the caller's pointer.
CEED_EXTERN int CeedQFunctionContextGetGenericRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                   CeedContextFieldType field_type, size_t *num_values, void *value);

/// Ends the loan of a field's values.
CEED_EXTERN int CeedQFunctionContextRestoreGenericRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                       CeedContextFieldType field_type, void *value);

/// Writes a `double` field.
CEED_EXTERN int CeedQFunctionContextSetDouble(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                              double *values);

/// Lends the values of a `double` field.
CEED_EXTERN int CeedQFunctionContextGetDoubleRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                  size_t *num_values, const double **values);

/// Ends the loan of a `double` field.
CEED_EXTERN int CeedQFunctionContextRestoreDoubleRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                      const double **values);

/// Writes an `int32_t` field.
CEED_EXTERN int CeedQFunctionContextSetInt32(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                             int32_t *values);

/// Lends the values of an `int32_t` field.
CEED_EXTERN int CeedQFunctionContextGetInt32Read(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                 size_t *num_values, const int32_t **values);

/// Ends the loan of an `int32_t` field.
CEED_EXTERN int CeedQFunctionContextRestoreInt32Read(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                     const int32_t **values);

/// Writes a `bool` field.
CEED_EXTERN int CeedQFunctionContextSetBoolean(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                               bool *values);

/// Lends the values of a `bool` field.
CEED_EXTERN int CeedQFunctionContextGetBooleanRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                   size_t *num_values, const bool **values);

/// Ends the loan of a `bool` field.
CEED_EXTERN int CeedQFunctionContextRestoreBooleanRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                       const bool **values);

/// @}

/// @name Operators
/// @{

/// The active fields of an operator, grouped by basis and restriction.
typedef struct CeedOperatorAssemblyData_private *CeedOperatorAssemblyData;

/// Adds a reference.
CEED_EXTERN int CeedOperatorReference(CeedOperator op);

/// Says whether the operator is a sum of others.
CEED_EXTERN int CeedOperatorIsComposite(CeedOperator op, bool *is_composite);

/// Says whether the fields are fixed.
CEED_EXTERN int CeedOperatorIsImmutable(CeedOperator op, bool *is_immutable);

/// Says whether the backend has prepared the operator, as it does at first use.
CEED_EXTERN int CeedOperatorIsSetupDone(CeedOperator op, bool *is_setup_done);

/// Says whether every basis is a tensor basis.
CEED_EXTERN int CeedOperatorHasTensorBases(CeedOperator op, bool *has_tensor_bases);

/// Gives the number of fields set so far.
CEED_EXTERN int CeedOperatorGetNumArgs(CeedOperator op, CeedInt *num_args);

/// Gives a new reference to the QFunction.
CEED_EXTERN int CeedOperatorGetQFunction(CeedOperator op, CeedQFunction *qf);

/// Gives a new reference to the one basis that all active inputs use.
CEED_EXTERN int CeedOperatorGetActiveBasis(CeedOperator op, CeedBasis *active_basis);

/// Gives new references to the one basis of the active inputs, and that of the outputs. Either may be NULL.
CEED_EXTERN int CeedOperatorGetActiveBases(CeedOperator op, CeedBasis *active_input_basis,
                                           CeedBasis *active_output_basis);

/// Gives a new reference to the one restriction that all active inputs use.
CEED_EXTERN int CeedOperatorGetActiveElemRestriction(CeedOperator op, CeedElemRestriction *active_rstr);

/// Gives new references to the one restriction of the active inputs, and that of the outputs. Either may be NULL.
CEED_EXTERN int CeedOperatorGetActiveElemRestrictions(CeedOperator op, CeedElemRestriction *active_input_rstr,
                                                      CeedElemRestriction *active_output_rstr);

/// Lends the groups of active fields of an operator that is not a composite.
CEED_EXTERN int CeedOperatorGetOperatorAssemblyData(CeedOperator op, CeedOperatorAssemblyData *data);

/// Lends, for each side, the groups' bases and their dense matrices, `[point][direction][node]`. Any output may be
/// NULL.
CEED_EXTERN int CeedOperatorAssemblyDataGetBases(CeedOperatorAssemblyData data, CeedInt *num_active_bases_in,
                                                 CeedBasis **active_bases_in, const CeedScalar ***assembled_bases_in,
                                                 CeedInt *num_active_bases_out, CeedBasis **active_bases_out,
                                                 const CeedScalar ***assembled_bases_out);

/// @}

#endif
