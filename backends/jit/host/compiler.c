#include "backends/jit/host/compiler.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

#include "backends/jit/disk.h"
#include "backends/jit/host/flags.h"
#include "backends/jit/host/process.h"
#include "backends/jit/host/variables.h"
#include "core/memory.h"

enum { NUM_FILE_ARGUMENTS = 8 };

#define REJECTION "%s does not compile it:\n%s"
#define BLANKS " \t\r\n"

static Digest processor;

// Takes in the first processor's model and features, on which -march=native depends.
#ifdef __APPLE__
static void IdentifyProcessor(void) {
  char model[256] = "";

  sysctlbyname("machdep.cpu.brand_string", model, &(size_t){sizeof model - 1}, NULL, 0);
  processor = DigestString(EmptyDigest(), model);
}
#else
static void IdentifyProcessor(void) {
  FILE *stream = fopen("/proc/cpuinfo", "re");
  char  line[8192];

  processor = EmptyDigest();
  while (stream && fgets(line, sizeof line, stream) && *line != '\n') {
    if (TokenHasPrefix(WordOf(line), "vendor_id model flags Features CPU isa uarch cpu\t"))
      processor = DigestString(processor, line);
  }
  if (stream) fclose(stream);
}
#endif

// Under an emulator such as Valgrind, the program has fewer instructions than the compiler finds.
static const char *LimitingFlags(void) {
#ifdef __x86_64__
  if (!__builtin_cpu_supports("avx512f")) return "-mno-avx512f";
#endif
  return "";
}

static Digest Identify(const Compiler *compiler, const struct stat *status) {
  static pthread_once_t once    = PTHREAD_ONCE_INIT;
  const int64_t         facts[] = {status->st_size, status->st_mtime, compiler->is_cxx, compiler->refuses_variables};
  const char *const     texts[] = {compiler->path,  compiler->options,        LimitingFlags(),
                                   getenv("CPATH"), getenv("C_INCLUDE_PATH"), getenv("CPLUS_INCLUDE_PATH")};

  pthread_once(&once, IdentifyProcessor);
  Digest digest = DigestString(processor, LIBRARY_FLAGS C_FLAGS CXX_FLAGS SURVEY_FLAGS GCC_FLAGS CLANG_FLAGS);

  for (int i = 0; i < COUNT_OF(texts); i++) digest = DigestString(digest, texts[i] ? texts[i] : "");
  return DigestBytes(digest, facts, sizeof facts);
}

bool CompilerFind(CeedQFunction qf, Compiler *compiler) {
  const Option *options = CeedOf(qf)->options;
  struct stat   status;

  if (!FindProgram(options[OPTION_CPU_JIT_CXX].text, compiler->path) || stat(compiler->path, &status)) return false;
  compiler->options           = options[OPTION_CPU_JIT_OPT].text;
  compiler->is_cxx            = qf->source.is_cxx;
  compiler->refuses_variables = qf->user;  // The library would get copies of the program's own.
  compiler->identity          = Identify(compiler, &status);
  return true;
}

// Splits `text` in place at blanks outside quotes, and drops the quotes. Returns the number of words.
static size_t SplitWords(char *text, const char **words) {
  size_t count = 0;

  for (char *from = text; *(from += strspn(from, BLANKS));) {
    char *to = from, quote = '\0';

    words[count++] = to;
    for (; *from && (quote || !strchr(BLANKS, *from)); from++) {
      if (quote ? *from == quote : *from == '"' || *from == '\'') quote = quote ? '\0' : *from;
      else *to++ = *from;
    }
    from += *from != '\0';
    *to = '\0';
  }
  return count;
}

typedef struct {
  const Compiler        *compiler;
  const TemporaryFolder *folder;
  const char            *language;  // C_FLAGS or CXX_FLAGS.
} Job;

// Runs the compiler on main.c. `arguments` has room for the files after its first `count` entries.
static int Start(const Job *job, const char **arguments, size_t count, bool *has_failed) {
  char        source[PATH_MAX], output[PATH_MAX], rule[PATH_MAX], log[PATH_MAX], tmpdir[PATH_MAX];
  const char *files[NUM_FILE_ARGUMENTS] = {"-MD",
                                           "-MF",
                                           TemporaryPathOf(job->folder, "main.d", rule),
                                           "-o",
                                           TemporaryPathOf(job->folder, "main.so", output),
                                           TemporaryPathOf(job->folder, "main.c", source),
                                           "-lm",
                                           NULL};

  memcpy(arguments + count, files, sizeof files);
  snprintf(tmpdir, sizeof tmpdir, "TMPDIR=%s", job->folder->path);
  // Sanitizers and profilers that the program preloads have no business in the compiler.
  return RunProgram(arguments, (const char *[]){tmpdir, "LC_ALL=C", "LD_PRELOAD=", NULL},
                    TemporaryPathOf(job->folder, "log", log), has_failed);
}

// The user's options override `flags`, and `last_flags` override both. Replaces `code` and `log`.
static bool Compile(const Job *job, const char *flags, const char *last_flags, Text *code, Text *log) {
  Text command = {0};

  TextAppend(&command, LIBRARY_FLAGS " %s %s %s %s %s", job->language, LimitingFlags(), flags, job->compiler->options,
             last_flags);
  const char **arguments =
      command.has_failed ? NULL : calloc(1 + command.length + NUM_FILE_ARGUMENTS, sizeof *arguments);
  int  err        = ENOMEM;
  bool has_failed = true;

  if (arguments) {
    arguments[0] = job->compiler->path;
    err          = Start(job, arguments, 1 + SplitWords(command.data, arguments + 1), &has_failed);
  }
  free(arguments);
  TextFree(&command);
  log->length = code->length = 0;
  if (err) TextAppend(log, "It does not start: %s", strerror(err));
  else TemporaryTake(job->folder, "log", log);
  log->has_failed |= err == ENOMEM;
  if (!TemporaryTake(job->folder, "main.so", code) || has_failed) code->length = 0;  // A killed linker leaves a part.
  return code->length;
}

// Counts only errors at a line of the source, which a compiler that lacks the language does not give.
static int CountErrors(const Text *log) {
  int count = 0;

  for (const char *at = TextString(log); (at = strstr(at, ": error: ")); at++)
    count += at > log->data && at[-1] >= '0' && at[-1] <= '9';
  return count;
}

// Compiles the source quickly as C, or else as C++, and keeps the language. Of two logs, that with fewer errors is
// likelier to be in the source's own.
static bool Survey(Job *job, Product *product) {
  Text c_log = {0}, cxx_log = {0};

  job->language    = C_FLAGS;
  bool is_compiled = Compile(job, "", SURVEY_FLAGS, &product->code, &c_log);

  if (!is_compiled) {
    job->language = CXX_FLAGS;
    is_compiled   = Compile(job, "", SURVEY_FLAGS, &product->code, &cxx_log);
  }
  if (!is_compiled) {
    const bool is_cxx = CountErrors(&cxx_log) < CountErrors(&c_log);

    TextAppend(&product->failure, REJECTION, job->compiler->path, TextString(is_cxx ? &cxx_log : &c_log));
    if (is_cxx && !CountErrors(&cxx_log))
      TextAppend(&product->failure, "That was as C++. As C:\n%s", TextString(&c_log));
  }
  product->failure.has_failed |= c_log.has_failed || cxx_log.has_failed;
  TextFree(&c_log);
  TextFree(&cxx_log);
  return is_compiled;
}

// Each compiler refuses the other's flags at once, and a third gets none.
static void Optimise(const Job *job, Product *product) {
  static const char *const flags[] = {GCC_FLAGS, CLANG_FLAGS, ""};
  Text                     log     = {0};
  int                      i       = 0;

  while (i < COUNT_OF(flags) && !Compile(job, flags[i], "", &product->code, &log)) i++;
  if (i == COUNT_OF(flags)) TextAppend(&product->failure, REJECTION, job->compiler->path, TextString(&log));
  product->failure.has_failed |= log.has_failed;
  TextFree(&log);
}

// Appends the next path of a rule for `make`, with its terminator, and returns the rest of the rule.
static const char *ReadPath(const char *rule, Text *paths) {
  for (; *rule && !strchr(BLANKS, *rule); rule++) {
    if ((rule[0] == '\\' && (rule[1] == ' ' || rule[1] == '#')) || (rule[0] == '$' && rule[1] == '$')) rule++;
    TextAppend(paths, "%c", *rule);
  }
  TextAppend(paths, "%c", '\0');
  return rule;
}

static void ListHeaders(const TemporaryFolder *folder, Text *headers) {
  Text rule = {0};

  TemporaryTake(folder, "main.d", &rule);
  for (const char *at = TextString(&rule); *(at += strspn(at, BLANKS "\\")) && !headers->has_failed;) {
    const size_t start = headers->length;

    at = ReadPath(at, headers);
    if (!strncmp(TextString(headers) + start, folder->path, strlen(folder->path))) headers->length = start;
  }
  headers->has_failed |= rule.has_failed;
  TextFree(&rule);
}

void CompilerRun(const Compiler *compiler, const TemporaryFolder *folder, const Sources *sources, Product *product) {
  Job job = {compiler, folder, CXX_FLAGS};

  if (!WriteSources(folder->path, "main.c", sources)) {
    TextAppend(&product->failure, "its source cannot be written to %s", folder->path);
    return;
  }
  if (!compiler->is_cxx && !Survey(&job, product)) return;
  if (compiler->refuses_variables && HasVariables(product->code.data, product->code.length)) product->code.length = 0;
  else Optimise(&job, product);
  ListHeaders(folder, &product->headers);
}

void ProductFree(Product *product) {
  TextFree(&product->code);
  TextFree(&product->headers);
  TextFree(&product->failure);
}
