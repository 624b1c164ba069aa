// Offsets that cover only part of the items, and offsets with a base.
#include <algorithm>
#include <numeric>

#include "support/fixture.h"
#include "support/tripwire.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 300007;
constexpr uint32_t kInit = 1000;

using Offsets = std::vector<size_t>;

// Ends that are inside, at and between tiles, with one long segment and with many short ones.
std::vector<Offsets> slices(size_t n) {
  const std::pair<size_t, size_t> ends[] = {
      {0, 0},     {0, 1},     {1, 2},        {5, 5},        {100, 200},    {8192, 8192},
      {1, n},     {0, n - 1}, {8191, 8193},  {8192, 16384}, {8193, 40000}, {20000, 32768},
      {n - 1, n}, {n, n},     {n - 9000, n}, {4096, n - 77}};
  Random random(1);
  std::vector<Offsets> all;
  for (const auto &[begin, end] : ends) {
    all.push_back({begin, end});
    Offsets cut = {begin, begin, end, end};
    for (size_t i = 0; i < (end - begin) / 50 + 2; i++)
      cut.push_back(begin + random.below(end - begin + 1));
    std::sort(cut.begin(), cut.end());
    all.push_back(cut);
  }
  return all;
}

class Slice : public PolicyTest {
 protected:
  Buffer place(const Offsets &offsets, strake_type type = STRAKE_I32, int64_t base = 0) const {
    return upload(
        tabulate(type, offsets.size(), [&](size_t i) { return Number(offsets[i]) + base; }));
  }

  // The inclusive sum has no `init`, and the exclusive one has.
  void check_sums(size_t n, const Offsets &offsets, bool exclusive, strake_type type = STRAKE_I32,
                  int64_t base = 0) const {
    SCOPED_TRACE(::testing::Message() << offsets.size() << " offsets from " << offsets.front()
                                      << " to " << offsets.back() << ", base " << base);
    const size_t segments = offsets.size() - 1;
    const Words words = random_words(n, 1);
    Words sums(n, kPoisonWord), totals(segments);
    for (size_t i = 0; i < segments; i++) {
      const uint32_t *first = words.data() + offsets[i], *last = words.data() + offsets[i + 1];
      if (exclusive)
        std::exclusive_scan(first, last, sums.data() + offsets[i], kInit);
      else
        std::partial_sum(first, last, sums.data() + offsets[i]);
      totals[i] = std::accumulate(first, last, exclusive ? kInit : 0);
    }

    const Buffer in = upload(items_of(words)), bounds = place(offsets, type, base);
    const Buffer out = output(STRAKE_U32, n), total = output(STRAKE_U32, segments);
    strake_scan_args args = scan_args(n, {in.view()}, out.view());
    args.exclusive = exclusive;
    if (exclusive) args.init = strake_value(STRAKE_U32, &kInit);
    args.total = total.view();
    args.offsets = bounds.view();
    args.segments = segments;
    args.offset_base = base;
    ASSERT_TRUE(succeeds(run(args)));
    EXPECT_TRUE(out.holds(items_of(sums)));
    EXPECT_TRUE(total.holds(items_of(totals)));

    if (exclusive) return;
    Words reduced(segments, kPoisonWord);
    EXPECT_TRUE(succeeds(run(as_reduce(args, strake_result(STRAKE_U32, reduced.data())))));
    EXPECT_EQ(reduced, totals);
  }

  static strake_reduce_args as_reduce(const strake_scan_args &scan, strake_view out) {
    strake_reduce_args args{};
    args.n = scan.n;
    args.in[0] = scan.in[0];
    args.out = out;
    args.offsets = scan.offsets;
    args.segments = scan.segments;
    args.offset_base = scan.offset_base;
    return args;
  }
};
RUN_ON(Slice, all_specs());

class SlicePaths : public Slice {};
RUN_ON(SlicePaths, scan_path_specs());

TEST_P(Slice, OfACsrMatrix) {
  const Buffer in = upload(items_of({1, 2, 4, 8, 16, 32, 64, 128, 256}));
  const Buffer offsets = place({2, 4, 4, 7}), totals = output(STRAKE_U32, 3);
  strake_scan_args args = scan_args(9, {in.view()}, {});
  args.offsets = offsets.view();
  args.segments = 3;
  ASSERT_TRUE(succeeds(run(as_reduce(args, totals.view()))));
  EXPECT_TRUE(totals.holds(items_of({12, 0, 112})));
}

TEST_P(SlicePaths, InclusiveSumsAndReductions) {
  for (const Offsets &offsets : slices(70001)) check_sums(70001, offsets, false);
}

TEST_P(Slice, ExclusiveSumsWithInit) {
  for (const Offsets &offsets : slices(70001)) check_sums(70001, offsets, true);
}

TEST_P(SlicePaths, ThatBeginOrEndPast32Tiles) {
  for (const Offsets &offsets : {Offsets{7, kCount - 7}, {270001, 270002, 299999}, {3, 9, 5000}})
    check_sums(kCount, offsets, false);
}

TEST_P(Slice, WithABase) {
  const Offsets some = {3, 3, 9000, 9001, 30000};
  for (const int64_t base : {1, -1, -20000, INT32_MAX - 30000, INT32_MIN})
    check_sums(30011, some, false, STRAKE_I32, base);
  check_sums(30011, {0, 10, 30011}, false, STRAKE_I32, 1);
  check_sums(30011, some, false, STRAKE_I64, INT64_MIN);
  check_sums(30011, some, false, STRAKE_U64, INT64_MAX);
  check_sums(100, {0, 7, 100}, false, STRAKE_I8, -128);
  check_sums(100, {2, 7, 99}, false, STRAKE_U8, 156);
}

TEST_P(Slice, WithNoSegmentsWritesNothing) {
  const Buffer items = output(STRAKE_U32, 100), offsets = place({3});
  strake_scan_args args = scan_args(100, {strake_index()}, items.view());
  args.offsets = offsets.view();
  EXPECT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(succeeds(run(as_reduce(args, strake_array(STRAKE_U32, nullptr)))));
  EXPECT_TRUE(items.is_poison());
  args.offsets = {};
  args.offset_base = 1;
  EXPECT_TRUE(invalid(run(args), "offset_base"));
}

TEST_P(Slice, MapAndFinishSeeOnlyItsItems) {
  constexpr size_t kItems = 70001;
  for (const Offsets &offsets : slices(kItems)) {
    const Buffer bounds = place(offsets), out = output(STRAKE_U32, kItems);
    const Buffer seen = output(STRAKE_U32, 2 * kItems);
    strake_scan_args args =
        scan_args(kItems, {strake_index(), strake_pointer(STRAKE_U32, seen.data())}, out.view());
    args.source = R"(
        uint32_t one(uint64_t i, uint32_t *seen) { return seen[2 * i] = 1; }
        uint32_t twice(uint32_t sum, uint64_t i, uint32_t *seen) {
          seen[2 * i + 1] = 1;
          return 2 * sum;
        })";
    args.map = "one";
    args.finish = "twice";
    args.accumulator = STRAKE_U32;
    args.offsets = bounds.view();
    args.segments = offsets.size() - 1;
    ASSERT_TRUE(succeeds(run(args)));
    Words expected(kItems, kPoisonWord), marks(2 * kItems, kPoisonWord);
    for (size_t segment = 0; segment < args.segments; segment++)
      for (size_t i = offsets[segment]; i < offsets[segment + 1]; i++)
        expected[i] = uint32_t(2 * (i - offsets[segment] + 1));
    std::fill(marks.data() + 2 * offsets.front(), marks.data() + 2 * offsets.back(), 1);
    EXPECT_TRUE(out.holds(items_of(expected))) << offsets.front() << " to " << offsets.back();
    EXPECT_TRUE(seen.holds(items_of(marks))) << offsets.front() << " to " << offsets.back();
  }
}

TEST_P(Slice, AUsersOperatorSeesOnlyItsItems) {
  constexpr size_t kItems = 70001;
  for (const Offsets &offsets : slices(kItems)) {
    SCOPED_TRACE(::testing::Message() << offsets.front() << " to " << offsets.back());
    const Tripwire wire(target(), kItems, offsets.front(), offsets.back());
    Offsets lengths(offsets.size());
    std::adjacent_difference(offsets.begin(), offsets.end(), lengths.begin());
    lengths.erase(lengths.begin());
    const Buffer bounds = place(offsets), out = output(Tripwire::type(), kItems);
    for (const strake_view prefixes : {out.view(), strake_view{}}) {
      const Buffer totals = output(Tripwire::type(), lengths.size());
      strake_scan_args args = wire.args();
      args.out = prefixes;
      args.total = totals.view();
      args.offsets = bounds.view();
      args.segments = lengths.size();
      ASSERT_TRUE(succeeds(run(args)));
      EXPECT_TRUE(totals.holds(Tripwire::sums(lengths)));
      EXPECT_TRUE(wire.is_quiet());
    }
  }
}

}  // namespace
}  // namespace strake_test
