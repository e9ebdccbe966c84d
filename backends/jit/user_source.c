#include "backends/jit/user_source.h"

#include "backends/jit/files.h"
#include "backends/jit/token.h"

// Defines `NAME` or `NAME=value`, as with a compiler's -D, which also stops at a newline.
static void EmitDefine(Text *source, const char *define) {
  const int   name_length = (int)strcspn(define, "=\r\n");
  const char *value       = define[name_length] == '=' ? define + name_length + 1 : "1";

  // The comment keeps a backslash at the end from splicing lines.
  TextAppend(source, "#define %.*s %.*s /**/\n", name_length, define, (int)strcspn(value, "\r\n"), value);
}

bool IsFunctionName(const char *name) {
  for (const char *at = name; *at;) {
    const Token token = FirstToken(at);

    if (token.start != at + strspn(at, " ")) return false;
    if (token.kind != TOKEN_WORD && (at == name || (token.kind != TOKEN_NUMBER && !TokenIsOneOf(token, "< , >")))) {
      return false;
    }
    at = token.end;
  }
  return *name;
}

static int EmitInclude(Text *source, CeedQFunction qf) {
  const char *path    = qf->source.kind == SOURCE_TEXT ? QFUNCTION_TEXT : qf->source.file;
  Text        literal = {0};

  if (qf->source.kind == SOURCE_FILE) CEED_CALL(QFunctionSourcePath(qf, &path));
  // The dot keeps a relative path from naming an embedded file.
  TextAppend(&literal, "%s%s", qf->source.kind == SOURCE_FILE && *path != '/' ? "./" : "", path);
  TextAppend(source, "#include ");
  AppendQuoted(source, TextString(&literal));
  TextAppend(source, "\n");
  source->has_failed |= literal.has_failed;
  TextFree(&literal);
  return CEED_ERROR_SUCCESS;
}

int EmitDefinesAndInclude(Text *source, CeedQFunction qf) {
  const StringList *defines = &CeedOf(qf)->defines;

  for (CeedInt i = 0; i < defines->count && IsUsersSource(&qf->source); i++) EmitDefine(source, defines->strings[i]);
  if (qf->gallery_size) Emit(source, "#define SUMAC_GALLERY_SIZE %d", qf->gallery_size);
  return EmitInclude(source, qf);
}
