#include <algorithm>
#include <cmath>

#include "support/checks.h"

namespace strake_test {
namespace {

// The ends of every integer type, and each float type's ties with their nearest neighbours. A
// conversion that goes by way of a second type loses the neighbour's last bit and rounds wrongly.
std::vector<Number> hard_values() {
  std::vector<Number> values = {0, 0.3L, 65504, 65519.999L, 65520, 1e300L, kInfinity, kNan};
  for (int exponent = -152; exponent <= 129; exponent++) {
    const Number power = std::ldexp(Number(1), exponent);
    values.insert(values.end(), {power, power * 1.5L, power - 1, power - 0.5L, power + 1});
    for (const int precision : {0, 8, 11, 24, 53})
      for (const int halves : {-1, 1, 3})
        for (const Number nudge : {0.0L, 1.0L, power * 0x1p-23L, power * 0x1p-52L}) {
          const Number tie = power + halves * std::ldexp(power, -precision - (halves < 0 ? 1 : 0));
          values.insert(values.end(), {tie - nudge, tie + nudge});
        }
  }
  return values;
}

Items samples(strake_type type) {
  if (strake_type_size(type) <= 2) {
    const Items all_bits = tabulate(STRAKE_U16, 65536, [](size_t i) { return i; });
    return {type, 65536, all_bits.at(0)};
  }
  const std::vector<Number> values = hard_values();
  Items items = random_bits(type, 2 * values.size() + 1000, type);
  for (size_t i = 0; i < 2 * values.size(); i++) {
    const Number value = i % 2 == 0 ? values[i / 2] : -values[i / 2];
    if (is_float(type) || (value >= lowest(type) && value <= highest(type))) items.set(i, value);
  }
  return items;
}

// The oracle has to be right by itself, so these values were worked out by hand.
TEST(ConversionOracle, RoundsToShortFloatsOnceWithTiesToEven) {
  EXPECT_TRUE(same(numbers(STRAKE_F16, {1, -2, 2049, 2051, 2049.001L, 65519, 65520, 0x1p-24L,
                                        0x1p-25L, 0x1.8p-24L, -0.0L}),
                   numbers(STRAKE_U16, {0x3C00, 0xC000, 0x6800, 0x6802, 0x6801, 0x7BFF, 0x7C00, 1,
                                        0, 2, 0x8000})));
  EXPECT_TRUE(same(numbers(STRAKE_BF16, {1, 257, 259, 257.001L, 0x1p-133L, 1e39L}),
                   numbers(STRAKE_U16, {0x3F80, 0x4380, 0x4382, 0x4381, 1, 0x7F80})));
}

TEST(ConversionOracle, SaturatesFloatsAndWrapsIntegers) {
  EXPECT_TRUE(same(convert(numbers(STRAKE_F16, {-1.9L, 300, -kInfinity, kNan}), STRAKE_I8),
                   numbers(STRAKE_U8, {0xFF, 0x7F, 0x80, 0})));
  EXPECT_TRUE(
      same(convert(numbers(STRAKE_I32, {-1, 300}), STRAKE_U8), numbers(STRAKE_U8, {255, 44})));
}

class Conversion : public PolicyTest {
 protected:
  void expect_converts_to_every_type(strake_type from) const {
    const Items in = samples(from);
    // Each pair is a kernel. On a GPU, two sources stand for the casts between integers.
    const bool skip_integers =
        on_gpu() && is_integer(from) && from != STRAKE_I8 && from != STRAKE_U64;
    for (strake_type to = skip_integers ? STRAKE_F32 : STRAKE_I8; to <= STRAKE_BF16; to++)
      EXPECT_TRUE(transforms(target(), nullptr, nullptr, {in}, {convert(in, to)}));
  }
};
RUN_ON(Conversion, all_specs());

TEST_P(Conversion, FromI8) { expect_converts_to_every_type(STRAKE_I8); }
TEST_P(Conversion, FromI16) { expect_converts_to_every_type(STRAKE_I16); }
TEST_P(Conversion, FromI32) { expect_converts_to_every_type(STRAKE_I32); }
TEST_P(Conversion, FromI64) { expect_converts_to_every_type(STRAKE_I64); }
TEST_P(Conversion, FromU8) { expect_converts_to_every_type(STRAKE_U8); }
TEST_P(Conversion, FromU16) { expect_converts_to_every_type(STRAKE_U16); }
TEST_P(Conversion, FromU32) { expect_converts_to_every_type(STRAKE_U32); }
TEST_P(Conversion, FromU64) { expect_converts_to_every_type(STRAKE_U64); }
TEST_P(Conversion, FromF32) { expect_converts_to_every_type(STRAKE_F32); }
TEST_P(Conversion, FromF64) { expect_converts_to_every_type(STRAKE_F64); }
TEST_P(Conversion, FromF16) { expect_converts_to_every_type(STRAKE_F16); }
TEST_P(Conversion, FromBF16) { expect_converts_to_every_type(STRAKE_BF16); }

TEST_P(Conversion, SaturatesIntoAnIntegerParameter) {
  const Items floats = samples(STRAKE_F32);
  const Items doubles = convert(floats, STRAKE_F64);
  const Items halves = convert(floats, STRAKE_F16);
  const char *source = R"(
      typedef unsigned char byte;
      void keep(int32_t a, const uint64_t b, byte c, int32_t *x, uint64_t *y, byte *z) {
        *x = a;
        *y = b;
        *z = c;
      })";
  EXPECT_TRUE(transforms(
      target(), source, "keep", {floats, doubles, halves},
      {convert(floats, STRAKE_I32), convert(doubles, STRAKE_U64), convert(halves, STRAKE_U8)}));
}

TEST_P(Conversion, SaturatesIntoTheParameterOfWhen) {
  const Buffer in = upload(numbers(STRAKE_F32, {1, 1e9, 127, kNan, -1e9, 383}));
  const Buffer out = upload(numbers(STRAKE_F32, {0, 0, 0, 0, 0, 0}));
  strake_transform_args args = transform_args(6, "bool is_top(int8_t x) { return x == 127; }",
                                              nullptr, {in.view()}, {out.view()});
  args.when = "is_top";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_F32, {0, 1e9, 127, 0, 0, 383})));
}

TEST_P(Conversion, ConvertsAReturnValueOnce) {
  const Items doubles = samples(STRAKE_F64);
  for (const strake_type to : {STRAKE_I16, STRAKE_U32, STRAKE_I64, STRAKE_F16, STRAKE_BF16})
    EXPECT_TRUE(transforms(target(), "double keep(double x) { return x; }", "keep", {doubles},
                           {convert(doubles, to)}));
  const Items integers = samples(STRAKE_I64);
  EXPECT_TRUE(transforms(target(), "int64_t keep(int64_t x) { return x; }", "keep", {integers},
                         {convert(integers, STRAKE_BF16)}));
}

TEST_P(Conversion, ABoolParameterComparesWithZero) {
  EXPECT_TRUE(transforms(target(), "int truth(bool x) { return x; }", "truth",
                         {numbers(STRAKE_F32, {0, 0.25, -3, 256, kNan})},
                         {numbers(STRAKE_I32, {0, 1, 1, 1, 1})}));
}

TEST_P(Conversion, SaturatesIntoAnAccumulator) {
  const Buffer in = upload(numbers(STRAKE_F32, {-1e20, kNan, 2.9, 1e20}));
  const double init = -1e300;
  for (const char *map : {static_cast<const char *>(nullptr), "keep"}) {
    const Buffer out = output(STRAKE_I16, 4);
    strake_scan_args args = scan_args(4, {in.view()}, out.view());
    args.source = "double keep(double x) { return x; }";
    args.map = map;
    args.op = "max";
    args.init = strake_value(STRAKE_F64, &init);
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(numbers(STRAKE_I16, {-32768, 0, 2, 32767})));
  }
}

TEST_P(Conversion, SaturatesWhatAnOperatorReturns) {
  const Buffer in = upload(numbers(STRAKE_U8, {100, 100, 100, 100, 1}));
  const Buffer out = output(STRAKE_U8, 5);
  strake_scan_args args = scan_args(5, {in.view()}, out.view());
  args.source = "float add(float a, float b) { return a + b; }";
  args.op = "add";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_U8, {100, 200, 255, 255, 255})));
}

TEST_P(Conversion, SaturatesAScansOutputAndTotal) {
  const Buffer in = upload(numbers(STRAKE_F64, {-5.5, 100, 1000, 1e10}));
  for (const char *finish : {static_cast<const char *>(nullptr), "keep"}) {
    const Buffer out = output(STRAKE_U8, 4);
    int32_t total = 0;
    strake_scan_args args = scan_args(4, {in.view()}, out.view());
    args.source = "double keep(double prefix, double x) { return prefix + 0 * x; }";
    args.finish = finish;
    args.accumulator = STRAKE_F64;
    args.total = strake_result(STRAKE_I32, &total);
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(numbers(STRAKE_U8, {0, 94, 255, 255})));
    EXPECT_EQ(total, INT32_MAX);
  }
}

}  // namespace
}  // namespace strake_test
