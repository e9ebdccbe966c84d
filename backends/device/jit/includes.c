#include "backends/device/jit/includes.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "backends/device/jit/embedded.h"
#include "backends/device/jit/token.h"
#include "core/ceed.h"
#include "core/memory.h"

enum { MAX_BRANCH_DEPTH = 256, MAX_INCLUDE_DEPTH = 64, MAX_TEXT_BYTES = 1 << 26 };
// A file may include itself, but not again from there: a cycle that forks would double the text with each turn.
enum { MAX_OPENINGS = 2 };

// The prelude has as much of these as a device can offer.
static const char provided_headers[] =
    "ceed.h ceed/ceed.h ceed/types.h ceed/backend.h assert.h float.h inttypes.h limits.h math.h stdbool.h stddef.h "
    "stdint.h stdio.h stdlib.h string.h tgmath.h cassert cfloat climits cmath cstddef cstdint cstdio cstdlib cstring";

// One arm of a conditional.
typedef struct {
  int depth, number;
} Branch;

typedef struct File {
  struct File *next;
  enum { FILE_GENERATED, FILE_EMBEDDED, FILE_ON_DISK } kind;
  const char *path, *text;
  char       *storage[2];  // Of those two, for a file on disk.
  struct stat status;
  int         number, num_openings;  // The latter counts its expansions that are under way.
  bool        has_pragma_once, has_guard;
  Branch      last_branch;  // Where it was last put; number 0 if nowhere.
} File;

typedef struct {
  Ceed  ceed;
  Text *text;
  File *files;
  int   num_files, include_depth;
  int   branches[MAX_BRANCH_DEPTH], branch_depth, num_branches;  // The numbers of those that are open, outermost first.
} Expansion;

static bool OpensConditional(Token keyword) { return TokenIsOneOf(keyword, "if ifdef ifndef"); }
static bool StartsAlternative(Token keyword) { return TokenIsOneOf(keyword, "else elif elifdef elifndef"); }
static bool IsPragmaOnce(Token keyword) { return TokenIs(keyword, "pragma") && TokenIs(NextToken(keyword), "once"); }

static Token SkipNewlines(Token token) {
  while (token.kind == TOKEN_NEWLINE) token = NextToken(token);
  return token;
}

// True if the text is all inside `#ifndef X`, `#define X` and `#endif`.
static bool HasGuard(const char *text) {
  const Token first = SkipNewlines(FirstToken(text)), test = NextToken(first);
  const Token definition = NextToken(NextDirective(first));
  int         level      = 0;

  if (!TokenIs(first, "#") || !TokenIs(test, "ifndef") || !TokenIs(definition, "define")) return false;
  if (!TokensEqual(NextToken(test), NextToken(definition))) return false;
  for (Token directive = first; directive.kind != TOKEN_END; directive = NextDirective(directive)) {
    const Token keyword = NextToken(directive);

    level += OpensConditional(keyword) - TokenIs(keyword, "endif");
    if (level == 1 && StartsAlternative(keyword)) return false;
    if (level == 0) return SkipNewlines(EndOfLine(keyword)).kind == TOKEN_END;
  }
  return false;
}

static void Classify(File *file) {
  file->has_guard = HasGuard(file->text);
  for (Token directive = FirstDirective(file->text); directive.kind != TOKEN_END;
       directive       = NextDirective(directive)) {
    file->has_pragma_once |= IsPragmaOnce(NextToken(directive));
  }
}

static int AddFile(Expansion *expansion, File value, File **file) {
  CEED_CALL(CEED_NEW(expansion->ceed, 1, file));
  value.next       = expansion->files;
  **file           = value;
  expansion->files = *file;
  return CEED_ERROR_SUCCESS;
}

// Like FindOnDisk, this leaves *file as it is if there is no such file.
static int FindEmbedded(Expansion *expansion, const char *path, File **file) {
  for (int i = 0; i < num_embedded_files; i++) {
    const EmbeddedFile *embedded = &embedded_files[i];

    if (strcmp(embedded->name, path)) continue;
    for (*file = expansion->files; *file; *file = (*file)->next) {
      if ((*file)->text == embedded->text) return CEED_ERROR_SUCCESS;
    }
    CEED_CALL(AddFile(
        expansion, (File){.kind = FILE_EMBEDDED, .path = embedded->name, .text = embedded->text, .number = i}, file));
    Classify(*file);
    break;
  }
  return CEED_ERROR_SUCCESS;
}

static int ReadText(Ceed ceed, const char *path, size_t size, char **text) {
  CEED_REQUIRE(ceed, size < MAX_TEXT_BYTES, CEED_ERROR_MAJOR, "%s has %zu bytes; a source must have under %d", path,
               size, MAX_TEXT_BYTES);
  CEED_CALL(CEED_NEW(ceed, size + 1, text));
  FILE      *stream  = fopen(path, "rb");
  const bool is_read = stream && (fread(*text, 1, size, stream) == size || !ferror(stream));

  if (stream) fclose(stream);
  CEED_REQUIRE(ceed, is_read, CEED_ERROR_MAJOR, "Cannot read %s", path);
  return CEED_ERROR_SUCCESS;
}

static int FindOnDisk(Expansion *expansion, const char *path, File **file) {
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  struct stat       status;

  if (stat(path, &status) || !S_ISREG(status.st_mode)) return CEED_ERROR_SUCCESS;
  for (*file = expansion->files; *file; *file = (*file)->next) {
    const struct stat *known = &(*file)->status;

    if ((*file)->kind == FILE_ON_DISK && known->st_dev == status.st_dev && known->st_ino == status.st_ino) {
      return CEED_ERROR_SUCCESS;
    }
  }
  const int number = num_embedded_files + expansion->num_files++;

  CEED_CALL(AddFile(expansion, (File){.kind = FILE_ON_DISK, .status = status, .number = number}, file));
  char **storage = (*file)->storage;

  CEED_CALL(CopyString(expansion->ceed, path, &storage[0]));
  CEED_CALL(ReadText(expansion->ceed, path, (size_t)status.st_size, &storage[1]));
  (*file)->path = storage[0];
  (*file)->text = storage[1] + (strncmp(storage[1], byte_order_mark, 3) ? 0 : 3);
  Classify(*file);
  return CEED_ERROR_SUCCESS;
}

typedef int (*Finder)(Expansion *expansion, const char *path, File **file);

// Looks for `name` in the folder that is the first `length` bytes of `folder`.
static int FindIn(Expansion *expansion, Finder find, const char *folder, size_t length, const char *name, File **file) {
  Text path = {0};

  TextAppend(&path, "%.*s%s%s", (int)length, folder, length && folder[length - 1] != '/' ? "/" : "", name);
  int err = TextCheck(expansion->ceed, &path);

  if (!err) err = find(expansion, path.data, file);
  TextFree(&path);
  return err;
}

static int FindBeside(Expansion *expansion, const File *parent, const char *name, File **file) {
  const char *slash = strrchr(parent->path, '/');

  return FindIn(expansion, parent->kind == FILE_ON_DISK ? FindOnDisk : FindEmbedded, parent->path,
                slash ? (size_t)(slash - parent->path) + 1 : 0, name, file);
}

static bool IsProvided(const char *name) {
  return TokenIsOneOf((Token){.start = name, .end = name + strlen(name)}, provided_headers);
}

static int FindInclude(Expansion *expansion, const File *parent, const char *name, bool is_quoted, File **file) {
  const StringList *roots = &expansion->ceed->source_roots;

  *file = NULL;
  if (*name == '/') return FindOnDisk(expansion, name, file);
  if (is_quoted && parent->kind != FILE_GENERATED) CEED_CALL(FindBeside(expansion, parent, name, file));
  if (*file) return CEED_ERROR_SUCCESS;
  if (parent->kind != FILE_ON_DISK) {
    CEED_CALL(FindEmbedded(expansion, name, file));
    return *file || parent->kind == FILE_EMBEDDED ? CEED_ERROR_SUCCESS : FindOnDisk(expansion, name, file);
  }
  if (IsProvided(name)) return CEED_ERROR_SUCCESS;
  for (CeedInt i = 0; i < roots->count && !*file; i++) {
    CEED_CALL(FindIn(expansion, FindOnDisk, roots->strings[i], strlen(roots->strings[i]), name, file));
  }
  return *file || strncmp(name, "ceed/", 5) ? CEED_ERROR_SUCCESS : FindEmbedded(expansion, name, file);
}

// For `#include MACRO`: the start of the macro's value, if the text so far defines it exactly once.
static Token MacroValue(const Text *text, Token macro) {
  Token value = macro;
  int   count = 0;

  for (Token directive = FirstDirective(TextString(text)); directive.kind != TOKEN_END;
       directive       = NextDirective(directive)) {
    const Token keyword = NextToken(directive), name = NextToken(keyword);

    if (!TokenIs(keyword, "define") || !TokensEqual(name, macro)) continue;
    value = NextToken(name);
    count++;
  }
  return count == 1 ? value : macro;
}

// Appends the name between an include's delimiters, or nothing if it has none.
static void AppendIncludeName(Text *name, const File *parent, Token operand) {
  if (*operand.start != '"' && *operand.start != '<') return;
  const char *start = operand.start + 1, *end = start + strcspn(start, *operand.start == '<' ? ">\n" : "\"\n");

  if (parent->kind == FILE_GENERATED && operand.kind == TOKEN_QUOTED) AppendUnquoted(name, operand);
  else if (*end && *end != '\n') AppendRange(name, start, end);
}

static void EmitLine(Expansion *expansion, const File *file, int line) {
  TextAppend(expansion->text, "#line %d ", line);
  AppendQuoted(expansion->text, file->path);
  TextAppend(expansion->text, "\n");
}

static int ExpandFile(Expansion *expansion, File *file);

// A file that guards itself need not be repeated where the compiler is sure to have seen it. Without this, headers that
// share includes would make the text grow exponentially.
static bool IsRedundant(const Expansion *expansion, const File *file) {
  const Branch last = file->last_branch;

  return (file->has_guard || file->has_pragma_once) && last.number && last.depth <= expansion->branch_depth &&
         expansion->branches[last.depth] == last.number;
}

static int ExpandInclude(Expansion *expansion, const File *parent, Token operand) {
  Text *text = expansion->text, name = {0};
  File *file = NULL;
  int   err  = CEED_ERROR_SUCCESS;

  if (operand.kind == TOKEN_WORD) operand = MacroValue(text, operand);
  AppendIncludeName(&name, parent, operand);
  CEED_TRY(TextCheck(expansion->ceed, &name));
  if (name.length) CEED_TRY(FindInclude(expansion, parent, name.data, *operand.start == '"', &file));
  if (!name.length) {
    TextAppend(text, "#error An include must give a file's name, or a macro that is defined once, as such a name\n");
  } else if (!file && !IsProvided(name.data)) {
    TextAppend(text, "#error Cannot find the included file ");
    AppendQuoted(text, name.data);
    TextAppend(text, "\n");
  } else if (file && !IsRedundant(expansion, file)) {
    if (expansion->include_depth < MAX_INCLUDE_DEPTH && file->num_openings < MAX_OPENINGS)
      CEED_TRY(ExpandFile(expansion, file));
    else TextAppend(text, "#error Includes are nested too deeply\n");
  }
done:
  TextFree(&name);
  return err;
}

// Keeps the stack of open branches. `level` counts the file's own open conditionals; its guard is no branch, because
// what the guard skips has been seen.
static int TrackBranches(Expansion *expansion, const File *file, Token keyword, int *level) {
  const int guard_level = file->has_guard;

  if (OpensConditional(keyword) && ++*level > guard_level) {
    CEED_REQUIRE(expansion->ceed, expansion->branch_depth + 1 < MAX_BRANCH_DEPTH, CEED_ERROR_MAJOR,
                 "Conditionals are nested more than %d deep in %s", MAX_BRANCH_DEPTH - 1, file->path);
    expansion->branches[++expansion->branch_depth] = ++expansion->num_branches;
  } else if (StartsAlternative(keyword) && *level > guard_level) {
    expansion->branches[expansion->branch_depth] = ++expansion->num_branches;
  } else if (TokenIs(keyword, "endif") && *level > 0 && (*level)-- > guard_level) {
    expansion->branch_depth--;
  }
  return CEED_ERROR_SUCCESS;
}

static int CountLines(const char *start, const char *end) {
  int count = 0;

  for (; start < end; start++) count += *start == '\n';
  return count;
}

static int ExpandLines(Expansion *expansion, const File *file) {
  const char *copied = file->text;
  int         line = 1, level = 0;

  EmitLine(expansion, file, line);
  for (Token directive = FirstDirective(copied); directive.kind != TOKEN_END; directive = NextDirective(directive)) {
    const Token keyword = NextToken(directive), end = EndOfLine(keyword);
    const bool  is_include = TokenIs(keyword, "include");

    CEED_CALL(TrackBranches(expansion, file, keyword, &level));
    // The line count is set afresh wherever the compiler may have skipped a #line, or lines may be put in later.
    if (!TokenIsOneOf(keyword, "include pragma endif") && !StartsAlternative(keyword)) continue;
    AppendRange(expansion->text, copied, is_include || IsPragmaOnce(keyword) ? directive.start : end.start);
    if (is_include) CEED_CALL(ExpandInclude(expansion, file, NextToken(keyword)));
    TextAppend(expansion->text, "\n");
    line += CountLines(copied, end.end);
    copied = end.end;
    EmitLine(expansion, file, line);
  }
  TextAppend(expansion->text, "%s\n\n", copied);  // The first newline may be escaped.
  return CEED_ERROR_SUCCESS;
}

static int ExpandFile(Expansion *expansion, File *file) {
  Text     *text  = expansion->text;
  const int depth = expansion->branch_depth;

  CEED_CALL(TextCheck(expansion->ceed, text));
  CEED_REQUIRE(expansion->ceed, text->length < MAX_TEXT_BYTES, CEED_ERROR_MAJOR,
               "The includes around %s come to more than %d bytes; do they form a cycle?", file->path, MAX_TEXT_BYTES);
  file->last_branch = (Branch){depth, expansion->branches[depth]};
  if (file->has_pragma_once) TextAppend(text, "#ifndef JIT_ONCE_%d\n#define JIT_ONCE_%d\n", file->number, file->number);
  expansion->include_depth++;
  file->num_openings++;
  CEED_CALL(ExpandLines(expansion, file));
  file->num_openings--;
  expansion->include_depth--;
  expansion->branch_depth = depth;
  if (file->has_pragma_once) TextAppend(text, "#endif\n");
  return CEED_ERROR_SUCCESS;
}

int ExpandIncludes(Ceed ceed, const char *name, const char *source, Text *text) {
  Expansion expansion = {.ceed = ceed, .text = text, .branches = {1}, .num_branches = 1};
  const int err       = ExpandFile(&expansion, &(File){.kind = FILE_GENERATED, .path = name, .text = source});

  while (expansion.files) {
    File *file = expansion.files;

    expansion.files = file->next;
    free(file->storage[0]);
    free(file->storage[1]);
    free(file);
  }
  return err ? err : TextCheck(ceed, text);
}
