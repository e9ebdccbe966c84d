#ifndef CEED_BACKEND_H
#define CEED_BACKEND_H

#include <limits.h>

#include "ceed.h"

#define CEED_MAX_RESOURCE_LEN 1024
#define CEED_MAX_BACKEND_PRIORITY UINT_MAX
#define CEED_ALIGN 64
#define CEED_COMPOSITE_MAX 16
#define CEED_FIELD_MAX 16
#define CEED_TAB_WIDTH 2

typedef struct CeedTensorContract_private        *CeedTensorContract;
typedef struct CeedQFunctionAssemblyData_private *CeedQFunctionAssemblyData;
typedef struct CeedOperatorAssemblyData_private  *CeedOperatorAssemblyData;

typedef enum {
  CEED_RESTRICTION_STANDARD      = 1,
  CEED_RESTRICTION_ORIENTED      = 2,
  CEED_RESTRICTION_CURL_ORIENTED = 3,
  CEED_RESTRICTION_STRIDED       = 4,
  CEED_RESTRICTION_POINTS        = 5
} CeedRestrictionType;

typedef enum { CEED_FE_SPACE_H1 = 1, CEED_FE_SPACE_HDIV = 2, CEED_FE_SPACE_HCURL = 3 } CeedFESpace;

typedef enum {
  CEED_DEBUG_COLOR_SUCCESS = 108,
  CEED_DEBUG_COLOR_WARNING = 208,
  CEED_DEBUG_COLOR_ERROR   = 196,
  CEED_DEBUG_COLOR_NONE    = 255
} CeedDebugColor;

CEED_EXTERN void CeedDebugImpl256(unsigned char color, const char *format, ...);
CEED_EXTERN bool CeedDebugFlag(Ceed ceed);
CEED_EXTERN bool CeedDebugFlagEnv(void);
CEED_EXTERN int  CeedRegister(const char *prefix, int (*init)(const char *, Ceed), unsigned int priority);
CEED_EXTERN int  CeedIsDebug(Ceed ceed, bool *is_debug);
CEED_EXTERN int  CeedGetParent(Ceed ceed, Ceed *parent);
CEED_EXTERN int  CeedReference(Ceed ceed);
CEED_EXTERN int  CeedGetWorkVector(Ceed ceed, CeedSize len, CeedVector *vec);
CEED_EXTERN int  CeedRestoreWorkVector(Ceed ceed, CeedVector *vec);
CEED_EXTERN int  CeedClearWorkVectors(Ceed ceed, CeedSize min_len);
CEED_EXTERN int  CeedGetWorkVectorMemoryUsage(Ceed ceed, CeedScalar *usage_mb);
CEED_EXTERN int  CeedGetJitSourceRoots(Ceed ceed, CeedInt *num_source_roots, const char ***jit_source_roots);
CEED_EXTERN int  CeedGetRustSourceRoots(Ceed ceed, CeedInt *num_source_roots, const char ***rust_source_roots);
CEED_EXTERN int  CeedRestoreJitSourceRoots(Ceed ceed, const char ***jit_source_roots);
CEED_EXTERN int  CeedRestoreRustSourceRoots(Ceed ceed, const char ***rust_source_roots);
CEED_EXTERN int  CeedGetJitDefines(Ceed ceed, CeedInt *num_defines, const char ***jit_defines);
CEED_EXTERN int  CeedRestoreJitDefines(Ceed ceed, const char ***jit_defines);
CEED_EXTERN int  CeedVectorHasValidArray(CeedVector vec, bool *has_valid_array);
CEED_EXTERN int  CeedVectorHasBorrowedArrayOfType(CeedVector vec, CeedMemType mem_type,
                                                  bool *has_borrowed_array_of_type);
CEED_EXTERN int  CeedVectorGetState(CeedVector vec, uint64_t *state);
CEED_EXTERN int  CeedVectorReference(CeedVector vec);
CEED_EXTERN int  CeedElemRestrictionGetType(CeedElemRestriction rstr, CeedRestrictionType *rstr_type);
CEED_EXTERN int  CeedElemRestrictionIsStrided(CeedElemRestriction rstr, bool *is_strided);
CEED_EXTERN int  CeedElemRestrictionIsAtPoints(CeedElemRestriction rstr, bool *is_points);
CEED_EXTERN int  CeedElemRestrictionAtPointsAreCompatible(CeedElemRestriction rstr_a, CeedElemRestriction rstr_b,
                                                          bool *are_compatible);
CEED_EXTERN int  CeedElemRestrictionGetStrides(CeedElemRestriction rstr, CeedInt strides[3]);
CEED_EXTERN int  CeedElemRestrictionHasBackendStrides(CeedElemRestriction rstr, bool *has_backend_strides);
CEED_EXTERN int  CeedElemRestrictionGetOffsets(CeedElemRestriction rstr, CeedMemType mem_type, const CeedInt **offsets);
CEED_EXTERN int  CeedElemRestrictionRestoreOffsets(CeedElemRestriction rstr, const CeedInt **offsets);
CEED_EXTERN int  CeedElemRestrictionGetOrientations(CeedElemRestriction rstr, CeedMemType mem_type,
                                                    const bool **orients);
CEED_EXTERN int  CeedElemRestrictionRestoreOrientations(CeedElemRestriction rstr, const bool **orients);
CEED_EXTERN int  CeedElemRestrictionGetCurlOrientations(CeedElemRestriction rstr, CeedMemType mem_type,
                                                        const CeedInt8 **curl_orients);
CEED_EXTERN int  CeedElemRestrictionRestoreCurlOrientations(CeedElemRestriction rstr, const CeedInt8 **curl_orients);
CEED_EXTERN int  CeedElemRestrictionGetLLayout(CeedElemRestriction rstr, CeedInt layout[3]);
CEED_EXTERN int  CeedElemRestrictionGetELayout(CeedElemRestriction rstr, CeedInt layout[3]);
CEED_EXTERN int  CeedElemRestrictionGetAtPointsElementOffset(CeedElemRestriction rstr, CeedInt elem,
                                                             CeedSize *elem_offset);
CEED_EXTERN int  CeedElemRestrictionReference(CeedElemRestriction rstr);
CEED_EXTERN int  CeedElemRestrictionGetFlopsEstimate(CeedElemRestriction rstr, CeedTransposeMode t_mode,
                                                     CeedSize *flops);
CEED_EXTERN const char *const CeedFESpaces[];
CEED_EXTERN int               CeedBasisGetCollocatedGrad(CeedBasis basis, CeedScalar *colo_grad_1d);
CEED_EXTERN int               CeedBasisGetChebyshevInterp1D(CeedBasis basis, CeedScalar *chebyshev_interp_1d);
CEED_EXTERN int               CeedBasisIsTensor(CeedBasis basis, bool *is_tensor);
CEED_EXTERN int               CeedBasisIsCollocated(CeedBasis basis, bool *is_collocated);
CEED_EXTERN int               CeedBasisReference(CeedBasis basis);
CEED_EXTERN int  CeedBasisGetNumQuadratureComponents(CeedBasis basis, CeedEvalMode eval_mode, CeedInt *q_comp);
CEED_EXTERN int  CeedBasisGetFlopsEstimate(CeedBasis basis, CeedTransposeMode t_mode, CeedEvalMode eval_mode,
                                           bool is_at_points, CeedInt num_points, CeedSize *flops);
CEED_EXTERN int  CeedBasisGetFESpace(CeedBasis basis, CeedFESpace *fe_space);
CEED_EXTERN int  CeedBasisGetTopologyDimension(CeedElemTopology topo, CeedInt *dim);
CEED_EXTERN int  CeedQFunctionGetVectorLength(CeedQFunction qf, CeedInt *vec_length);
CEED_EXTERN int  CeedQFunctionGetNumArgs(CeedQFunction qf, CeedInt *num_input_fields, CeedInt *num_output_fields);
CEED_EXTERN int  CeedQFunctionGetKernelName(CeedQFunction qf, const char **kernel_name);
CEED_EXTERN int  CeedQFunctionGetName(CeedQFunction qf, const char **name);
CEED_EXTERN int  CeedQFunctionGetSourcePath(CeedQFunction qf, const char **source_path);
CEED_EXTERN int  CeedQFunctionGetUserFunction(CeedQFunction qf, CeedQFunctionUser *f);
CEED_EXTERN int  CeedQFunctionGetContext(CeedQFunction qf, CeedQFunctionContext *ctx);
CEED_EXTERN int  CeedQFunctionGetContextData(CeedQFunction qf, CeedMemType mem_type, void *data);
CEED_EXTERN int  CeedQFunctionRestoreContextData(CeedQFunction qf, void *data);
CEED_EXTERN int  CeedQFunctionIsIdentity(CeedQFunction qf, bool *is_identity);
CEED_EXTERN int  CeedQFunctionIsContextWritable(CeedQFunction qf, bool *is_writable);
CEED_EXTERN int  CeedQFunctionIsImmutable(CeedQFunction qf, bool *is_immutable);
CEED_EXTERN int  CeedQFunctionReference(CeedQFunction qf);
CEED_EXTERN int  CeedQFunctionGetFlopsEstimate(CeedQFunction qf, CeedSize *flops);
CEED_EXTERN int  CeedQFunctionContextGetCeed(CeedQFunctionContext ctx, Ceed *ceed);
CEED_EXTERN Ceed CeedQFunctionContextReturnCeed(CeedQFunctionContext ctx);
CEED_EXTERN int  CeedQFunctionContextHasValidData(CeedQFunctionContext ctx, bool *has_valid_data);
CEED_EXTERN int  CeedQFunctionContextHasBorrowedDataOfType(CeedQFunctionContext ctx, CeedMemType mem_type,
                                                           bool *has_borrowed_data_of_type);
CEED_EXTERN int  CeedQFunctionContextGetState(CeedQFunctionContext ctx, uint64_t *state);
CEED_EXTERN int  CeedQFunctionContextGetFieldLabel(CeedQFunctionContext ctx, const char *field_name,
                                                   CeedContextFieldLabel *field_label);
CEED_EXTERN int  CeedQFunctionContextSetGeneric(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                CeedContextFieldType field_type, void *value);
CEED_EXTERN int  CeedQFunctionContextGetGenericRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                    CeedContextFieldType field_type, size_t *num_values, void *value);
CEED_EXTERN int  CeedQFunctionContextRestoreGenericRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                        CeedContextFieldType field_type, void *value);
CEED_EXTERN int  CeedQFunctionContextSetDouble(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                               double *values);
CEED_EXTERN int  CeedQFunctionContextGetDoubleRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                   size_t *num_values, const double **values);
CEED_EXTERN int  CeedQFunctionContextRestoreDoubleRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                       const double **values);
CEED_EXTERN int  CeedQFunctionContextSetInt32(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                              int32_t *values);
CEED_EXTERN int  CeedQFunctionContextGetInt32Read(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                  size_t *num_values, const int32_t **values);
CEED_EXTERN int  CeedQFunctionContextRestoreInt32Read(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                      const int32_t **values);
CEED_EXTERN int  CeedQFunctionContextSetBoolean(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                bool *values);
CEED_EXTERN int  CeedQFunctionContextGetBooleanRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                    size_t *num_values, const bool **values);
CEED_EXTERN int  CeedQFunctionContextRestoreBooleanRead(CeedQFunctionContext ctx, CeedContextFieldLabel field_label,
                                                        const bool **values);
CEED_EXTERN int  CeedQFunctionContextGetDataDestroy(CeedQFunctionContext ctx, CeedMemType *f_mem_type,
                                                    CeedQFunctionContextDataDestroyUser *f);
CEED_EXTERN int  CeedQFunctionContextReference(CeedQFunctionContext ctx);
CEED_EXTERN int  CeedOperatorGetOperatorAssemblyData(CeedOperator op, CeedOperatorAssemblyData *data);
CEED_EXTERN int  CeedOperatorAssemblyDataGetBases(CeedOperatorAssemblyData data, CeedInt *num_active_bases_in,
                                                  CeedBasis **active_bases_in, const CeedScalar ***assembled_bases_in,
                                                  CeedInt *num_active_bases_out, CeedBasis **active_bases_out,
                                                  const CeedScalar ***assembled_bases_out);
CEED_EXTERN int  CeedOperatorGetActiveBasis(CeedOperator op, CeedBasis *active_basis);
CEED_EXTERN int  CeedOperatorGetActiveBases(CeedOperator op, CeedBasis *active_input_basis,
                                            CeedBasis *active_output_basis);
CEED_EXTERN int  CeedOperatorGetActiveElemRestriction(CeedOperator op, CeedElemRestriction *active_rstr);
CEED_EXTERN int  CeedOperatorGetActiveElemRestrictions(CeedOperator op, CeedElemRestriction *active_input_rstr,
                                                       CeedElemRestriction *active_output_rstr);
CEED_EXTERN int  CeedOperatorGetNumArgs(CeedOperator op, CeedInt *num_args);
CEED_EXTERN int  CeedOperatorHasTensorBases(CeedOperator op, bool *has_tensor_bases);
CEED_EXTERN int  CeedOperatorIsImmutable(CeedOperator op, bool *is_immutable);
CEED_EXTERN int  CeedOperatorIsSetupDone(CeedOperator op, bool *is_setup_done);
CEED_EXTERN int  CeedOperatorGetQFunction(CeedOperator op, CeedQFunction *qf);
CEED_EXTERN int  CeedOperatorIsComposite(CeedOperator op, bool *is_composite);
CEED_EXTERN int  CeedOperatorReference(CeedOperator op);
CEED_EXTERN int  CeedQRFactorization(Ceed ceed, CeedScalar *mat, CeedScalar *tau, CeedInt m, CeedInt n);
CEED_EXTERN int  CeedHouseholderApplyQ(CeedScalar *mat_A, const CeedScalar *mat_Q, const CeedScalar *tau,
                                       CeedTransposeMode t_mode, CeedInt m, CeedInt n, CeedInt k, CeedInt row,
                                       CeedInt col);
CEED_EXTERN int  CeedMatrixPseudoinverse(Ceed ceed, const CeedScalar *mat, CeedInt m, CeedInt n, CeedScalar *mat_pinv);
CEED_EXTERN int  CeedSymmetricSchurDecomposition(Ceed ceed, CeedScalar *mat, CeedScalar *lambda, CeedInt n);
CEED_EXTERN int  CeedSimultaneousDiagonalization(Ceed ceed, CeedScalar *mat_A, CeedScalar *mat_B, CeedScalar *x,
                                                 CeedScalar *lambda, CeedInt n);

#endif
