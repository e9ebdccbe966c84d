// Small C programs that a device could misread. Each gives one value, of an expression in which `x` is 2.
#pragma once

typedef enum {
  // Programs of the next kinds run on every device. The programs of a kind are compiled together, in their order.
  PREPROCESSING,
  NAMES,
  TYPES,
  TYPE_GENERIC,
  UNREACHABLE,
  // The other kinds are compiled one by one, and run on the host where the device lacks something.
  NEEDS_WRITABLE_STATIC,  // A static variable without `const`, which OpenCL C lacks before version 2.0.
  NEEDS_STATIC,           // Static variables, which OpenCL C has from version 2.0.
  NEEDS_LONG_LONG,        // A `long long` of 8 bytes, which OpenCL C does not have.
  DECLINES,               // Everywhere.
} Kind;

typedef struct {
  Kind        kind;
  const char *why, *declarations, *expression;
} Program;

static const struct {
  const char *name, *text;
} included_files[] = {
    {"a/config.h", "#define FROM_A 3\n"},
    {"a/entry.h", "#include \"config.h\"\n"},
    {"b/config.h", "#define FROM_B 40\n"},
    {"b/entry.h", "#include \"config.h\"\n"},
    {"once.h", "\xef\xbb\xbf#pragma once\r\nenum { ONCE = 7 };\r\n#define CONTINUED 1 + \\\r\n 2"},
    {"guarded.h", "#ifndef GUARD\n#define GUARD\n+ 5\n#endif\n"},
    {"model_1.h", "#define MODEL_VALUE 1\n"},
    {"model_2.h", "#define MODEL_VALUE 20\n"},
    {"countdown.h",
     "#if !defined(PASS_1)\n#define PASS_1\n#include \"countdown.h\"\n#elif !defined(PASS_2)\n#define PASS_2\n"
     "#include __FILE__\n#elif !defined(PASS_3)\n#define PASS_3\n#include \"countdown.h\"\n#endif\n+ 1\n"},
    {"old_mac.h", "// A comment.\r#define AFTER_RETURN 9\r"},
    {"statement.h", "const CeedScalar twice = 2 * x;\n"},
    {"optional.h", "#define OPTIONAL 5\n"},
};

static const Program programs[] = {
    {PREPROCESSING, "headers of one name in two folders", "#include \"a/entry.h\"\n#include \"b/entry.h\"",
     "FROM_A + FROM_B"},
    {PREPROCESSING, "#pragma once, a byte order mark, CRLF and no last newline",
     "#include \"once.h\"\n#include \"a/../once.h\"", "ONCE * (CONTINUED)"},
    {PREPROCESSING, "lines that end in CR", "#include \"old_mac.h\"", "AFTER_RETURN"},
    {PREPROCESSING, "a guard that is undefined",
     "enum { GUARDED = 0\n#include \"guarded.h\"\n#include \"guarded.h\"\n#undef GUARD\n#include \"guarded.h\"\n"
     "};",
     "GUARDED"},
    {PREPROCESSING, "a file that includes itself", "enum { PASSES = 0\n#include \"countdown.h\"\n};", "PASSES"},
    {PREPROCESSING, "an include in a function",
     "static CeedScalar Twice(CeedScalar x) {\n#include \"statement.h\"\nreturn twice; }", "Twice(x)"},
    {PREPROCESSING, "includes and prose in dead branches",
     "#if 0\nit's (prose\n#include <absent.h>\n#elif 2 < 1\n#include NOTHING\n#endif\n"
     "static const int after_prose = 4;",
     "after_prose"},
    {PREPROCESSING, "a computed include",
     "#define STRING_(s) #s\n#define STRING(s) STRING_(s)\n#define JOIN_(a, b) a##b\n"
     "#define JOIN(a, b) JOIN_(a, b)\n#if 1 < 2\n#define MODEL 2\n#else\n#define MODEL 1\n#endif\n"
     "#include STRING(JOIN(model_, MODEL).h)",
     "MODEL_VALUE"},
    {PREPROCESSING, "__has_include",
     "#define HAS(file) __has_include(file)\n#define WANTED \"optional.h\"\n"
     "#if defined(__has_include) && __has_include(\"optional.h\") && __has_include(<math.h>) && HAS(\"a/entry.h\")\n"
     "#if __has_include(WANTED) && !__has_include(\"absent.h\") && !HAS(<sub/absent.h>)\n#include WANTED\n"
     "#endif\n#endif",
     "OPTIONAL"},
    {PREPROCESSING, "blanks after a backslash", "#define SPLICED 1 \\ \t\n + 2\nenum { COMMENTED = 1 // \\ \n + 1\n};",
     "(SPLICED) * COMMENTED"},
    {PREPROCESSING, "splices in tokens and directives",
     "#inc\\\nlude /* a\n comment */ \"a/con\\\nfig.h\" // More.\nstatic lo\\\n"
     "ng long Wide(void) { return (1L\\\nL << 40) + sizeof(long l\\\nong) /\\\n* c *\\\n/; }",
     "Wide() % 1000"},
    {PREPROCESSING, "digraphs",
     "%:include \"b/entry.h\"\n%:define GLUE(a, b) a %:%: b\nstatic const int digraphs<:2:> = <%1, GLUE(2, 3)%>;",
     "digraphs[1]"},
    {PREPROCESSING, "__LINE__ and __FILE__",
     "#include \\\n \"once.h\"\n#if 0\n#include \"once.h\"\n#endif\nenum { LI\\\nNE = 1, \\\n"
     " MORE,\n HERE = __LINE__, PATH = sizeof __FILE__ };",
     "HERE + 100 * PATH"},
    {PREPROCESSING, "braces that each branch opens",
     "#if 1 < 2\nstatic int Branch(int n) {\n#else\nstatic int Branch(long n) {\n#endif\nreturn n; }\n"
     "static int rotate(int n) { return n; }",
     "Branch(rotate(3))"},
    {NAMES, "a name with a prefix that another has",
     "static const CeedScalar scale = 3;\n"
     "static CeedScalar Scaled(void) { const CeedScalar user_scale = 10; return user_scale * scale; }",
     "Scaled()"},
    {NAMES, "a guarded macro named like a built-in", "#ifndef sign\n#define sign(a) ((a) >= 0 ? 1.0 : -1.0)\n#endif",
     "sign(x - 2)"},
    {NAMES, "a guarded function named like a built-in",
     "#if !defined(step)\nstatic int step(int a, int b) { return a + b; }\n#endif", "step(1, 2)"},
    {NAMES, "tests of names that only a device or a kernel defines",
     "#if defined(clamp) || defined MAXFLOAT || defined(sqrt) || defined(int32_t) || defined(STOCK_THREADS)\n"
     "#define LEAKED 1\n#else\n#define LEAKED 0\n#endif",
     "LEAKED"},
    {NAMES, "a standard macro without its header", "#ifndef DBL_DIG\n#define DBL_DIG 3\n#endif\nenum { FP_ZERO = 11 };",
     "DBL_DIG + FP_ZERO"},
    {NAMES, "a name that is a function and a macro",
     "static CeedScalar mix(CeedScalar a, CeedScalar b, CeedScalar c) { return a + b + c; }\n"
     "#define mix(a) mix(a, 1, 2)",
     "mix(x)"},
    {NAMES, "a built-in that is undefined", "#include <stdlib.h>\n#undef abs", "(abs)(-3) - 1000 < 0"},
    {NAMES, "stringized names",
     "#define TEXT_(s) #s\n#define TEXT(s) TEXT_(s)\nstatic const int width = 1;\n"
     "static int dot(int n) { return n; }",
     "sizeof TEXT(width) + 10 * sizeof TEXT_(dot) + dot(width)"},
    {NAMES, "pasted names",
     "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\nstatic const int depth = 1, get_depth = 5;\n"
     "#define HAS_depth 1\n#if CAT(HAS_, depth)\n"
     "#define PASTED CAT(get_, depth) + CAT(de, pth) + (CAT(a, bs)(-1) - 2 < 0)\n#endif",
     "PASTED"},
    {NAMES, "__func__", "static int NameLength(void) { return sizeof __func__; }", "NameLength()"},
    {NAMES, "a device's macro as a condition", "#if !CLK_LOCAL_MEM_FENCE && !(MAXFLOAT)\n#define UNKNOWN 1\n#endif",
     "UNKNOWN"},
    {NAMES, "a function's name in parentheses", "static double (degrees)(double a) { return a + 7; }", "degrees(x)"},
    {TYPES, "the language", "#if __STDC_VERSION__ >= 201112L && !defined(__cplusplus)\n#define IS_C 1\n#endif",
     "IS_C + sizeof(wchar_t)"},
    {TYPES, "long long in any order",
     "#define LONG long\ntypedef long unsigned long A;\ntypedef long int long B;\ntypedef LONG long C;",
     "sizeof(A) + sizeof(B) + sizeof(C)"},
    {TYPES, "suffixes", "#define WIDE(n) n##ULL",
     "sizeof(WIDE(1)) + sizeof(1llu) + sizeof 0x1LL + (-1LL < 1U) + (WIDE(0) - 1 >> 60)"},
    {TYPES, "the sign of char", "#include <limits.h>", "((char)200 < 0) + 2 * (CHAR_MIN < 0) + CHAR_MAX"},
    {TYPES, "what C makes an int", "",
     "sizeof('a') + 10 * sizeof(x < 1) + 100 * abs((int)x - 5U) + 1000 * sizeof(sqrt(2.0f))"},
    {TYPES, "constant tables in functions",
     "static CeedScalar Sum(const CeedScalar *a) { return a[0] + a[1]; }\nstatic CeedScalar Tables(int n) {\n"
     "  const static CeedScalar outer[] = {1, 2};\n  const CeedScalar *p = n ? outer : 0;\n"
     "  CeedScalar sum = p[1];\n  for (int i = 0; i < n; i++) {\n"
     "    static const CeedScalar inner[2][2] = {{3, 4}, {5, 6}};\n    const CeedScalar *row = inner[i];\n"
     "    sum += Sum(inner[i]) + row[0] * inner[1][i];\n  }\n  return sum;\n}\n"
     "static const CeedScalar *Same(const CeedScalar *p) { static const int k[] = {0, 1}; return p + k[0]; }",
     "Tables((int)x) + *Same(&x)"},
    {TYPES, "<float.h>",
     "#include <float.h>\n"
     "#if DBL_MANT_DIG == 53 && FLT_RADIX == 2 && FLT_MIN_EXP < -100 && LDBL_MANT_DIG >= DBL_MANT_DIG\n"
     "#define FLOATS DBL_DIG + FLT_MAX_10_EXP + DECIMAL_DIG + LDBL_DIG + DBL_DECIMAL_DIG + (DBL_TRUE_MIN < DBL_MIN)\n"
     "#endif",
     "FLOATS"},
    {TYPES, "<limits.h> and <stdint.h>",
     "#if LLONG_MAX == INT64_MAX && UINT_LEAST16_MAX == USHRT_MAX && SIZE_MAX > UINT32_C(1) && INT8_MIN == SCHAR_MIN\n"
     "#define INTEGERS sizeof(uintptr_t) + sizeof(int_least16_t) + sizeof(INT64_C(1)) + (UINTMAX_MAX >> 60) + "
     "CHAR_BIT\n"
     "#endif",
     "INTEGERS"},
    {TYPES, "<stdbool.h>, <stddef.h>, <stdalign.h> and <iso646.h>",
     "#include <iso646.h>\n#include <stdalign.h>\ntypedef struct { char c; double d; } Padded;\n"
     "#if true and not false and defined(bool) and defined(offsetof)\n"
     "enum { WORDS = offsetof(Padded, d) + alignof(Padded) + (6 bitand 3) };\n#endif",
     "WORDS"},
    {TYPES, "the macros of <math.h>",
     "#include <math.h>\n#if defined(isnan) && defined(INFINITY) && FP_NAN != FP_ZERO\n"
     "#define CLASSES (fpclassify(1e-40f) == FP_SUBNORMAL) + 2 * (fpclassify(x - 2) == FP_ZERO) + 4 * "
     "!!isnormal(1e-40)\n"
     "#endif",
     "CLASSES + 8 * isgreater(x, 1) + 16 * isunordered(x, NAN) + 32 * islessgreater(x, 2) + 64 * !!signbit(-x) + 128 * "
     "!!isinf(HUGE_VALF) + 256 * !!isnan(nan(\"\")) + sizeof(double_t)"},
    {TYPES, "rounding", "",
     "lround(x + 0.5) + 10 * lrint(x + 0.5) + 100 * nearbyint(x + 1.5) + llroundf(-2.5f) + llrint(7)"},
    {TYPES, "exponents",
     "static double Parts(double x) { int e, q; double w; const double f = frexp(x, &e) + modf(x + 0.25, &w) + "
     "remquo(7, 2, &q); return f + e + w + q; }",
     "Parts(x) + scalbn(3, 2) + scalbln(x, 3) + ldexpf(1, 4) + logb(9) + ilogb(x) + (ilogb(x - 2) == FP_ILOGB0) + "
     "(nexttowardf(2, 2 + 1e-12) > 2)"},
    {TYPES, "integer arguments", "", "sqrt(4) + pow(2, 3) + fmaxf(1, 2) + labs(-4) + (llabs(-1) - 2 < 0)"},
    {TYPE_GENERIC, "the types of <tgmath.h>", "#include <tgmath.h>",
     "sizeof(sqrt(2.0f)) + 10 * sizeof(sqrt(2)) + 100 * sizeof(pow(2.0f, 3)) + 1000 * sizeof(fmax(1.0f, 2.0f))"},
    {TYPE_GENERIC, "the values of <tgmath.h>", "",
     "0x1p23 * (nextafter((float)x, 3.0f) - 2) + fma(2.0f, 3.0f, x) + sqrt(fabs(-x))"},
    {UNREACHABLE, "long double in helpers and types that are not used",
     "#include <math.h>\ntypedef long double Wide;\n#define WIDEN(a) ((long double)(a))\nstatic long double Root(Wide "
     "a);\n"
     "static long double Root(Wide a) { return sqrtl(a) + powl(a, 2); }\nstatic double Outer(double a) { return "
     "Root(WIDEN(a)); }",
     "x"},
    {UNREACHABLE, "long double in another QFunction",
     "CEED_QFUNCTION(Other)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {\n"
     "  const long double a = in[0][0];\n  out[0][0] = a * a;\n  return 0;\n}",
     "x + 1"},
    {UNREACHABLE, "static variables in helpers that are not used",
     "static int Count(void) { static int count; return ++count; }\n"
     "static const int *Pair(void) { static const int pair[] = {1, 2}; return pair; }",
     "x + 2"},
    {NEEDS_WRITABLE_STATIC, "variables that are only read through pointers, or only changed by unused code",
     "static int calls;\nstatic void Note(void) { calls++; }\n"
     "static double Add(int n, double *p) { double sum = 0; while (n--) sum += *p++; return sum; }\n"
     "static double Total(void) { static double ratio = 1.5, t[] = {1, 2}; return Add(1, &ratio) + Add(2, t); }",
     "Total()"},
    {NEEDS_STATIC, "a pointer to a table is returned",
     "static const CeedScalar *Row(int i) { static const CeedScalar t[3][2] = {{1, 2}, {3, 4}, {5, 6}}; return t[i]; }",
     "Row((int)x)[1]"},
    {NEEDS_STATIC, "a pointer to a constant is stored",
     "typedef struct { const int *p; } Holder;\n"
     "static void Hold(Holder *h) { static const int n = 6; h->p = &n; }\n"
     "static int Held(void) { Holder h; Hold(&h); return *h.p; }",
     "Held()"},
    {NEEDS_STATIC, "a pointer leaves its block",
     "static int Pick(int n) { const int *p = 0; if (n) { static const int t[] = {7, 8}; p = t; } return p[1]; }",
     "Pick((int)x)"},
    {NEEDS_STATIC, "a jump passes a table",
     "static int Jump(int n) { switch (n) { static const int t[] = {7, 8, 9}; case 2: return t[n]; } return 0; }",
     "Jump((int)x)"},
    {NEEDS_LONG_LONG, "long long from macros alone", "#define LONG long", "sizeof(LONG LONG)"},
    {NEEDS_LONG_LONG, "long long from an argument", "#define WIDER(type) long type", "sizeof(WIDER(long))"},
    {NEEDS_LONG_LONG, "a stringized type", "#define TEXT(s) #s", "sizeof TEXT(long long)"},
    {DECLINES, "a static variable that changes",
     "static int Remember(int n) { static int last; last = n; return last; }", "Remember(3)"},
    {DECLINES, "scratch space at file scope",
     "static CeedScalar scratch[2];\nstatic void Fill(CeedScalar *p) { p[1] = 4; }", "(Fill(scratch), scratch[1])"},
    {DECLINES, "a change in a macro", "static int total = 1;\n#define SET(n) (total = (n))", "SET(4)"},
    {DECLINES, "a change through a pointer", "static int *Cell(void) { static int cell = 1; return &cell; }",
     "*Cell() = 5"},
    {DECLINES, "a table that is written through a parameter",
     "static void Put(int n, int *p) { int *q = p + 1; *q = n; }\n"
     "static int Last(int n) { static int t[] = {1, 2}; Put(n, t); return t[1]; }",
     "Last(7)"},
    {DECLINES, "a change through a pointer that a macro is given",
     "#define BUMP(a) ((a) += 1)\nstatic int Bump(int *p) { return BUMP(*p) > 0; }\n"
     "static int Bumped(void) { static int n; return Bump(&n); }",
     "Bumped()"},
    {DECLINES, "a variable that the host may set", "static int level = 3;\nvoid SetLevel(int n) { level = n; }",
     "level"},
    {DECLINES, "long double behind a macro and a helper",
     "static double Tiny(long double a) { return (a + 0x1p-60) - a; }\nstatic double Middle(double a) { return "
     "Tiny(a); }\n"
     "#define TINY Middle",
     "0x1p60 * TINY(x)"},
    {DECLINES, "long double behind a pasted name",
     "static int SizeOfWide(void) { return sizeof(long double); }\n#define SIZE(type) SizeOf##type()", "SIZE(Wide)"},
    {DECLINES, "long double", "typedef struct { long double a; double b; } Mixed;", "sizeof(Mixed)"},
};
