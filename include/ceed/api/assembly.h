/// @file
/// Matrix entries, multigrid levels and approximate inverses of an operator.
/// The QFunction must be linear in its active inputs; nothing checks that.
#ifndef CEED_API_ASSEMBLY_H
#define CEED_API_ASSEMBLY_H

#include "handles.h"

/// @name The QFunction as a matrix at each point
/// @{

/// Evaluates the QFunction's matrix now, into a new vector and a new restriction that gives its layout.
/// Component `a * num_out + b` takes active input entry a to active output entry b.
CEED_EXTERN int CeedOperatorLinearAssembleQFunction(CeedOperator op, CeedVector *assembled, CeedElemRestriction *rstr,
                                                    CeedRequest *request);

/// As CeedOperatorLinearAssembleQFunction(), but gives new references to objects that the operator keeps and updates.
/// `*assembled` must be NULL, or else both outputs hold references, which are released.
CEED_EXTERN int CeedOperatorLinearAssembleQFunctionBuildOrUpdate(CeedOperator op, CeedVector *assembled,
                                                                 CeedElemRestriction *rstr, CeedRequest *request);

/// If true, assembly keeps using the QFunction's matrix until it is marked out of date. By default it is recomputed.
CEED_EXTERN int CeedOperatorSetQFunctionAssemblyReuse(CeedOperator op, bool reuse_assembly_data);

/// Marks the kept matrix as out of date, as is needed after a passive input changes, or as current.
CEED_EXTERN int CeedOperatorSetQFunctionAssemblyDataUpdateNeeded(CeedOperator op, bool needs_data_update);

/// Frees what the operator and its terms keep for assembly, and resets the two flags above.
CEED_EXTERN int CeedOperatorAssemblyDataStrip(CeedOperator op);

/// @}

/// @name Diagonals of a square operator; exact also with repeated nodes and orientations
/// @{

/// Overwrites `assembled` with the diagonal.
CEED_EXTERN int CeedOperatorLinearAssembleDiagonal(CeedOperator op, CeedVector assembled, CeedRequest *request);

/// Adds the diagonal to `assembled`.
CEED_EXTERN int CeedOperatorLinearAssembleAddDiagonal(CeedOperator op, CeedVector assembled, CeedRequest *request);

/// Overwrites `assembled` with the blocks that couple each node's components, as `[node][output][input]`.
CEED_EXTERN int CeedOperatorLinearAssemblePointBlockDiagonal(CeedOperator op, CeedVector assembled,
                                                             CeedRequest *request);

/// Adds the point blocks to `assembled`.
CEED_EXTERN int CeedOperatorLinearAssembleAddPointBlockDiagonal(CeedOperator op, CeedVector assembled,
                                                                CeedRequest *request);

/// Gives the row and column of each entry of the point blocks. The caller releases both arrays with `free`.
CEED_EXTERN int CeedOperatorLinearAssemblePointBlockDiagonalSymbolic(CeedOperator op, CeedSize *num_entries,
                                                                     CeedInt **rows, CeedInt **cols);

/// @}

/// @name The full matrix in coordinate form: unsorted triples, whose repeats add
/// @{

/// Gives the number of triples.
CEED_EXTERN int CeedOperatorLinearAssembleGetNumEntries(CeedOperator op, CeedSize *num_entries);

/// Gives the rows and columns, counted from 0. The caller releases both arrays with `free`.
CEED_EXTERN int CeedOperatorLinearAssembleSymbolic(CeedOperator op, CeedSize *num_entries, CeedInt **rows,
                                                   CeedInt **cols);

/// Overwrites `values` with the entries, in the order of CeedOperatorLinearAssembleSymbolic().
CEED_EXTERN int CeedOperatorLinearAssemble(CeedOperator op, CeedVector values);

/// @}

/// @name Derived operators
/// @{

/// Makes the same operator on a coarse restriction and basis, and the transfers between the two spaces.
/// `p_mult_fine` counts the processes or terms that share each fine entry, so it is all ones in serial.
/// Either transfer may be NULL; if both are, so may `p_mult_fine` be.
CEED_EXTERN int CeedOperatorMultigridLevelCreate(CeedOperator op_fine, CeedVector p_mult_fine,
                                                 CeedElemRestriction rstr_coarse, CeedBasis basis_coarse,
                                                 CeedOperator *op_coarse, CeedOperator *op_prolong,
                                                 CeedOperator *op_restrict);

/// As CeedOperatorMultigridLevelCreate(), with the caller's 1D interpolation `[fine node][coarse node]`.
CEED_EXTERN int CeedOperatorMultigridLevelCreateTensorH1(CeedOperator op_fine, CeedVector p_mult_fine,
                                                         CeedElemRestriction rstr_coarse, CeedBasis basis_coarse,
                                                         const CeedScalar *interp_c_to_f, CeedOperator *op_coarse,
                                                         CeedOperator *op_prolong, CeedOperator *op_restrict);

/// As CeedOperatorMultigridLevelCreate(), with the caller's full interpolation `[fine node][coarse node]`.
CEED_EXTERN int CeedOperatorMultigridLevelCreateH1(CeedOperator op_fine, CeedVector p_mult_fine,
                                                   CeedElemRestriction rstr_coarse, CeedBasis basis_coarse,
                                                   const CeedScalar *interp_c_to_f, CeedOperator *op_coarse,
                                                   CeedOperator *op_prolong, CeedOperator *op_restrict);

/// Makes an operator that approximately inverts each element matrix of a tensor operator, by fast diagonalisation.
CEED_EXTERN int CeedOperatorCreateFDMElementInverse(CeedOperator op, CeedOperator *fdm_inv, CeedRequest *request);

/// @}

#endif
