// Facts about this build.
#include "build_facts.h"
#include "core/object.h"

int CeedGetVersion(int *major, int *minor, int *patch, bool *release) {
  CEED_OFFER(major, CEED_VERSION_MAJOR);
  CEED_OFFER(minor, CEED_VERSION_MINOR);
  CEED_OFFER(patch, CEED_VERSION_PATCH);
  CEED_OFFER(release, CEED_VERSION_RELEASE);
  return CEED_ERROR_SUCCESS;
}

int SumacGetVersion(const char **version) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, version);
  *version = SUMAC_VERSION;
  return CEED_ERROR_SUCCESS;
}

int CeedGetGitVersion(const char **git_version) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, git_version);
  *git_version = SUMAC_GIT_VERSION;
  return CEED_ERROR_SUCCESS;
}

int CeedGetBuildConfiguration(const char **build_config) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, build_config);
  *build_config = SUMAC_BUILD_CONFIGURATION;
  return CEED_ERROR_SUCCESS;
}

int CeedGetScalarType(CeedScalarType *scalar_type) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, scalar_type);
  *scalar_type = CEED_SCALAR_TYPE;
  return CEED_ERROR_SUCCESS;
}
