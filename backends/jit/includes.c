// Copies the files that a source includes, and points each include directive at its copy.
#include "backends/jit/includes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "backends/jit/computed.h"
#include "backends/jit/retype.h"

// NVRTC gives up on a file that is open ten times.
enum { MAX_INCLUDE_DEPTH = 200, MAX_REENTRIES = 8 };

#define NESTING_ERROR "#error Includes are nested too deeply"

typedef struct {
  SourceFiles files;
  SourceFile  generated;
  Macros      macros;
  Sources    *sources;
  uint32_t    tag;  // Keeps apart the headers of different sources, which may be dumped into one folder.
  int         depth;
  bool        needs_macros;
} Gathering;

// Copies a file to a text. Each directive is replaced by one of as many lines, so that line numbers hold.
typedef struct {
  Gathering  *gathering;
  SourceFile *file;
  Text       *text;
  const char *copied;
  int         line;  // The line that `copied` is on.
} Copy;

static Ceed CeedOfGathering(const Gathering *gathering) { return gathering->files.search.ceed; }

static int AddHeader(Gathering *gathering, bool is_users, int *number) {
  Sources *sources    = gathering->sources;
  bool     has_failed = false;

  CEED_REQUIRE(CeedOfGathering(gathering),
               GrowArray(&sources->headers, sources->num_headers, sizeof(Header), &has_failed), CEED_ERROR_MAJOR,
               "Out of host memory after %d headers", sources->num_headers);
  *number        = sources->num_headers++;
  Header *header = &sources->headers[*number];

  *header = (Header){.is_users = is_users};
  snprintf(header->name, sizeof header->name, "jit_%08" PRIx32 "_%d.h", gathering->tag, *number);
  return CEED_ERROR_SUCCESS;
}

int HeaderNumber(const Sources *sources, Token literal) {
  const int prefix_length = (int)strlen("\"jit_12345678_");

  if (!TokenHasPrefix(literal, "\"jit_") || TokenLength(literal) <= prefix_length) return -1;
  const long number = strtol(literal.start + prefix_length, NULL, 10);

  return number >= 0 && number < sources->num_headers ? (int)number : -1;
}

static void AppendInclude(const Gathering *gathering, int header, Text *text) {
  TextAppend(text, "#include \"%s\"", gathering->sources->headers[header].name);
}

// Makes a header of `lines`, which it takes over, and includes that: many lines in the place of one.
static int IncludeLines(Gathering *gathering, Text *lines, Text *text) {
  int number, err;

  CEED_TRY(TextCheck(CeedOfGathering(gathering), lines));
  CEED_TRY(AddHeader(gathering, true, &number));
  gathering->sources->headers[number].text = *lines;
  *lines                                   = (Text){0};
  AppendInclude(gathering, number, text);
done:
  TextFree(lines);
  return err;
}

static void AppendLine(Text *text, const SourceFile *file, int line) {
  TextAppend(text, "#line %d ", line);
  AppendQuoted(text, file->path);
  TextAppend(text, "\n");
}

// Returns the number of lines that end on the way.
static int SkipTo(Copy *copy, const char *end) {
  const int line = copy->line;

  for (; copy->copied < end; copy->copied++) copy->line += *copy->copied == '\n';
  return copy->line - line;
}

static void CopyTo(Copy *copy, const char *end) {
  AppendRange(copy->text, copy->copied, end);
  SkipTo(copy, end);
}

static void DropTo(Copy *copy, const char *end, const char *line_end) {
  for (int count = SkipTo(copy, end); count > 0; count--) TextAppend(copy->text, "%s", line_end);
}

static int CopyFile(Gathering *gathering, SourceFile *file, Text *text);

// The source that a derivative's text includes, with all that is not the library's.
static bool IsRetyped(const SourceFile *file) {
  if (file->kind == FILE_EMBEDDED) return TokenHasPrefix(WordOf(file->path), "gallery/");
  return file->kind == FILE_ON_DISK || !file->qf->source.parent;
}

static int MakeHeader(Gathering *gathering, SourceFile *file) {
  Text text = {0};
  int  number;

  CEED_CALL(AddHeader(gathering, IsUsersFile(file), &number));
  file->header            = number + 1;
  const CeedQFunction qf  = gathering->files.search.qf;
  const int           err = CopyFile(gathering, file, &text);

  if (!err && qf && qf->source.has_duals && IsRetyped(file)) RetypeForDuals(&text);
  gathering->sources->headers[number].text = text;
  return err ? err : TextCheck(CeedOfGathering(gathering), &text);
}

// A cycle of includes that forks would keep some compilers busy for ever, so the way back counts how often it is taken.
static int IncludeAgain(Gathering *gathering, const SourceFile *file, Text *text) {
  const int number = file->header - 1;
  Text      lines  = {0};

  TextAppend(&lines, "#if defined(JIT_IS_TOO_DEEP)\n");
  for (int i = 0; i < MAX_REENTRIES; i++) {
    TextAppend(&lines, "#elif !defined(JIT_OPEN_%d_%d)\n#define JIT_OPEN_%d_%d\n", number, i, number, i);
    AppendInclude(gathering, number, &lines);
    TextAppend(&lines, "\n#undef JIT_OPEN_%d_%d\n", number, i);
  }
  TextAppend(&lines, "#else\n#define JIT_IS_TOO_DEEP\n");
  AppendLine(&lines, file, 1);
  TextAppend(&lines, NESTING_ERROR "\n#endif\n");
  return IncludeLines(gathering, &lines, text);
}

// Appends the one line that includes `file`, which is NULL if `name` was not found.
static int IncludeFile(Gathering *gathering, SourceFile *file, const char *name, Text *text) {
  if (!file && gathering->files.search.is_for_host) {
    TextAppend(text, "#include <%s>", name);
  } else if (!file || file->objection) {
    TextAppend(text, "#error Cannot %s the included file ", file ? "use" : "find");
    AppendQuoted(text, file ? file->path : name);
    if (file) TextAppend(text, ": %s", file->objection);
  } else if (file->is_open && file->header) {
    return IncludeAgain(gathering, file, text);
  } else if (!file->header && gathering->depth >= MAX_INCLUDE_DEPTH) {
    TextAppend(text, NESTING_ERROR);
  } else {
    if (!file->header) CEED_CALL(MakeHeader(gathering, file));
    AppendInclude(gathering, file->header - 1, text);
  }
  return CEED_ERROR_SUCCESS;
}

// The end of the `"name"` or `<name>` at `start`, or NULL if there is none. Such a name has no escapes or comments.
static const char *EndOfName(const char *start) {
  if (*start != '"' && *start != '<') return NULL;
  for (const char *at = start + 1; *at && (*at != '\n' || at[-1] == '\\'); at++) {
    if (*at == (*start == '<' ? '>' : '"')) return at + 1;
  }
  return NULL;
}

// Reads the name that `operand` starts with, and finds its file. The name stays empty if there is none.
static int Resolve(const Copy *copy, Token operand, Text *name, SourceFile **file) {
  const char *end = EndOfName(operand.start);

  *file = NULL;
  if (TokenIs(operand, "__FILE__") && IsUsersFile(copy->file)) {
    TextAppend(name, "%s", copy->file->path);
    *file = copy->file;
  } else if (copy->file->kind == FILE_GENERATED) {
    AppendUnquoted(name, operand);
  } else {
    for (const char *at = operand.start + 1; end && at < end - 1; at++) {
      if (at[0] == '\\' && at[1] == '\n') at++;
      else TextAppend(name, "%c", *at);
    }
  }
  CEED_CALL(TextCheck(CeedOfGathering(copy->gathering), name));
  if (*file || !name->length) return CEED_ERROR_SUCCESS;
  return FindInclude(&copy->gathering->files, copy->file, name->data, *operand.start == '"', file);
}

// Appends the value of `__has_include`. `file` is NULL if `name` was not found.
static void AppendExistence(const Gathering *gathering, const SourceFile *file, const char *name, Text *text) {
  if (!file && gathering->files.search.is_for_host) TextAppend(text, "__has_include(<%s>)", name);
  else TextAppend(text, "%d", file != NULL);
}

// Appends to `text` a case for each name that the operand may give: a branch of a conditional that includes the file,
// or, if `only_asks`, a term of a conditional expression that tells whether it exists.
static int AppendOutcomes(const Copy *copy, const char *start, const char *end, bool only_asks, Text *text) {
  Gathering *gathering = copy->gathering;
  Outcome    outcome   = {0};
  int        err       = CEED_ERROR_SUCCESS;

  gathering->needs_macros = true;
  while (NextOutcome(&gathering->macros, start, end, &outcome)) {
    Text        name = {0};
    SourceFile *file = NULL;

    if (!err) err = Resolve(copy, FirstToken(TextString(&outcome.expansion)), &name, &file);
    if (!err && name.length && only_asks) {
      TextAppend(text, "%s ? ", outcome.condition.data);
      AppendExistence(gathering, file, name.data, text);
      TextAppend(text, " : ");
    } else if (!err && name.length) {
      TextAppend(text, "#elif %s\n", outcome.condition.data);
      err = IncludeFile(gathering, file, name.data, text);
      TextAppend(text, "\n");
    }
    TextFree(&name);
  }
  return err;
}

static int ReplaceComputedInclude(const Copy *copy, Token operand) {
  Text lines = {0};

  TextAppend(&lines, "#if 0\n");
  const int err = AppendOutcomes(copy, operand.start, EndOfLine(operand).start, false, &lines);

  TextAppend(&lines, "#else\n");
  AppendLine(&lines, copy->file, copy->line);
  TextAppend(&lines, "#error An include must give a file's name, or macros of the source that expand to one\n#endif\n");
  if (!err) return IncludeLines(copy->gathering, &lines, copy->text);
  TextFree(&lines);
  return err;
}

static bool IsInMain(const Copy *copy) { return !copy->file->header; }

// The library's own files are put in place, so that a kernel without a user's file is one text. The prelude already has
// the standard headers that they ask for.
static int ReplaceInclude(const Copy *copy, Token operand) {
  Text        name = {0};
  SourceFile *file;
  int         err;

  CEED_TRY(Resolve(copy, operand, &name, &file));
  if (!name.length) {
    err = ReplaceComputedInclude(copy, operand);
  } else if (!IsInMain(copy) || !file || file->kind != FILE_EMBEDDED) {
    err = IncludeFile(copy->gathering, file, name.data, copy->text);
  } else if (!file->is_inlined && (*operand.start == '"' || !TokenHasPrefix(WordOf(file->path), STANDARD_FOLDER))) {
    file->is_inlined = true;
    err              = CopyFile(copy->gathering, file, copy->text);
  }
done:
  TextFree(&name);
  return err;
}

// The parenthesis that closes the one before `operand`, or the end of the line.
static Token EndOfOperand(Token operand) {
  const char *end   = EndOfName(operand.start);
  Token       token = end ? FirstToken(end) : operand;

  for (int depth = 0; !EndsLine(token) && (depth || !TokenIs(token, ")")); token = NextToken(token)) {
    depth += TokenIs(token, "(") - TokenIs(token, ")");
  }
  return token;
}

// Answers each `__has_include` after `token` on its line. An operand that gives no name divides by zero, as an error.
static int ReplaceHasInclude(Copy *copy, Token token) {
  while (!EndsLine(token) && !EndsLine(token = NextToken(token))) {
    const bool is_asking = TokenIs(token, "__has_include") || WrapsHasInclude(&copy->gathering->macros, token);

    if (!is_asking || !TokenIs(NextToken(token), "(")) continue;
    const Token operand = NextToken(NextToken(token)), close = EndOfOperand(operand);
    Text        name = {0};
    SourceFile *file;

    if (EndsLine(close)) break;
    CopyTo(copy, token.start);
    TextAppend(copy->text, "(");
    int err = Resolve(copy, operand, &name, &file);

    if (name.length) AppendExistence(copy->gathering, file, name.data, copy->text);
    else if (!err) err = AppendOutcomes(copy, operand.start, close.start, true, copy->text);
    TextAppend(copy->text, name.length ? ")" : "1 / JIT_HAS_INCLUDE_NEEDS_A_NAME)");
    TextFree(&name);
    CEED_CALL(err);
    DropTo(copy, close.end, "\\\n");
    token = close;
  }
  return CEED_ERROR_SUCCESS;
}

// Lets the conditions of computed includes see that this definition is the one in force.
static int MarkDefinition(Copy *copy, Token hash, Token name, int number) {
  const char *end   = EndOfLine(name).start;
  Text        lines = {0};

  CopyTo(copy, hash.start);
  AppendLine(&lines, copy->file, copy->line);
  AppendRange(&lines, hash.start, end);
  TextAppend(&lines, "\n#undef " DEFINITION_PREFIX "%.*s\n#define " DEFINITION_PREFIX "%.*s %d\n", TOKEN_TEXT(name),
             TOKEN_TEXT(name), number);
  CEED_CALL(IncludeLines(copy->gathering, &lines, copy->text));
  DropTo(copy, end, "\n");
  return CEED_ERROR_SUCCESS;
}

static int CopyDirective(Copy *copy, Token hash) {
  const Token keyword = NextToken(hash), operand = EndsLine(keyword) ? keyword : NextToken(keyword);
  const bool  is_define = TokenIs(keyword, "define"), is_include = TokenIsOneOf(keyword, "include include_next import");
  const int   definition = is_define ? ConsultedDefinition(&copy->gathering->macros, operand) : 0;

  if (definition) return MarkDefinition(copy, hash, operand, definition);
  if (is_define || TokenIsOneOf(keyword, "if elif")) return ReplaceHasInclude(copy, is_define ? operand : keyword);
  if (is_include || (IsInMain(copy) && TokenIs(keyword, "pragma") && TokenIs(operand, "once"))) {
    const char *name_end = copy->file->kind == FILE_GENERATED ? NULL : EndOfName(operand.start);

    CopyTo(copy, hash.start);
    if (TokenIs(keyword, "include")) CEED_CALL(ReplaceInclude(copy, operand));
    else if (is_include) TextAppend(copy->text, "#error Only a plain include can name a file");
    DropTo(copy, EndOfLine(name_end ? FirstToken(name_end) : operand).start, "\n");
  }
  // Lines have been put in, or will be, and the compiler may have skipped the #line after them.
  if (IsInMain(copy) && TokenIsOneOf(keyword, "include pragma elif else endif")) {
    CopyTo(copy, EndOfLine(FirstToken(copy->copied > hash.start ? copy->copied : hash.start)).end);
    AppendLine(copy->text, copy->file, copy->line);
  }
  return CEED_ERROR_SUCCESS;
}

static int CopyFile(Gathering *gathering, SourceFile *file, Text *text) {
  Copy copy = {gathering, file, text, file->text, 1};

  file->is_open = true;
  gathering->depth++;
  AppendLine(text, file, 1);
  for (Token hash = FirstDirective(file->text); hash.kind != TOKEN_END;) {
    CEED_CALL(CopyDirective(&copy, hash));
    hash = copy.copied > hash.start && copy.copied[-1] == '\n'
               ? FirstDirective(copy.copied)
               : NextDirective(copy.copied > hash.start ? FirstToken(copy.copied) : hash);
  }
  TextAppend(text, "%s", copy.copied);
  gathering->depth--;
  file->is_open = false;
  return TextCheck(CeedOfGathering(gathering), text);
}

static void FreeHeaders(Sources *sources) {
  for (int i = 0; i < sources->num_headers; i++) TextFree(&sources->headers[i].text);
  free(sources->headers);
  sources->headers     = NULL;
  sources->num_headers = 0;
}

// Lists the macros of files that are new, and makes all files ready to be copied again.
static void PrepareNextPass(Gathering *gathering) {
  if (!gathering->generated.has_listed_macros) MacrosAdd(&gathering->macros, gathering->generated.text);
  gathering->generated.has_listed_macros = true;
  for (SourceFile *file = gathering->files.first; file; file = file->next) {
    if (IsUsersFile(file) && !file->has_listed_macros) MacrosAdd(&gathering->macros, file->text);
    file->has_listed_macros = true;
    file->is_inlined        = false;
    file->header            = 0;
  }
}

// A computed include may name a file that defines macros for another, so passes are made until one learns nothing.
int GatherSources(IncludeSearch search, const char *name, const char *generated, Sources *sources) {
  Gathering gathering = {.files     = {.search = search},
                         .generated = {.kind = FILE_GENERATED, .path = name, .text = generated},
                         .sources   = sources,
                         .tag       = (uint32_t)DigestString(EmptyDigest(), generated).high};
  Macros   *macros    = &gathering.macros;
  Text      text      = {0};
  int       err, num_facts;

  do {
    num_facts = macros->num_definitions + macros->num_consulted;
    TextFree(&text);
    FreeHeaders(sources);
    CEED_TRY(CopyFile(&gathering, &gathering.generated, &text));
    if (gathering.needs_macros) PrepareNextPass(&gathering);
  } while (num_facts < macros->num_definitions + macros->num_consulted);
  TextAppend(&sources->main, "%s\n", text.data);
  sources->main.has_failed |= macros->has_failed;
  err = TextCheck(search.ceed, &sources->main);
done:
  TextFree(&text);
  MacrosFree(macros);
  SourceFilesFree(&gathering.files);
  return err;
}

Digest DigestSources(Digest digest, const Sources *sources) {
  for (int i = 0; i < sources->num_headers; i++) digest = DigestString(digest, TextString(&sources->headers[i].text));
  return DigestString(digest, TextString(&sources->main));
}

void SourcesFree(Sources *sources) {
  TextFree(&sources->main);
  FreeHeaders(sources);
}
