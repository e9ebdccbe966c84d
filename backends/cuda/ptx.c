// A flow-insensitive points-to analysis. Each 64-bit register gets the set of all that it may have been computed from,
// and each access to memory counts against the origins of its address.
#include "backends/cuda/ptx.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Origins besides the kernel's parameters: the memory of a thread or block, the module's variables, and a value that
// came from memory or through a call, and so may point anywhere.
enum { ORIGIN_PRIVATE = MAX_KERNEL_ARGUMENTS, ORIGIN_MODULE, ORIGIN_UNKNOWN, NUM_ORIGINS };

typedef struct {
  uint64_t words[(NUM_ORIGINS + 63) / 64];
} Origins;

typedef struct {
  Origins *registers;  // For %rd0 and on.
  bool     is_kernel;  // Otherwise the code is a function that the kernel calls.
  bool     has_grown;
  Origins  read, summed, written;
  bool     is_lost;  // Some access may be to any array.
} Analysis;

// A stretch of the text.
typedef struct {
  const char *start, *end;
} Span;

static Origins Only(long origin) {
  Origins origins = {{0}};

  origins.words[origin / 64] = (uint64_t)1 << origin % 64;
  return origins;
}

static bool Has(Origins origins, int origin) { return origins.words[origin / 64] >> origin % 64 & 1; }

// Returns whether the set has grown.
static bool Merge(Origins *origins, Origins more) {
  uint64_t added = 0;

  for (int i = 0; i < COUNT_OF(more.words); i++) {
    added |= more.words[i] & ~origins->words[i];
    origins->words[i] |= more.words[i];
  }
  return added;
}

static bool IsEmpty(Origins origins) { return !Merge(&(Origins){{0}}, origins); }

static bool StartsWith(Span span, const char *word) {
  return (size_t)(span.end - span.start) >= strlen(word) && !memcmp(span.start, word, strlen(word));
}

// The first place of `word`, or the span's end.
static const char *Find(Span span, const char *word) {
  while (span.start < span.end && (*span.start != *word || !StartsWith(span, word))) span.start++;
  return span.start;
}

static bool Contains(Span span, const char *word) { return Find(span, word) < span.end; }

// Removes the next name, number or opcode from the span, with all that comes before it.
static Span TakeWord(Span *span) {
  while (span->start < span->end && strchr(" \t,{}[]()+-|", *span->start)) span->start++;
  Span word = {span->start, span->start};

  while (word.end < span->end && !strchr(" \t,{}[]()+-|", *word.end)) word.end++;
  span->start = word.end;
  return word;
}

static long RegisterNumber(Span word) {
  return StartsWith(word, "%rd") && isdigit((unsigned char)word.start[3]) ? strtol(word.start + 3, NULL, 10) : -1;
}

static Origins OriginsOf(const Analysis *analysis, Span operands) {
  Origins origins = {{0}};

  for (Span word = TakeWord(&operands); word.start < word.end; word = TakeWord(&operands)) {
    if (RegisterNumber(word) >= 0) Merge(&origins, analysis->registers[RegisterNumber(word)]);
    else if (StartsWith(word, "%SP")) Merge(&origins, Only(ORIGIN_PRIVATE));
    else if (*word.start != '%' && !isdigit((unsigned char)*word.start)) Merge(&origins, Only(ORIGIN_MODULE));
  }
  return origins;
}

static void Assign(Analysis *analysis, Span results, Origins origins) {
  for (Span word = TakeWord(&results); word.start < word.end; word = TakeWord(&results)) {
    if (RegisterNumber(word) >= 0) analysis->has_grown |= Merge(&analysis->registers[RegisterNumber(word)], origins);
  }
}

static bool NamesPrivateSpace(Span opcode) {
  return Contains(opcode, ".local") || Contains(opcode, ".shared") || Contains(opcode, ".const");
}

static Span LastOperand(Span operands) {
  while (Contains(operands, ",")) operands.start = Find(operands, ",") + 1;
  return operands;
}

// The origins of an instruction's result. A product is an offset, whatever its factors came from.
static Origins Derive(const Analysis *analysis, Span opcode, Span sources) {
  if (StartsWith(opcode, "cvta") && NamesPrivateSpace(opcode)) return Only(ORIGIN_PRIVATE);
  if (StartsWith(opcode, "mul.") || StartsWith(opcode, "shl.")) return (Origins){{0}};
  return OriginsOf(analysis, StartsWith(opcode, "mad.") ? LastOperand(sources) : sources);
}

// The first operand, which may be a list in braces, is the result.
static void Compute(Analysis *analysis, Span opcode, Span operands) {
  const char *end = Find(operands, Find(operands, "{") < Find(operands, ",") ? "}" : ",");

  Assign(analysis, (Span){operands.start, end}, Derive(analysis, opcode, (Span){end, operands.end}));
}

// What a kernel passes to a function counts as written, since the function may be one of the driver's.
static void AccessParameter(Analysis *analysis, Span results, Span address, Span values) {
  const char *suffix = NULL;

  for (Span rest = address; Contains(rest, "_param_"); rest.start = suffix) suffix = Find(rest, "_param_") + 7;
  const long number = suffix && analysis->is_kernel ? strtol(suffix, NULL, 10) : -1;

  Assign(analysis, results, Only(number >= 0 && number < MAX_KERNEL_ARGUMENTS ? number : ORIGIN_UNKNOWN));
  Merge(&analysis->written, OriginsOf(analysis, values));
}

static bool OnlyReads(Span opcode) {
  return StartsWith(opcode, "ld") || Contains(opcode, "prefetch") ||
         (StartsWith(opcode, "cp.async") && Find(opcode, ".shared") < Find(opcode, ".global"));
}

// An `atom` counts as a write, because its result shows the order of the sums.
static void AccessMemory(Analysis *analysis, Span opcode, Span results, Span address) {
  const bool    is_named = NamesPrivateSpace(opcode) && !Contains(opcode, ".global");
  const Origins origins  = is_named ? Only(ORIGIN_PRIVATE) : OriginsOf(analysis, address);
  const bool    is_sum   = StartsWith(opcode, "red.") && Contains(opcode, ".add.f");

  Merge(OnlyReads(opcode) ? &analysis->read : is_sum ? &analysis->summed : &analysis->written, origins);
  analysis->is_lost |= IsEmpty(origins) || Has(origins, ORIGIN_UNKNOWN);
  if (Contains(opcode, "64")) Assign(analysis, results, Only(ORIGIN_UNKNOWN));
}

static void ReadInstruction(Analysis *analysis, Span text) {
  Span opcode = TakeWord(&text);

  if (StartsWith(opcode, "@")) opcode = TakeWord(&text);
  if (opcode.start == opcode.end || *opcode.start == '.') return;
  if (!islower((unsigned char)*opcode.start)) {
    analysis->is_lost |= Contains(text, "[");  // Inline assembly may put a label before an access.
    return;
  }
  if (!Contains(text, "[")) {
    Compute(analysis, opcode, text);
    return;
  }
  // A copy has two addresses.
  Span address = {Find(text, "["), text.end};

  while (address.end > address.start && address.end[-1] != ']') address.end--;
  const Span results = {text.start, address.start}, values = {address.end, text.end};

  if (Contains(opcode, ".param")) AccessParameter(analysis, results, address, values);
  else AccessMemory(analysis, opcode, results, address);
}

static void ReadInstructions(Analysis *analysis, Span code) {
  for (const char *at = code.start; at < code.end; at++) {
    const Span text = {at, at + strcspn(at, ";/\n")};

    ReadInstruction(analysis, text);
    at = text.end + (*text.end == '/' ? strcspn(text.end, "\n") : 0);
  }
}

// Finds the origins of one function's registers, which are complete once a pass adds nothing. Only then is an address
// with no origin unknown.
static bool ReadFunction(Device *device, Analysis *analysis, Span code) {
  const bool was_lost      = analysis->is_lost;
  long       num_registers = 0;

  for (Span rest = code; (rest.start = Find(rest, "%rd")) < rest.end; rest.start++) {
    num_registers = SizeMax(num_registers, RegisterNumber(rest) + 1);
  }
  if (!DriverAllocate(device, num_registers * sizeof(Origins), &analysis->registers)) return false;
  do {
    analysis->has_grown = false;
    analysis->is_lost   = was_lost;
    ReadInstructions(analysis, code);
  } while (analysis->has_grown);
  free(analysis->registers);
  return true;
}

static const char *NextFunction(Span text) {
  const char *kernel = Find(text, ".entry ");

  return Find((Span){text.start, kernel}, ".func ");
}

static ArrayUse UseOf(const Analysis *analysis, int parameter) {
  if (Has(analysis->written, parameter)) return USE_UPDATE;
  if (!Has(analysis->summed, parameter)) return USE_READ;
  return Has(analysis->read, parameter) ? USE_UPDATE : USE_SUM;
}

bool PtxFindUses(Device *device, const char *ptx, KernelAttributes *attributes) {
  const Span text        = {ptx, ptx + strlen(ptx)};
  Analysis   analysis    = {0};
  int        num_kernels = 0;

  for (Span code = {NextFunction(text), NULL}; code.start < text.end; code.start = code.end) {
    code.end           = NextFunction((Span){code.start + 1, text.end});
    analysis.is_kernel = StartsWith(code, ".entry");
    num_kernels += analysis.is_kernel;
    if (!ReadFunction(device, &analysis, code)) return false;
  }
  if (num_kernels != 1 || analysis.is_lost) return true;
  if (Has(analysis.written, ORIGIN_MODULE) || Has(analysis.summed, ORIGIN_MODULE)) return true;
  for (int i = 0; i < MAX_KERNEL_ARGUMENTS; i++) attributes->uses[i] = UseOf(&analysis, i);
  return true;
}
