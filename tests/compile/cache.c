// What the kernel cache keeps, where, and when it is not used; and the dumps of generated source.
#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "support/cache_watch.h"

static int StoresOfOneKernel(void) {
  const int before = num_stores;

  EXPECT(RunsOneKernel(TestResource()));
  return num_stores - before;
}

static int StoresOfOperator(CeedInt length, const char *define) {
  const int before = num_stores;
  Ceed      ceed   = OpenCeed(TestResource());

  CeedAddJitDefine(ceed, define);
  CeedOperator op = PointwiseOperator(ceed, NULL, TemporaryPath("outer.h:Outer"), NULL, length, 1);

  SumacOperatorViewPlan(op, StartCapture());
  EXPECT_CONTAINS(EndCapture(), " registers");
  CeedOperatorDestroy(&op);
  CeedDestroy(&ceed);
  return num_stores - before;
}

static void WriteSources(const char *inner) {
  WriteFile("inner.h", inner);
  WriteFile("outer.h", "#include \"inner.h\"\nCEED_QFUNCTION(Outer)" QFUNCTION_PARAMETERS
                       "{ out[0][0] = INNER * SCALE; return 0; }\n");
}

static void TestKeyCoversIncludesAndDefinesButNotSizes(Ceed ceed) {
  UseCache("keys");
  WriteSources("#define INNER 1\n");
  EXPECT(StoresOfOperator(1000, "SCALE=2") > 0);
  EXPECT_EQUAL(StoresOfOperator(5000, "SCALE=2"), 0);
  EXPECT_EQUAL(StoresOfOperator(1000, "SCALE=3"), 1);
  WriteSources("#define INNER 4\n");
  EXPECT_EQUAL(StoresOfOperator(1000, "SCALE=3"), 1);
}

static void FlipLastByte(const char *path) {
  FILE *stream = fopen(path, "r+b");

  fseek(stream, -1, SEEK_END);
  const int byte = fgetc(stream);

  fseek(stream, -1, SEEK_END);
  fputc(byte ^ 1, stream);
  fclose(stream);
}

static void ExpectPrivate(const char *path) {
  struct stat status;

  EXPECT(!stat(path, &status) && !(status.st_mode & (S_IRWXG | S_IRWXO)));
}

static void TestEntriesArePrivateAndChecked(Ceed ceed) {
  const char *folder = UseCache("a/new/folder");

  EXPECT_EQUAL(StoresOfOneKernel(), 1);
  ExpectPrivate(folder);
  EXPECT_EQUAL(VisitFiles(folder, ExpectPrivate), 1);
  VisitFiles(folder, FlipLastByte);
  EXPECT_EQUAL(StoresOfOneKernel(), 1);
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
}

static void TestUnusableCacheOnlyCostsTime(Ceed ceed) {
  const char *folder = UseCache("unusable");

  store_fate = STORE_FINDS_DISK_FULL;
  EXPECT_EQUAL(StoresOfOneKernel(), 1);
  store_fate = STORE_SUCCEEDS;
  setenv("SUMAC_CACHE_MB", "0", 1);
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
  EXPECT(!chmod(UseCache("unusable"), S_IRWXU | S_IRWXO));
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
  EXPECT_EQUAL(VisitFiles(folder, NULL), 0);
  WriteFile("file", "");
  UseCache("file/folder");
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
}

static const char *WriteOldFile(const char *name, off_t size, time_t date) {
  const char *path = TemporaryPath(name);

  WriteFile(name, "");
  EXPECT(!truncate(path, size) && !utimensat(AT_FDCWD, path, (struct timespec[]){{date, 0}, {date, 0}}, 0));
  return path;
}

static void TestLimitRemovesOldestEntries(Ceed ceed) {
  const char *older = WriteOldFile("sumac/ffffffffffffffffffffffffffffffff.kernel", 600000, 2000);
  const char *newer = WriteOldFile("sumac/00000000000000000000000000000000.kernel", 600000, 3000);
  const char *other = WriteOldFile("sumac/thesis.tex", 2000000, 1000);

  unsetenv("SUMAC_CACHE_DIR");
  setenv("XDG_CACHE_HOME", TemporaryPath(""), 1);
  setenv("SUMAC_CACHE_MB", "1", 1);
  EXPECT_EQUAL(StoresOfOneKernel(), 1);
  EXPECT(access(older, F_OK) && !access(newer, F_OK) && !access(other, F_OK));
}

// The tally does not know of the stranger, which a writer that read the folder would remove.
static void TestOnlyAFullTallyCausesTrimming(Ceed ceed) {
  UseCache("tallied");
  setenv("SUMAC_CACHE_MB", "1", 1);
  WriteSources("#define INNER 1\n");
  StoresOfOperator(1, "SCALE=1");
  int num_survivals = 0;

  // One key in 256 causes a recount anyway.
  for (int i = 2; i < 5; i++) {
    const char *stranger = WriteOldFile("tallied/ffffffffffffffffffffffffffffffff.kernel", 2000000, 2000);
    char        define[32];

    snprintf(define, sizeof define, "SCALE=%d", i);
    EXPECT_EQUAL(StoresOfOperator(1, define), 1);
    num_survivals += !access(stranger, F_OK);
  }
  EXPECT(num_survivals > 0);
  const char *stranger = WriteOldFile("tallied/ffffffffffffffffffffffffffffffff.kernel", 2000000, 2000);

  EXPECT(!truncate(TemporaryPath("tallied/.sumac-tally"), 1024));
  EXPECT_EQUAL(StoresOfOperator(1, "SCALE=5"), 1);
  EXPECT(access(stranger, F_OK));
}

static time_t last_use;

static void SetLastUse(const char *path) {
  EXPECT(!utimensat(AT_FDCWD, path, (struct timespec[]){{last_use, 0}, {last_use, 0}}, 0));
}

static void ReadLastUse(const char *path) {
  struct stat status;

  last_use = stat(path, &status) ? 0 : status.st_mtime;
}

static void TestHitMarksOnlyAnOldEntry(Ceed ceed) {
  const char  *folder = UseCache("hits");
  const time_t lately = time(NULL) - 60;

  EXPECT_EQUAL(StoresOfOneKernel(), 1);
  last_use = lately;
  SetLastUse(folder);
  VisitFiles(folder, SetLastUse);
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
  ReadLastUse(folder);
  EXPECT_EQUAL(last_use, lately);
  VisitFiles(folder, ReadLastUse);
  EXPECT_EQUAL(last_use, lately);
  last_use = 1000;
  VisitFiles(folder, SetLastUse);
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
  VisitFiles(folder, ReadLastUse);
  EXPECT(last_use > lately);
}

static void TestGroupMayWriteOnlyIfPrivate(Ceed ceed) {
  const char          *folder     = UseCache("group");
  const struct passwd *user       = getpwuid(geteuid());
  const struct group  *group      = getgrgid(getegid());
  const bool           is_private = user && group && !strcmp(user->pw_name, group->gr_name) && !*group->gr_mem;

  EXPECT(!mkdir(folder, 0) && !chmod(folder, S_IRWXU | S_IRWXG));
  EXPECT_EQUAL(StoresOfOneKernel(), is_private);
  // Only root may give a folder to any group.
  if (chown(folder, geteuid(), getegid() + 1)) return;
  VisitFiles(folder, FlipLastByte);
  EXPECT_EQUAL(StoresOfOneKernel(), 0);
}

static void TestDebugOutputSaysWhyCacheIsOff(Ceed ceed) {
  const char *folder             = UseCache("open to all");
  const int   saved              = dup(STDOUT_FILENO);
  FILE       *output             = tmpfile();
  char        text[2 * PATH_MAX] = "";

  EXPECT(!mkdir(folder, 0) && !chmod(folder, S_IRWXU | S_IRWXO));
  setenv("CEED_DEBUG", "1", 1);
  fflush(stdout);
  dup2(fileno(output), STDOUT_FILENO);
  Keep(OpenCeed(TestResource()));
  fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  unsetenv("CEED_DEBUG");
  EXPECT(pread(fileno(output), text, sizeof text - 1, 0) > 0);
  fclose(output);
  EXPECT_CONTAINS(text, "open to all\" is off: other users can write");
}

static void TestContextHoldsNoDescriptor(Ceed ceed) {
  const int before = VisitFiles("/proc/self/fd", NULL);

  UseCache("descriptors");
  for (int i = 0; i < 10; i++) Keep(OpenCeed(TestResource()));
  EXPECT_EQUAL(StoresOfOneKernel(), 1);
  EXPECT_EQUAL(VisitFiles("/proc/self/fd", NULL), before);
}

static int num_dumps_with_source;

static void CountDumpWithSource(const char *path) {
  enum { CAPACITY = 1 << 20 };
  char *text   = Scratch(CAPACITY, 1);
  FILE *stream = fopen(path, "r");

  num_dumps_with_source += fread(text, 1, CAPACITY, stream) && strstr(text, "#define INNER 5");
  fclose(stream);
}

static void TestDumpsHoldTheWholeSource(Ceed ceed) {
  UseCache("keys");
  WriteSources("#define INNER 5\n");
  setenv("SUMAC_DUMP_DIR", TemporaryPath("dumps"), 1);
  StoresOfOperator(1, "SCALE");
  unsetenv("SUMAC_DUMP_DIR");
  EXPECT(VisitFiles(TemporaryPath("dumps"), CountDumpWithSource) >= 2);
  EXPECT_EQUAL(num_dumps_with_source, 1);
}

int main(int argc, char **argv) {
  static const Test tests[] = {TEST(TestKeyCoversIncludesAndDefinesButNotSizes),
                               TEST(TestEntriesArePrivateAndChecked),
                               TEST(TestUnusableCacheOnlyCostsTime),
                               TEST(TestLimitRemovesOldestEntries),
                               TEST(TestOnlyAFullTallyCausesTrimming),
                               TEST(TestHitMarksOnlyAnOldEntry),
                               TEST(TestGroupMayWriteOnlyIfPrivate),
                               TEST(TestDebugOutputSaysWhyCacheIsOff),
                               TEST(TestContextHoldsNoDescriptor),
                               TEST(TestDumpsHoldTheWholeSource)};

  return RunTests(argc, argv, tests, COUNT_OF(tests));
}
