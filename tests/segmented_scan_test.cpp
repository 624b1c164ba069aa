// Scans that restart at rows, keys or offsets.
#include <cstring>

#include "support/segment_checks.h"

namespace strake_test {
namespace {

constexpr ScanForm kExclusive{true};
constexpr ScanForm kInclusiveWithTotal{false, false, true};
constexpr ScanForm kInclusiveWithInitAndTotal{false, true, true};
constexpr ScanForm kExclusiveWithTotal{true, false, true};

// Rows of each length around every vector, warp and tile edge, up to two tiles of 64 KiB. There
// are enough to fill more than one tile, and the last is usually short.
std::vector<SegmentedCase> edge_rows(size_t item_size) {
  std::vector<SegmentedCase> cases;
  for (size_t edge = 2; edge * item_size <= 128 * kKiB; edge *= 2)
    for (const size_t length : {edge - 1, edge, edge + 1, edge + edge / 2 + 1}) {
      const size_t count = 2 + 70 * kKiB / item_size / length;
      cases.push_back({rows(count * length + cases.size() % 3 * length / 3, length)});
    }
  return cases;
}

// The same segments, with their arrays placed in each way in turn.
std::vector<SegmentedCase> placed_variously(const std::vector<Segments> &all) {
  std::vector<SegmentedCase> cases;
  for (size_t i = 0; i < all.size(); i++)
    cases.push_back(
        {all[i], i % 2 ? Totals::kOnHost : Totals::kInMemory, i % 3, i % 4, i % 5 == 4});
  return cases;
}

using Marker = Segments (*)(const Bounds &, strake_type, int64_t);

std::vector<SegmentedCase> uneven(size_t item_size, Marker mark, strake_type type) {
  std::vector<Segments> all;
  for (const Bounds &bounds : uneven_bounds(item_size)) all.push_back(mark(bounds, type, 1));
  return placed_variously(all);
}

std::vector<SegmentedCase> one_of_each(size_t n) {
  const Bounds bounds = random_bounds(n, 300);
  return {{rows(n, 100)}, {rows(n, n / 2 - 1)}, {by_keys(bounds)}, {by_offsets(bounds)}};
}

class SegmentedScan : public PolicyTest {};
RUN_ON(SegmentedScan, all_specs());

// The oracle's conventions, on numbers small enough to check by eye.
TEST_P(SegmentedScan, ASmallExample) {
  const Buffer in = upload(numbers(STRAKE_I32, {1, 2, 3, 4, 5}));
  const Buffer offsets = upload(numbers(STRAKE_I32, {0, 0, 2, 2, 5, 5}));
  const Buffer init = upload(numbers(STRAKE_I8, {100}));
  const Buffer out = output(STRAKE_I32, 5);
  const Buffer totals = output(STRAKE_I64, 5);
  strake_scan_args args = scan_args(5, {in.view()}, out.view());
  args.offsets = offsets.view();
  args.segments = 5;
  args.exclusive = true;
  args.init = init.view();
  args.total = totals.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_I32, {100, 101, 100, 103, 107})));
  EXPECT_TRUE(totals.holds(numbers(STRAKE_I64, {100, 103, 100, 112, 100})));
}

TEST_P(SegmentedScan, EdgeRowLengthsOfF32) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusive, edge_rows(4)));
}

TEST_P(SegmentedScan, EdgeRowLengthsOf12ByteStructs) {
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal, edge_rows(12)));
}

// On a GPU, rows share a warp only when they are many.
TEST_P(SegmentedScan, ManyShortRows) {
  std::vector<Segments> all;
  for (const size_t length : {31, 32, 33, 100, 256, 257})
    all.push_back(rows(9001 * length - 5, length));
  EXPECT_TRUE(
      scans_segments(target(), sum(STRAKE_F32), kExclusiveWithInitAndTotal, placed_variously(all)));
}

TEST_P(SegmentedScan, RowsOfBytes) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_U8), kInclusiveWithTotal,
                             placed_variously({rows(70001, 3), rows(70001, 16), rows(70001, 4),
                                               rows(150001, 1000), rows(300001, 131073)})));
}

TEST_P(SegmentedScan, RowsAsLongAsTheArrayOrLonger) {
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal,
                             {{rows(1, 1)},
                              {rows(1, 1000)},
                              {rows(1000, 999)},
                              {rows(1000, 1000)},
                              {rows(1000, 1001), Totals::kOnHost},
                              {rows(9001, SIZE_MAX)}}));
}

TEST_P(SegmentedScan, MisalignedRowsAndRowsInPlace) {
  std::vector<Segments> all;
  for (const size_t length : {7, 32, 1000, 1024, 20001})
    for (size_t turn = 0; turn < 5; turn++) all.push_back(rows(45001, length));
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusive, placed_variously(all)));
}

TEST_P(SegmentedScan, UnevenKeys) {
  EXPECT_TRUE(
      scans_segments(target(), sum(STRAKE_F32), kInclusive, uneven(4, by_keys, STRAKE_U32)));
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal,
                             uneven(12, by_keys, STRAKE_U8)));
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_U8), kExclusive, uneven(1, by_keys, STRAKE_U16)));
}

TEST_P(SegmentedScan, UnevenOffsets) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusiveWithTotal,
                             uneven(4, by_offsets, STRAKE_I32)));
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal,
                             uneven(12, by_offsets, STRAKE_I64)));
  EXPECT_TRUE(
      scans_segments(target(), sum(STRAKE_U8), kExclusive, uneven(1, by_offsets, STRAKE_U32)));
}

TEST_P(SegmentedScan, FewOffsetsOfASmallInput) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusiveWithTotal, small_offsets()));
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal, small_offsets()));
}

// None of these structs has any source.
TEST_P(SegmentedScan, KeysOfAnySizeAndStride) {
  const Bounds bounds = random_bounds(40001, 20);
  EXPECT_TRUE(scans_segments(
      target(), sum(STRAKE_F32), kInclusive,
      placed_variously({by_keys(bounds, STRAKE_F64), by_keys(bounds, define_type("rgb", 3, 1)),
                        by_keys(bounds, define_type("cell", 16, 8)),
                        by_keys(bounds, define_type("name", 100, 4)),
                        by_keys(bounds, STRAKE_U32, 3), by_keys(bounds, STRAKE_U32, -1)})));
}

TEST_P(SegmentedScan, KeysAreComparedAsBytesAndMayBeTheInput) {
  const Buffer keys = upload(numbers(STRAKE_F32, {0.0, 0.0, -0.0, kNan, kNan, 2, 2, 0.0}));
  const Buffer ones = upload(numbers(STRAKE_F32, {1, 1, 1, 1, 1, 1, 1, 1}));
  const Buffer out = output(STRAKE_F32, 8);
  strake_scan_args args = scan_args(8, {ones.view()}, out.view());
  args.keys = keys.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_F32, {1, 2, 1, 1, 2, 1, 2, 1})));

  args.in[0] = keys.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_F32, {0.0, 0.0, -0.0, kNan, kNan, 2, 4, 0.0})));

  args.in[0] = ones.view();
  args.keys = keys.every(0);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_F32, {1, 2, 3, 4, 5, 6, 7, 8})));
}

// Each type's top bit is reached where it can be.
TEST_P(SegmentedScan, OffsetsOfEveryIntegerTypeAndStride) {
  std::vector<Segments> all;
  for (strake_type type = STRAKE_I8; type <= STRAKE_U64; type++)
    all.push_back(
        by_offsets(random_bounds(size_t(std::min<Number>(highest(type), 70001)), 9), type));
  all.push_back(by_offsets(random_bounds(40001, 9), STRAKE_I32, 2));
  all.push_back(by_offsets(random_bounds(40001, 9), STRAKE_I32, -1));
  EXPECT_TRUE(
      scans_segments(target(), sum(STRAKE_F32), kInclusiveWithTotal, placed_variously(all)));
}

TEST_P(SegmentedScan, InclusiveWithInit) {
  EXPECT_TRUE(
      scans_segments(target(), affine_f32(), kInclusiveWithInitAndTotal, one_of_each(40001)));
}

TEST_P(SegmentedScan, TheIdentityStandsInForInitAndIsNeverCombined) {
  Operator op = sum(STRAKE_F32);
  op.make_input = [](strake_type type, size_t n, uint64_t) {
    return tabulate(type, n, [](size_t) { return -0.0; });
  };
  EXPECT_TRUE(scans_segments(target(), op, kExclusiveWithTotal, one_of_each(40001)));
  EXPECT_TRUE(scans_segments(target(), builtin(STRAKE_I16, "min"), kExclusiveWithTotal,
                             {{by_offsets(random_bounds(40001, 5))}}));
}

TEST_P(SegmentedScan, ConvertsInputsOutputsAndTotals) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32),
                             {false, false, true, STRAKE_F16, STRAKE_BF16},
                             {{rows(20001, 1000), Totals::kOnHost, 1, 3}}));
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_I64), {true, true, true, STRAKE_I8, STRAKE_F64},
                             {{by_offsets(random_bounds(20001, 50)), Totals::kOnHost, 3, 1}}));
}

TEST_P(SegmentedScan, TheLargestAccumulator) {
  EXPECT_TRUE(scans_segments(target(), scramble(512), kExclusiveWithInitAndTotal,
                             {{rows(1001, 300)}, {by_offsets(random_bounds(1001, 200))}}));
}

TEST_P(SegmentedScan, StridedTotals) {
  EXPECT_TRUE(scans_segments(
      target(), scramble(12), kExclusiveWithInitAndTotal,
      {{rows(20001, 10), Totals::kBackwardsInMemory},
       {rows(20001, 9000), Totals::kBackwardsInMemory},
       {by_offsets(random_bounds(20001, 5), STRAKE_I64), Totals::kBackwardsInMemory}}));
}

TEST_P(SegmentedScan, NoItems) {
  const std::vector<SegmentedCase> cases = {{rows(0, 5)},
                                            {rows(0, 5), Totals::kOnHost},
                                            {by_keys({0})},
                                            {by_offsets({0})},
                                            {by_offsets(empty_segments(1)), Totals::kOnHost},
                                            {by_offsets(empty_segments(70001))}};
  EXPECT_TRUE(scans_segments(target(), scramble(12), kExclusiveWithInitAndTotal, cases));
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusiveWithTotal, cases));
}

// Both functions see an item's place in the whole array, and the totals do not pass `finish`.
TEST_P(SegmentedScan, MapFinishAndStrides) {
  constexpr size_t kCount = 20001;
  const Operator op = sum(STRAKE_U64);
  const Items input = random_bits(STRAKE_U16, kCount, 1);
  const auto backwards = [&](size_t i) { return input.get(kCount - 1 - i); };
  const Items mapped = tabulate(op.type, kCount, [&](size_t i) { return backwards(i) * i; });
  const Buffer in = upload(input);
  const int shift = 7;
  for (const SegmentedCase &test : one_of_each(kCount)) {
    const SegmentedAnswer answer = scan_segments(op, mapped, test.segments, nullptr);
    const PlacedSegments segments(target(), test.segments);
    const Buffer out = output(STRAKE_U64, kCount);
    const Buffer totals = output(STRAKE_U64, answer.totals.count());
    strake_scan_args args = scan_args(
        kCount, {in.every(-1, kCount - 1), strake_index(), strake_value(STRAKE_I32, &shift)},
        out.every(-1, kCount - 1));
    args.source = R"(
        uint64_t weigh(int x, uint64_t i) { return x * i; }
        uint64_t mix(uint64_t sum, int x, uint64_t i, int shift) { return sum + x + shift * i; })";
    args.map = "weigh";
    args.map_inputs = 2;
    args.finish = "mix";
    args.accumulator = op.type;
    segments.restart(args);
    if (!args.keys.kind) args.total = totals.view();
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(tabulate(STRAKE_U64, kCount, [&](size_t at) {
      const size_t i = kCount - 1 - at;
      return answer.inclusive.get(i) + backwards(i) + shift * i;
    })));
    EXPECT_TRUE(args.keys.kind ? totals.is_poison() : totals.holds(answer.totals));
  }
}

TEST_P(SegmentedScan, FinishWithoutOutRunsOnceForEachItem) {
  constexpr size_t kCount = 20001;
  const Operator op = sum(STRAKE_U32);
  const Items input = op.make_input(op.type, kCount, 1);
  const Buffer in = upload(input);
  for (const Segments &test : {rows(kCount, 100), by_offsets(random_bounds(kCount, 50))}) {
    const PlacedSegments segments(target(), test);
    const Buffer sums = upload(tabulate(op.type, kCount, [](size_t) { return 0; }));
    strake_scan_args args =
        scan_args(kCount, {in.view(), strake_index(), strake_pointer(op.type, sums.data())}, {});
    args.source = "void add(uint32_t sum, uint32_t x, uint64_t i, uint32_t *to) { to[i] += sum; }";
    args.finish = "add";
    args.accumulator = op.type;
    args.exclusive = true;
    segments.restart(args);
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(sums.holds(scan_segments(op, input, test, nullptr).exclusive));
  }
}

// The address is compiled in, so that even a call
// whose result is dropped leaves its mark.
TEST_P(SegmentedScan, TheOperatorSeesOnlyAdjacentRunsOfOneSegment) {
  const Buffer fault = upload(numbers(STRAKE_U32, {0}));
  const std::string source = "#define FAULT (*(volatile uint32_t *)" +
                             std::to_string(reinterpret_cast<uintptr_t>(fault.data())) + R"(ull)
      typedef struct { uint32_t from, to; } interval;
      interval join(interval a, interval b) {
        if (a.to != b.from || a.from >= a.to || b.from >= b.to) FAULT = 1;
        return (interval){a.from, b.to};
      })";
  const strake_type interval = define_type("interval", 8, 4);
  // Segments are one apart, so joining two is a fault. So is any `gap` between items.
  const auto join = [&](const Segments &test, size_t gap, bool as_reduce) {
    const Bounds &bounds = test.bounds;
    Items ends(STRAKE_U32, 2 * bounds.back());
    Items expected = ends;
    for (size_t s = 0; s + 1 < bounds.size(); s++)
      for (size_t i = bounds[s]; i < bounds[s + 1]; i++) {
        const uint32_t item[] = {uint32_t(i + s + gap * i), uint32_t(i + s + gap * i + 1)};
        const uint32_t prefix[] = {uint32_t(bounds[s] + s), item[1]};
        std::memcpy(ends.at(2 * i), item, sizeof item);
        std::memcpy(expected.at(2 * i), prefix, sizeof prefix);
      }
    const Buffer data = upload(ends);
    const Buffer totals = output(interval, bounds.size() - 1);
    const PlacedSegments segments(target(), test);
    const strake_view intervals = strake_array(interval, data.data());
    strake_scan_args args = scan_args(bounds.back(), {intervals}, intervals);
    args.source = source.c_str();
    args.op = "join";
    segments.restart(args);
    if (as_reduce) args.total = totals.view();
    require(as_reduce ? run(reduce_args(args)) : run(args));
    const AssertionResult result = data.holds(as_reduce ? ends : expected);
    return result ? fault.holds(numbers(STRAKE_U32, {0})) << " in the fault flag" : result;
  };
  for (const size_t length : {5, 7, 1000, 17001})
    ASSERT_TRUE(join(rows(40001, length), 0, false)) << "rows of " << length;
  for (const Bounds &bounds : uneven_bounds(8)) {
    ASSERT_TRUE(join(by_keys(bounds), 0, false)) << "n = " << bounds.back();
    ASSERT_TRUE(join(by_offsets(bounds), 0, false)) << "n = " << bounds.back();
  }
  for (const Segments &test : {whole(1), whole(1027), whole(300001), rows(40001, 1000)})
    ASSERT_TRUE(join(test, 0, true)) << "n = " << test.bounds.back();
  EXPECT_FALSE(join(whole(2), 1, true));
  EXPECT_TRUE(fault.holds(numbers(STRAKE_U32, {1}))) << "the operator cannot record a fault";
}

class SegmentedScanPaths : public PolicyTest {};
RUN_ON(SegmentedScanPaths, scan_path_specs());

TEST_P(SegmentedScanPaths, Rows) {
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusive,
                             placed_variously({rows(150001, 32), rows(150001, 1000),
                                               rows(150001, 40001), rows(1200001, 560001)})));
}

// A start must stop a prefix from tiles before it, on each level of tile totals.
TEST_P(SegmentedScanPaths, SegmentsAcrossMoreThan32Tiles) {
  const Bounds tiny = random_bounds(20001, 3);
  EXPECT_TRUE(scans_segments(target(), sum(STRAKE_F32), kInclusive,
                             {{by_keys(joined({tiny, {0, 560001}, tiny, {0, 70001}}))}}));
  EXPECT_TRUE(scans_segments(
      target(), sum(STRAKE_F64), kExclusiveWithInitAndTotal,
      {{by_offsets(
          joined({tiny, {0, 280001}, empty_segments(30000), random_bounds(99999, 20000)}))}}));
}

}  // namespace
}  // namespace strake_test
