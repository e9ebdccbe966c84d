// Runs the table of calls, and checks that it has every public function. The rows for the Ceed itself are here.
#include "failure/arguments.h"

#include <ceed/ceed-env.h>
#include <ceed/jit-tools.h>
#include <stdlib.h>

Given given;
Made  made;
Got   got;

static struct {
  const char *call;
  size_t      name_length;
  int         num_passed, next_fault;  // Faults are numbered as the arguments' evaluation meets them.
  uint64_t    states;
} row;

static char called[1 << 14];  // The names of the rows so far, each between spaces.

static uint64_t SumStates(void) {
  const CeedVector vectors[] = {given.x, given.y, given.z, given.too_short, given.blank, given.read, given.written};
  uint64_t         sum, state;

  CeedQFunctionContextGetState(given.ctx, &sum);
  for (int i = 0; i < COUNT_OF(vectors); i++) {
    CeedVectorGetState(vectors[i], &state);
    sum += state;
  }
  return sum;
}

void StartRow(const char *call) {
  row.call        = call;
  row.name_length = strcspn(call, "(");
  row.num_passed = row.next_fault = 0;
  row.states                      = SumStates();
  errors                          = (Errors){0};
  SetCase("%.*s", (int)row.name_length, call);
  snprintf(called + strlen(called), sizeof called - strlen(called), " %.*s ", (int)row.name_length, call);
}

bool IsSpoiled(const char *argument, const char *fault) {
  if (row.num_passed++ != row.next_fault) return false;
  SetCase("%.*s with %.40s as %s", (int)row.name_length, row.call, argument, fault);
  return true;
}

static void ExpectRefusal(int result) {
  EXPECT(result != CEED_ERROR_SUCCESS);
  if (errors.count) {  // With no object, there is no Ceed whose handler could be called.
    EXPECT(errors.count == 1 && errors.code == result);
    EXPECT(strlen(errors.function) == row.name_length && !strncmp(errors.function, row.call, row.name_length));
  }
  EXPECT(SumStates() == row.states);
  EXPECT(!memcmp(&made, &(Made){0}, sizeof made));
}

bool EndAttempt(int result) {
  const bool is_spoiled = row.num_passed > row.next_fault;

  if (is_spoiled) {
    ExpectRefusal(result);
  } else {
    SetCase("%.*s as it stands", (int)row.name_length, row.call);
    EXPECT_EQUAL(result, CEED_ERROR_SUCCESS);
  }
  for (size_t at = 0; at < sizeof made; at += sizeof(CeedObject)) CeedObjectDestroy((CeedObject *)((char *)&made + at));
  row.num_passed = 0;
  row.next_fault++;
  errors = (Errors){0};
  return is_spoiled;
}

static void CallCeedFunctions(Ceed ceed) {
  CeedMemType    mem_type;
  CeedScalarType scalar_type;
  char         **names;

  CALL(CeedInit(OR(POINTER("/cpu/self"), "/cpu/self:threads=0"), POINTER(&made.ceed)));
  CALL(CeedReference(OBJECT(ceed)));
  CALL(CeedDestroy(POINTER(&(Ceed){ceed})));
  CALL(CeedReferenceCopy(OBJECT(ceed), POINTER(&made.ceed)));
  CALL(CeedGetParent(OBJECT(ceed), POINTER(&made.ceed)));
  CALL(CeedGetResource(OBJECT(ceed), POINTER(&got.text)));
  CALL(SumacGetDeviceName(OBJECT(ceed), POINTER(&got.text)));
  CALL(SumacGetDeviceId(OBJECT(ceed), POINTER(&(int){0})));
  CALL(SumacSynchronize(OBJECT(ceed)));
  CALL(CeedGetPreferredMemType(OBJECT(ceed), POINTER(&mem_type)));
  CALL(CeedIsDeterministic(OBJECT(ceed), POINTER(&got.flag)));
  CALL(CeedIsDebug(OBJECT(ceed), POINTER(&got.flag)));
  CALL(SumacInitWithHandler("/cpu/self", POINTER(NoteError), POINTER(&made.ceed)));
  CALL(CeedSetErrorHandler(OBJECT(ceed), POINTER(NoteError)));
  CALL(CeedGetErrorMessage(ceed, POINTER(&got.text)));
  CALL(CeedResetErrorMessage(ceed, &got.text));
  CALL(CeedSetNumViewTabs(OBJECT(ceed), INDEX(0)));
  CALL(CeedGetNumViewTabs(OBJECT(ceed), POINTER(&got.number)));
  CALL(CeedView(OBJECT(ceed), POINTER(given.stream)));
  CALL(CeedRequestWait(&(CeedRequest){OR(NULL, (void *)ceed)}));
  CALL(SumacGetVersion(POINTER(&got.text)));
  CALL(CeedGetGitVersion(POINTER(&got.text)));
  CALL(CeedGetBuildConfiguration(POINTER(&got.text)));
  CALL(CeedGetScalarType(POINTER(&scalar_type)));
  CALL(CeedRegistryGetList(POINTER(&got.bytes), POINTER(&names), NULL));
  free(names);
}

static void CallObjectFunctions(CeedObject object) {
  CALL(CeedObjectView(OBJECT(object), POINTER(given.stream)));
  CALL(CeedObjectSetNumViewTabs(OBJECT(object), INDEX(0)));
  CALL(CeedObjectGetNumViewTabs(OBJECT(object), POINTER(&got.number)));
  CALL(CeedObjectGetCeed(OBJECT(object), POINTER(&made.ceed)));
  CALL(CeedObjectReturnCeed(OBJECT(object)) != given.ceed);
  CALL(CeedObjectDestroy(POINTER(&(CeedObject){NULL})));
}

// Sets an option to the value that it has.
#define CALL_OPTION_FUNCTIONS(X, value)              \
  CALL(CeedGet##X(OBJECT(ceed), POINTER(&(value)))); \
  CALL(CeedSet##X(OBJECT(ceed), value));             \
  CALL(CeedGetIsSet##X(OBJECT(ceed), POINTER(&got.flag)))

static void CallJitFunctions(void) {
  Ceed         ceed = Keep(OpenCeed("/cpu/self"));
  const char **list;

  CeedSetErrorHandler(ceed, NoteError);
  CALL(CeedAddJitSourceRoot(OBJECT(ceed), POINTER(TESTS_FOLDER)));
  CALL(CeedAddJitDefine(OBJECT(ceed), POINTER("NAME")));
  CALL(CeedAddRustSourceRoot(OBJECT(ceed), POINTER("crate")));
  CALL(CeedGetJitSourceRoots(OBJECT(ceed), POINTER(&got.number), POINTER(&list)));
  CALL(CeedRestoreJitSourceRoots(OBJECT(ceed), POINTER(&list)));
  CALL(CeedGetJitDefines(OBJECT(ceed), POINTER(&got.number), POINTER(&list)));
  CALL(CeedRestoreJitDefines(OBJECT(ceed), POINTER(&list)));
  CALL(CeedGetRustSourceRoots(OBJECT(ceed), POINTER(&got.number), POINTER(&list)));
  CALL(CeedRestoreRustSourceRoots(OBJECT(ceed), POINTER(&list)));
  CALL(CeedSetIsClang(OBJECT(ceed), false));
  CALL(CeedGetIsClang(OBJECT(ceed), POINTER(&got.flag)));
  CALL_OPTION_FUNCTIONS(CpuJitCxx, got.text);
  CALL_OPTION_FUNCTIONS(CpuJitOpt, got.text);
  CALL_OPTION_FUNCTIONS(JitErrorOnFailure, got.flag);
  CALL_OPTION_FUNCTIONS(CudaEnableGraph, got.flag);
  CALL_OPTION_FUNCTIONS(CudaUseClang, got.flag);
  CALL_OPTION_FUNCTIONS(CudaClangCxx, got.text);
  CALL_OPTION_FUNCTIONS(CudaRustupToolchain, got.text);
  CALL(CeedCheckFilePath(OBJECT(ceed), POINTER("file"), POINTER(&got.flag)));
  CALL(CeedGetJitRelativePath(OR(POINTER("/ceed/jit-source"), "/"), POINTER(&got.text)));
  CALL(CeedGetJitAbsolutePath(OBJECT(ceed), OR(POINTER("support/test.h"), "missing.h"), POINTER(&got.text)));
  free((void *)got.text);
}

static void ExpectEveryFunctionCalled(void) {
  // Those that no argument can make fail, that always fail, or that need a vendor's handle.
  static const char exempt[] =
      " CeedDebugFlag CeedDebugFlagEnv CeedDebugImpl256 CeedErrorAbort CeedErrorExit CeedErrorImpl CeedErrorReturn"
      " CeedErrorStore CeedGetVersion CeedQFunctionRegisterAll CeedRegisterAll CeedRegister CeedSetStream"
      " CeedQFunctionSetCUDAUserFunction CeedQFunctionSetHIPUserFunction"
      // And the tables of names.
      " CeedContextFieldTypes CeedCopyModes CeedElemTopologies CeedErrorTypes CeedEvalModes CeedFESpaces CeedMemTypes"
      " CeedQuadModes CeedTransposeModes ";
  FILE *symbols = fopen(TESTS_FOLDER "/abi/symbols.txt", "r");
  char  name[128], word[sizeof name + 2];

  EXPECT(symbols);
  while (symbols && fscanf(symbols, "%127s", name) == 1) {
    SetCase("%s", name);
    snprintf(word, sizeof word, " %s ", name);
    EXPECT(strchr(name, '_') || strstr(name, "CeedGetEnv") || strstr(exempt, word) || strstr(called, word));
  }
  if (symbols) fclose(symbols);
}

static void CreateContext(void) {
  typedef struct {
    int32_t size;  // First, as the gallery's Scale wants it.
    bool    flag;
    double  time;
  } Data;
  static Data data = {.size = 1};

  CeedQFunctionContextCreate(given.ceed, &given.ctx);
  CeedQFunctionContextSetData(Keep(given.ctx), CEED_MEM_HOST, CEED_USE_POINTER, sizeof data, &data);
  CeedQFunctionContextRegisterInt32(given.ctx, "size", offsetof(Data, size), 1, "");
  CeedQFunctionContextRegisterBoolean(given.ctx, "flag", offsetof(Data, flag), 1, "");
  CeedQFunctionContextRegisterDouble(given.ctx, "time", offsetof(Data, time), 1, "");
  CeedQFunctionContextGetFieldLabel(given.ctx, "size", &given.size);
  CeedQFunctionContextGetFieldLabel(given.ctx, "flag", &given.flag);
  CeedQFunctionContextGetFieldLabel(given.ctx, "time", &given.time);
}

static void CreateGiven(Ceed ceed) {
  given           = (Given){.ceed         = ceed,
                            .x            = Filled(ceed, LENGTH, 1),
                            .y            = Filled(ceed, LENGTH, 1),
                            .z            = Filled(ceed, LENGTH, 1),
                            .too_short    = Filled(ceed, 1, 1),
                            .blank        = Blank(ceed, LENGTH),
                            .read         = Filled(ceed, LENGTH, 1),
                            .written      = Filled(ceed, LENGTH, 1),
                            .rstr         = Chain(ceed, 2, 3, 1),
                            .strided      = Separate(ceed, 2, 4, 1),
                            .points       = Scattered(ceed, 2, INTS(2, 1), 1),
                            .coarse_rstr  = Chain(ceed, 2, 2, 1),
                            .basis        = Lagrange(ceed, 1, 1, 3, 4),
                            .coarse_basis = Lagrange(ceed, 1, 1, 2, 4),
                            .qf           = Gallery(ceed, "Scale"),
                            .stream       = fopen("/dev/null", "w")};
  const Binding u = {given.rstr, given.basis, CEED_EVAL_INTERP};

  CreateContext();
  CeedQFunctionSetContext(given.qf, given.ctx);
  CeedQFunctionSetUserFlopsEstimate(given.qf, 1);
  given.op        = OPERATOR(ceed, given.qf, .in = {u, {given.strided, .vec = Filled(ceed, 8, 1)}}, .out = {u});
  given.composite = SUM(ceed, given.op, given.op);
}

void TestBadArguments(Ceed shared) {
  const CeedScalar *read;
  CeedScalar       *written;

  CreateGiven(Keep(OpenCeed(TestResource())));
  CeedVectorGetArrayRead(given.read, CEED_MEM_HOST, &read);
  CeedVectorGetArray(given.written, CEED_MEM_HOST, &written);
  CeedSetErrorHandler(given.ceed, NoteError);
  CallCeedFunctions(given.ceed);
  CallObjectFunctions((CeedObject)given.basis);
  CallJitFunctions();
  CallDataFunctions();
  CallPhysicsFunctions();
  ExpectEveryFunctionCalled();
  CeedVectorRestoreArrayRead(given.read, &read);
  CeedVectorRestoreArray(given.written, &written);
  fclose(given.stream);
}
