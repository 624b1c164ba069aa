// A quick subset that reaches every kernel and path, for running under compute-sanitizer:
//   compute-sanitizer --tool racecheck strake-tests --gtest_filter='Sanitize*/cuda*'
#include "support/calls.h"
#include "support/checks.h"

namespace strake_test {
namespace {

// Every buffer ends where its allocation does, so that the tool sees a read past the end.
class Sanitize : public PolicyTest {
 protected:
  Sanitize() { drop_guards(); }
};

class SanitizeCalls : public Sanitize {};
RUN_ON(SanitizeCalls, transform_path_specs());

TEST_P(SanitizeCalls, EveryCallAlignedAndNot) {
  for (const auto &[n, offset] : {std::pair<size_t, size_t>{3, 0}, {32768, 0}, {35001, 4}}) {
    CallData data(target(), n, offset);
    for (const Call &call : every_call()) {
      data.poison_outputs();
      ASSERT_TRUE(succeeds(call.run(policy(), data))) << call.name;
      EXPECT_TRUE(same(data.outputs(), expected_outputs(call, n, 0))) << call.name << " of " << n;
    }
  }
}

class SanitizeFill : public Sanitize {
 protected:
  void expect_each_alone(const std::vector<FillCase> &cases) const {
    for (const FillCase &fill : cases) EXPECT_TRUE(fills(target(), {fill}));
  }
};
RUN_ON(SanitizeFill, fill_path_specs());

TEST_P(SanitizeFill, PatternsThatFitARegister) {
  for (const size_t size : {1, 2, 4, 8, 16})
    expect_each_alone({{pattern(size), 0, {10001}, {}}, {pattern(size), 3, {10001}, {}}});
}

TEST_P(SanitizeFill, OddPatterns) {
  for (const size_t size : {3, 12, 100})
    expect_each_alone({{pattern(size), 0, {2001}, {}}, {pattern(size), 5, {1}, {}}});
}

TEST_P(SanitizeFill, HugeItems) {
  expect_each_alone({{pattern(4100), 0, {9}, {}},
                     {pattern(40001), 1, {3}, {}},
                     {pattern(4100), 1, {3, 2}, {-9001, 4100}}});
}

TEST_P(SanitizeFill, Rows) {
  expect_each_alone({{pattern(4), 0, {9, 1000}, {4096, 4}},
                     {pattern(4), 0, {2000}, {8}},
                     {pattern(8), 1, {5, 300}, {2501, 8}},
                     {pattern(12), 4, {3, 7, 50}, {-8000, 1024, 12}}});
}

TEST_P(SanitizeFill, RowsOfEachAlignmentAndManyDimensions) {
  for (const int64_t size : {1, 2, 4, 8, 16})
    expect_each_alone({{pattern(size), size_t(size), {33, 7}, {9 * size, size}}});
  expect_each_alone({{pattern(100), 0, {5, 3}, {301, 100}},
                     {pattern(4), 0, {2, 2, 2, 2, 3}, {400, 180, 80, 36, 8}}});
}

class SanitizeTransform : public Sanitize {};
RUN_ON(SanitizeTransform, transform_path_specs());

TEST_P(SanitizeTransform, AlignedAndMutuallyMisaligned) {
  const char *source = "uint64_t minus(uint64_t a, uint64_t b) { return a - b; }";
  for (const strake_type type : {STRAKE_U32, STRAKE_U8})
    for (const size_t n : {3, 1027, 20001}) {
      const Items a = random_bits(type, n, 1);
      const Items b = random_bits(STRAKE_U32, n, 2);
      const Items expected = tabulate(type, n, [&](size_t i) { return a.get(i) - b.get(i); });
      for (const size_t step : {0, 1, 3})
        EXPECT_TRUE(transforms(target(), source, "minus", {a, b}, {expected}, {step, 2 * step, 0}));
      EXPECT_TRUE(transforms(target(), source, "minus", {a, b}, {expected}, {1, 1, 1}));
    }
}

TEST_P(SanitizeTransform, MutuallyMisalignedOutputs) {
  const Items in = random_bits(STRAKE_U16, 5001, 1);
  EXPECT_TRUE(transforms(target(), "void both(int x, uint8_t *a, float *b) { *a = x; *b = x; }",
                         "both", {in}, {convert(in, STRAKE_U8), convert(in, STRAKE_F32)},
                         {1, 2, 3}));
}

TEST_P(SanitizeTransform, ParallelFor) {
  constexpr size_t kCount = 5001;
  const Buffer out = output(STRAKE_U32, kCount);
  const uint32_t step = 3;
  ASSERT_TRUE(succeeds(run(transform_args(
      kCount, "void put(uint64_t i, uint32_t step, uint32_t *to) { to[i] = step * i; }", "put",
      {strake_index(), strake_value(STRAKE_U32, &step), strake_pointer(STRAKE_U32, out.data())},
      {}))));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, kCount, [](size_t i) { return 3 * i; })));
}

TEST_P(SanitizeTransform, Structs) {
  const Operator op = scramble(12);
  const Items items = random_bits(op.type, 3001, 1);
  EXPECT_TRUE(transforms(target(), op.source.c_str(), nullptr, {items}, {items}, {1, 2}));
}

TEST_P(SanitizeTransform, StridedAndGuardedByWhen) {
  constexpr size_t kCount = 5001;
  const Buffer in = upload(tabulate(STRAKE_I32, kCount, [](size_t i) { return i; }));
  const Buffer out = output(STRAKE_I32, kCount);
  ASSERT_TRUE(succeeds(
      run(transform_args(kCount, nullptr, nullptr, {in.every(-1, kCount - 1)}, {out.view()}))));
  strake_transform_args args = transform_args(kCount, "bool odd(int x) { return x % 2; }", nullptr,
                                              {in.view()}, {out.view()});
  args.when = "odd";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(
      tabulate(STRAKE_I32, kCount, [](size_t i) { return i % 2 == 1 ? i : kCount - 1 - i; })));
}

class SanitizeScan : public Sanitize {};
RUN_ON(SanitizeScan, scan_path_specs());

TEST_P(SanitizeScan, WholeRaggedAndMisalignedTiles) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_F32), kInclusive,
                    {{1}, {1027, 3, 1}, {32768}, {35001}, {35001, 1, 2}, {35001, 2, 0, true}}));
  EXPECT_TRUE(scans(target(), sum(STRAKE_U8), kInclusive, {{70001}, {70001, 7, 9}}));
}

TEST_P(SanitizeScan, InitTotalAndMoreThan32Tiles) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_F64), kExclusiveWithInitAndTotal,
                    {{0}, {17001, 1, 0}, {33 * 4096 + 1}}));
}

TEST_P(SanitizeScan, MixedTypes) {
  EXPECT_TRUE(
      scans(target(), sum(STRAKE_I64), {true, true, true, STRAKE_I8, 0}, {{20001}, {20001, 3, 1}}));
}

TEST_P(SanitizeScan, Structs) {
  EXPECT_TRUE(scans(target(), scramble(12), kInclusive, {{9001}, {9001, 1, 2}}));
  EXPECT_TRUE(scans(target(), scramble(100), kExclusiveWithInitAndTotal, {{1201, 1, 0}}));
}

TEST_P(SanitizeScan, MapFinishAndStrides) {
  constexpr size_t kCount = 20001;
  const Buffer in = upload(tabulate(STRAKE_I32, kCount, [](size_t) { return 2; }), 4);
  const Buffer out = output(STRAKE_I32, kCount);
  strake_scan_args args =
      scan_args(kCount, {in.view(), in.every(-1, kCount - 1)}, out.every(-1, kCount - 1));
  args.source = R"(
      int product(int a, int b) { return a * b; }
      int shifted(int sum, int a, int b) { return sum - a - b; })";
  args.map = "product";
  args.finish = "shifted";
  args.accumulator = STRAKE_I32;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(
      out.holds(tabulate(STRAKE_I32, kCount, [](size_t i) { return 4 * (kCount - 1 - i); })));
}

class SanitizeScanViews : public Sanitize {};
RUN_ON(SanitizeScanViews, all_specs());

TEST_P(SanitizeScanViews, TwoArraysReducedIntoMemory) {
  constexpr size_t kCount = 20001;
  const Buffer a = upload(tabulate(STRAKE_U8, kCount, [](size_t) { return 2; }), 3);
  const Buffer b = upload(tabulate(STRAKE_I32, kCount, [](size_t) { return 5; }), 4);
  const Buffer carry = upload(numbers(STRAKE_I64, {7}));
  strake_scan_args args = scan_args(kCount, {a.view(), b.view()}, {});
  args.source = "int product(int a, int b) { return a * b; }";
  args.map = "product";
  args.accumulator = STRAKE_I64;
  args.init = args.total = carry.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(carry.holds(numbers(STRAKE_I64, {7 + 10 * kCount})));
}

TEST_P(SanitizeScanViews, NoArrayToLoad) {
  constexpr size_t kCount = 20001;
  const Buffer out = output(STRAKE_U32, kCount, 4);
  ASSERT_TRUE(succeeds(run(scan_args(kCount, {strake_index()}, out.view()))));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, kCount, [](size_t i) { return i * (i + 1) / 2; })));
}

TEST_P(SanitizeScanViews, TheMostAlignedStruct) {
  Operator op = scramble(256);
  op.type = define_type("blob", 256, STRAKE_MAX_TYPE_ALIGN);
  op.source.insert(op.source.find("{ word w"), "__attribute__((aligned(128))) ");
  EXPECT_TRUE(scans(target(), op, kExclusiveWithInitAndTotal, {{1}, {1001, 1, 0}}));
}

class SanitizeLongScan : public Sanitize {};
RUN_ON(SanitizeLongScan, all_specs());

TEST_P(SanitizeLongScan, TakesTheRowForLongInputs) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_I64), kInclusive, {{17 * kMiB / 8 + 1}}));
}

}  // namespace
}  // namespace strake_test
