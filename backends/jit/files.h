// Finds and reads the files that includes name.
#pragma once

#include <sys/stat.h>

#include "core/text.h"

// The embedded stand-ins for C's standard headers.
#define STANDARD_FOLDER "jit-source/standard/"

typedef struct SourceFile {
  struct SourceFile *next;
  enum { FILE_GENERATED, FILE_EMBEDDED, FILE_ON_DISK } kind;
  const char *path, *text;  // The text is normalised.
  const char
       *objection;  // Why a file on disk has no text. Only an include that the compiler reaches makes it an error.
  char *storage[2];
  struct stat status, folder_status;
  // includes.c keeps its state in the remaining members.
  int  header;  // The file's number as a header, plus one.
  bool is_open, is_inlined, has_listed_macros;
} SourceFile;

// Each file is read once.
typedef struct {
  Ceed        ceed;  // Has the source roots.
  SourceFile *first;
} SourceFiles;

// Gives the file that an include of `name` in `parent` means, or NULL.
int FindInclude(SourceFiles *files, const SourceFile *parent, const char *name, bool is_quoted, SourceFile **file);

void SourceFilesFree(SourceFiles *files);
