// Source means what a C compiler takes it to mean.
#include <cfenv>
#include <cmath>

#include "support/c_texts.h"
#include "support/checks.h"

namespace strake_test {
namespace {

Items doubles(const std::vector<double> &values) {
  return {STRAKE_F64, values.size(), values.data()};
}

class Meaning : public PolicyTest {
 protected:
  AssertionResult gives(const std::string &source, const std::vector<double> &expected,
                        const char *function = "f") const {
    return transforms(target(), source.c_str(), function,
                      {doubles({std::begin(kTextInputs), std::end(kTextInputs)})},
                      {doubles(expected)});
  }

  strake_status transform_with(const char *source) const {
    const Buffer data = output(STRAKE_F64, 3);
    return run(transform_args(3, source, "f", {data.view()}, {data.view()}));
  }

  AssertionResult max_gives(const char *source, Number expected) const {
    const Buffer in = upload(numbers(STRAKE_I32, {1, -5, 3})), out = output(STRAKE_I32, 1);
    strake_reduce_args args{};
    args.n = 3;
    args.source = source;
    args.op = "max";
    args.in[0] = in.view();
    args.out = out.view();
    const AssertionResult ran = succeeds(run(args));
    return ran ? out.holds(numbers(STRAKE_I32, {expected})) : ran;
  }
};
RUN_ON(Meaning, built_in_specs());

TEST_P(Meaning, OfTextsInTheStyleOfHeaders) {
  for (const CText &each : c_texts())
    EXPECT_TRUE(gives(each.text, values_by_cc(each.text))) << each.name;
}

TEST_P(Meaning, OfAPragmaIsNeverToFuse) {
  const std::string body = "double f(double x) { double y = x * x; return x * x - y; }";
  EXPECT_TRUE(gives("#pragma STDC FP_CONTRACT ON\n" + body, {0, 0, 0}));
  EXPECT_TRUE(gives("_Pragma(\"STDC FP_CONTRACT ON\")" + body, {0, 0, 0}));
}

// NVRTC's sizeof and its code can disagree, so this takes both.
TEST_P(Meaning, OfLayoutAttributesIsCs) {
  struct Layout {
    const char *declaration;
    int size, align, offset;
  };
  const Layout layouts[] = {
      {"typedef struct { char a; int x; char z; } A((packed)) s;", 6, 1, 5},
      {"struct t { char a; int x; char z; } A((packed)) A((aligned(2))); typedef struct t s;", 6, 2,
       5},
      {"typedef struct { char a; int x; char z; } A((aligned(32))) s;", 32, 32, 8},
      {"typedef struct { char a; int x; char z; } s A((packed));", 12, 4, 8},
      {"typedef struct { char a; union { char b[5]; int c; } A((packed)) x; char z; } s;", 7, 1, 6},
      {"_Pragma(\"pack(push, 1)\") typedef struct { char a; struct t { char b; int c; } x; char z; "
       "} "
       "s; _Pragma(\"pack(pop)\")",
       7, 1, 6},
      {"_Pragma(\"pack(push, 1)\") struct u { int i; }; _Pragma(\"pack(pop)\") "
       "typedef struct { char a; struct t { char b; int c; } x; char z; } s;",
       16, 4, 12},
      {"typedef enum { E } A((packed)) e; typedef struct { char a; e x; char z; } s;", 3, 1, 2},
      {"typedef struct { char a; __extension__ struct { int x, y; }; char z; } s;", 16, 4, 12},
      {"typedef struct { char a; const struct { int x, y; }; char z; } s;", 16, 4, 12},
      {"typedef struct { char a; union { int x, y[2]; } volatile; char z; } s;", 16, 4, 12},
      {"typedef struct { char a; struct { union { enum { E } x; }; int y; }; char z; } s;", 16, 4,
       12},
      {"typedef struct { char a; int x A((aligned(2))); char z; } s;", 12, 4, 8},
      {"typedef struct { char a; int x A((packed, aligned(2))); char z; } s;", 8, 2, 6},
      {"typedef struct { char a; float x[4] A((aligned(16))); char z; } s;", 48, 16, 32},
      {"typedef struct { char a; const char *x A((aligned(16))); char z; } s;", 32, 16, 24},
      {"typedef struct { char a; void (*x)(int) A((aligned(4))); char z; } s;", 24, 8, 16},
      {"typedef struct { char a; unsigned long x, y A((aligned(4))); char z; } s;", 32, 8, 24},
      {"typedef struct { char a; _Alignas(16) float aligned[4]; char z; } s;", 48, 16, 32},
      {"typedef long u A((aligned(8))); typedef struct { char a; u x A((aligned(64))); char z; } "
       "s;",
       128, 64, 72},
      {"typedef int u A((aligned(8))); typedef struct { char a; _Alignas(16) u x; char z; } s;", 32,
       16, 20},
      {"typedef int u A((aligned(1))); typedef struct { char a; u packed[2 * 3], *p; char z; } s;",
       48, 8, 40},
      {"typedef struct { char a, x[3] A((aligned(8))), z; } s;", 16, 8, 11},
      {"typedef struct { char a; A((aligned(8))) short x[3]; char z; } s;", 16, 8, 14},
      {"typedef int u A((aligned(1))); typedef struct { char a; u x[3]; char z; } s;", 14, 1, 13},
      {"typedef long A((aligned(4))) u; typedef u v; typedef struct { v x; u *p; v y; char z; } s;",
       32, 8, 24},
      {"typedef struct { long q; } u A((aligned(4))); typedef struct { char a; u x; char z; } s;",
       16, 4, 12},
      {"typedef int u A((aligned(16))); typedef struct { char a; u x; char z; } s;", 32, 16, 20},
      {"typedef int u A((aligned(16))); typedef struct { char a; u x; char z; } A((packed)) s;", 6,
       1, 5}};
  for (const Layout &each : layouts) {
    const std::string source = std::string("#define A __attribute__\n") + each.declaration + R"(
        int f(int which) {
          s two[2];
          if (which < 2) return which ? _Alignof(s) : sizeof(s);
          return (char *)&two[which - 2].z - (char *)two;
        })";
    EXPECT_TRUE(
        transforms(target(), source.c_str(), "f", {numbers(STRAKE_I32, {0, 1, 2, 3})},
                   {numbers(STRAKE_I32, {Number(each.size), Number(each.align), Number(each.offset),
                                         Number(each.size + each.offset)})}))
        << each.declaration;
  }
}

TEST_P(Meaning, OfAFileAsEditorsSaveIt) {
  for (const std::string end : {"\n", "\r\n", "\r"})
    EXPECT_TRUE(gives("\xEF\xBB\xBF#define TWICE(x) \\" + end + " (2 * x)" + end + "// so" + end +
                          "double größe(double x) { return TWICE(x); }",
                      {5.5, 0.2, -7}, "größe"));
  EXPECT_TRUE(fails(transform_with("\xFF\xFE"
                                   "f"),
                    STRAKE_ERROR_COMPILE, "UTF-16"));
  EXPECT_TRUE(fails(transform_with("\r\n\r\ndouble f(double x) { return δ; }\r\n"),
                    STRAKE_ERROR_COMPILE, "line 3"));
}

TEST_P(Meaning, OfMaxIsTheSourcesOnlyWhereTheCompilerFindsOne) {
  const std::string own = "int max(int a, int b) { return abs(a) < abs(b) ? b : a; }\n";
  const std::string guarded =
      "#ifdef __cplusplus\nextern \"C\" {\n#endif\n" + own + "#ifdef __cplusplus\n}\n#endif\n";
  EXPECT_TRUE(max_gives(guarded.c_str(), -5));
  EXPECT_TRUE(
      max_gives("#define MAKE(end) int ma##end(int a, int b) { return a * b; }\nMAKE(x)", -15));
  EXPECT_TRUE(max_gives(("#if 0\n" + own + "#endif").c_str(), 3));
  EXPECT_TRUE(max_gives("#define max(a, b) (a)\n#undef max", 3));
  EXPECT_TRUE(max_gives("int max(int, int); typedef struct { int max; } range;", 3));
  EXPECT_TRUE(max_gives("static const int max = 5;", 3));
  const std::string product = "static int product(int a, int b) { return a * b; }\n";
  EXPECT_TRUE(max_gives((product + "static int (*const max)(int, int) = product;").c_str(), -15));
  EXPECT_TRUE(max_gives("int max(int a, int b) <% int c<:1:> = <%a * b%>; return *c; %>", -15));
  if (!on_gpu()) {
    EXPECT_TRUE(max_gives("int max(a, b) int a, b; { return a * b; }", -15));
  }
}

// gcc is no oracle here. Each x is 0 once it is divided.
TEST_P(Meaning, OfASumWithZeroIsNeverMinusZero) {
  for (const std::string sum : {"0.0 - (double)(int)(x / 8)", "2 * (kZero - fabs(x * 0))",
                                "-(float)(int)(x / 8) + (1 - 1)", "0.0 - (x > 9)"})
    EXPECT_TRUE(gives(
        "static const double kZero = 0; double f(double x) { return copysign(1, " + sum + "); }",
        {1, 1, 1}))
        << sum;
}

TEST_P(Meaning, OfAStandardNameIsTheSourcesIfItDeclaresIt) {
  EXPECT_TRUE(gives(R"(
      typedef enum { false, true, maybe } bool;
      static const int SIZE_MAX = 5, NAN = 20;
      #if SIZE_MAX > 5
      double f(double x) { bool b = maybe; return b + true + SIZE_MAX + NAN + (INT_MAX == 0); }
      #endif)",
                    {28, 28, 28}));
}

TEST_P(Meaning, DoesNotDependOnWhetherTheProcessorHasFma) {
  EXPECT_TRUE(gives("#if !defined(FP_FAST_FMA) && !defined(FP_FAST_FMAF)\n#define f(x) 1\n#endif",
                    {1, 1, 1}));
}

TEST_P(Meaning, OfALibcHeaderOnTheHostIsAllOfIt) {
  const char *source =
      "#include <string.h>\n#include <stdlib.h>\n"
      "double f(double x) { return strlen(\"abc\") + atoi(\"4\"); }";
  // NVRTC has no libc.
  EXPECT_TRUE(on_gpu() ? fails(transform_with(source), STRAKE_ERROR_COMPILE, "strlen")
                       : gives(source, {7, 7, 7}));
}

TEST_P(Meaning, OfAParameterIsItsTypeToTheCompiler) {
  const std::vector<double> saturated = {2, 0, 0};
  EXPECT_TRUE(gives("#define MAKE(T) T f(T x) { return x; }\nMAKE(uint8_t)", saturated));
  EXPECT_TRUE(
      gives("typedef const unsigned word; word g(word x) { return x; }\n#define f g", saturated));
  EXPECT_TRUE(gives("double (f)(__attribute__((unused)) uint16_t (x)) { return x; }", saturated));
}

TEST_P(Meaning, OfAStructByLayoutIsAmongThoseThatTheCompilerReaches) {
  const Buffer data = upload(Items(STRAKE_TYPE(int[2]), 1, numbers(STRAKE_I32, {1, 2}).at(0)));
  const char *source = R"(
      #if 0
      typedef struct { float a, b; } gone;
      #endif
      #define PAIR(T) typedef struct { T a, b; } pair
      PAIR(int);
      pair f(pair p) { return (pair){p.b, p.a}; })";
  ASSERT_TRUE(succeeds(run(transform_args(1, source, "f", {data.view()}, {data.view()}))));
  EXPECT_TRUE(data.holds(Items(STRAKE_TYPE(int[2]), 1, numbers(STRAKE_I32, {2, 1}).at(0))));
}

TEST_P(Meaning, OfAFunctionThatReturnsNothingIsAnError) {
  for (const char *source : {"double f(double x) { x += 1; }", "double f(double x) { return; }",
                             "int g(void) {} double f(double x) { return g(); }"})
    EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "return")) << source;
}

TEST_P(Meaning, OfAnotherBackendsFunctionIsAnErrorThatNamesThePortableOne) {
  const char *for_gpu = "int f(int x) { return __popc(x); }";
  const char *for_host = "int f(int x) { return __builtin_popcount(x); }";
  EXPECT_TRUE(gives(on_gpu() ? for_gpu : for_host, {1, 0, 31}));
  EXPECT_TRUE(fails(transform_with(on_gpu() ? for_host : for_gpu), STRAKE_ERROR_COMPILE,
                    "strake_popcount"));
}

TEST_P(Meaning, OfAnErrorDirectiveIsItsText) {
  for (const char *words : {"line 3", "no f here"})
    EXPECT_TRUE(
        fails(transform_with("\n#if 1\n#error no f here\n#endif"), STRAKE_ERROR_COMPILE, words));
}

TEST_P(Meaning, OfAConstantDoesNotDependOnTheCallersRounding) {
  std::fesetround(FE_DOWNWARD);
  const char *source = "double f(double x) { return sqrt(2.0); /* first compiled here */ }";
  const strake_status status = transform_with(source);
  std::fesetround(FE_TONEAREST);
  ASSERT_TRUE(succeeds(status));
  EXPECT_TRUE(gives(source, {M_SQRT2, M_SQRT2, M_SQRT2}));
}

}  // namespace
}  // namespace strake_test
