// A caller's parallel region is recognised whichever OpenMP runtime opened it, and whenever that was loaded.
#include <dlfcn.h>
#include <stdatomic.h>

#include "process/observe.h"
#include "process/visit.h"

static void CallLibrary(void *num_right) {
  Ceed ceed = OpenWithThreads(2);

  *(atomic_int *)num_right += VisitThreads(ceed, 1, NULL, NULL) == 1;
  CeedDestroy(&ceed);
}

static void DoNothing(void *unused) {}

// The answer that makes the library add atomically also keeps it from starting threads, which is easier to see.
static void ExpectRecognised(void *runtime) {
  atomic_int num_right = 0;
  Ceed       keeper    = OpenWithThreads(2);  // Threads that did start would last as long as this.

  RunRegion(runtime, DoNothing, NULL);
  const int num_before = CountThreads();

  RunRegion(runtime, CallLibrary, &num_right);
  EXPECT_EQUAL(num_right, 2);
  EXPECT_EQUAL(CountThreads(), num_before);
  EXPECT_EQUAL(VisitThreads(keeper, 2, NULL, NULL), 2);
  CeedDestroy(&keeper);
  EXPECT(HasThreads(num_before));
}

static void CheckLoadedLater(Ceed ceed, const char *first_name, const char *second_name) {
  VisitThreads(ceed, 1, NULL, NULL);
  void *first = OpenRuntime(first_name);

  EXPECT(dlopen(first_name, RTLD_NOW | RTLD_GLOBAL));
  ExpectRecognised(first);
  ExpectRecognised(OpenRuntime(second_name));
  ExpectRecognised(first);
}

static void TestGccThenLlvm(Ceed ceed) { CheckLoadedLater(ceed, GCC_RUNTIME, LLVM_RUNTIME); }
static void TestLlvmThenGcc(Ceed ceed) { CheckLoadedLater(ceed, LLVM_RUNTIME, GCC_RUNTIME); }

static void TestUnloadedRuntime(Ceed ceed) {
  void *gcc = OpenRuntime(GCC_RUNTIME);

  EXPECT_EQUAL(VisitThreads(ceed, 1, NULL, NULL), 1);
  dlclose(gcc);
  EXPECT_EQUAL(VisitThreads(ceed, 1, NULL, NULL), 1);
  EXPECT(!dlerror());
  ExpectRecognised(OpenRuntime(GCC_RUNTIME));
}

int __kmpc_global_num_threads(void *location);

static void TestRuntimeIsNotStarted(Ceed unused) {
  void *llvm = OpenRuntime(LLVM_RUNTIME);

  EXPECT_EQUAL(VisitThreads(Keep(OpenWithThreads(2)), 2, NULL, NULL), 2);
  EXPECT_EQUAL(FUNCTION(llvm, "__kmpc_global_num_threads", __kmpc_global_num_threads)(NULL), 0);
}

int main(int argc, char **argv) {
  const Test tests[] = {TEST(TestGccThenLlvm), TEST(TestLlvmThenGcc), TEST(TestUnloadedRuntime),
                        TEST(TestRuntimeIsNotStarted)};

  return RunTestsApart(argc, argv, tests, COUNT_OF(tests));
}
