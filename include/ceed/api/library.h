/// @file
/// Contexts, calls common to all objects, requests and versions.
#ifndef CEED_API_LIBRARY_H
#define CEED_API_LIBRARY_H

#include "handles.h"

/// @name Contexts
/// @{

/// Makes a context for a backend. `resource` is `[help:]path[:query]`.
/// The path is a backend's name, such as `/cpu/self/ref/serial`, or its leading components, such as `/gpu/cuda`, which
/// pick the best match. `help:` lists the backends on stderr. The query has settings, joined by colons:
/// `device_id=N`, `platform_id=N` (OpenCL), `threads=N` (CPU; the default is `SUMAC_NUM_THREADS`, or 1) and
/// `target=ARCH` (plan for that GPU architecture). A backend ignores those that do not concern it.
/// A failure sets `*ceed` to NULL. If `CEED_ERROR_HANDLER` lets it return, CeedGetErrorMessage() then gives the reason.
CEED_EXTERN int CeedInit(const char *resource, Ceed *ceed);

/// Lends the full name of the backend that CeedInit() chose, for the life of the context.
CEED_EXTERN int CeedGetResource(Ceed ceed, const char **resource);

/// Gives the memory type in which arrays can be lent without being copied.
CEED_EXTERN int CeedGetPreferredMemType(Ceed ceed, CeedMemType *type);

/// Says whether the same calls on the same data give the same bits on every run.
CEED_EXTERN int CeedIsDeterministic(Ceed ceed, bool *is_deterministic);

/// Names the stream for device work: `handle` is the address of a `cudaStream_t` or a `hipStream_t`, which the caller
/// keeps alive while it is in use. A change waits for earlier work. Other backends give CEED_ERROR_UNSUPPORTED.
CEED_EXTERN int CeedSetStream(Ceed ceed, void *handle);

/// Replaces the reference in `ceed_copy` with one to `ceed`.
CEED_EXTERN int CeedReferenceCopy(Ceed ceed, Ceed *ceed_copy);

/// Sets the indent of the view, at two spaces for each tab.
CEED_EXTERN int CeedSetNumViewTabs(Ceed ceed, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedGetNumViewTabs(Ceed ceed, CeedInt *num_tabs);

/// Prints the resource and the preferred memory type.
CEED_EXTERN int CeedView(Ceed ceed, FILE *stream);

/// Releases a reference. Objects made from the context stay usable.
CEED_EXTERN int CeedDestroy(Ceed *ceed);

/// @}

/// @name Backends
/// @{

/// Lists the names and priorities of this build's backends; a smaller priority wins. `array` may be NULL.
/// The caller releases both arrays with `free`, but not the names.
CEED_EXTERN int CeedRegistryGetList(size_t *n, char ***const resources, CeedInt **array);

/// Succeeds without effect: backends need no registration.
CEED_EXTERN int CeedRegisterAll(void);

/// @}

/// @name Compiling QFunctions for a device
/// @{

/// Adds a directory to search for QFunction sources and the files that they include.
CEED_EXTERN int CeedAddJitSourceRoot(Ceed ceed, const char *jit_source_root);

/// Adds a macro, as `NAME` or `NAME=value`, to every later compilation.
CEED_EXTERN int CeedAddJitDefine(Ceed ceed, const char *jit_define);

/// Records a crate directory and asks for Clang. Rust QFunctions run only through their function pointer.
CEED_EXTERN int CeedAddRustSourceRoot(Ceed ceed, const char *rust_source_root);

/// Records a wish for Clang as the CUDA compiler. Sumac compiles with NVRTC either way.
CEED_EXTERN int CeedSetIsClang(Ceed ceed, bool isClang);

/// Gives the flag of CeedSetIsClang().
CEED_EXTERN int CeedGetIsClang(Ceed ceed, bool *isClang);

/// @}

/// @name Any object
/// @{

/// Prints the view of the object's own type.
CEED_EXTERN int CeedObjectView(CeedObject obj, FILE *stream);

/// Sets the indent of the view, at two spaces for each tab. All references to the object share it.
CEED_EXTERN int CeedObjectSetNumViewTabs(CeedObject obj, CeedInt num_tabs);

/// Gives the indent of the view.
CEED_EXTERN int CeedObjectGetNumViewTabs(CeedObject obj, CeedInt *num_tabs);

/// Gives a new reference to the object's context. The context of a Ceed is itself.
CEED_EXTERN int CeedObjectGetCeed(CeedObject obj, Ceed *ceed);

/// Returns the object's context, borrowed.
CEED_EXTERN Ceed CeedObjectReturnCeed(CeedObject obj);

/// Releases a reference, as the `Destroy` call of the object's own type does.
CEED_EXTERN int CeedObjectDestroy(CeedObject *obj);

/// @}

/// @name Requests
/// @{

/// As a `request` argument: every later call sees the result.
CEED_EXTERN CeedRequest *const CEED_REQUEST_IMMEDIATE;

/// As a `request` argument: the work runs in the order of submission.
CEED_EXTERN CeedRequest *const CEED_REQUEST_ORDERED;

/// Waits for the work of a request that a call stored. A NULL request is complete.
CEED_EXTERN int CeedRequestWait(CeedRequest *req);

/// @}

/// @name The build
/// @{

/// Gives the values of the `CEED_VERSION_` macros in the library's build. Any output may be NULL.
CEED_EXTERN int CeedGetVersion(int *major, int *minor, int *patch, bool *release);

/// Gives a static string that describes the commit built, or `unknown`.
CEED_EXTERN int CeedGetGitVersion(const char **git_version);

/// Gives a static string of `NAME = value` lines with the compiler and flags.
CEED_EXTERN int CeedGetBuildConfiguration(const char **build_config);

/// Gives the precision of CeedScalar in the library.
CEED_EXTERN int CeedGetScalarType(CeedScalarType *scalar_type);

/// @}

/// @name Names of enumerators
/// @{

/// Indexed by the enumerators' values; other slots are NULL.
CEED_EXTERN const char *const CeedMemTypes[];
CEED_EXTERN const char *const CeedCopyModes[];
CEED_EXTERN const char *const CeedTransposeModes[];
CEED_EXTERN const char *const CeedEvalModes[];
CEED_EXTERN const char *const CeedQuadModes[];
CEED_EXTERN const char *const CeedElemTopologies[];
CEED_EXTERN const char *const CeedContextFieldTypes[];

/// @}

#endif
