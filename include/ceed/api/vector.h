/// @file
/// Vectors.
///
/// A vector has a host side and a device side. Each has owned, borrowed or no storage, and is valid while it holds the
/// current values; the library copies between them on demand. CPU backends have no device side.
///
/// A vector has any number of readers or one writer, and a call that conflicts gives CEED_ERROR_ACCESS.
/// An empty vector is always valid, and its arrays are NULL.
#ifndef CEED_API_VECTOR_H
#define CEED_API_VECTOR_H

#include "handles.h"

/// In CeedOperatorSetField(): the field uses the argument of each apply.
CEED_EXTERN const CeedVector CEED_VECTOR_ACTIVE;

/// No vector.
CEED_EXTERN const CeedVector CEED_VECTOR_NONE;

/// Makes a vector of `len` entries, with no storage and no values yet.
CEED_EXTERN int CeedVectorCreate(Ceed ceed, CeedSize len, CeedVector *vec);

/// Replaces the reference in `vec_copy` with one to `vec`.
CEED_EXTERN int CeedVectorReferenceCopy(CeedVector vec, CeedVector *vec_copy);

/// Releases a reference. The last one frees owned storage, and neither frees nor updates a borrowed array.
CEED_EXTERN int CeedVectorDestroy(CeedVector *vec);

/// @name Arrays
/// @{

/// Makes `array` the vector's values. CEED_COPY_VALUES writes into the side's present storage, even a borrowed array.
/// The library cannot see direct writes to a borrowed array: call this again after making one.
CEED_EXTERN int CeedVectorSetArray(CeedVector vec, CeedMemType mem_type, CeedCopyMode copy_mode, CeedScalar *array);

/// Ends a loan made with CEED_USE_POINTER, after bringing that array up to date. `array` may be NULL.
CEED_EXTERN int CeedVectorTakeArray(CeedVector vec, CeedMemType mem_type, CeedScalar **array);

/// Brings one side up to date, in its borrowed array if it has one.
CEED_EXTERN int CeedVectorSyncArray(CeedVector vec, CeedMemType mem_type);

/// Lends the values for reading and writing, until CeedVectorRestoreArray().
CEED_EXTERN int CeedVectorGetArray(CeedVector vec, CeedMemType mem_type, CeedScalar **array);

/// Lends the values for reading, until CeedVectorRestoreArrayRead().
CEED_EXTERN int CeedVectorGetArrayRead(CeedVector vec, CeedMemType mem_type, const CeedScalar **array);

/// Lends storage with unspecified contents, for the caller to fill before CeedVectorRestoreArray().
CEED_EXTERN int CeedVectorGetArrayWrite(CeedVector vec, CeedMemType mem_type, CeedScalar **array);

/// Ends writable access and sets `*array` to NULL.
CEED_EXTERN int CeedVectorRestoreArray(CeedVector vec, CeedScalar **array);

/// Ends one read access and sets `*array` to NULL.
CEED_EXTERN int CeedVectorRestoreArrayRead(CeedVector vec, const CeedScalar **array);

/// @}

/// @name Arithmetic, done where the data is
/// @{

/// Sets every entry to `value`.
CEED_EXTERN int CeedVectorSetValue(CeedVector vec, CeedScalar value);

/// Sets the entries `start`, `start + step`, ... below `stop` to `value`. A `stop` of -1 means the length.
CEED_EXTERN int CeedVectorSetValueStrided(CeedVector vec, CeedSize start, CeedSize stop, CeedSize step,
                                          CeedScalar value);

/// Copies `vec` into `vec_copy`, which has the same length and may belong to another context.
CEED_EXTERN int CeedVectorCopy(CeedVector vec, CeedVector vec_copy);

/// Copies the entries `start`, `start + step`, ... below `stop` to the same places in `vec_copy`.
/// A `stop` of -1 means the shorter length.
CEED_EXTERN int CeedVectorCopyStrided(CeedVector vec, CeedSize start, CeedSize stop, CeedSize step,
                                      CeedVector vec_copy);

/// Computes a norm, which is NaN if any entry is.
CEED_EXTERN int CeedVectorNorm(CeedVector vec, CeedNormType type, CeedScalar *norm);

/// `x = alpha x`.
CEED_EXTERN int CeedVectorScale(CeedVector x, CeedScalar alpha);

/// `y = alpha x + y`, for two different vectors of one length.
CEED_EXTERN int CeedVectorAXPY(CeedVector y, CeedScalar alpha, CeedVector x);

/// `y = alpha x + beta y`, for two different vectors of one length.
CEED_EXTERN int CeedVectorAXPBY(CeedVector y, CeedScalar alpha, CeedScalar beta, CeedVector x);

/// `w[i] = x[i] y[i]` over the length of `w`. Any of the three may be the same vector.
CEED_EXTERN int CeedVectorPointwiseMult(CeedVector w, CeedVector x, CeedVector y);

/// Inverts each entry larger than CEED_EPSILON in size, and leaves the others.
CEED_EXTERN int CeedVectorReciprocal(CeedVector vec);

/// Zeroes each entry that is at most `threshold` in size.
CEED_EXTERN int CeedVectorFilter(CeedVector x, CeedScalar threshold);

/// @}

/// @name Inspection
/// @{

/// Gives the number of entries.
CEED_EXTERN int CeedVectorGetLength(CeedVector vec, CeedSize *length);

/// Gives a new reference to the vector's context.
CEED_EXTERN int CeedVectorGetCeed(CeedVector vec, Ceed *ceed);

/// Returns the vector's context, borrowed.
CEED_EXTERN Ceed CeedVectorReturnCeed(CeedVector vec);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedVectorSetNumViewTabs(CeedVector vec, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedVectorGetNumViewTabs(CeedVector vec, CeedInt *num_tabs);

/// Prints every entry with `fp_fmt`, a `printf` format for one `double`; NULL means `%g`.
CEED_EXTERN int CeedVectorView(CeedVector vec, const char *fp_fmt, FILE *stream);

/// Prints the entries from `start` towards `stop` (-1 means the length), by a `step` that may be negative.
CEED_EXTERN int CeedVectorViewRange(CeedVector vec, CeedSize start, CeedSize stop, CeedInt step, const char *fp_fmt,
                                    FILE *stream);

/// @}

#endif
