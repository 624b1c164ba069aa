// strake_histogram, against plain loops over its definition.
#include <algorithm>
#include <cfenv>
#include <cmath>
#include <numeric>

#include "support/checks.h"
#include "support/words.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;
// For a block's table with copies, without them, and too many for one.
constexpr size_t kBinCounts[] = {1, 100, 4096, 50000, 100003};

// Each item's bin. Any outside the histogram is not counted.
using Bins = std::vector<int64_t>;

template <typename Function>
Bins bins_of(const Items &items, Function bin_of) {
  Bins bins(items.count());
  for (size_t i = 0; i < bins.size(); i++) bins[i] = int64_t(bin_of(items.get(i)));
  return bins;
}

Bins by_value(const Items &items) {
  return bins_of(items, [](Number x) { return std::min(x, Number(INT64_MAX)); });
}

Bins by_range(const Items &items, size_t bins, double low, double high) {
  return bins_of(items, [=](Number exact) {
    const auto x = double(exact);
    if (!(low <= x && x < high)) return -1.0;
    return std::min(std::floor((x - low) * double(bins) / (high - low)), double(bins - 1));
  });
}

Bins by_edges(const Items &items, const Items &edges) {
  std::vector<Number> sorted(edges.count());
  for (size_t b = 0; b < sorted.size(); b++) sorted[b] = edges.get(b);
  return bins_of(items, [&](Number x) {
    return std::upper_bound(sorted.begin(), sorted.end(), x) - sorted.begin() - 1;
  });
}

// `weights` are integers, whose sums wrap.
Items sums(const Bins &of, size_t bins, strake_type type, const Items *weights = nullptr) {
  std::vector<uint64_t> totals(bins);
  const Items wide = weights ? convert(*weights, STRAKE_U64) : Items(STRAKE_U64, 0);
  for (size_t i = 0; i < of.size(); i++)
    if (uint64_t(of[i]) < bins) totals[size_t(of[i])] += weights ? uint64_t(wide.get(i)) : 1;
  const Items all(STRAKE_U64, bins, totals.data());
  return type == STRAKE_U64 ? all : convert(all, type);
}

// Some are in no bin, some are in long runs, and one bin is far more common than the others.
Items some_bins(size_t n, size_t bins) {
  Random random(n + bins);
  std::vector<int32_t> items(n);
  for (size_t i = 0; i < n; i++)
    items[i] = i / 700 % 3 == 1       ? items[i - 1]
               : random.below(4) == 0 ? int32_t(bins / 2)
                                      : int32_t(random.below(bins + 4)) - 2;
  return {STRAKE_I32, n, items.data()};
}

strake_histogram_args histogram_args(size_t n, size_t bins, strake_view in, strake_view out) {
  strake_histogram_args args{};
  args.n = n;
  args.bins = bins;
  args.in[0] = in;
  args.out = out;
  return args;
}

class Histogram : public PolicyTest {
 protected:
  using PolicyTest::run;
  strake_status run(const strake_histogram_args &args) const {
    return strake_histogram(policy(), &args);
  }

  // Sets `bins` and `out` to suit what is expected.
  AssertionResult gives(strake_histogram_args args, const Items &expected) const {
    const Buffer out = output(expected.type(), expected.count());
    args.bins = expected.count();
    args.out = out.view();
    const AssertionResult result = succeeds(run(args));
    return result ? out.holds(expected) : result;
  }

  AssertionResult gives(const Items &items, strake_histogram_args args, const Items &expected,
                        size_t offset = 0) const {
    const Buffer in = upload(items, offset);
    args.n = items.count();
    args.in[0] = in.view();
    return gives(args, expected);
  }

  AssertionResult follows_the_formula(const Items &items, size_t bins, double low,
                                      double high) const {
    strake_histogram_args args{};
    args.low = low;
    args.high = high;
    return gives(items, args, sums(by_range(items, bins, low, high), bins, STRAKE_U64))
           << " for " << bins << " bins from " << low << " to " << high;
  }

  AssertionResult follows_the_edges(const Items &items, const Items &edges) const {
    const Buffer uploaded = upload(edges);
    strake_histogram_args args{};
    args.edges = uploaded.view();
    return gives(items, args, sums(by_edges(items, edges), edges.count() - 1, STRAKE_U32));
  }

  // A stable sort of the counted items here, and then the library's reduction on seq.
  static Items real_sums(const Bins &of, size_t bins, strake_type type, const Items &weights) {
    std::vector<size_t> order;
    std::vector<uint64_t> offsets(bins + 1);
    for (size_t i = 0; i < of.size(); i++) {
      if (uint64_t(of[i]) >= bins) continue;
      order.push_back(i);
      offsets[size_t(of[i]) + 1]++;
    }
    std::stable_sort(order.begin(), order.end(), [&](size_t a, size_t b) { return of[a] < of[b]; });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const Items sorted =
        tabulate(weights.type(), order.size(), [&](size_t i) { return weights.get(order[i]); });
    Items totals(type, bins);
    strake_reduce_args args{};
    args.n = order.size();
    args.in[0] = strake_array(sorted.type(), sorted.at(0));
    args.out = strake_array(type, totals.at(0));
    args.offsets = strake_array(STRAKE_U64, offsets.data());
    args.segments = bins;
    require(strake_reduce(open_policy("seq").get(), &args));
    return totals;
  }
};
RUN_ON(Histogram, all_specs());

class HistogramPaths : public Histogram {};
RUN_ON(HistogramPaths, transform_path_specs());

TEST_P(Histogram, BinsNeedNotDivideTheRange) {
  strake_histogram_args args{};
  args.high = 10;
  EXPECT_TRUE(
      gives(numbers(STRAKE_I32, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10}), args, items_of({3, 2, 3, 2})));
}

TEST_P(HistogramPaths, CountsIntegersAtEverySize) {
  std::vector<size_t> sizes = edge_sizes(4);
  for (size_t i = 0; i < sizes.size(); i++) {
    const size_t bins = kBinCounts[i % 8 < std::size(kBinCounts) ? i % 8 : 1];
    const Items items = some_bins(sizes[i], bins);
    ASSERT_TRUE(gives(items, {}, sums(by_value(items), bins, STRAKE_U32), 4 * (i % 3)))
        << sizes[i] << " items in " << bins;
  }
}

TEST_P(HistogramPaths, CountsManyItemsInOneBin) {
  for (const size_t bins : kBinCounts) {
    const Words items(1000003, uint32_t(bins - 1));
    Words expected(bins);
    expected.back() = uint32_t(items.size());
    EXPECT_TRUE(gives({STRAKE_I32, items.size(), items.data()}, {}, items_of(expected))) << bins;
  }
}

// On the CPU these are counted in bytes, which the common bin overflows many times.
TEST_P(HistogramPaths, CountsSkewedItemsInVeryManyBins) {
  constexpr size_t bins = 300007;
  Items items = some_bins(400009, bins);
  std::fill_n(static_cast<int32_t *>(static_cast<void *>(items.at(9000))), 5000, 77);
  for (const strake_type type : {STRAKE_I32, STRAKE_U64})
    EXPECT_TRUE(gives(items, {}, sums(by_value(items), bins, type)));
}

// On the CPU one thread adds straight to `out`, or over four do so atomically.
TEST_P(HistogramPaths, FarMoreBinsThanItems) {
  constexpr size_t n = 100003, bins = 500009;
  const Items items = some_bins(n, bins), weights = random_bits(STRAKE_I32, n, 1);
  const Buffer uploaded = upload(weights);
  strake_histogram_args weighted{};
  weighted.weights = uploaded.view();
  for (const strake_type type : {STRAKE_I32, STRAKE_U64}) {
    EXPECT_TRUE(gives(items, {}, sums(by_value(items), bins, type)));
    EXPECT_TRUE(gives(items, weighted, sums(by_value(items), bins, type, &weights)));
  }
}

TEST_P(HistogramPaths, CountsBytesByEachRule) {
  for (const size_t n : {size_t{1}, size_t{4099}, 3 * kCount}) {
    const Items bytes = random_bits(STRAKE_U8, n, n), small = random_bits(STRAKE_I8, n, n);
    for (const size_t bins : {7, 256, 100003})
      EXPECT_TRUE(gives(bytes, {}, sums(by_value(bytes), bins, STRAKE_U32), n % 5)) << n;
    EXPECT_TRUE(gives(small, {}, sums(by_value(small), 300, STRAKE_U32))) << n;
    EXPECT_TRUE(follows_the_formula(small, 7, -100.5, 90));
    EXPECT_TRUE(follows_the_edges(small, numbers(STRAKE_I8, {-128, -3, 0, 0, 127})));
  }
}

// Each edge and its neighbours are where a shortcut would round the other way.
template <typename Real>
Items around_edges(strake_type type, size_t bins, double low, double high) {
  constexpr Real infinity = std::numeric_limits<Real>::infinity();
  std::vector<Real> items = {Real(NAN), infinity, -infinity, Real(0), -Real(0)};
  const size_t step = bins / 1500 + 1;
  for (size_t b = 0; b < bins + step; b += step) {
    auto x = Real(low + (Number(high) - low) * std::min(b, bins) / bins);
    for (int i = 0; i < 3; i++) x = std::nextafter(x, -infinity);
    for (int i = 0; i < 7; i++, x = std::nextafter(x, infinity)) items.push_back(x);
  }
  Random random(bins);
  for (int i = 0; i < 2000; i++) items.push_back(Real(low + (high - low) * random.signed_unit()));
  return {type, items.size(), items.data()};
}

TEST_P(HistogramPaths, ARangeRoundsAsItsFormulaDoes) {
  std::vector<std::pair<double, double>> ranges = {
      {0, 1},       {-3, 5},          {0, 10},          {0.1, 0.7},
      {-1e-3, 1e9}, {0, 2 - 0x1p-52}, {1, 1 + 0x1p-50}, {-1e-140, 1e-141},
      {0, 7e-322},  {-8e307, 9e307},  {-1e140, 0}};
  Random random(1);
  for (int i = 0; i < 12; i++)
    ranges.emplace_back(i % 2 * random.signed_unit(), 2 + random.signed_unit());
  for (const auto &[low, high] : ranges) {
    for (const size_t bins : {size_t{3}, 1000 + random.below(500)}) {
      ASSERT_TRUE(
          follows_the_formula(around_edges<double>(STRAKE_F64, bins, low, high), bins, low, high));
      ASSERT_TRUE(
          follows_the_formula(around_edges<float>(STRAKE_F32, bins, low, high), bins, low, high));
    }
  }
  EXPECT_TRUE(follows_the_formula(around_edges<float>(STRAKE_F32, 1000000, 0, 3), 1000000, 0, 3));
}

TEST_P(Histogram, ARangeIgnoresTheCallersRounding) {
  const Items items = around_edges<double>(STRAKE_F64, 1000, 0.1, 0.7);
  const Buffer in = upload(items), out = output(STRAKE_U64, 1000);
  strake_histogram_args args = histogram_args(items.count(), 1000, in.view(), out.view());
  args.low = 0.1;
  args.high = 0.7;
  for (const int rounding : {FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(rounding);
    const strake_status status = run(args);
    std::fesetround(FE_TONEAREST);
    ASSERT_TRUE(succeeds(status));
    EXPECT_TRUE(out.holds(sums(by_range(items, 1000, 0.1, 0.7), 1000, STRAKE_U64)));
  }
}

TEST_P(Histogram, TakesWideIntegersAndStorageTypes) {
  EXPECT_TRUE(gives(numbers(STRAKE_U64, {1, 0x1p32L + 1, 0x1p63L, 0x1p64L - 1, 2}), {},
                    items_of({0, 1, 1})));
  EXPECT_TRUE(follows_the_formula(random_bits(STRAKE_I64, 5000, 1), 77, -9e18, 5e18));
  EXPECT_TRUE(follows_the_formula(random_bits(STRAKE_F16, 5000, 1), 77, -3, 100));
  EXPECT_TRUE(follows_the_edges(random_bits(STRAKE_BF16, 5000, 1),
                                numbers(STRAKE_BF16, {-kInfinity, -1, 0, 0.5, 1e30})));
  // No double tells these apart.
  constexpr Number big = 0x1p63L;
  EXPECT_TRUE(follows_the_edges(numbers(STRAKE_U64, {0, big - 1, big, big + 1, big + 1, big + 2}),
                                numbers(STRAKE_U64, {big - 1, big, big + 1, big + 2})));
  EXPECT_TRUE(follows_the_edges(numbers(STRAKE_I64, {-big, 1 - big, -1, big - 2, big - 1}),
                                numbers(STRAKE_I64, {1 - big, 0, big - 1})));
}

TEST_P(HistogramPaths, EdgesMayRepeatAndTheLastIsOutside) {
  for (const size_t bins : kBinCounts) {
    Random random(bins);
    size_t edge = 0;
    const Items edges =
        tabulate(STRAKE_F32, bins + 1, [&](size_t) { return edge += random.below(3); });
    Items items = tabulate(STRAKE_F32, 20011,
                           [&](size_t) { return Number(random.below(2 * edge + 4)) / 2 - 0.5; });
    items.set(1, kNan);
    items.set(2, -0.0L);
    items.set(3, Number(edge));
    EXPECT_TRUE(follows_the_edges(items, edges)) << bins;
  }
}

TEST_P(Histogram, AFunctionSeesEachItemBelowTheLimitOnce) {
  const Items items = some_bins(kCount, 100);
  const Buffer in = upload(items);
  const int64_t shift = 3;
  for (const size_t count : {size_t{0}, size_t{5}, size_t{4097}, kCount}) {
    const Buffer calls = upload(items_of(Words(kCount))),
                 limit = upload(items_of({uint32_t(count)}));
    strake_histogram_args args = histogram_args(kCount, 0, in.view(), {});
    args.source =
        "int64_t f(int x, int64_t shift, uint64_t i, uint32_t *calls) {"
        "  calls[i]++; return x == 7 ? (1L << 32) + 7 : x - shift; }";
    args.bin = "f";
    args.in[1] = strake_value(STRAKE_I64, &shift);
    args.in[2] = strake_index();
    args.in[3] = strake_pointer(STRAKE_U32, calls.data());
    args.limit = limit.view();
    const Bins bins = bins_of(items.slice(0, count), [](Number x) { return x == 7 ? -1 : x - 3; });
    EXPECT_TRUE(gives(args, sums(bins, 90, STRAKE_U32))) << count;
    EXPECT_TRUE(calls.holds(tabulate(STRAKE_U32, kCount, [&](size_t i) { return i < count; })));
  }
}

TEST_P(Histogram, AFunctionTakesStructs) {
  const Words words = random_words(3 * kCount, 1);
  Bins bins(kCount);
  for (size_t i = 0; i < kCount; i++) bins[i] = words[3 * i] % 8 * 8 + words[3 * i + 2] % 8;
  strake_histogram_args args{};
  args.source =
      "typedef struct { uint32_t x, y, z; } spot;"
      "int64_t cell(spot p) { return p.x % 8 * 8 + p.z % 8; }";
  args.bin = "cell";
  EXPECT_TRUE(
      gives({define_type("spot", 12, 4), kCount, words.data()}, args, sums(bins, 64, STRAKE_I32)));
}

TEST_P(HistogramPaths, IntegerSumsWrapInTheTypeOfOut) {
  const std::pair<strake_type, strake_type> types[] = {
      {STRAKE_I64, STRAKE_I64}, {STRAKE_I16, STRAKE_U64}, {STRAKE_U32, STRAKE_I8}};
  for (const auto &[weight_type, out_type] : types) {
    const Items weights = random_bits(weight_type, kCount, 1);
    const Buffer uploaded = upload(weights, weight_type == STRAKE_I16 ? 2 : 0);
    strake_histogram_args args{};
    args.weights = uploaded.view();
    for (const size_t bins : {100, 100003}) {
      const Items items = some_bins(kCount, bins);
      EXPECT_TRUE(gives(items, args, sums(by_value(items), bins, out_type, &weights)))
          << strake_type_name(weight_type) << " in " << bins;
    }
  }
}

TEST_P(Histogram, EachWeightConvertsBeforeItIsAdded) {
  const Items items = numbers(STRAKE_U8, {0, 0, 1, 1, 2});
  const Buffer weights = upload(numbers(STRAKE_F32, {0.75, 1.75, 1e30, -1, kNan}));
  const int32_t three = 3;
  strake_histogram_args args{};
  args.weights = weights.view();
  EXPECT_TRUE(gives(items, args, numbers(STRAKE_I32, {1, INT32_MAX - 1, 0})));
  args.weights = strake_value(STRAKE_I32, &three);
  EXPECT_TRUE(gives(items, args, numbers(STRAKE_I32, {6, 6, 3})));
  args.weights = strake_index();
  EXPECT_TRUE(gives(items, args, numbers(STRAKE_F16, {1, 5, 4, 0})));
}

Items real_weights(size_t n) {
  Random random(n);
  return tabulate(STRAKE_F32, n,
                  [&](size_t) { return std::ldexp(random.signed_unit(), int(random.below(20))); });
}

TEST_P(Histogram, RealSumsHaveTheBitsOfASortAndAReduction) {
  const std::pair<size_t, size_t> shapes[] = {
      {1, 1}, {1000, 255}, {kCount, 3}, {kCount, 256}, {kCount, 65536}};
  for (const auto &[n, bins] : shapes) {
    const Items items = some_bins(n, bins), weights = real_weights(n);
    const Buffer uploaded = upload(weights);
    strake_histogram_args args{};
    args.weights = uploaded.view();
    const strake_type type = bins == 3 ? STRAKE_F64 : STRAKE_F32;
    EXPECT_TRUE(gives(items, args, real_sums(by_value(items), bins, type, weights))) << bins;
    EXPECT_TRUE(uploaded.holds(weights));
  }
}

TEST_P(Histogram, ALimitIsClampedAndEveryBinIsStillWritten) {
  constexpr auto n = int64_t(kCount);
  const Items items = some_bins(kCount, 100), weights = real_weights(kCount);
  const Buffer uploaded = upload(weights);
  for (const int64_t value : std::initializer_list<int64_t>{-1, 0, 1, 4097, n - 1, n + 1}) {
    const Buffer limit = upload({STRAKE_I64, 1, &value});
    const Bins bins = by_value(items.slice(0, size_t(std::clamp<int64_t>(value, 0, n))));
    strake_histogram_args args{};
    args.limit = limit.view();
    EXPECT_TRUE(gives(items, args, sums(bins, 100, STRAKE_U32))) << value;
    args.weights = uploaded.view();
    EXPECT_TRUE(gives(items, args, real_sums(bins, 100, STRAKE_F32, weights))) << value;
  }
}

TEST_P(Histogram, EveryArrayMayBeStrided) {
  const Buffer rows = upload(numbers(STRAKE_I32, {5, 1, 25, 2, 15, 4, 5, 8, 30, 16}));
  const Buffer edges = upload(numbers(STRAKE_I32, {30, 20, 10, 0}));
  const Buffer out = upload(items_of(Words(6, 99)));
  strake_histogram_args args = histogram_args(5, 3, rows.every(2), out.every(-2, 5));
  args.edges = edges.every(-1, 3);
  args.weights = rows.every(2, 1);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(items_of({99, 2, 99, 4, 99, 9})));
}

TEST_P(Histogram, DeliversNarrowCountsToTheHost) {
  Items counts(STRAKE_U8, 4);
  strake_histogram_args args =
      histogram_args(255, 4, strake_index(), strake_result(STRAKE_U8, counts.at(0)));
  args.high = 400;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(same(counts, numbers(STRAKE_U8, {100, 100, 55, 0})));
}

TEST_P(Histogram, NoItemsGiveZerosAndNoBinsGiveNothing) {
  const strake_view null = strake_array(STRAKE_U32, nullptr);
  EXPECT_TRUE(gives(histogram_args(0, 0, null, {}), items_of({0, 0, 0})));
  EXPECT_TRUE(succeeds(run(histogram_args(5, 0, strake_index(), null))));
}

TEST_P(Histogram, ChecksItsArgumentsBeforeItWrites) {
  const Buffer items = output(STRAKE_U32, 400);
  const auto as = [&](strake_type type) { return strake_array(type, items.data()); };
  const strake_histogram_args good = histogram_args(300, 8, items.view(), items.view(320));
  const auto refuses = [&](const char *word, auto spoil) {
    strake_histogram_args args = good;
    spoil(args);
    EXPECT_TRUE(invalid(run(args), word));
  };
  refuses("out", [](auto &args) { args.out = {}; });
  refuses("out", [](auto &args) { args.out.type = STRAKE_U8; });
  refuses("out", [](auto &args) { args.out.type = STRAKE_F32; });
  refuses("out", [&](auto &args) { args.out = items.every(0, 320); });
  refuses("bins", [](auto &args) { args.bins = SIZE_MAX; });
  refuses("in[0]", [](auto &args) { args.in[0] = {}; });
  refuses("in[0]", [&](auto &args) { args.in[0] = as(STRAKE_F32); });
  refuses("in[0]", [&](auto &args) { args.in[0] = strake_pointer(STRAKE_U32, items.data()); });
  refuses("in[0]", [&](auto &args) { args.out = items.view(); });
  refuses("in[1]", [](auto &args) { args.in[1] = strake_index(); });
  refuses("edges", [&](auto &args) { args.edges = as(STRAKE_I32); });
  refuses("edges", [&](auto &args) { args.edges = items.view(312); });
  refuses("edges", [&](auto &args) { args.edges = items.view(), args.high = 1; });
  refuses("edges", [&](auto &args) { args.edges = items.view(), args.bin = "f"; });
  refuses("bin", [](auto &args) { args.bin = "f"; });
  refuses("bin", [](auto &args) { args.bin = "f", args.source = "int fg(int x) { return x; }"; });
  refuses("weights", [&](auto &args) { args.weights = items.view(21); });
  refuses("weights", [&](auto &args) { args.weights = as(define_type("word", 4, 4)); });
  refuses("limit", [&](auto &args) { args.limit = items.view(327); });
  const std::pair<double, double> ranges[] = {
      {1, 1}, {1, 0}, {0, NAN}, {0, INFINITY}, {-1e308, 1e308}};
  for (const auto &range : ranges)
    refuses("high", [&](auto &args) { std::tie(args.low, args.high) = range; });
  EXPECT_TRUE(invalid(strake_histogram(policy(), nullptr), "args"));
  strake_histogram_args broken = good;
  broken.source = "int64_t f(uint32_t x) { return c; }";
  broken.bin = "f";
  EXPECT_TRUE(fails(run(broken), STRAKE_ERROR_COMPILE, "c"));
  EXPECT_TRUE(items.is_poison());
}

}  // namespace
}  // namespace strake_test
