#ifndef CEED_API_LIBRARY_H
#define CEED_API_LIBRARY_H

#include "handles.h"

CEED_EXTERN int                CeedObjectView(CeedObject obj, FILE *stream);
CEED_EXTERN int                CeedObjectSetNumViewTabs(CeedObject obj, CeedInt num_tabs);
CEED_EXTERN int                CeedObjectGetNumViewTabs(CeedObject obj, CeedInt *num_tabs);
CEED_EXTERN int                CeedObjectGetCeed(CeedObject obj, Ceed *ceed);
CEED_EXTERN Ceed               CeedObjectReturnCeed(CeedObject obj);
CEED_EXTERN int                CeedObjectDestroy(CeedObject *obj);
CEED_EXTERN int                CeedRegistryGetList(size_t *n, char ***const resources, CeedInt **array);
CEED_EXTERN int                CeedInit(const char *resource, Ceed *ceed);
CEED_EXTERN int                CeedSetStream(Ceed ceed, void *handle);
CEED_EXTERN int                CeedReferenceCopy(Ceed ceed, Ceed *ceed_copy);
CEED_EXTERN int                CeedGetResource(Ceed ceed, const char **resource);
CEED_EXTERN int                CeedIsDeterministic(Ceed ceed, bool *is_deterministic);
CEED_EXTERN int                CeedAddJitSourceRoot(Ceed ceed, const char *jit_source_root);
CEED_EXTERN int                CeedAddRustSourceRoot(Ceed ceed, const char *rust_source_root);
CEED_EXTERN int                CeedAddJitDefine(Ceed ceed, const char *jit_define);
CEED_EXTERN int                CeedSetNumViewTabs(Ceed ceed, CeedInt num_tabs);
CEED_EXTERN int                CeedGetNumViewTabs(Ceed ceed, CeedInt *num_tabs);
CEED_EXTERN int                CeedView(Ceed ceed, FILE *stream);
CEED_EXTERN int                CeedDestroy(Ceed *ceed);
CEED_EXTERN int                CeedGetVersion(int *major, int *minor, int *patch, bool *release);
CEED_EXTERN int                CeedGetGitVersion(const char **git_version);
CEED_EXTERN int                CeedGetBuildConfiguration(const char **build_config);
CEED_EXTERN int                CeedSetIsClang(Ceed ceed, bool isClang);
CEED_EXTERN int                CeedGetIsClang(Ceed ceed, bool *isClang);
CEED_EXTERN int                CeedGetScalarType(CeedScalarType *scalar_type);
CEED_EXTERN const char *const  CeedMemTypes[];
CEED_EXTERN const char *const  CeedCopyModes[];
CEED_EXTERN const char *const  CeedTransposeModes[];
CEED_EXTERN const char *const  CeedEvalModes[];
CEED_EXTERN const char *const  CeedQuadModes[];
CEED_EXTERN const char *const  CeedElemTopologies[];
CEED_EXTERN const char *const  CeedContextFieldTypes[];
CEED_EXTERN int                CeedGetPreferredMemType(Ceed ceed, CeedMemType *type);
CEED_EXTERN CeedRequest *const CEED_REQUEST_IMMEDIATE;
CEED_EXTERN CeedRequest *const CEED_REQUEST_ORDERED;
CEED_EXTERN int                CeedRequestWait(CeedRequest *req);
CEED_EXTERN int                CeedRegisterAll(void);

#endif
