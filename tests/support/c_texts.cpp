#include "support/c_texts.h"

#include <sstream>
#include <stdexcept>

#include "support/process.h"

namespace strake_test {

const std::vector<CText> &c_texts() {
  static const std::vector<CText> texts = {
      {"IfZero", R"c(
#if 0
int f(int x) { return x; }
#endif
double f(double x) { return x; })c"},
      {"ElseBranch", R"c(
#ifdef USE_FLOAT
float f(float x) { return x; }
#else
double f(double x) { return x; }
#endif)c"},
      {"ProseInIfZero", R"c(
#if 0
  It's not C: 1) an { open brace, 2) a "quote
#  include <windows.h>
#endif
double f(double x) { return x + 1; })c"},
      {"ElifChain", R"c(
#define BITS 16
#if BITS == 8
typedef int8_t word;
#elif BITS == 16 && defined(BITS)
typedef int16_t word;
#else
#error "unsupported"
#endif
double f(word x) { return x + sizeof(word); })c"},
      {"ExternC", R"c(
#ifndef LIB_H_
#define LIB_H_
#ifdef __cplusplus
extern "C" {
#endif
static double y1_(double x) { return x / 2; }
double step(double x) { return y1_(x) + 1; }
double f(double x) { return step(x); }
#ifdef __cplusplus
} /* extern "C" */
#endif
#endif)c"},
      {"BeginDecls", R"c(
#ifdef __cplusplus
# define BEGIN_DECLS extern "C" {
# define END_DECLS }
#else
# define BEGIN_DECLS
# define END_DECLS
#endif
BEGIN_DECLS
typedef struct { double x, y, z, w; } float2;
double norm(float2 v) { return v.w; }
double f(double x) { return norm((float2){0, 0, 0, x}); }
END_DECLS)c"},
      {"FunctionsFromMacros", R"c(
#define DEFINE(name, T, body) \
  static inline T name(T x) { return body; }
DEFINE(min, double, x * 3)
DEFINE(f, double, min(x) + 1))c"},
      {"PastedNames", R"c(
#define CAT_(a, b) a##b
#define CAT(a, b) CAT_(a, b)
#define T double
static T CAT(twice_, T)(T x) { return 2 * x; }
T CAT(f, )(T x) { return twice_double(x); })c"},
      {"XMacros", R"c(
#define COLOURS(X) X(red, 1) X(green, 20) X(blue, 300)
#define AS_ENUM(name, value) name = value,
#define AS_SUM(name, value) +name
enum colour { COLOURS(AS_ENUM) };
double f(double x) { return x COLOURS(AS_SUM); })c"},
      {"FallbackForEpsilon", R"c(
#ifndef DBL_EPSILON
#define DBL_EPSILON 1e-9
#endif
double f(double x) { return x * DBL_EPSILON; })c"},
      {"FallbacksForLimits", R"c(
#ifndef INT32_MAX
#define INT32_MAX 7
#endif
#if !defined(SIZE_MAX)
#define SIZE_MAX 8
#endif
#ifndef NAN
#define NAN 0
#endif
#ifndef NULL
#define NULL 9
#endif
double f(double x) { const int *p = NULL; return x + INT32_MAX + SIZE_MAX % 10 + !!isnan(NAN) + !p; })c"},
      {"FallbacksForFunctions", R"c(
#ifndef isnan
#define isnan(x) 5
#endif
#ifndef offsetof
#define offsetof(T, m) 99
#endif
#ifndef bool
#define bool int
#endif
typedef struct { int a, b; } two;
double f(double x) { return x + isnan(x) + offsetof(two, b) + sizeof(bool); })c"},
      {"LimitsInConditions", R"c(
#if INT_MAX > 40000 && ULONG_MAX == 0xFFFFFFFFFFFFFFFF && CHAR_BIT == 8 && DBL_MANT_DIG == 53
#define SCALE (INT_MAX / 2)
#else
#define SCALE 0
#endif
#if UINT64_C(1) << 40 > UINT32_MAX && INT64_MIN < 0 && true && !false
double f(double x) { return x * SCALE; }
#endif)c"},
      {"RedefinedConstant", R"c(
#undef M_PI
#define M_PI 3.0
#undef INT_MAX
#define INT_MAX 10
double f(double x) { return x * M_PI + INT_MAX; })c"},
      {"MinAndMaxMacros", R"c(
#ifndef max
#define max(a, b) ((a) > (b) ? (a) : (b))
#endif
#ifndef min
#define min(a, b) ((a) < (b) ? (a) : (b))
#endif
double f(double x) { return min(max(x, -1), 2); })c"},
      {"ExportMacros", R"c(
#if defined(_WIN32)
#define API __declspec(dllexport)
#define CALL __stdcall
#else
#define API
#define CALL
#endif
#define UNUSED __attribute__((unused))
API double CALL scale(double x, UNUSED int unused);
API double CALL scale(double x, UNUSED int unused) { return x * 8; }
API double CALL f(double x) { return scale(x, 0); })c"},
      {"HostAndDevice", R"c(
#ifdef __CUDACC__
#define HD __host__ __device__
#else
#define HD
#endif
HD static inline double f(double x) { return x * x; })c"},
      {"Attributes", R"c(
typedef struct __attribute__((aligned(16))) { double v; } __attribute__((unused)) box;
static const int aligned = 3;
__attribute__((always_inline)) static inline double f(__attribute__((unused)) const double x) {
  const box b = {x};
  return b.v + aligned + sizeof b;
})c"},
      {"SplitParameters", R"c(
#define NAME scaled
#ifdef NARROW
static float NAME(float x,
#else
static double NAME(double x,
#endif
    int by) { return x * by; }
double f(
#if 0
    int x
#else
    double x
#endif
) { return scaled(x, 3); })c"},
      {"TwoHeadsOneBody", R"c(
#if defined(OLD_ABI)
int f(int x) {
#else
double f(double x) {
#endif
  return x / 4;
}
static const int y0 = 1;)c"},
      {"AliasMacro", R"c(
static double impl_v2(double x) { return x - 1; }
#define impl impl_v2
#define f impl)c"},
      {"MacroAsFunction", R"c(
#define OFFSET 0.5
#define f(x) ((x) * 2 + OFFSET))c"},
      {"MacroWrapsFunction", R"c(
static double f(double x, double y) { return x * y; }
#define f(x) f(x, 4))c"},
      {"ParenthesisedName", R"c(
#define half(x) ((x) / 2)
static double (half)(double x) { return x / 2 + 100; }
double (f)(double x) { return half(x) + (half)(x); })c"},
      {"UndefAndRedefine", R"c(
#define T int
static T whole(T x) { return x; }
#undef T
#define T double
T f(T x) { return x + whole((int)x); }
#undef T
#define T float)c"},
      {"PushAndPop", R"c(
#pragma push_macro("min")
#pragma push_macro("K")
#undef min
#define K 20
static double min(double x) { return x + K; }
#pragma pop_macro("K")
#pragma pop_macro("min")
double f(double x) { return min(x); })c"},
      {"SelfReference", R"c(
enum { LEVEL = 4 };
#define LEVEL (LEVEL + 1)
double f(double x) { return x + LEVEL; })c"},
      {"SignsThatMustNotJoin", R"c(
#define NEG -
#define MINUS_ONE -1
#define SUB(a, b) a-b
#define ID(a) a
#define PLUS() +
double f(double x) { return -NEG x-MINUS_ONE + SUB(x,-2) + ID(-ID(-x)) + ID(x PLUS()+1); })c"},
      {"Variadic", R"c(
#define COUNT_(a, b, c, n, ...) n
#define COUNT(...) COUNT_(__VA_ARGS__, 3, 2, 1, 0)
#define PICK(n) sum##n
#define APPLY(n) PICK(n)
#define SUM(...) APPLY(COUNT(__VA_ARGS__))(__VA_ARGS__)
#define sum2(a, b) ((a) + (b))
#define sum3(a, b, c) ((a) + (b) + (c))
double f(double x) { return SUM(x, 1) * SUM(x,
                                            2, 3); })c"},
      {"Strings", R"c(
#define STR_(x) #x
#define STR(x) STR_(x)
#define VERSION 12.5
double f(double x) {
  const char *text = "a \"b\" \\ /* c */ // #d ?" STR(VERSION) STR_(a+b);
  return x + sizeof STR(VERSION) + sizeof STR_(a+b) + text[3] + text[6] + '\'' + '"' + sizeof(L'x');
})c"},
      {"Lines", R"c(
static const int first = __LINE__;
#define HERE \
  __LINE__
/* a comment
   of two lines */
#if 0

#endif
double f(double x) { return x + first + 10 * HERE; })c"},
      {"StatementMacros", R"c(
#define SWAP(T, a, b) do { T kept = (a); (a) = (b); (b) = kept; } while (0)
#define FOR(i, n) for (int i = 0; i < (n); i++)
double f(double x) {
  double y = 1;
  FOR(i, 3) { SWAP(double, x, y); x += i; }
  return x - y;
})c"},
      {"LiteralInMacro", R"c(
typedef struct vec { double x, y; } vec;
#define VEC(a, b) ((vec){(a), (b)})
#define ORIGIN (struct vec){1, 2}
static double dot(vec a, vec b) { return a.x * b.x + a.y * b.y; }
double f(double x) { return dot(VEC(x, 2), ORIGIN); })c"},
      {"TagsThatCudaHas", R"c(
struct float3 { double a; };
union dim3 { double a; };
enum int2 { only = 6 };
double f(double x) { struct float3 s = {x}; union dim3 u = {x}; enum int2 e = only; return s.a + u.a + e; })c"},
      {"ForwardTypedefs", R"c(
typedef struct node node, *node_ptr;
struct node { const node *next; double value; };
typedef double (*unary)(double), real;
typedef real triple[3];
static real first(const triple t) { return t[0]; }
real f(const real x) { const node n = {0, x}; const triple t = {n.value}; return first(t); })c"},
      {"FunctionPointers", R"c(
static double twice(double x) { return 2 * x; }
static double thrice(double x) { return 3 * x; }
static double (*pick(int odd))(double) { return odd ? thrice : twice; }
double f(double x) { return pick(x > 0)(x); })c"},
      {"SeveralDeclarators", R"c(
static const double j0 = 1, j1[2] = {2, 3}, *const gamma = &j0, index = (4 + 5);
enum { y0 = 1 << 2, y1 = y0 + sizeof(int), };
double f(double x) { return x + j0 + j1[1] + *gamma + index + y1; })c"},
      {"PrototypeOfLibc", R"c(
double fabs(double);
double f(double x) { return fabs(x); })c"},
      {"StaticAsserts", R"c(
_Static_assert(sizeof(double) == 8, "f(int)");
static_assert(INT_MAX > 0, "so");
typedef char check_size[sizeof(long) == 8 ? 1 : -1];
double f(double x) { assert(x == x); return x + alignof(double); })c"},
      {"AssertionsOff", R"c(
#define NDEBUG
#include <assert.h>
double f(double x) { assert(x > 1000); return x; })c"},
      {"Packing", R"c(
#pragma once
#pragma pack(push, 1)
typedef struct { char c; double d; } tight;
#pragma pack(pop)
typedef struct { char c; double d; } loose;
double f(double x) { return x + sizeof(tight) * 100 + sizeof(loose); })c"},
      {"HasInclude", R"c(
#if defined(__has_include)
#  if __has_include(<stdint.h>) && !__has_include("no_such_config.h")
#    include <stdint.h>
#    define FOUND 1
#  endif
#endif
#ifndef FOUND
#define FOUND 0
#endif
double f(double x) { return x + FOUND; })c"},
      {"Comments", R"c(
/* int f(int x) { return 0; } */
// int f(int x) { \
   return 1; }
# /* null */
#define /* gap */ ONE /* more
  lines */ 1 // and more
double /* int */ f(/* int */ double x /* , int y */) { return x + ONE; })c"},
      {"SplicedName", R"c(
dou\
ble f(dou\
ble x) { return x * 5; })c"},
      {"IntegerParameter", R"c(
#define INDEX signed char
typedef const INDEX index_type;
double f(register index_type x) { return x; })c"},
      {"VoidFunctions", R"c(
static void nothing(void) {}
static void bump(double *x) { if (*x < 0) return; *x += 1; }
double f(double x) { nothing(); bump(&x); return x; })c"},
      {"NamesInUtf8", R"c(
#define π 3.25
static double größe(double δ) { return δ * π; }
double f(double x) { return größe(x) + sizeof "é"; })c"},
      {"Digraphs", R"c(
%:define JOIN(a, b) a %:%: b
double f(double x) <% double JOIN(y, z)<::> = <% x, sizeof "<%" %>; return yz<:0:> + yz<:1:>; %>)c"},
      {"ZeroKeepsItsSign", R"c(
double f(float x) { return copysign(1, (float)(int)(x / 8)); })c"},
      {"ZeroFromATableKeepsItsSign", R"c(
static const float table[] = {-0.5f, 1.5f, -0.25f, 2, 3, 4};
double f(double x) {
  for (int i = 0; i < 6; i++) x += copysign(i + 1, (float)(int)table[i]);
  return x;
})c"},
      {"ClassesInConditions", R"c(
#if FP_NAN != FP_ZERO && FP_NORMAL
double f(double x) { return x + (fpclassify(x) == FP_NORMAL); }
#endif)c"},
      {"PlatformMacros", R"c(
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ || __SIZEOF_POINTER__ != 8 || __STDC_VERSION__ < 199901L
#error another platform
#endif
#if !defined(true) || !defined(LDBL_EPSILON)
#error a standard macro is missing
#endif
double f(double x) { return x + __SIZEOF_LONG__; })c"},
      {"StandardNamesPastedAndQuoted", R"c(
#define CAT_(a, b, c) a##b##c
#define CAT(a, b, c) CAT_(a, b, c)
#define STR_(x) #x
#define STR(x) STR_(x)
#define ON true
#define IF_1 10
#define MAJOR 1
#define L 3
double f(double x) {
  return x + sizeof(CAT(uint, CHAR_BIT, _t)) + CAT(IF_, ON, ) + sizeof STR(CHAR_BIT) + sizeof STR(MAJOR.MAJOR) + sizeof L"a";
})c"},
      {"LibcHeaders", R"c(
#ifdef __cplusplus
#include <cmath>
#endif
#include <stdlib.h>
#ifndef RAND_MAX
#define RAND_MAX 32767
#endif
double f(double x) { return x + RAND_MAX; })c"},
      {"AssertionsOffForAWhile", R"c(
#define NDEBUG
#include <assert.h>
double f(double x) { assert(x > 1000); return x; }
#undef NDEBUG)c"},
      {"AssertionsOnAgain", R"c(
#include <assert.h>
int before(int i) { assert(++i); return i; }
#define NDEBUG
#include <assert.h>
#undef NDEBUG
int between(int i) { assert(++i); return i; }
#include <assert.h>
double f(double x) { int i = 0; assert(++i); return x + 100 * before(0) + 10 * between(0) + i; })c"},
      {"EnumeratorsAreInts", R"c(
typedef struct { char a; double b; } pair;
enum { NX = 4u, NY = 6u, D = NX - NY, WORD = sizeof(int), NEXT, BACK = -NEXT, };
typedef enum place { AT = offsetof(pair, b), BEHIND = AT - (1 << 4), IS_BEHIND = BEHIND < 0 } place;
double f(double x) { place p = AT; return x * D + BACK * 10 + BEHIND * 100 + IS_BEHIND + (p == AT); })c"},
      {"ChoicesOfBitFields", R"c(
#define MIN(a, b) ((a) < (b) ? (a) : (b))
typedef uint32_t u32;
typedef struct { unsigned int a : 3, : 2, b : 3; u32 c : 4; uint32_t whole : 32; unsigned plain; } bits;
double f(double x) {
  bits v = {1, 2, 3, 4, 5}, *p = &v, w[1] = {v};
  const double narrow = MIN(v.a, v.b) - 5, pointed = (x > 0 ? p->a : x < -1 ? (*p).b : w[0].c) - 7;
  const double whole = (x > 0 ? v.a : v.whole) - 5, plain = (x > 0 ? v.a : v.plain) - 6;
  return narrow + 10 * pointed + whole / 2 + plain / 4;
})c"},
      {"MembersWithABitFieldsName", R"c(
typedef struct { float x, y; } vec;
struct dirty { unsigned at : 1, kind : 1; };
typedef struct { vec at; enum kind { LIGHT, HEAVY = 4 } kind; } body;
double f(double x) {
  body a = {{1, 2}, LIGHT}, b = {{3, 4}, HEAVY};
  vec at = x > 0 ? a.at : b.at;
  enum kind kind = x > 1 ? a.kind : b.kind;
  return at.y + 10 * (int)kind;
})c"},
      {"TagsInsideStructs", R"c(
enum { SQUARE = 70 };
typedef struct shape {
  enum kind { CIRCLE = 2, BOX } kind;
  enum { SIDES = BOX + 1 };
  struct link { struct shape *next; enum { NEAR = 5u, FAR = NEAR - 7 } reach; } link, other;
  struct __attribute__((packed)) tight { char c; int i; } tight;
  union { enum small { ONE = 1 } __attribute__((packed)) small; char sides[SIDES]; };
} shape;
double f(double x) {
  struct local { enum { SQUARE = 3 } corner; } local = {SQUARE};
  struct link link = {0, FAR};
  enum kind kind = x > 0 ? CIRCLE : BOX;
  return x + (int)kind + 10 * (int)link.reach + 100 * (int)local.corner + 1e3 * sizeof(struct tight) +
         1e4 * sizeof(enum small) + 1e5 * sizeof(shape) + SQUARE * SIDES;
})c"},
      {"ComparisonsEvaluateOnce", R"c(
double next(int *i) { return ++*i; }
double f(double x) {
  int i = 0, found = islessgreater(next(&i), x);
  found += 2 * isunordered(NAN, next(&i));
  return found + 10 * i;
})c"},
      {"Extensions", R"c(
typedef struct { double a, b; } pair;
double g(double x) { pair p = __extension__ (pair){x, 2}; return p.a * p.b; }
#define f(x) (__extension__ g(x)))c"},
      {"UnusedFunctionThatNeverReturns", R"c(
int spin(void) { for (;;) {} }
double f(double x) { return x; })c"},
  };
  return texts;
}

std::vector<double> values_by_cc(const std::string &text) {
  std::ostringstream program;
  for (const char *header : {"float", "limits", "math", "stdalign", "stdbool", "stddef", "stdint"})
    program << "#include <" << header << ".h>\n";
  program << "#include <assert.h>\n#line 1\n"
          << text << "\nint printf(const char *, ...);\nint main(void) {\n";
  for (const double x : kTextInputs)
    program << "  printf(\"%a \", (double)f(" << std::hexfloat << x << "));\n";
  const TemporaryFolder folder;
  const std::string path = folder.path() + "/program";
  write_file(path + ".c", program.str() + "}\n");
  const ChildResult built =
      run_program({"cc", "-std=c11", "-w", "-ffp-contract=off", path + ".c", "-o", path, "-lm"});
  if (!built.succeeded) throw std::runtime_error(built.err);
  std::istringstream printed(run_program({path}).out);
  std::vector<double> values;
  for (std::string word; printed >> word;) values.push_back(std::stod(word));
  return values;
}

}  // namespace strake_test
