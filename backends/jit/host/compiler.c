#include "backends/jit/host/compiler.h"

#include <stdlib.h>

#include "backends/jit/host/process.h"
#include "core/memory.h"

enum { MAX_ARGUMENTS = 256 };

// Without start files, no option can add the constructor that flushes denormals. All symbols must resolve, and bind
// within the library, so that it can neither reach the program's functions and globals nor be reached by them.
#define FIXED_OPTIONS                                                                                    \
  "-shared -fPIC -nostartfiles -fvisibility=hidden -fno-exceptions -fno-math-errno -ffunction-sections " \
  "-fdata-sections -Wl,--gc-sections,-z,defs"

// What C would silently take otherwise than C++, such as `abs` of a real number, is left to C++.
#define C_OPTIONS "-x c -Werror=implicit-function-declaration -Werror=absolute-value"
#define CXX_OPTIONS "-x c++ -std=gnu++17"

// Takes in the first processor's model and features, on which -march=native depends.
static Digest DigestProcessor(Digest digest) {
  FILE *stream = fopen("/proc/cpuinfo", "re");
  char  line[8192];

  while (stream && fgets(line, sizeof line, stream) && *line != '\n') {
    if (TokenHasPrefix(WordOf(line), "vendor_id model flags Features CPU isa uarch cpu\t"))
      digest = DigestString(digest, line);
  }
  if (stream) fclose(stream);
  return digest;
}

void CompilerFind(Ceed ceed, Compiler *compiler, Text *objection) {
  const char *name = "cc";
  struct stat status;

  if (!FindProgram(name, compiler->path) || stat(compiler->path, &status)) {
    TextAppend(objection, "there is no compiler \"%s\"", name);
    return;
  }
  const int64_t stamp[] = {status.st_size, status.st_mtime};

  compiler->options = "-O3 -march=native";
  compiler->identity =
      DigestString(DigestString(EmptyDigest(), FIXED_OPTIONS C_OPTIONS CXX_OPTIONS), compiler->options);
  compiler->identity =
      DigestProcessor(DigestBytes(DigestString(compiler->identity, compiler->path), stamp, sizeof stamp));
}

// Splits `text` in place at blanks outside quotes, and drops the quotes. Returns the number of words, up to `capacity`.
static int SplitWords(char *text, const char **words, int capacity) {
  int count = 0;

  for (char *from = text; *(from += strspn(from, " \t\r\n")) && count < capacity;) {
    char *to = from, quote = '\0';

    words[count++] = to;
    for (; *from && (quote || !strchr(" \t\r\n", *from)); from++) {
      if (quote ? *from == quote : *from == '"' || *from == '\'') quote = quote ? '\0' : *from;
      else *to++ = *from;
    }
    from += *from != '\0';
    *to = '\0';
  }
  return count;
}

static bool CompileAs(const Compiler *compiler, const TemporaryFolder *folder, const char *language, Text *code,
                      Text *log) {
  char        source[PATH_MAX], output[PATH_MAX], log_path[PATH_MAX], tmpdir[PATH_MAX + sizeof "TMPDIR="];
  const char *ending[] = {TemporaryPathOf(folder, "main.c", source), "-o", TemporaryPathOf(folder, "main.so", output),
                          "-lm", NULL};
  const char *arguments[MAX_ARGUMENTS + COUNT_OF(ending)] = {compiler->path};
  Text        options                                     = {0};

  snprintf(tmpdir, sizeof tmpdir, "TMPDIR=%s", folder->path);
  TextAppend(&options, FIXED_OPTIONS " %s %s", language, compiler->options);
  log->has_failed |= options.has_failed;
  if (!options.has_failed) {
    memcpy(arguments + 1 + SplitWords(options.data, arguments + 1, MAX_ARGUMENTS - 1), ending, sizeof ending);
    // Sanitizers and profilers that the program preloads have no business in the compiler.
    const int err = RunProgram(arguments, (const char *[]){tmpdir, "LC_ALL=C", "LD_PRELOAD=", NULL},
                               TemporaryPathOf(folder, "log", log_path));

    if (err) TextAppend(log, "%s does not start: %s", compiler->path, strerror(err));
    else TemporaryTake(folder, "log", log);
  }
  TextFree(&options);
  return TemporaryTake(folder, "main.so", code) && code->length;
}

// Counts only errors at a line of the source, which a compiler that lacks the language does not give.
static int CountErrors(const Text *log) {
  int count = 0;

  for (const char *at = TextString(log); (at = strstr(at, ": error: ")); at++)
    count += at > log->data && at[-1] >= '0' && at[-1] <= '9';
  return count;
}

static bool WriteSources(const TemporaryFolder *folder, const Sources *sources) {
  for (const Header *header = sources->headers; header < sources->headers + sources->num_headers; header++) {
    if (!TemporaryWrite(folder, header->name, header->text.data, header->text.length)) return false;
  }
  return TemporaryWrite(folder, "main.c", sources->main.data, sources->main.length);
}

// Of two logs, that with fewer errors is likelier to be in the source's own language.
void CompilerRun(const Compiler *compiler, const TemporaryFolder *folder, const Sources *sources, bool is_cxx,
                 Text *code, Text *objection) {
  Text c_log = {0}, cxx_log = {0};

  if (!WriteSources(folder, sources)) {
    TextAppend(objection, "the source cannot be written to %s", folder->path);
  } else if ((is_cxx || !CompileAs(compiler, folder, C_OPTIONS, code, &c_log)) &&
             !CompileAs(compiler, folder, CXX_OPTIONS, code, &cxx_log)) {
    const bool is_cxx_better = is_cxx || (CountErrors(&cxx_log) && CountErrors(&cxx_log) < CountErrors(&c_log));

    TextAppend(objection, "%s does not compile it:\n%s", compiler->path, TextString(is_cxx_better ? &cxx_log : &c_log));
  }
  objection->has_failed |= c_log.has_failed || cxx_log.has_failed;
  TextFree(&c_log);
  TextFree(&cxx_log);
}
