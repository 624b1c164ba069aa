// What NVRTC makes of source, as far as that shows with no GPU.
#include <cfenv>
#include <clocale>
#include <cstring>

#include "cuda_plans.h"
#include "support/c_texts.h"
#include "support/calls.h"
#include "support/helper_texts.h"
#include "support/process.h"

extern "C" {
#include "backend/cuda/nvrtc.h"
#include "backend/jit/build.h"
}

namespace strake_test {
namespace {

class NvrtcSource : public ::testing::Test {
 protected:
  void SetUp() override {
    if (strake_nvrtc_load() != STRAKE_OK) GTEST_SKIP() << strake_last_error();
    planner.gpu.compiler = strake_nvrtc_version();
    planner.on_plan = [this](const strake_cuda_plan &plan) {
      return build(plan.launches[0].request);
    };
  }

  strake_status transform(const std::string &source,
                          std::initializer_list<strake_view> in = {array(STRAKE_F64, 0)},
                          std::initializer_list<strake_view> out = {array(STRAKE_F64, 1)}) {
    const strake_transform_args args = transform_args(100, source.c_str(), "f", in, out);
    return strake_transform(planner.policy, &args);
  }

  static strake_view array(strake_type type, size_t k) {
    return strake_array(type, Planner::address(k));
  }

  Planner planner{90};
  std::string code;  // the last expansion, without the copies of its #define lines
  std::string image;

 private:
  strake_status build(const strake_kernel_request &request) {
    strake_build made{};
    made.request = request;
    made.may_compile = true;
    strake_status status = strake_build_open(&made);
    if (status == STRAKE_OK) status = strake_build_image(&made);
    if (status == STRAKE_OK) {
      image.assign(made.image.data, made.image.size);
      code = made.source.expansion;
      for (strake_token token = strake_first_token(made.source.expansion); token.length;
           token = strake_next_token(token)) {
        const strake_token word = strake_next_in_directive(token);
        if (!strake_opens_directive(token) || !strake_token_is(word, "define")) continue;
        const size_t length = strake_directive_end(token) - token.text;
        code.replace(token.text - made.source.expansion, length, length, ' ');
      }
    }
    strake_build_close(&made);
    return status;
  }
};

// The kernel compiles, and what NVRTC's preprocessor left has the text's own values.
TEST_F(NvrtcSource, TextsInTheStyleOfHeaders) {
  for (const CText &each : c_texts()) {
    SCOPED_TRACE(each.name);
    const AssertionResult compiled = succeeds(transform(each.text));
    EXPECT_TRUE(compiled);
    const bool is_only_c = code.find("extern \"C\"") == std::string::npos;
    const bool needs_its_includes = std::strstr(each.text, "NDEBUG");
    if (!compiled || !is_only_c || needs_its_includes || std::strstr(each.text, "#define f"))
      continue;
    EXPECT_EQ(values_by_cc(code), values_by_cc(each.text)) << code;
  }
}

TEST_F(NvrtcSource, PromotesAsCDoes) {
  EXPECT_TRUE(succeeds(transform(R"(
      enum { A = 4u, B = A - 6, HUGE = 1ull << 40 >> 38, C = -HUGE };
      enum { WIDE = 1ull << 40 };
      struct bits { unsigned a : 3, b : 3; };
      double f(double x) {
        bits v = {1, 2};
        static_assert(B == -2 && C < 0 && WIDE > 1 && (decltype((x ? v.a : v.b) - 5))-1 < 0);
        return x;
      })")));
}

TEST_F(NvrtcSource, NamesTheLineOfAnErrorInOrAfterANestedTag) {
  const std::string lines[] = {"typedef struct {", "  struct inner {", "    enum { A,",
                               "      B = 1 } e;", "    int b;",       "  } in;",
                               "  int c;",         "} outer;",         "int d;"};
  for (const char *head : {"\n", "#include <math.h>\n#define N 1\n"})
    for (const size_t wrong : {3, 4, 6, 8}) {
      std::string source = head;
      const size_t line = wrong + 1 + std::count(source.begin(), source.end(), '\n');
      for (size_t i = 0; i < std::size(lines); i++)
        source += (i == wrong ? "flot " : "") + lines[i] + "\n";
      EXPECT_TRUE(fails(transform(source + "double f(double x) { return x + B; }"),
                        STRAKE_ERROR_COMPILE, "line " + std::to_string(line) + ":"));
    }
}

TEST_F(NvrtcSource, MayRelyOnCxxScopes) {
  EXPECT_TRUE(succeeds(transform(R"(
      template <int A, int B> struct sum { enum { value = A + B }; };
      struct one { enum { N = sum<1, 0>::value }; };
      struct two { enum { N = 2 }; };
      static_assert(one::N + two::N == 3);
      double f(double x) { return x; })")));
  EXPECT_TRUE(succeeds(transform(R"(
      template <int A> struct base { enum { N = A }; };
      struct shape { enum { SIDES = 4 } sides; };
      static_assert(base<1>::N + SIDES == 5);
      double f(double x) { return x; })")));
  EXPECT_TRUE(
      fails(transform("struct s { enum { N }; }; int g = s::N; int f(int) { return typo; }"),
            STRAKE_ERROR_COMPILE, "line 1: identifier \"typo\""));
}

TEST_F(NvrtcSource, ManyInputsGetLoopsOnlyIfAnyFieldMayBeRead) {
  const std::pair<const char *, bool> bodies[] = {
      {"return r.id * 2 + r.name[3];", false},
      {"int i; int *p = &i; *p = r.id; return i;", false},
      {"return r.name[r.id];", true},
      {"return (int)*(r.name + r.id);", true},
      {"return (&r + r.id)->id;", true},
      {"T other = {r.id}; return (r.id ? r : other).name[3];", true},
      {"return *(r.name + r.id);", true},
      {"return letter(r.name, r.id);", true}};
  for (const auto &[body, is_looped] : bodies) {
    const std::string source = R"(
        typedef struct { int id; char name[124]; } T;
        int letter(const char *name, int i) { return name[i]; }
        int key(T r) { )" + std::string(body) +
                               R"( }
        int f(T a, T b, T c, T d, T e, T f, T g, T h) { return key(a) + key(h); })";
    const strake_view in = array(define_type("T", 128, 4), 0);
    EXPECT_TRUE(succeeds(transform(source, {in, in, in, in, in, in, in, in}))) << body;
    EXPECT_EQ(image.find("strake_copy_widely") != std::string::npos, is_looped) << body;
  }
}

TEST_F(NvrtcSource, MayDeclareStandardNames) {
  EXPECT_TRUE(succeeds(transform(R"(
      #define BOTH (true + SIZE_MAX)
      typedef enum { false, true, maybe } bool;
      static const int SIZE_MAX = 5, NAN = 20;
      _Static_assert(BOTH + NAN + sizeof(bool) == 30, "they are not the source's");
      double f(double x) { return x; })")));
}

TEST_F(NvrtcSource, Helpers) {
  const std::pair<strake_type, const char *> types[] = {
      {STRAKE_I32, "int"},      {STRAKE_U32, "uint32_t"}, {STRAKE_I64, "int64_t"},
      {STRAKE_U64, "uint64_t"}, {STRAKE_F32, "float"},    {STRAKE_F64, "double"}};
  for (const auto &[type, name] : types) {
    EXPECT_TRUE(
        succeeds(transform(is_float(type) ? real_atomics_source(name) : atomics_source(name),
                           {strake_index(), strake_pointer(type, Planner::address(0))}, {})));
  }
  for (const std::string &source : {bounds_source("uint8_t"), std::string(kBitsSource),
                                    std::string(kPrintingSource), std::string(kOwnNamesSource)})
    EXPECT_TRUE(succeeds(transform(source)));
  EXPECT_TRUE(
      succeeds(transform(kRandomSource, {strake_index()},
                         {array(STRAKE_U64, 0), array(STRAKE_F64, 1), array(STRAKE_U64, 2)})));
}

TEST_F(NvrtcSource, ErrorsHaveTheirFileAndLine) {
  require(strake_header_define(
      "nvrtc/bad.h", "#define A(x) x\n#if 0\n\n#endif\nint g(int x) { return A(\nx) +\n oops; }"));
  require(strake_header_define("nvrtc/good.h", "#pragma once\n\n\n"));
  EXPECT_TRUE(fails(transform("#include \"nvrtc/bad.h\"\nint f(int x) { return g(x); }"),
                    STRAKE_ERROR_COMPILE, "nvrtc/bad.h, line 7"));
  EXPECT_TRUE(fails(transform("#include \"nvrtc/good.h\"\n\nint f(int x) { return größe; }"),
                    STRAKE_ERROR_COMPILE, "source, line 3"));
  EXPECT_TRUE(
      fails(transform("#if 0\n\n#else\n#error no f here\n#endif"), STRAKE_ERROR_COMPILE, "line 4"));
  EXPECT_TRUE(
      fails(transform("#define f 1\n#pragma push_macro(\"f\")\n#pragma pop_macro(\"f\")\nf"),
            STRAKE_ERROR_COMPILE, "pop_macro"));
  EXPECT_TRUE(fails(transform("\n#include <unistd.h>\nint f;"), STRAKE_ERROR_COMPILE, "line 2"));
  EXPECT_TRUE(
      fails(transform("double f(double x) { x += 1; }"), STRAKE_ERROR_COMPILE, "must return"));
  EXPECT_TRUE(fails(transform("int f(int x) { return __builtin_popcount(x); }"),
                    STRAKE_ERROR_COMPILE, "strake_popcount"));
}

TEST_F(NvrtcSource, DecidesWhetherMaxIsTheSources) {
  const char *source =
      "#ifdef __CUDA_ARCH__\nint max(int a, int b) { return a; }\n#endif\n"
      "#ifndef __CUDA_ARCH__\nint min(int a, int b) { return a; }\n#endif";
  for (const std::string name : {"max", "min"}) {
    bool defines = false;
    ASSERT_TRUE(
        succeeds(planner.policy->backend->defines(planner.policy, source, name.c_str(), &defines)));
    EXPECT_EQ(defines, name == "max");
  }
}

TEST_F(NvrtcSource, NeitherHeedsNorChangesTheCallersState) {
  const ScopedEnvironment no_cache({"STRAKE_CACHE_DIR=/dev/null/none"});
  const char *source = "double f(double x) { return x * sqrt(2.0) + 0.1 / 3 + (x > 1e308 * 10); }";
  ASSERT_TRUE(succeeds(transform(source)));
  const std::string to_nearest = image;
  ASSERT_NE(std::setlocale(LC_ALL, "C.UTF-8"), nullptr);
  std::fesetround(FE_DOWNWARD);
  feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
  const strake_status status = transform(source);
  fedisableexcept(FE_ALL_EXCEPT);
  EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_STREQ(std::setlocale(LC_ALL, nullptr), "C.UTF-8");
  std::setlocale(LC_ALL, "C");
  ASSERT_TRUE(succeeds(status));
  EXPECT_TRUE(image == to_nearest);
}

TEST(NearestSm, IsNoTegra) {
  const int known[] = {75, 80, 86, 87, 89, 90, 100, 101, 120};
  EXPECT_EQ(strake_nearest_sm(103, known, std::size(known)), 100U);
  EXPECT_EQ(strake_nearest_sm(87, known, std::size(known)), 87U);
  EXPECT_EQ(strake_nearest_sm(121, known, std::size(known)), 120U);
}

}  // namespace
}  // namespace strake_test
