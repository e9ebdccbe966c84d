// Resolves an include to a file on disk or an embedded one, and reads each file once.
#include "backends/jit/files.h"

#include <stdlib.h>

#include "backends/jit/embedded.h"
#include "backends/jit/token.h"
#include "core/ceed.h"
#include "core/memory.h"

enum { MAX_FILE_BYTES = 1 << 26 };

static int AddFile(SourceFiles *files, SourceFile value, SourceFile **file) {
  CEED_CALL(CEED_NEW(files->search.ceed, 1, file));
  value.next   = files->first;
  **file       = value;
  files->first = *file;
  return CEED_ERROR_SUCCESS;
}

// A finder leaves *file NULL if there is no such file.
typedef int (*Finder)(SourceFiles *files, const char *path, SourceFile **file);

static int FindEmbedded(SourceFiles *files, const char *path, SourceFile **file) {
  for (int i = 0; i < num_embedded_files; i++) {
    const EmbeddedFile *embedded = &embedded_files[i];

    if (strcmp(embedded->name, path)) continue;
    for (*file = files->first; *file; *file = (*file)->next) {
      if ((*file)->path == embedded->name) return CEED_ERROR_SUCCESS;
    }
    return AddFile(files, (SourceFile){.kind = FILE_EMBEDDED, .path = embedded->name, .text = embedded->text}, file);
  }
  return CEED_ERROR_SUCCESS;
}

static int ReadText(Ceed ceed, SourceFile *file) {
  size_t size = (size_t)file->status.st_size;

  file->text      = "";
  file->objection = size < MAX_FILE_BYTES ? NULL : "it has 64 MB or more";
  if (file->objection) return CEED_ERROR_SUCCESS;
  CEED_CALL(CEED_NEW(ceed, size + 3, &file->storage[1]));
  char *text   = file->storage[1];
  FILE *stream = fopen(file->path, "rb");

  if (stream) size = fread(text, 1, size, stream);
  if (!stream || ferror(stream)) file->objection = "it cannot be read";
  else if (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)) file->objection = "it is UTF-16, not UTF-8";
  if (stream) fclose(stream);
  if (file->objection) return CEED_ERROR_SUCCESS;
  NormalizeLines(text, size);
  file->text = text;
  return CEED_ERROR_SUCCESS;
}

static size_t FolderLength(const char *path) {
  const char *slash = strrchr(path, '/');

  return slash ? (size_t)(slash - path) + 1 : 0;
}

static bool IsSameNode(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool HasPragmaOnce(const char *text) {
  for (Token hash = FirstDirective(text); hash.kind != TOKEN_END; hash = NextDirective(hash)) {
    if (TokenIs(NextToken(hash), "pragma") && TokenIs(NextToken(NextToken(hash)), "once")) return true;
  }
  return false;
}

// Through a link in another folder a file finds other neighbours, and so counts as another, unless it is read only
// once.
static int FindOnDisk(SourceFiles *files, const char *path, SourceFile **file) {
  SourceFile found = {.kind = FILE_ON_DISK};
  char       folder[PATH_MAX + 1];

  snprintf(folder, sizeof folder, "%.*s.", (int)FolderLength(path), path);
  if (stat(path, &found.status) || !S_ISREG(found.status.st_mode) || stat(folder, &found.folder_status)) {
    return CEED_ERROR_SUCCESS;
  }
  for (*file = files->first; *file; *file = (*file)->next) {
    if ((*file)->kind != FILE_ON_DISK || !IsSameNode(&(*file)->status, &found.status)) continue;
    if (IsSameNode(&(*file)->folder_status, &found.folder_status) || HasPragmaOnce((*file)->text)) {
      return CEED_ERROR_SUCCESS;
    }
  }
  CEED_CALL(AddFile(files, found, file));
  CEED_CALL(CopyString(files->search.ceed, path, &(*file)->storage[0]));
  (*file)->path = (*file)->storage[0];
  return ReadText(files->search.ceed, *file);
}

// Looks for `name` in the folder that is the first `length` bytes of `folder`.
static int FindIn(SourceFiles *files, Finder find, const char *folder, size_t length, const char *name,
                  SourceFile **file) {
  Text path = {0};

  TextAppend(&path, "%.*s%s%s", (int)length, folder, length && folder[length - 1] != '/' ? "/" : "", name);
  int err = TextCheck(files->search.ceed, &path);

  if (!err) err = find(files, path.data, file);
  TextFree(&path);
  return err;
}

static int FindText(SourceFiles *files, CeedQFunction qf, SourceFile **file) {
  const size_t size = strlen(qf->source.text);

  for (*file = files->first; *file; *file = (*file)->next) {
    if ((*file)->qf == qf) return CEED_ERROR_SUCCESS;
  }
  CEED_CALL(AddFile(files, (SourceFile){.kind = FILE_TEXT, .qf = qf, .path = qf->source.file}, file));
  CEED_CALL(CEED_NEW(files->search.ceed, size + 3, &(*file)->storage[1]));
  (*file)->text = memcpy((*file)->storage[1], qf->source.text, size);
  NormalizeLines((*file)->storage[1], size);
  return CEED_ERROR_SUCCESS;
}

static int FindSourceOf(SourceFiles *files, CeedQFunction qf, SourceFile **file) {
  const char *path;

  if (!qf || qf->source.kind == SOURCE_NONE) return CEED_ERROR_SUCCESS;
  if (qf->source.kind == SOURCE_TEXT) return FindText(files, qf, file);
  CEED_CALL(QFunctionSourcePath(qf, &path));
  return (qf->source.kind == SOURCE_FILE ? FindOnDisk : FindEmbedded)(files, path, file);
}

// `<cmath>` is `<math.h>`. The prelude has all that a device can offer of libCEED's headers.
static int FindStandIn(SourceFiles *files, const char *name, SourceFile **file) {
  const bool is_cxx = *name == 'c' && !strchr(name, '.');
  const bool is_api = TokenIsOneOf(WordOf(name), "ceed.h ceed/ceed.h ceed/types.h ceed/backend.h");
  char       path[64];

  if (files->search.is_for_host) return is_api ? FindEmbedded(files, "ceed/types.h", file) : CEED_ERROR_SUCCESS;
  if (is_api) name = "stddef.h";
  snprintf(path, sizeof path, STANDARD_FOLDER "%s%s", name + is_cxx, is_cxx ? ".h" : "");
  return FindEmbedded(files, path, file);
}

static int FindUnderRoots(SourceFiles *files, const char *name, SourceFile **file) {
  const StringList *roots = &files->search.ceed->source_roots;

  for (CeedInt i = 0; i < roots->count && !*file; i++) {
    CEED_CALL(FindIn(files, FindOnDisk, roots->strings[i], strlen(roots->strings[i]), name, file));
  }
  return CEED_ERROR_SUCCESS;
}

int FindInclude(SourceFiles *files, const SourceFile *parent, const char *name, bool is_quoted, SourceFile **file) {
  const bool is_users = IsUsersFile(parent);

  *file = NULL;
  if (*name == '/') return FindOnDisk(files, name, file);
  if (parent->kind == FILE_TEXT && parent->qf->source.parent) {
    return strcmp(name, PARENT_SOURCE) ? FindEmbedded(files, name, file)
                                       : FindSourceOf(files, parent->qf->source.parent, file);
  }
  if (parent->kind == FILE_GENERATED && !strcmp(name, QFUNCTION_TEXT))
    return FindSourceOf(files, files->search.qf, file);
  if (parent->kind == FILE_GENERATED)
    return strncmp(name, "./", 2) ? FindEmbedded(files, name, file) : FindOnDisk(files, name + 2, file);
  if (is_quoted) {
    CEED_CALL(
        FindIn(files, is_users ? FindOnDisk : FindEmbedded, parent->path, FolderLength(parent->path), name, file));
  }
  if (!*file && (is_users || !is_quoted)) CEED_CALL(FindStandIn(files, name, file));
  if (!*file && is_users) CEED_CALL(FindUnderRoots(files, name, file));
  return *file || (parent->kind == FILE_ON_DISK && strncmp(name, "ceed/", 5)) ? CEED_ERROR_SUCCESS
                                                                              : FindEmbedded(files, name, file);
}

void SourceFilesFree(SourceFiles *files) {
  while (files->first) {
    SourceFile *file = files->first;

    files->first = file->next;
    free(file->storage[0]);
    free(file->storage[1]);
    free(file);
  }
}
