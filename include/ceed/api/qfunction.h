/// @file
/// QFunctions: the user's pointwise function, with its named inputs and outputs.
#ifndef CEED_API_QFUNCTION_H
#define CEED_API_QFUNCTION_H

#include "handles.h"

/// Evaluates `Q` independent points and returns 0 on success. The function must write every output entry.
/// Entry k of point q of input i is `in[i][k * Q + q]`, where `k = direction * num_comp + component`; outputs are
/// alike. `Q`, the number of calls and the order of points are the backend's choice. `ctx` is the context's data, or
/// NULL.
typedef int (*CeedQFunctionUser)(void *ctx, const CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out);

/// No QFunction, for the `dqf` and `dqfT` of an operator.
CEED_EXTERN const CeedQFunction CEED_QFUNCTION_NONE;

/// @name Creation
/// @{

/// Makes a QFunction with no fields yet. The host calls `f`, with a multiple of `vec_length` points.
/// Devices compile `source`, which is `path:name` (CEED_QFUNCTION() defines it as `name_loc`). The path is tried as
/// given and then under each root of CeedAddJitSourceRoot().
CEED_EXTERN int CeedQFunctionCreateInterior(Ceed ceed, CeedInt vec_length, CeedQFunctionUser f, const char *source,
                                            CeedQFunction *qf);

/// Makes a QFunction of the gallery, such as `MassApply` or `Poisson3DBuild`.
CEED_EXTERN int CeedQFunctionCreateInteriorByName(Ceed ceed, const char *name, CeedQFunction *qf);

/// Makes a QFunction that copies its field `input` to its field `output`, both of `size` entries.
CEED_EXTERN int CeedQFunctionCreateIdentity(Ceed ceed, CeedInt size, CeedEvalMode in_mode, CeedEvalMode out_mode,
                                            CeedQFunction *qf);

/// Succeeds without effect: the gallery needs no registration.
CEED_EXTERN int CeedQFunctionRegisterAll(void);

/// Replaces the reference in `qf_copy` with one to `qf`.
CEED_EXTERN int CeedQFunctionReferenceCopy(CeedQFunction qf, CeedQFunction *qf_copy);

/// Releases a reference.
CEED_EXTERN int CeedQFunctionDestroy(CeedQFunction *qf);

/// @}

/// @name Setup and use
/// @{

/// Appends an input with `size` entries at each point. The fields are fixed once an operator binds one of them.
CEED_EXTERN int CeedQFunctionAddInput(CeedQFunction qf, const char *field_name, CeedInt size, CeedEvalMode eval_mode);

/// Appends an output with `size` entries at each point. Names are unique across inputs and outputs.
CEED_EXTERN int CeedQFunctionAddOutput(CeedQFunction qf, const char *field_name, CeedInt size, CeedEvalMode eval_mode);

/// Attaches a context, which each apply reads afresh. NULL detaches it.
CEED_EXTERN int CeedQFunctionSetContext(CeedQFunction qf, CeedQFunctionContext ctx);

/// Says whether the function may write its context, as it may by default. Read-only contexts save transfers.
CEED_EXTERN int CeedQFunctionSetContextWritable(CeedQFunction qf, bool is_writable);

/// Records the floating-point operations for each point, for CeedOperatorGetFlopsEstimate().
CEED_EXTERN int CeedQFunctionSetUserFlopsEstimate(CeedQFunction qf, CeedSize flops);

/// Evaluates `Q` points. `u` and `v` hold one vector for each input and output, laid out as the function sees them.
CEED_EXTERN int CeedQFunctionApply(CeedQFunction qf, CeedInt Q, CeedVector *u, CeedVector *v);

/// @}

/// @name Inspection
/// @{

/// Lends the arrays of fields, and fixes them. Any output may be NULL.
CEED_EXTERN int CeedQFunctionGetFields(CeedQFunction qf, CeedInt *num_input_fields, CeedQFunctionField **input_fields,
                                       CeedInt *num_output_fields, CeedQFunctionField **output_fields);

/// Lends the field's name.
CEED_EXTERN int CeedQFunctionFieldGetName(CeedQFunctionField qf_field, const char **field_name);

/// Gives the field's entries at each point.
CEED_EXTERN int CeedQFunctionFieldGetSize(CeedQFunctionField qf_field, CeedInt *size);

/// Gives the field's evaluation mode.
CEED_EXTERN int CeedQFunctionFieldGetEvalMode(CeedQFunctionField qf_field, CeedEvalMode *eval_mode);

/// Gives the field's name, size and mode. Any output may be NULL.
CEED_EXTERN int CeedQFunctionFieldGetData(CeedQFunctionField qf_field, const char **field_name, CeedInt *size,
                                          CeedEvalMode *eval_mode);

/// Gives a new reference to the Ceed that the QFunction was made from.
CEED_EXTERN int CeedQFunctionGetCeed(CeedQFunction qf, Ceed *ceed);

/// Returns the Ceed that the QFunction was made from, borrowed.
CEED_EXTERN Ceed CeedQFunctionReturnCeed(CeedQFunction qf);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedQFunctionSetNumViewTabs(CeedQFunction qf, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedQFunctionGetNumViewTabs(CeedQFunction qf, CeedInt *num_tabs);

/// Prints the name and the fields.
CEED_EXTERN int CeedQFunctionView(CeedQFunction qf, FILE *stream);

/// @}

#endif
