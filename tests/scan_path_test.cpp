// What every way of loading tiles and passing totals between them has to get right.
#include "support/checks.h"

namespace strake_test {
namespace {

class ScanPaths : public PolicyTest {};
RUN_ON(ScanPaths, scan_path_specs());

TEST_P(ScanPaths, EdgeSizesOfU8) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_U8), kInclusive, edge_cases(1)));
}

TEST_P(ScanPaths, EdgeSizesOfF32) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_F32), kInclusive, edge_cases(4)));
}

TEST_P(ScanPaths, EdgeSizesOfF64) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_F64), kExclusiveWithInitAndTotal, edge_cases(8)));
}

TEST_P(ScanPaths, EdgeSizesOfI64) {
  EXPECT_TRUE(scans(target(), sum(STRAKE_I64), kInclusive, edge_cases(8)));
}

TEST_P(ScanPaths, EdgeSizesOf12ByteStructs) {
  EXPECT_TRUE(scans(target(), scramble(12), kInclusive, edge_cases(12)));
}

TEST_P(ScanPaths, EdgeSizesOf16ByteStructs) {
  EXPECT_TRUE(scans(target(), scramble(16), kExclusiveWithInitAndTotal, edge_cases(16)));
}

TEST_P(ScanPaths, IndependentOffsets) {
  std::vector<ScanCase> cases;
  for (size_t offsets = 0; offsets < 16; offsets++)
    for (const size_t n : {2, 1027, 40001}) cases.push_back({n, offsets % 4, offsets / 4});
  EXPECT_TRUE(scans(target(), sum(STRAKE_U32), kInclusive, cases));
  // The order of a float sum must not follow the alignment.
  EXPECT_TRUE(scans(target(), sum(STRAKE_F32), kInclusive, cases));
}

TEST_P(ScanPaths, SeededRandomSizesAndOffsets) {
  Random random(1);
  std::vector<ScanCase> cases(24);
  for (ScanCase &scan : cases)
    scan = {random.below(size_t{8} << random.below(16)), random.below(16), random.below(16),
            random.coin()};
  EXPECT_TRUE(scans(target(), sum(STRAKE_U8), kInclusive, cases, 2));
  EXPECT_TRUE(scans(target(), sum(STRAKE_F64), kExclusiveWithInitAndTotal, cases, 3));
  EXPECT_TRUE(scans(target(), scramble(12), kInclusive, cases, 4));
}

TEST_P(ScanPaths, OperandsKeepTheirOrderOnEveryTuningRow) {
  EXPECT_TRUE(scans(target(), affine_u32(), kInclusive,
                    {{3}, {1000}, {30000}, {250000}, {1000000}, {3000001, 1, 0}}));
}

// Past 1024 tiles of up to 64 KiB, totals pass through a third level.
TEST_P(ScanPaths, MoreThan1024Tiles) {
  EXPECT_TRUE(scans(target(), scramble(16), kExclusiveWithInitAndTotal, {{66 * kMiB / 16 + 1}}));
}

// Tile states of one width and count must not pass for those of the next call.
TEST_P(ScanPaths, CallsOfDifferentShapesTakeTurns) {
  for (uint64_t round = 0; round < 6; round++) {
    const size_t n = round % 2 == 0 ? 100001 : 20001;
    ASSERT_TRUE(scans(target(), sum(STRAKE_F32), kInclusive, {{n}}, round));
    ASSERT_TRUE(scans(target(), scramble(12), kInclusive, {{n}}, round));
    ASSERT_TRUE(scans(target(), sum(STRAKE_I64), kInclusive, {{n}}, round));
  }
}

// The address is compiled in, so that even a call whose result is dropped leaves its mark.
std::string interval_source(const void *fault_flag) {
  return "#define FAULT (*(volatile uint32_t *)" +
         std::to_string(reinterpret_cast<uintptr_t>(fault_flag)) + R"(ull)
      typedef struct { uint32_t from, to; } interval;
      interval join(interval a, interval b) {
        if (a.to != b.from || a.from >= a.to || b.from >= b.to) FAULT = 1;
        return (interval){a.from, b.to};
      })";
}

TEST_P(ScanPaths, TheOperatorSeesOnlyAdjacentRunsOfRealItems) {
  const Buffer fault = upload(numbers(STRAKE_U32, {0}));
  const std::string source = interval_source(fault.data());
  const strake_type interval = define_type("interval", 8, 4);
  const auto join_in_place = [&](const Buffer &ends, size_t n) {
    const strake_view intervals = strake_array(interval, ends.data());
    strake_scan_args args = scan_args(n, {intervals}, intervals);
    args.source = source.c_str();
    args.op = "join";
    return succeeds(run(args));
  };
  for (const size_t n : edge_sizes(8)) {
    const Buffer ends = upload(tabulate(STRAKE_U32, 2 * n, [](size_t i) { return (i + 1) / 2; }));
    ASSERT_TRUE(join_in_place(ends, n));
    ASSERT_TRUE(ends.holds(
        tabulate(STRAKE_U32, 2 * n, [](size_t i) { return i % 2 == 0 ? 0 : (i + 1) / 2; })));
    ASSERT_TRUE(fault.holds(numbers(STRAKE_U32, {0}))) << "n = " << n;
  }
  const Buffer apart = upload(numbers(STRAKE_U32, {0, 1, 5, 6}));
  ASSERT_TRUE(join_in_place(apart, 2));
  EXPECT_TRUE(fault.holds(numbers(STRAKE_U32, {1}))) << "the operator cannot record a fault";
}

TEST_P(ScanPaths, WideValuesAreNeverTorn) {
  constexpr size_t kCount = 5000003;
  const size_t rounds = on_gpu() ? 200 : 3;
  const strake_type pair = define_type("pair", 16, 8);
  const uint64_t item[] = {1, 3};
  const Buffer in = output(pair, kCount);
  const Buffer out = output(pair, kCount);
  const Buffer lasts = output(pair, rounds);
  require(strake_fill_n(policy(), in.data(), kCount, item, sizeof item));

  strake_scan_args args = scan_args(kCount, {in.view()}, out.view());
  args.source = R"(
      typedef struct { uint64_t a, b; } pair;
      pair add(pair x, pair y) { return (pair){x.a + y.a, x.b + y.b}; })";
  args.op = "add";
  for (size_t round = 0; round < rounds; round++) {
    ASSERT_TRUE(succeeds(run(args)));
    // A transform, unlike strake_copy, lets the scans queue up behind each other.
    ASSERT_TRUE(succeeds(
        run(transform_args(2, nullptr, nullptr, {strake_array(STRAKE_U64, out.at(kCount - 1))},
                           {strake_array(STRAKE_U64, lasts.at(round))}))));
  }
  EXPECT_TRUE(lasts.holds(
      tabulate(STRAKE_U64, 2 * rounds, [](size_t i) { return i % 2 == 0 ? 5000003 : 15000009; })));
}

// A late tile that read `init` after the last tile had stored `total` would count it twice.
TEST_P(ScanPaths, ATotalInMemoryCarriesIntoTheNextCall) {
  constexpr size_t kChunk = 70001;
  constexpr size_t kChunks = 12;
  const Operator op = sum(STRAKE_U64);
  const Items input = op.make_input(op.type, kChunks * kChunk, 1);
  const Items init = numbers(op.type, {42});
  const Items expected = prefixes(input, op.combine, init.at(0));
  const Buffer data = upload(input);
  const Buffer carry = upload(init);
  for (size_t first = 0; first < input.count(); first += kChunk) {
    strake_scan_args args = scan_args(kChunk, {data.view(first)}, data.view(first));
    args.init = args.total = carry.view();
    ASSERT_TRUE(succeeds(run(args)));
  }
  EXPECT_TRUE(data.holds(expected.slice(1, input.count())));
  EXPECT_TRUE(carry.holds(expected.slice(input.count(), 1)));
}

}  // namespace
}  // namespace strake_test
