// Finds and reads the files that includes name.
#pragma once

#include <sys/stat.h>

#include "core/qfunction.h"
#include "core/text.h"

// The embedded stand-ins for C's standard headers.
#define STANDARD_FOLDER "jit-source/standard/"

// The name by which a generated source includes the text of its QFunction.
#define QFUNCTION_TEXT "sumac/text"

typedef struct SourceFile {
  struct SourceFile *next;
  enum { FILE_GENERATED, FILE_EMBEDDED, FILE_ON_DISK, FILE_TEXT } kind;
  CeedQFunction qf;           // The owner of a text.
  const char   *path, *text;  // The text is normalised.
  const char
       *objection;  // Why a file on disk has no text. Only an include that the compiler reaches makes it an error.
  char *storage[2];
  struct stat status, folder_status;
  // includes.c keeps its state in the remaining members.
  int  header;  // The file's number as a header, plus one.
  bool is_open, is_inlined, has_listed_macros;
} SourceFile;

static inline bool IsUsersFile(const SourceFile *file) { return file->kind == FILE_ON_DISK || file->kind == FILE_TEXT; }

// Where includes are looked for.
typedef struct {
  Ceed          ceed;         // Has the source roots.
  CeedQFunction qf;           // Optional. Has the text, if there is one.
  bool          is_for_host;  // The compiler has standard headers, and gets each include that is not found here.
} IncludeSearch;

// Each file is read once.
typedef struct {
  IncludeSearch search;
  SourceFile   *first;
} SourceFiles;

// Gives the file that an include of `name` in `parent` means, or NULL.
int FindInclude(SourceFiles *files, const SourceFile *parent, const char *name, bool is_quoted, SourceFile **file);

void SourceFilesFree(SourceFiles *files);
