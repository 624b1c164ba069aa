// The C that `source` may use, and what its mistakes report.
#include <cfenv>
#include <cmath>

#include "support/checks.h"

namespace strake_test {
namespace {

class Source : public PolicyTest {
 protected:
  // Whether the source's `f` takes 1, 2 and 3 to `expected`.
  AssertionResult computes(const char *source, std::initializer_list<Number> expected) const {
    return transforms(target(), source, "f", {numbers(STRAKE_I32, {1, 2, 3})},
                      {numbers(STRAKE_F64, expected)});
  }

  strake_status transform_with(const char *source, strake_type type = STRAKE_I32) const {
    const Buffer in = upload(random_bits(type, 3, 1));
    const Buffer out = output(type, 3);
    const strake_status status = run(transform_args(3, source, "f", {in.view()}, {out.view()}));
    EXPECT_TRUE(out.is_poison());
    return status;
  }
};
RUN_ON(Source, all_specs());

TEST_P(Source, CompoundLiterals) {
  EXPECT_TRUE(computes(R"(
      typedef struct { int a, b; } pair;
      typedef struct { pair inner; float scale; } outer;
      static int total(pair p) { return p.a + p.b; }
      float f(int x) {
        outer o = (outer){(pair){x, 2 * x}, x};
        if (x == 3) { o.inner = (pair){0}; }
        return total(o.inner) * o.scale + total((pair){100, 200}) + ( pair ) { 7, 8 }.b;
      })",
                       {311, 320, 308}));
}

TEST_P(Source, DesignatedInitialisersInOrder) {
  EXPECT_TRUE(computes(R"(
      typedef struct { int a, b, c; } triple;
      triple make(int x) { return (triple){.a = x, .c = 10}; }
      int f(int x) {
        const triple t = {.b = 100};
        return make(x).a + make(x).b + make(x).c + t.a + t.b;
      })",
                       {111, 112, 113}));
}

TEST_P(Source, ParenthesesBeforeABlockAreNotALiteral) {
  EXPECT_TRUE(computes(R"(
      typedef int count;
      int f(count x) {
        count y = 0;
        /* (count){ in a comment */
        while (x) { y += sizeof "(count){"; x--; }
        switch (y) { case 9: return -1; }
        if (y) { return y; }
        return 0;
      })",
                       {-1, 18, 27}));
}

TEST_P(Source, ItsNamesWinOverLibcsAndCudas) {
  EXPECT_TRUE(computes(R"(
      typedef struct { int first, second, third; } float2;
      static const int y0 = 1000;
      int step(int x) { return x + 1; }
      int max(int a, int b) { return a * b; }
      double round(double x) { return x + 0.25; }
      int index(float2 v) { return v.third; }
      double f(int x) { return y0 + round(max(step(x), 10)) + index((float2){0, 0, x}); })",
                       {1021.25, 1032.25, 1043.25}));
}

TEST_P(Source, ItsMaxWinsOverTheBuiltInOperator) {
  const Buffer data = upload(numbers(STRAKE_I32, {5, 2, 3}));
  strake_scan_args args = scan_args(3, {data.view()}, data.view());
  args.source = "int max(int a, int b) { return a + b; }";
  args.op = "max";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(data.holds(numbers(STRAKE_I32, {5, 7, 10})));
}

TEST_P(Source, ItsMacrosAndShortNamesLeaveTheKernelsAlone) {
  const char *source = R"(
      #define N 10
      #define T int
      #define n 100
      #define i 1000
      #define in +
      #define out -
      #define TIMES(a, b) \
        ((a) * (b))
      typedef T item;
      enum { tile, lane, value, from, unused, always_inline };
      item op(T a, T b) { return a in b; }
      T f(T x) { return TIMES(x, N) in n out i in value; })";
  EXPECT_TRUE(computes(source, {-888, -878, -868}));

  const Buffer data = upload(numbers(STRAKE_I32, {1, 2, 3}));
  strake_scan_args args = scan_args(3, {data.view()}, data.view());
  args.source = source;
  args.map = "f";
  args.op = "op";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(data.holds(numbers(STRAKE_I32, {-888, -1766, -2634})));
}

TEST_P(Source, ConstantTablesPrototypesAndStaticFunctions) {
  EXPECT_TRUE(computes(R"(
      static const double weights[] = {0, 0.5, 0.25, 0.125};
      const int16_t grid[2][2] = {{10, 20}, {30, 40}};
      static inline double weight(int x);
      static double f(int x) { return weight(x) + grid[x / 2][x % 2]; }
      static inline double weight(int x) { return weights[x]; } // no newline follows)",
                       {20.5, 30.25, 40.125}));
}

TEST_P(Source, StandardHeadersAreInScopeAndMayBeIncluded) {
  const std::string body = R"(
      double f(int32_t x) {
        const bool limits = INT32_MAX == 2147483647 && UINT8_MAX == 255 && INT64_MIN < 0;
        const bool floats = isinf(INFINITY) && isnan(NAN) && !isnan(1.0f * x);
        return limits && floats ? fmax(floor(x / 2.0), fabsf(-0.5f)) + (UINT64_C(1) << 40) : -1;
      })";
  for (const char *head : {"", "#include <math.h>\n#include <stdint.h>\n# include <stdbool.h>\n"})
    EXPECT_TRUE(computes((head + body).c_str(), {0x1p40 + 0.5, 0x1p40 + 1, 0x1p40 + 1}));
}

TEST_P(Source, MayNotIncludeAFileThatCouldChangeBehindTheCache) {
  for (const char *header : {"\"constants.h\"", "<unistd.h>", "<math/own.h>"}) {
    const std::string source = std::string("\n#include ") + header + "\nint f(int x) { return x; }";
    EXPECT_TRUE(fails(transform_with(source.c_str()), STRAKE_ERROR_COMPILE, "line 2"));
  }
}

TEST_P(Source, RoundsToNearestWhateverTheCallersMode) {
  const Buffer data = upload(numbers(STRAKE_F32, {1, 0x1p-30}));
  const strake_scan_args args = scan_args(2, {data.view()}, data.view());
  std::fesetround(FE_UPWARD);
  const strake_status status = run(args);
  const int mode_after = std::fegetround();
  std::fesetround(FE_TONEAREST);
  ASSERT_TRUE(succeeds(status));
  EXPECT_EQ(mode_after, FE_UPWARD);
  EXPECT_TRUE(data.holds(numbers(STRAKE_F32, {1, 1})));
}

TEST_P(Source, SqrtOfAFloatIsADoubleOperation) {
  EXPECT_TRUE(
      computes("double f(float x) { return sqrt(x); }", {1, std::sqrt(2.0), std::sqrt(3.0)}));
  EXPECT_TRUE(
      computes("double f(float x) { return sqrtf(x); }", {1, std::sqrt(2.0F), std::sqrt(3.0F)}));
}

TEST_P(Source, MultiplyAddIsFusedOnlyOnRequest) {
  // The square of 1 + 2^-12 loses its last term, 2^-24, when rounded to a float.
  const Items x = numbers(STRAKE_F32, {1 + 0x1p-12});
  const Items y = numbers(STRAKE_F32, {-1 - 0x1p-11});
  const char *source = R"(
      void f(float x, float y, float *plain, float *fused) {
        *plain = x * x + y;
        *fused = fmaf(x, x, y);
      })";
  EXPECT_TRUE(transforms(target(), source, "f", {x, y},
                         {numbers(STRAKE_F32, {0}), numbers(STRAKE_F32, {0x1p-24})}));
}

TEST_P(Source, Restrict) {
  EXPECT_TRUE(computes(R"(
      void add(int *restrict to, const int *restrict from) { *to += *from; }
      int f(int x) { int y = 10; add(&y, &x); return y; })",
                       {11, 12, 13}));
}

TEST_P(Source, IsKnownByItsTextAndNotItsAddress) {
  char source[] = "int f(int x) { return x + 1; }";
  EXPECT_TRUE(computes(source, {2, 3, 4}));
  source[std::string(source).find('+')] = '-';
  EXPECT_TRUE(computes(source, {0, 1, 2}));
}

TEST_P(Source, ACompileErrorGivesTheUsersLineAndText) {
  const char *source =
      "#include <math.h>\n"
      "typedef struct { int a; } box;\n"
      "int f(int x) {\n"
      "  box b = (box){x};\n"
      "  return b.a + undeclared_name;\n"
      "}\n";
  EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "line 5"));
  EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "return b.a + undeclared_name"));
  EXPECT_TRUE(computes("int f(int x) { return x + 1; }", {2, 3, 4}));
}

TEST_P(Source, FollowsALineDirective) {
  for (const std::string directive : {"#line 40", " # line 40 // why", "#line 40 /* why */\r"}) {
    const std::string start =
        "typedef int number;\n" + directive + "\n\nint f(int x) { return x + ";
    EXPECT_TRUE(
        fails(transform_with((start + "oops; }").c_str()), STRAKE_ERROR_COMPILE, "line 41"));
    EXPECT_TRUE(computes((start + "__LINE__; }").c_str(), {42, 43, 44}));
  }
  EXPECT_TRUE(
      computes("#line 40 \"model.c\"\nint f(int x) { return x + __LINE__; }", {41, 42, 43}));
}

TEST_P(Source, AnUnclosedBraceGivesTheUsersLastLine) {
  const char *source = "int f(int x) {\n  return x + 7;";
  EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "line 2"));
  EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "return x + 7"));
}

TEST_P(Source, PackingThatIsLeftOnEndsWithTheSource) {
  Operator op = affine_u32();
  op.source += "\n#pragma pack(1)";
  EXPECT_TRUE(scans(target(), op, kExclusiveWithInitAndTotal, {{63}, {70001}}));
}

TEST_P(Source, ASyntaxErrorInAScanGivesTheUsersLineAndText) {
  const Buffer out = output(STRAKE_I32, 3);
  strake_scan_args args = scan_args(3, {strake_index()}, out.view());
  args.source = "\n/* two\n lines */\nint add(int a, int b) { return a +* / b; }";
  args.op = "add";
  EXPECT_TRUE(fails(run(args), STRAKE_ERROR_COMPILE, "line 4"));
  EXPECT_TRUE(fails(run(args), STRAKE_ERROR_COMPILE, "a +* / b"));
  EXPECT_TRUE(out.is_poison());
}

// Either status is fair, since the declaration and the source are only wrong together.
AssertionResult mismatch(strake_status status, const char *name) {
  return fails(status, status == STRAKE_ERROR_INVALID ? status : STRAKE_ERROR_COMPILE, name);
}

TEST_P(Source, AWrongLayoutNamesTheType) {
  const char *source = "typedef struct { int a, b; } couple; couple f(couple x) { return x; }";
  EXPECT_TRUE(mismatch(transform_with(source, define_type("couple", 12, 4)), "couple"));
  EXPECT_TRUE(mismatch(transform_with(source, define_type("couple", 8, 8)), "couple"));
  EXPECT_TRUE(mismatch(transform_with(source, define_type("couple", 8, 2)), "couple"));
  EXPECT_TRUE(mismatch(transform_with(source, define_type("absent", 8, 4)), "absent"));
}

TEST_P(Source, AWrongAccumulatorLayoutNamesTheType) {
  const Operator op = affine_u32();
  const Buffer data = output(define_type("affine", 16, 4), 3);
  EXPECT_TRUE(mismatch(run(scan_args(op, 3, data.view(), data.view())), "affine"));
  EXPECT_TRUE(data.is_poison());
}

TEST_P(Source, AFunctionThatDoesNotFitTheViewsIsNamed) {
  EXPECT_TRUE(mismatch(transform_with("int f(int a, int b) { return a + b; }"), "f"));
  EXPECT_TRUE(mismatch(transform_with("int f(const int *x) { return *x; }"), "f"));
}

}  // namespace
}  // namespace strake_test
