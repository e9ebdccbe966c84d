// Whatever bytes a source locator has, `file:function`, the generated source includes just that file, and the name
// adds no code of its own.
#include <unistd.h>

#include <ceed/jit-tools.h>

#include "backends/jit/token.h"
#include "fuzz/sandbox.h"

#define CONTENTS "the_contents_of_the_file"

static int CountTokens(const char *text, const char *word) {
  int count = 0;

  for (Token token = FirstToken(text); token.kind != TOKEN_END; token = NextToken(token)) count += TokenIs(token, word);
  return count;
}

static int CountStatements(const char *locator) {
  CeedQFunction qf;
  Sources       sources = {0};
  int           count   = -1;

  REQUIRE(!CeedQFunctionCreateInterior(SharedCeed(), 1, NULL, locator, &qf));
  if (!GatherQFunction(qf, &sources)) {
    REQUIRE(sources.num_headers == 1 && strstr(sources.headers[0].text.data, "\n" CONTENTS "\n"));
    count = CountTokens(sources.main.data, ";") + CountTokens(sources.main.data, "#");
  }
  SourcesFree(&sources);
  CeedQFunctionDestroy(&qf);
  return count;
}

static void CheckSource(const char *locator, const char *file) {
  static int expected;

  if (!expected) {
    REQUIRE(WriteFile("plain.h", CONTENTS, strlen(CONTENTS)));
    expected = CountStatements("plain.h:Plain");
    unlink("plain.h");
  }
  if (strchr(file, '/') || !WriteFile(file, CONTENTS, strlen(CONTENTS))) return;
  const int count = CountStatements(locator);

  REQUIRE(count == expected || (count < 0 && strstr(SharedCeed()->error_message, "The QFunction's source ends in")));
  unlink(file);
}

static void CheckLocator(const char *locator) {
  CeedQFunction qf = NULL;
  const char   *path;
  bool          is_valid;

  REQUIRE(!CeedCheckFilePath(SharedCeed(), locator, &is_valid));
  if (!CeedGetJitAbsolutePath(SharedCeed(), locator, &path)) free((void *)path);
  if (CeedQFunctionCreateInterior(SharedCeed(), 1, NULL, locator, &qf)) {
    REQUIRE(!strchr(locator, ':'));
  } else if (*locator) {
    const size_t length = strlen(qf->source.file);

    REQUIRE(!strncmp(locator, qf->source.file, length) && !strcmp(locator + length + 1, qf->source.function));
    CheckSource(locator, qf->source.file);
  }
  CeedQFunctionDestroy(&qf);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *locator = StringOf(data, size);

  EnterFolder();
  if (*locator != '/' && !strstr(locator, "..")) CheckLocator(locator);  // Others could lead out of the folder.
  LeaveFolder();
  free(locator);
  return 0;
}
