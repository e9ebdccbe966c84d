/// @file
/// QFunction contexts: a block of bytes that is kept on the host and the device, as a vector's values are.
/// An output declared as `void *data` takes the address of the caller's pointer. Conflicting access gives
/// CEED_ERROR_MINOR.
#ifndef CEED_API_QFUNCTION_CONTEXT_H
#define CEED_API_QFUNCTION_CONTEXT_H

#include "handles.h"

/// Releases what a context's data refers to, and returns 0 on success.
typedef int (*CeedQFunctionContextDataDestroyUser)(void *data);

/// Makes a QFunction context with no data.
CEED_EXTERN int CeedQFunctionContextCreate(Ceed ceed, CeedQFunctionContext *ctx);

/// Replaces the reference in `ctx_copy` with one to `ctx`.
CEED_EXTERN int CeedQFunctionContextReferenceCopy(CeedQFunctionContext ctx, CeedQFunctionContext *ctx_copy);

/// Releases a reference. The last one runs the destroy callback.
CEED_EXTERN int CeedQFunctionContextDestroy(CeedQFunctionContext *ctx);

/// @name Data
/// @{

/// Makes `size` bytes at `data` the contents, after running the destroy callback on the old ones.
CEED_EXTERN int CeedQFunctionContextSetData(CeedQFunctionContext ctx, CeedMemType mem_type, CeedCopyMode copy_mode,
                                            size_t size, void *data);

/// Ends a loan made with CEED_USE_POINTER, after bringing that memory up to date. `data` may be NULL.
CEED_EXTERN int CeedQFunctionContextTakeData(CeedQFunctionContext ctx, CeedMemType mem_type, void *data);

/// Lends the data for reading and writing, until CeedQFunctionContextRestoreData().
CEED_EXTERN int CeedQFunctionContextGetData(CeedQFunctionContext ctx, CeedMemType mem_type, void *data);

/// Lends the data for reading, until CeedQFunctionContextRestoreDataRead().
CEED_EXTERN int CeedQFunctionContextGetDataRead(CeedQFunctionContext ctx, CeedMemType mem_type, void *data);

/// Ends writable access and sets the caller's pointer to NULL.
CEED_EXTERN int CeedQFunctionContextRestoreData(CeedQFunctionContext ctx, void *data);

/// Ends one read access and sets the caller's pointer to NULL.
CEED_EXTERN int CeedQFunctionContextRestoreDataRead(CeedQFunctionContext ctx, void *data);

/// Has `f` called on the data, in `f_mem_type`, whenever it is replaced or destroyed.
/// `f` may free the block itself only if that was lent with CEED_USE_POINTER.
CEED_EXTERN int CeedQFunctionContextSetDataDestroy(CeedQFunctionContext ctx, CeedMemType f_mem_type,
                                                   CeedQFunctionContextDataDestroyUser f);

/// @}

/// @name Named fields, which an operator's user can set without knowing the layout
/// @{

/// Names `num_values` of type `double` that start `field_offset` bytes into the data.
CEED_EXTERN int CeedQFunctionContextRegisterDouble(CeedQFunctionContext ctx, const char *field_name,
                                                   size_t field_offset, size_t num_values,
                                                   const char *field_description);

/// Names `num_values` of type `int32_t` that start `field_offset` bytes into the data.
CEED_EXTERN int CeedQFunctionContextRegisterInt32(CeedQFunctionContext ctx, const char *field_name, size_t field_offset,
                                                  size_t num_values, const char *field_description);

/// Names `num_values` of type `bool` that start `field_offset` bytes into the data.
CEED_EXTERN int CeedQFunctionContextRegisterBoolean(CeedQFunctionContext ctx, const char *field_name,
                                                    size_t field_offset, size_t num_values,
                                                    const char *field_description);

/// Lends the labels in the order of registration. The array is valid until the next registration.
CEED_EXTERN int CeedQFunctionContextGetAllFieldLabels(CeedQFunctionContext          ctx,
                                                      const CeedContextFieldLabel **field_labels, CeedInt *num_fields);

/// Gives what was registered for a label. Any output may be NULL.
CEED_EXTERN int CeedContextFieldLabelGetDescription(CeedContextFieldLabel label, const char **field_name,
                                                    size_t *field_offset, size_t *num_values,
                                                    const char **field_description, CeedContextFieldType *field_type);

/// @}

/// @name Inspection
/// @{

/// Gives the size of the data in bytes.
CEED_EXTERN int CeedQFunctionContextGetContextSize(CeedQFunctionContext ctx, size_t *ctx_size);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedQFunctionContextSetNumViewTabs(CeedQFunctionContext ctx, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedQFunctionContextGetNumViewTabs(CeedQFunctionContext ctx, CeedInt *num_tabs);

/// Prints the size and the named fields.
CEED_EXTERN int CeedQFunctionContextView(CeedQFunctionContext ctx, FILE *stream);

/// @}

#endif
