// Reductions that have `at`: argmin and argmax.
#include <algorithm>
#include <cmath>

#include "support/segment_checks.h"

namespace strake_test {
namespace {

struct Extremes {
  Items values, at;
};

// NaNs come first, and -0.0 is below +0.0.
Extremes extremes(const Items &items, const Bounds &bounds, bool is_max, strake_type at_type) {
  std::vector<Number> all(items.count());
  for (size_t i = 0; i < all.size(); i++) all[i] = is_max ? -items.get(i) : items.get(i);
  const auto wins = [](Number a, Number b) {
    if (std::isnan(a) || std::isnan(b)) return !std::isnan(b);
    return a == b ? std::signbit(a) > std::signbit(b) : a < b;
  };
  const size_t count = bounds.size() - 1;
  Extremes found = {poison(items.type(), count), poison(at_type, count)};
  for (size_t s = 0; s < count; s++) {
    const Number *first = all.data() + bounds[s], *end = all.data() + bounds[s + 1];
    const size_t at = std::min_element(first, end, wins) - first;
    const Number identity = is_max ? lowest(items.type()) : highest(items.type());
    found.values.set(s, first == end ? identity : items.get(bounds[s] + at));
    found.at.set(s, at);
  }
  return found;
}

// The best values are rare, but are there several times. Some reals are zeros, and a few are NaNs.
Items with_ties(strake_type type, size_t n, uint64_t seed) {
  Random random(seed);
  const size_t range = std::min<size_t>(n / 4 + 2, strake_type_size(type) == 1 ? 256 : 30000);
  return tabulate(type, n, [&](size_t) -> Number {
    const Number size = random.below(range);
    if (is_integer(type)) return random.coin() ? size : ~uint64_t(size);
    if (seed % 3 == 2 && random.below(range) == 0) return kNan;
    if (size == 0) return random.coin() ? 0.0 : -0.0;
    return seed % 2 ? size : -size;
  });
}

class Locate : public PolicyTest {
 protected:
  strake_reduce_args args_for(const char *op, size_t n, strake_view in, strake_view at) const {
    strake_reduce_args args{};
    args.n = n;
    args.op = op;
    args.in[0] = in;
    args.at = at;
    return args;
  }

  // The seed also picks the type of `at`, and which of it and `out` go to the host.
  AssertionResult locates(const Items &items, const Segments &segments, bool is_max, uint64_t seed,
                          size_t offset = 0) const {
    const strake_type at_type = seed % 5 < 2 ? STRAKE_I64 : STRAKE_U32;
    const Extremes expected = extremes(items, segments.bounds, is_max, at_type);
    const size_t count = expected.at.count();
    const Buffer in = upload(items, offset * items.item_size());
    const Buffer out = output(items.type(), count), at = output(at_type, count);
    Extremes host = {poison(items.type(), count), poison(at_type, count)};
    const PlacedSegments placed(target(), segments);
    strake_scan_args scan = scan_args(items.count(), {in.view()}, {});
    placed.restart(scan);
    strake_reduce_args args = reduce_args(scan);
    args.op = is_max ? "max" : "min";
    args.at = seed & 1 ? strake_result(at_type, host.at.at(0)) : at.view();
    args.out = seed & 2 ? strake_result(items.type(), host.values.at(0)) : out.view();
    AssertionResult result = succeeds(run(args));
    if (result) result = seed & 1 ? same(host.at, expected.at) : at.holds(expected.at);
    if (result) result = seed & 2 ? same(host.values, expected.values) : out.holds(expected.values);
    return result << " with n = " << items.count() << " and seed " << seed;
  }

  size_t place_of(const char *op, const Items &items) const {
    const Buffer in = upload(items);
    uint64_t at = 99;
    require(run(args_for(op, items.count(), in.view(), strake_result(STRAKE_U64, &at))));
    return at;
  }
};
RUN_ON(Locate, all_specs());

TEST_P(Locate, EdgeSizes) {
  uint64_t seed = 0;
  for (const size_t n : edge_sizes(4)) {
    seed++;
    if (n > 300000) continue;
    EXPECT_TRUE(locates(with_ties(STRAKE_F32, n, seed), whole(n), false, seed, seed % 7 < 2));
  }
}

TEST_P(Locate, EveryWidth) {
  std::vector<strake_type> types = {STRAKE_U8, STRAKE_I16, STRAKE_U64, STRAKE_F64};
  if (!on_gpu())
    types.insert(types.end(),
                 {STRAKE_I8, STRAKE_U16, STRAKE_I32, STRAKE_U32, STRAKE_I64, STRAKE_F32});
  for (const strake_type type : types)
    for (const bool is_max : {false, true})
      for (uint64_t seed = 0; seed < 6 && (is_max || !on_gpu()); seed++)
        for (const size_t n : {9, 300, 20011})
          EXPECT_TRUE(locates(with_ties(type, n, seed), whole(n), is_max, seed))
              << strake_type_name(type);
}

TEST_P(Locate, TiesGoToTheFirstItem) {
  EXPECT_EQ(place_of("max", tabulate(STRAKE_F32, 100003, [](size_t) { return -kInfinity; })), 0U);
  EXPECT_EQ(place_of("min", numbers(STRAKE_F32, {4, kNan, -2, kNan})), 1U);
  EXPECT_EQ(place_of("max", numbers(STRAKE_F32, {4, kInfinity, -kNan, kNan})), 2U);
  EXPECT_EQ(place_of("min", numbers(STRAKE_F32, {0.0, 0.0, -0.0, -0.0})), 2U);
  EXPECT_EQ(place_of("max", numbers(STRAKE_F32, {-0.0, 0.0, -0.0, 0.0})), 1U);
  EXPECT_EQ(place_of("min", numbers(STRAKE_F32, {})), 0U);
}

TEST_P(Locate, TheTotalIsTheFirstNanWithItsBits) {
  std::vector<uint32_t> bits(50000, 0x3F800000);
  for (uint32_t i = 20007; i < bits.size(); i += 3) bits[i] = 0xFFC00000 ^ i << 31 ^ (60000 - i);
  const Buffer in = upload({STRAKE_F32, bits.size(), bits.data()});
  uint32_t at = 0, total = 0;
  strake_reduce_args args = args_for("min", bits.size(), in.view(), strake_result(STRAKE_U32, &at));
  args.out = strake_result(STRAKE_F32, &total);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(at, 20007U);
  EXPECT_EQ(total, bits[20007]);
}

TEST_P(Locate, Rows) {
  uint64_t seed = 0;
  for (const size_t length : {1, 5, 1000, 5001, 70000}) {
    for (const size_t rest : {size_t{0}, length / 3}) {
      const size_t n = (2 + 20000 / length) * length + rest;
      seed++;
      EXPECT_TRUE(locates(with_ties(STRAKE_F32, n, seed), rows(n, length), true, seed));
    }
  }
}

// With many long rows a GPU gives each a block.
TEST_P(Locate, ManyLongRows) {
  for (const size_t length : {1024, 2501}) {
    const size_t n = 300 * length + 77;
    EXPECT_TRUE(locates(with_ties(STRAKE_F32, n, length), rows(n, length), true, 0));
  }
}

TEST_P(Locate, Offsets) {
  std::vector<Bounds> all = uneven_bounds(4);
  all.push_back(empty_segments(3000));
  uint64_t seed = 0;
  for (const Bounds &bounds : all) {
    seed++;
    EXPECT_TRUE(
        locates(with_ties(STRAKE_F32, bounds.back(), seed), by_offsets(bounds), true, seed));
  }
}

TEST_P(Locate, OffsetsMayCoverPartOfTheItemsAndHaveABase) {
  constexpr size_t kCount = 200000;
  const Items items = with_ties(STRAKE_F32, kCount, 1);
  const Bounds bounds = {70001, 70001, 70004, 150000, 150000};
  const Buffer in = upload(items);
  const Buffer offsets = upload(tabulate(STRAKE_I32, 5, [&](size_t i) { return bounds[i] + 1; }));
  const Buffer at = output(STRAKE_I32, 4);
  strake_reduce_args args = args_for("max", kCount, in.view(), at.every(-1, 3));
  args.offsets = offsets.view();
  args.segments = 4;
  args.offset_base = 1;
  ASSERT_TRUE(succeeds(run(args)));
  const Items expected = extremes(items, bounds, true, STRAKE_I32).at;
  EXPECT_TRUE(at.holds(tabulate(STRAKE_I32, 4, [&](size_t i) { return expected.get(3 - i); })));
}

TEST_P(Locate, MapsItsInputsAndHonoursALimit) {
  constexpr size_t kCount = 100000;
  const Buffer in = upload(tabulate(STRAKE_I32, kCount, [](size_t i) { return i / 2; }));
  const Buffer limit = output(STRAKE_I32, 1), at = output(STRAKE_U32, 1),
               out = output(STRAKE_F16, 1);
  const int32_t goal = 30000;
  strake_reduce_args args = args_for("min", kCount, in.view(), at.view());
  args.source = "int distance(int x, int goal) { return abs(x - goal); }";
  args.map = "distance";
  args.in[1] = strake_value(STRAKE_I32, &goal);
  args.accumulator = STRAKE_I32;
  args.out = out.view();
  args.limit = limit.view();
  const Number cases[][3] = {{200000, 60000, 0}, {59000, 58998, 501}, {-1, 0, kInfinity}};
  for (const auto &[count, place, distance] : cases) {
    limit.write(numbers(STRAKE_I32, {count}));
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(at.holds(numbers(STRAKE_U32, {place})));
    EXPECT_TRUE(out.holds(numbers(STRAKE_F16, {distance})));
  }
}

TEST_P(Locate, ComparesInTheAccumulator) {
  const Buffer in = upload(numbers(STRAKE_F16, {2.75, 1.5, 1.25, 9}));
  uint8_t at = 9;
  strake_reduce_args args = args_for("min", 4, in.view(), strake_result(STRAKE_U8, &at));
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(at, 2);
  args.accumulator = STRAKE_I32;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(at, 1);
}

TEST_P(Locate, RefusesWhatItCannotAnswer) {
  const Buffer in = upload(with_ties(STRAKE_I32, 300, 1)), at = output(STRAKE_I32, 300);
  const strake_reduce_args good = args_for("min", 300, in.view(), at.view());
  const auto with = [&](auto change) {
    strake_reduce_args args = good;
    change(args);
    return run(args);
  };
  const char *source = "int min(int a, int b) { return a; } int f(int a) { return a; }";
  EXPECT_TRUE(invalid(with([](auto &args) { args.op = nullptr; }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.source = source; }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.init = in.view(); }), "init"));
  EXPECT_TRUE(
      invalid(with([&](auto &args) { args.source = source, args.map = "f"; }), "accumulator"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.in[0] = {}; }), "in[0]"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.at.type = STRAKE_F32; }), "at"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.at.type = STRAKE_U8; }), "at"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.at = strake_index(); }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.at = in.view(7); }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.out = at.view(); }), "at"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.limit = at.view(); }), "limit"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.row_length = 3, args.at = at.every(0); }), "at"));
  EXPECT_TRUE(at.is_poison());
  EXPECT_TRUE(succeeds(with([](auto &args) { args.row_length = 256, args.at.type = STRAKE_U8; })));
}

class LocatePaths : public Locate {};
RUN_ON(LocatePaths, scan_path_specs());

TEST_P(LocatePaths, ManyTiles) {
  constexpr size_t kCount = 600001;
  const Items items = with_ties(STRAKE_F32, kCount, 1);
  EXPECT_TRUE(locates(items, whole(kCount), false, 1));
  if (on_gpu()) return;  // where Offsets has segments of many tiles already
  EXPECT_TRUE(locates(items, by_offsets(random_bounds(kCount, 150000)), false, 0));
}

}  // namespace
}  // namespace strake_test
