#include "support/checks.h"

namespace strake_test {
namespace {

class Fill : public PolicyTest {
 protected:
  AssertionResult stores_exactly(const Items &value, size_t n) const {
    return fills(target(), {{value.bytes(), 0, {n}, {}}});
  }
};
RUN_ON(Fill, fill_path_specs());

TEST_P(Fill, CopiesTheValuesBitsWithoutConverting) {
  const float value = -2.5F;
  const Buffer out = output(STRAKE_U32, 1000);
  ASSERT_TRUE(succeeds(strake_fill_n(policy(), out.data(), 1000, &value, sizeof value)));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_U32, 1000, [](size_t) { return 0xC0200000; })));
  const uint32_t signalling_nan = 0x7FA00001;
  EXPECT_TRUE(stores_exactly(numbers(STRAKE_U32, {signalling_nan}), 1000));
}

TEST_P(Fill, StoresWideValuesThatNoMemsetCanExpress) {
  EXPECT_TRUE(stores_exactly(numbers(STRAKE_U64, {1}), 5));
  EXPECT_TRUE(stores_exactly(numbers(STRAKE_F64, {1}), 5));
  EXPECT_TRUE(stores_exactly(numbers(STRAKE_F64, {-0.0}), 5));
}

TEST_P(Fill, StoresEveryBuiltInType) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++)
    for (const Number value : {0, -1, 100})
      EXPECT_TRUE(stores_exactly(numbers(type, {value}), 1027)) << strake_type_name(type);
}

TEST_P(Fill, TakesAHalfOpenRange) {
  const Buffer out = upload(numbers(STRAKE_I16, {1, 2, 3, 4, 5}));
  const int16_t value = -7;
  ASSERT_TRUE(succeeds(strake_fill(policy(), out.at(1), out.at(4), &value, sizeof value)));
  ASSERT_TRUE(succeeds(strake_fill(policy(), out.at(0), out.at(0), &value, sizeof value)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_I16, {1, -7, -7, -7, 5})));
}

TEST_P(Fill, AcceptsNoItemsAtNull) {
  const int value = 1;
  EXPECT_TRUE(succeeds(strake_fill_n(policy(), nullptr, 0, &value, sizeof value)));
  EXPECT_TRUE(succeeds(strake_fill(policy(), nullptr, nullptr, &value, sizeof value)));
}

TEST_P(Fill, ReadsTheValueBeforeReturning) {
  for (const size_t size : {4, 12, 40000}) {
    Bytes value = pattern(size);
    Bytes expected;
    for (int i = 0; i < 9; i++) expected.insert(expected.end(), value.begin(), value.end());
    const Buffer out = output(STRAKE_U8, expected.size());
    ASSERT_TRUE(succeeds(strake_fill_n(policy(), out.data(), 9, value.data(), size)));
    value.assign(size, 0);
    EXPECT_TRUE(out.holds(Items(STRAKE_U8, expected.size(), expected.data())));
  }
}

TEST_P(Fill, ItemsOf1To64BytesAtAnyAlignment) {
  std::vector<FillCase> cases;
  for (size_t size = 1; size <= 64; size++)
    for (size_t offset = 0; offset < 16; offset++)
      for (const size_t n : {1, 67}) cases.push_back({pattern(size), offset, {n}, {}});
  EXPECT_TRUE(fills(target(), cases));
}

TEST_P(Fill, RepeatingValuesAtAnyAlignment) {
  std::vector<FillCase> cases;
  for (const size_t period : {1, 2, 3, 4, 8, 16})
    for (const size_t repeats : {1, 2, 7})
      for (size_t offset = 0; offset < 8; offset++)
        for (const size_t n : {1, 3, 1027})
          cases.push_back({pattern(period * repeats, period), offset, {n}, {}});
  EXPECT_TRUE(fills(target(), cases));
}

TEST_P(Fill, ValuesThatRepeatInAllButOneByte) {
  std::vector<FillCase> cases;
  for (const size_t size : {2, 4, 8, 12, 16, 33})
    for (size_t odd_one = 0; odd_one < size; odd_one++) {
      cases.push_back({Bytes(size, 0), 0, {100}, {}});
      cases.back().value[odd_one] = 0x80;
    }
  EXPECT_TRUE(fills(target(), cases));
}

TEST_P(Fill, EdgeSizes) {
  for (const size_t size : {1, 4, 8, 12}) {
    std::vector<FillCase> cases;
    for (const size_t n : edge_sizes(size))
      if (n * size < 300 * kKiB)
        for (const size_t offset : {0, 4, 15}) cases.push_back({pattern(size), offset, {n}, {}});
    EXPECT_TRUE(fills(target(), cases));
  }
}

TEST_P(Fill, ManyMegabytes) {
  for (const size_t period : {1, 2, 4, 8, 24})
    EXPECT_TRUE(fills(target(), {{pattern(24, period), 4, {9 * kMiB / 24 + 1}, {}}}));
}

TEST_P(Fill, HugeItems) {
  std::vector<FillCase> cases;
  for (const size_t size : {255, 256, 257, 2048, 4096, 4100, 40000, 65535, 65536})
    for (const size_t offset : {0, 3})
      for (const size_t n : {1, 7}) cases.push_back({pattern(size), offset, {n}, {}});
  cases.push_back({pattern(STRAKE_MAX_FILL_SIZE), 1, {2}, {}});
  EXPECT_TRUE(fills(target(), cases));
}

TEST_P(Fill, SeededRandomCases) {
  Random random(1);
  std::vector<FillCase> cases;
  for (uint64_t seed = 0; seed < 200; seed++) {
    const size_t size = 1 + random.below(random.coin() ? 16 : 300);
    const size_t offset = random.below(256);
    const size_t n = random.below(50000 / size);
    cases.push_back({random_bits(STRAKE_U8, size, seed).bytes(), offset, {n}, {}});
  }
  EXPECT_TRUE(fills(target(), cases));
}

class FillNd : public PolicyTest {};
RUN_ON(FillNd, fill_path_specs());

TEST_P(FillNd, LeavesThePitchsGapsAlone) {
  EXPECT_TRUE(fills(target(), {{pattern(12), 0, {3, 5}, {1024, 12}}}));
}

TEST_P(FillNd, RowsOfEveryWidthPitchAndAlignment) {
  std::vector<FillCase> cases;
  for (const int64_t size : {1, 2, 4, 8, 12})
    for (const size_t columns : {1, 5, 16, 1100})
      for (const int64_t gap : {1, 2, 4, 64})
        for (const size_t offset : {0, 1, 2, 4})
          cases.push_back(
              {pattern(size), offset, {7, columns}, {int64_t(columns) * size + gap, size}});
  EXPECT_TRUE(fills(target(), cases));
}

TEST_P(FillNd, NegativePermutedAndZeroStrides) {
  for (const Bytes &value : {pattern(8, 1), pattern(8, 4), pattern(8)})
    EXPECT_TRUE(fills(target(), {
                                    {value, 0, {100}, {-8}},
                                    {value, 0, {100}, {-24}},
                                    {value, 0, {5, 7}, {8, 40}},
                                    {value, 0, {5, 7}, {-8, 48}},
                                    {value, 4, {3, 4, 5}, {64, -1000, 8}},
                                    {value, 0, {4, 5, 6}, {-480, -96, -16}},
                                    {value, 0, {1000}, {0}},
                                    {value, 0, {3, 1000000000, 5}, {100, 0, 8}},
                                    {value, 0, {1, 9, 1}, {INT64_MAX / 2, 8, -3}},
                                }));
}

TEST_P(FillNd, ItemsMayCoincideOrInterleave) {
  EXPECT_TRUE(fills(target(), {
                                  {pattern(4), 0, {10, 10}, {4, 4}},
                                  {pattern(4), 0, {10, 10}, {8, -8}},
                                  {pattern(4), 0, {6, 5}, {8, 12}},
                                  {pattern(4), 0, {3, 2}, {20, 28}},
                              }));
}

TEST_P(FillNd, RankZeroIsOneItem) { EXPECT_TRUE(fills(target(), {{pattern(12), 1, {}, {}}})); }

TEST_P(FillNd, Rank32) {
  FillCase fill{pattern(3), 0, {}, {}};
  int64_t stride = 4;
  for (size_t d = 0; d < STRAKE_MAX_RANK; d++) {
    fill.extents.push_back(d % 2 + 1);
    fill.strides.push_back(d % 3 == 0 ? -stride : stride);
    if (d % 2 == 1) stride = 2 * stride + 1;  // the gap keeps dimensions from merging
  }
  EXPECT_TRUE(fills(target(), {fill}));
}

TEST_P(FillNd, AZeroExtentWritesNothing) {
  EXPECT_TRUE(
      fills(target(), {{pattern(4), 0, {0}, {4}}, {pattern(4), 0, {5, 0, 3}, {64, 16, 4}}}));
  const size_t extents[] = {4, 0};
  const int64_t strides[] = {4, 16};
  const int value = 1;
  EXPECT_TRUE(succeeds(strake_fill_nd(policy(), nullptr, 2, extents, strides, &value, 4)));
}

TEST_P(FillNd, ManyRowsAndHugeItems) {
  EXPECT_TRUE(fills(target(), {
                                  {pattern(4), 0, {70000, 3}, {16, 4}},
                                  {pattern(4), 0, {300, 1000}, {4096, 4}},
                                  {pattern(4), 0, {3, 20, 1000}, {100000, 4096, 4}},
                                  {pattern(4100), 1, {3, 2}, {-9001, 4100}},
                              }));
}

FillCase random_layout(Random &random) {
  const size_t size = random.coin() ? size_t{1} << random.below(5) : 1 + random.below(40);
  FillCase fill{pattern(size, random.coin() ? size : 1), random.below(32), {}, {}};
  size_t span = size;
  for (size_t rank = 1 + random.below(5); rank > 0; rank--) {
    const size_t extent = 1 + random.below(span < 1000 ? 12 : 3);
    const auto stride = int64_t(span + (random.coin() ? 0 : random.below(20)));
    const auto place = int64_t(random.below(fill.extents.size() + 1));
    fill.extents.insert(fill.extents.begin() + place, extent);
    fill.strides.insert(fill.strides.begin() + place, random.coin() ? stride : -stride);
    span = extent * stride;
  }
  return fill;
}

TEST_P(FillNd, SeededRandomLayouts) {
  Random random(2);
  std::vector<FillCase> cases(300);
  for (FillCase &fill : cases) fill = random_layout(random);
  EXPECT_TRUE(fills(target(), cases));
}

class FillOnHost : public PolicyTest {};
RUN_ON(FillOnHost, host_specs());

TEST_P(FillOnHost, TheValueMayLieInsideTheDestination) {
  constexpr size_t kSize = 12;
  constexpr size_t kCount = 100000;
  for (const size_t value_at : {size_t{0}, size_t{5}, kSize * 777 + 1, kSize * (kCount - 1)}) {
    const Items before = random_bits(STRAKE_U8, kSize * kCount, 3);
    Items expected = before;
    for (size_t i = 0; i < kSize * kCount; i++) *expected.at(i) = *before.at(value_at + i % kSize);
    const Buffer out = upload(before);
    ASSERT_TRUE(succeeds(strake_fill_n(policy(), out.data(), kCount, out.at(value_at), kSize)));
    EXPECT_TRUE(out.holds(expected));
  }
}

}  // namespace
}  // namespace strake_test
