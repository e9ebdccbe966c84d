#define _GNU_SOURCE  // For dladdr.

#include "interface/ceed/jit.h"

#include <ceed/jit-tools.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "build_facts.h"
#include "core/memory.h"
#include "core/source.h"
#include "interface/ceed/options.h"

static int CheckNotLent(Ceed ceed, const StringList *list, const char *action) {
  CEED_REQUIRE(ceed, !list->num_loans, CEED_ERROR_ACCESS, "Cannot %s while that list is on loan; restore it first",
               action);
  return CEED_ERROR_SUCCESS;
}

static int Append(Ceed ceed, StringList *list, const char *string) {
  CEED_CALL(CheckNotLent(ceed, list, "add to a list"));
  CEED_CALL(CEED_RESIZE(ceed, list->count + 1, &list->strings));
  CEED_CALL(CopyString(ceed, string, &list->strings[list->count]));
  list->count++;
  return CEED_ERROR_SUCCESS;
}

static int Lend(Ceed ceed, StringList *list, CeedInt *count, const char ***strings) {
  CEED_REQUIRE_POINTER(ceed, count);
  CEED_REQUIRE_POINTER(ceed, strings);
  list->num_loans++;
  *count   = list->count;
  *strings = (const char **)list->strings;
  return CEED_ERROR_SUCCESS;
}

static int EndLoan(Ceed ceed, StringList *list, const char ***strings) {
  CEED_REQUIRE_POINTER(ceed, strings);
  CEED_REQUIRE(ceed, list->num_loans, CEED_ERROR_ACCESS, "Cannot restore a list that is not on loan");
  list->num_loans--;
  *strings = NULL;
  return CEED_ERROR_SUCCESS;
}

static void ClearList(StringList *list) {
  while (list->count) free(list->strings[--list->count]);
  free(list->strings);
}

// An installation may have been moved, so its headers are looked for from the library's own place: that is lib/, or a
// folder inside it. A program that was linked statically gets the prefix of the build.
static int AddOwnRoot(Ceed ceed) {
  static const char marker[] = "ceed/sumac.h";
  char              path[PATH_MAX + sizeof "/include/" + sizeof marker];
  Dl_info           library;

  if (dladdr(marker, &library) && library.dli_fname && realpath(library.dli_fname, path)) {
    char *slash = strrchr(path, '/');

    for (int depth = 0; slash && depth < 3; depth++) {
      const size_t room = sizeof path - (size_t)(slash - path);

      snprintf(slash, room, "/include/%s", marker);
      if (IsReadableFile(path)) {
        snprintf(slash, room, "/include/");
        return Append(ceed, &ceed->source_roots, path);
      }
      *slash = '\0';
      slash  = strrchr(path, '/');
    }
  }
  return Append(ceed, &ceed->source_roots, SUMAC_INCLUDE_DIR "/");
}

int JitSettingsCreate(Ceed ceed) {
  CEED_CALL(OptionsCreate(ceed));
  return AddOwnRoot(ceed);
}

int JitSettingsCheckRelease(Ceed ceed) {
  CEED_CALL(CheckNotLent(ceed, &ceed->source_roots, "destroy a Ceed and its source roots"));
  CEED_CALL(CheckNotLent(ceed, &ceed->defines, "destroy a Ceed and its defines"));
  return CheckNotLent(ceed, &ceed->rust_roots, "destroy a Ceed and its Rust roots");
}

void JitSettingsClear(Ceed ceed) {
  OptionsClear(ceed);
  ClearList(&ceed->source_roots);
  ClearList(&ceed->defines);
  ClearList(&ceed->rust_roots);
}

int CeedAddJitSourceRoot(Ceed ceed, const char *jit_source_root) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, jit_source_root);
  return Append(ceed, &ceed->source_roots, jit_source_root);
}

int CeedAddJitDefine(Ceed ceed, const char *jit_define) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, jit_define);
  return Append(ceed, &ceed->defines, jit_define);
}

int CeedAddRustSourceRoot(Ceed ceed, const char *rust_source_root) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, rust_source_root);
  CEED_CALL(Append(ceed, &ceed->rust_roots, rust_source_root));
  ceed->options[OPTION_CUDA_USE_CLANG].flag = true;
  return CEED_ERROR_SUCCESS;
}

int CeedGetJitSourceRoots(Ceed ceed, CeedInt *num_source_roots, const char ***jit_source_roots) {
  CEED_ENTER(ceed);
  return Lend(ceed, &ceed->source_roots, num_source_roots, jit_source_roots);
}

int CeedGetJitDefines(Ceed ceed, CeedInt *num_defines, const char ***jit_defines) {
  CEED_ENTER(ceed);
  return Lend(ceed, &ceed->defines, num_defines, jit_defines);
}

int CeedGetRustSourceRoots(Ceed ceed, CeedInt *num_source_roots, const char ***rust_source_roots) {
  CEED_ENTER(ceed);
  return Lend(ceed, &ceed->rust_roots, num_source_roots, rust_source_roots);
}

int CeedRestoreJitSourceRoots(Ceed ceed, const char ***jit_source_roots) {
  CEED_ENTER(ceed);
  return EndLoan(ceed, &ceed->source_roots, jit_source_roots);
}

int CeedRestoreJitDefines(Ceed ceed, const char ***jit_defines) {
  CEED_ENTER(ceed);
  return EndLoan(ceed, &ceed->defines, jit_defines);
}

int CeedRestoreRustSourceRoots(Ceed ceed, const char ***rust_source_roots) {
  CEED_ENTER(ceed);
  return EndLoan(ceed, &ceed->rust_roots, rust_source_roots);
}

// Copies the file of a locator, `file` or `file:name`. A colon before a slash belongs to the file.
static int CopyFileOf(Ceed ceed, const char *locator, char **file) {
  CEED_CALL(CopyString(ceed, locator, file));
  char *colon = strrchr(*file, ':');

  if (colon && !strchr(colon, '/')) *colon = '\0';
  return CEED_ERROR_SUCCESS;
}

int CeedCheckFilePath(Ceed ceed, const char *source_file_path, bool *is_valid) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, source_file_path);
  CEED_REQUIRE_POINTER(ceed, is_valid);
  char *file;

  CEED_CALL(CopyFileOf(ceed, source_file_path, &file));
  *is_valid = IsReadableFile(file);
  free(file);
  return CEED_ERROR_SUCCESS;
}

int CeedGetJitAbsolutePath(Ceed ceed, const char *relative_file_path, const char **absolute_file_path) {
  CEED_ENTER(ceed);
  CEED_REQUIRE_POINTER(ceed, relative_file_path);
  CEED_REQUIRE_POINTER(ceed, absolute_file_path);
  char *file, *path;

  CEED_CALL(CopyFileOf(ceed, relative_file_path, &file));
  const int err = FindUnderSourceRoots(ceed, file, relative_file_path + strlen(file), &path);

  free(file);
  if (!err) *absolute_file_path = path;
  return err;
}

int CeedGetJitRelativePath(const char *absolute_file_path, const char **relative_file_path) {
  CEED_ENTER_FUNCTION();
  CEED_REQUIRE_POINTER(NULL, absolute_file_path);
  CEED_REQUIRE_POINTER(NULL, relative_file_path);
  *relative_file_path = strstr(absolute_file_path, "ceed/jit-source");
  CEED_REQUIRE(NULL, *relative_file_path, CEED_ERROR_MAJOR, "The path %s does not contain ceed/jit-source",
               absolute_file_path);
  return CEED_ERROR_SUCCESS;
}
