// strake_header_define.
#include "support/calls.h"
#include "support/checks.h"

namespace strake_test {
namespace {

class Header : public PolicyTest {
 protected:
  AssertionResult gives(const char *source, Number expected) const {
    return transforms(target(), source, "f", {numbers(STRAKE_I32, {1})},
                      {numbers(STRAKE_I32, {expected})});
  }

  strake_status transform_with(const std::string &source) const {
    const Buffer data = output(STRAKE_I32, 1);
    return run(transform_args(1, source.c_str(), "f", {data.view()}, {data.view()}));
  }
};
RUN_ON(Header, built_in_specs());

TEST_P(Header, MayHoldTheFunctionAndIncludeOthersBesideIt) {
  require(strake_header_define("app/units.h", "#pragma once\nenum { METRE = 100 };"));
  require(strake_header_define("app/ops/scale.h", R"(
      #ifndef SCALE_H
      #define SCALE_H
      #include <stdint.h>
      #include "../units.h"
      #include "scale.h"
      #include "./../ops/.././units.h"
      static int32_t f(int32_t x) { return x * METRE * FACTOR; }
      #endif)"));
  EXPECT_TRUE(gives("#define FACTOR 3\n#include <app/units.h>\n#include \"app/ops/scale.h\"", 300));
}

TEST_P(Header, MayHoldTheOperator) { EXPECT_EQ(last_of_scan_by_header(target()), -5); }

TEST_P(Header, IsCopiedAndCanBeReplaced) {
  const char *source = "#include \"outer.h\"\nint f(int x) { return x + K; }";
  require(strake_header_define("outer.h", "#include \"inner.h\""));
  for (const int k : {1, 2, 1}) {
    std::string text = "#define K " + std::to_string(k);
    require(strake_header_define("inner.h", text.c_str()));
    text.back() = '9';
    EXPECT_TRUE(gives(source, 1 + k));
    require(strake_header_define("unrelated.h", text.c_str()));
    EXPECT_TRUE(gives(source, 1 + k));
  }
}

TEST_P(Header, CountsFromWhenItIsDefined) {
  const std::string name = "late/" + GetParam() + ".h";
  const std::string source = "#if __has_include(\"" + name + "\")\nint f(int x) { return 2; }\n" +
                             "#else\nint f(int x) { return 1; }\n#endif";
  EXPECT_TRUE(gives(source.c_str(), 1));
  require(strake_header_define(name.c_str(), ""));
  EXPECT_TRUE(gives(source.c_str(), 2));
}

TEST_P(Header, IsNamedInAnErrorWithItsOwnLine) {
  require(
      strake_header_define("my dir/bad é.h", "// one\r\n\r\nint g(int x) { return x + oops; }"));
  const std::string source = "\n#include \"my dir/bad é.h\"\nint f(int x) { return g(x); }";
  EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "my dir/bad é.h, line 3"));
  EXPECT_TRUE(fails(transform_with(source), STRAKE_ERROR_COMPILE, "return x + oops"));
  require(strake_header_define("good.h", "\n\n\n\n\n"));
  EXPECT_TRUE(fails(transform_with("#include \"good.h\"\nint f(int x) { return oops; }"),
                    STRAKE_ERROR_COMPILE, "source, line 2"));
  EXPECT_TRUE(invalid(transform_with("#include \"good.h\"\n"), "fn"));
}

TEST_P(Header, IsNeverAPath) {
  require(strake_header_define("/etc/../a;b $(c) %s", "int f(int x) { return 7; }"));
  EXPECT_TRUE(gives("#include \"/etc/../a;b $(c) %s\"", 7));
  EXPECT_TRUE(fails(transform_with("#include \"/dev/null\"\nint f(int x) { return x; }"),
                    STRAKE_ERROR_COMPILE, "strake_header_define"));
}

TEST_P(Header, PastALimitIsRefused) {
  std::string many, large;
  for (int i = 0; i <= STRAKE_MAX_HEADERS; i++) {
    const std::string name = "many/" + std::to_string(i);
    require(strake_header_define(name.c_str(), i < 5 ? std::string(kMiB, ' ').c_str() : ""));
    (i < 5 ? large : many) += "#include \"" + name + "\"\n";
  }
  EXPECT_TRUE(unsupported(transform_with(large), "bytes"));
  EXPECT_TRUE(unsupported(transform_with(many + large), "headers"));
}

TEST(HeaderDefine, ChecksItsArguments) {
  EXPECT_TRUE(invalid(strake_header_define(nullptr, ""), "name"));
  EXPECT_TRUE(invalid(strake_header_define("a.h", nullptr), "text"));
  for (const std::string &name :
       {std::string(), std::string("a\"b"), std::string("a\nb"), std::string(256, 'a')})
    EXPECT_TRUE(invalid(strake_header_define(name.c_str(), ""), "name"));
  EXPECT_TRUE(unsupported(strake_header_define("a.h", std::string(kMiB + 1, ' ').c_str()), "text"));
}

}  // namespace
}  // namespace strake_test
