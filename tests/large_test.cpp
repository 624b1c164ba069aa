// Counts and byte offsets past 32 bits. A test takes a little over 4 GiB of the policy's memory, or
// twice that with keys, a sort, a partition or differences.
#include <utility>

#include "support/segment_checks.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

constexpr size_t k2To30 = size_t{1} << 30;
constexpr size_t k2To31 = size_t{1} << 31;
constexpr size_t k2To32 = size_t{1} << 32;
constexpr size_t kGuard = 256;

class Large : public PolicyTest {
 protected:
  void TearDown() override { release(); }

  // Poisons the items and the guard bytes on both sides, with no host copy of them.
  strake_view allocate(strake_type type, size_t n) {
    release();
    size_ = n * strake_type_size(type);
    require(strake_alloc(policy(), size_ + 2 * kGuard, &memory_));
    require(strake_fill_n(policy(), memory_, size_ + 2 * kGuard, &kPoisonByte, 1));
    return strake_array(type, data());
  }

  strake_view allocate_ones(size_t n) {
    const strake_view items = allocate(STRAKE_U8, n);
    const uint8_t one = 1;
    require(strake_fill_n(policy(), data(), n, &one, 1));
    return items;
  }

  // Sets byte i to the C expression `formula`.
  void tabulate_bytes(void *bytes, size_t n, const std::string &formula) const {
    const std::string source = "uint8_t item(uint64_t i) { return " + formula + "; }";
    require(run(transform_args(n, source.c_str(), "item", {strake_index()},
                               {strake_array(STRAKE_U8, bytes)})));
  }

  uint8_t *data() const { return static_cast<uint8_t *>(memory_) + kGuard; }

  // `formula` is the C for item i, and `value_at` the same on the host. The policy checks every
  // item. In case it is wrong in the same way twice, the host checks around each GiB.
  void expect_items(strake_type type, const std::string &formula, uint64_t (*value_at)(uint64_t)) {
    const size_t item_size = strake_type_size(type);
    const size_t n = size_ / item_size;
    const Buffer marks = upload(numbers(STRAKE_U64, {0, 0}));
    const std::string source =
        "void check(uint64_t item, uint64_t i, uint64_t n, uint64_t *marks) {"
        "  if (item != (" +
        formula +
        ")) marks[0] = i + 1;"
        "  if (i == n - 1) marks[1] = n; }";
    ASSERT_TRUE(succeeds(
        run(transform_args(n, source.c_str(), "check",
                           {strake_array(type, data()), strake_index(),
                            strake_value(STRAKE_U64, &n), strake_pointer(STRAKE_U64, marks.data())},
                           {}))));
    EXPECT_TRUE(marks.holds(numbers(STRAKE_U64, {0, Number(n)})));

    for (size_t edge = 0; edge <= n; edge += k2To30 / item_size) {
      const size_t first = edge - std::min<size_t>(edge, 1000);
      const size_t count = std::min<size_t>(n - first, 2000);
      EXPECT_TRUE(same(download(type, data() + first * item_size, count),
                       tabulate(type, count, [&](size_t i) { return value_at(first + i); })))
          << "from item " << first;
    }
    for (const uint8_t *guard : {data() - kGuard, data() + size_})
      EXPECT_TRUE(same(download(STRAKE_U8, guard, kGuard), poison(STRAKE_U8, kGuard)));
  }

  void expect_sums_ones_in_place(size_t n) {
    const strake_view items = allocate_ones(n);
    ASSERT_TRUE(succeeds(run(scan_args(n, {items}, items))));
    expect_items(STRAKE_U8, "(i + 1) % 256", [](uint64_t i) { return (i + 1) % 256; });
  }

 private:
  Items download(strake_type type, const void *from, size_t count) const {
    Items items(type, count);
    require(strake_copy(policy(), items.at(0), from, items.bytes().size()));
    return items;
  }

  void release() {
    if (memory_) require(strake_free(policy(), memory_));
    memory_ = nullptr;
  }

  void *memory_ = nullptr;
  size_t size_ = 0;
};
RUN_ON(Large, all_specs());

TEST_P(Large, ScanPast2To31Items) { expect_sums_ones_in_place(k2To31 + 5); }

TEST_P(Large, ScanPast2To32Items) { expect_sums_ones_in_place(k2To32 + 5); }

// Unlike a sum of bytes, this one is wrong if any tile's total is lost.
TEST_P(Large, ScanPast2To32Bytes) {
  const size_t n = k2To30 + 3;
  const strake_view items = allocate(STRAKE_U32, n);
  const uint32_t three = 3;
  ASSERT_TRUE(succeeds(strake_fill_n(policy(), data(), n, &three, sizeof three)));
  ASSERT_TRUE(succeeds(run(scan_args(n, {items}, items))));
  expect_items(STRAKE_U32, "3 * (i + 1)", [](uint64_t i) { return 3 * (i + 1); });
}

TEST_P(Large, ScanOfAnIndexPast2To32) {
  const uint64_t n = k2To32 + 5;
  uint64_t total = 0;
  strake_scan_args args = scan_args(n, {strake_index()}, {});
  args.accumulator = STRAKE_U64;
  args.total = strake_result(STRAKE_U64, &total);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(total, (n - 1) / 2 * n);
}

TEST_P(Large, TransformInSegmentsPast2To32Items) {
  const size_t n = k2To32 + 5000;
  const strake_view items = allocate(STRAKE_U8, n);
  const Buffer offsets = upload(numbers(STRAKE_I64, {0, 3, 3, k2To32 + 1000, Number(n)}));
  strake_transform_args args =
      transform_args(n, "uint8_t f(uint64_t s, uint64_t j) { return 50 * s + j + (j >> 32); }", "f",
                     {strake_segment(), strake_position()}, {items});
  args.offsets = offsets.view();
  args.segments = 4;
  ASSERT_TRUE(succeeds(run(args)));
  expect_items(STRAKE_U8,
               "(i < 3 ? i : i < (1ull << 32) + 1000 ? 97 + i + ((i - 3) >> 32) : i - 850) % 256",
               [](uint64_t i) {
                 return (i < 3 ? i : i < k2To32 + 1000 ? 97 + i + ((i - 3) >> 32) : i - 850) % 256;
               });
}

TEST_P(Large, TransformPast2To32Segments) {
  const size_t segments = k2To32 + 5;
  const strake_view offsets = allocate_ones(segments + 1);
  const uint8_t first = 0, last[] = {2, 4};
  require(strake_copy(policy(), data(), &first, 1));
  require(strake_copy(policy(), data() + segments - 1, last, 2));
  const Buffer out = output(STRAKE_U64, 4);
  strake_transform_args args =
      transform_args(4, nullptr, nullptr, {strake_segment()}, {out.view()});
  args.offsets = offsets;
  args.segments = segments;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_U64, {0, k2To32 + 3, k2To32 + 4, k2To32 + 4})));
}

TEST_P(Large, TransformPast2To32Bytes) {
  const size_t n = k2To30 + 3;
  const strake_view items = allocate(STRAKE_U32, n);
  ASSERT_TRUE(succeeds(run(transform_args(n, nullptr, nullptr, {strake_index()}, {items}))));
  ASSERT_TRUE(succeeds(run(
      transform_args(n, "uint32_t next(uint32_t x) { return x + 1; }", "next", {items}, {items}))));
  expect_items(STRAKE_U32, "i + 1", [](uint64_t i) { return i + 1; });
}

TEST_P(Large, TransformPast2To32Items) {
  const size_t n = k2To32 + 5;
  const strake_view items = allocate_ones(n);
  ASSERT_TRUE(
      succeeds(run(transform_args(n, "uint8_t plus(uint8_t x, uint64_t i) { return x + i % 251; }",
                                  "plus", {items, strake_index()}, {items}))));
  expect_items(STRAKE_U8, "i % 251 + 1", [](uint64_t i) { return i % 251 + 1; });
}

TEST_P(Large, StridesThatSpanMoreThan2To32Bytes) {
  constexpr size_t kItems = 4098;
  allocate(STRAKE_U32, (kItems - 1) * kMiB / 4 + 1);
  const strake_view upwards = strake_strided(STRAKE_U32, data(), kMiB);
  const strake_view downwards =
      strake_strided(STRAKE_U32, data() + (kItems - 1) * kMiB, -int64_t{kMiB});
  const uint32_t one = 1;
  ASSERT_TRUE(succeeds(
      run(transform_args(kItems, nullptr, nullptr, {strake_value(STRAKE_U32, &one)}, {upwards}))));
  ASSERT_TRUE(succeeds(run(scan_args(kItems, {downwards}, downwards))));
  expect_items(
      STRAKE_U32, "i % (1 << 18) ? 0xA5A5A5A5 : 4098 - (i >> 18)",
      [](uint64_t i) -> uint64_t { return i % (1 << 18) ? 0xA5A5A5A5 : kItems - (i >> 18); });
}

TEST_P(Large, FillPast2To32Items) {
  allocate_ones(k2To32 + 5);
  expect_items(STRAKE_U8, "1", [](uint64_t) -> uint64_t { return 1; });
}

TEST_P(Large, FillOfAnOddPatternPast2To32Bytes) {
  const size_t n = k2To32 / 3 + 5;
  allocate(STRAKE_U8, 3 * n);
  ASSERT_TRUE(succeeds(strake_fill_n(policy(), data(), n, pattern(3).data(), 3)));
  expect_items(STRAKE_U8, "i % 3 + 1", [](uint64_t i) { return i % 3 + 1; });
}

TEST_P(Large, FillOfRowsMoreThan2To32BytesApart) {
  const size_t extents[] = {2, 128};
  const int64_t strides[] = {k2To32, 4};
  const uint32_t value = 7;
  allocate(STRAKE_U32, k2To30 + 200);
  ASSERT_TRUE(succeeds(strake_fill_nd(policy(), data(), 2, extents, strides, &value, 4)));
  expect_items(STRAKE_U32, "i % (1 << 30) < 128 ? 7 : 0xA5A5A5A5",
               [](uint64_t i) -> uint64_t { return i % k2To30 < 128 ? 7 : 0xA5A5A5A5; });
}

TEST_P(Large, ShortRowsPast2To32Items) {
  const strake_view items = allocate_ones(k2To32 + 5);
  strake_scan_args args = scan_args(k2To32 + 5, {items}, items);
  args.row_length = 1000;
  ASSERT_TRUE(succeeds(run(args)));
  expect_items(STRAKE_U8, "(i % 1000 + 1) % 256", [](uint64_t i) { return (i % 1000 + 1) % 256; });
}

TEST_P(Large, ARowOfMoreThan2To32Items) {
  const strake_view items = allocate_ones(k2To32 + 9);
  const Buffer totals = output(STRAKE_U64, 2);
  strake_scan_args args = scan_args(k2To32 + 9, {items}, items);
  args.row_length = k2To32 + 3;
  args.accumulator = STRAKE_U64;
  args.total = totals.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(totals.holds(numbers(STRAKE_U64, {k2To32 + 3, 6})));
  expect_items(STRAKE_U8, "(i % 0x100000003 + 1) % 256",
               [](uint64_t i) { return (i % (k2To32 + 3) + 1) % 256; });
}

TEST_P(Large, KeysPast2To32Items) {
  const size_t n = k2To32 + 2000;
  const strake_view items = allocate_ones(n);
  void *keys = nullptr;
  require(strake_alloc(policy(), n, &keys));
  tabulate_bytes(keys, n, "i / 1000");
  strake_scan_args args = scan_args(n, {items}, items);
  args.keys = strake_array(STRAKE_U8, keys);
  EXPECT_TRUE(succeeds(run(args)));
  require(strake_free(policy(), keys));
  expect_items(STRAKE_U8, "(i % 1000 + 1) % 256", [](uint64_t i) { return (i % 1000 + 1) % 256; });
}

TEST_P(Large, OffsetsPast2To32) {
  const size_t n = k2To32 + 20;
  const strake_view items = allocate_ones(n);
  const PlacedSegments segments(target(),
                                by_offsets({0, 5, k2To32 + 9, k2To32 + 9, n}, STRAKE_I64));
  const Buffer totals = output(STRAKE_U64, 4);
  strake_scan_args args = scan_args(n, {items}, items);
  segments.restart(args);
  args.accumulator = STRAKE_U64;
  args.total = totals.view();
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(totals.holds(numbers(STRAKE_U64, {5, k2To32 + 4, 0, 11})));
  expect_items(STRAKE_U8, "(i + 1 - (i < 5 ? 0 : i < 0x100000009 ? 5 : 9)) % 256", [](uint64_t i) {
    return (i + 1 - (i < 5 ? 0 : i < k2To32 + 9 ? 5 : 9)) % 256;
  });
}

TEST_P(Large, ReducePast2To32Items) {
  uint64_t total = 0;
  strake_scan_args args = scan_args(k2To32 + 5, {allocate_ones(k2To32 + 5)}, {});
  args.total = strake_result(STRAKE_U64, &total);
  ASSERT_TRUE(succeeds(run(reduce_args(args))));
  EXPECT_EQ(total, k2To32 + 5);
}

TEST_P(Large, ArgmaxAndFindPast2To32Items) {
  const size_t n = k2To32 + 70000, place = k2To32 + 5;
  const strake_view items = allocate(STRAKE_U8, n);
  tabulate_bytes(data(), n, "i >= 0x100000005");
  uint64_t at = 0;
  strake_reduce_args argmax = reduce_args(scan_args(n, {items}, {}));
  argmax.op = "max";
  argmax.at = strake_result(STRAKE_U64, &at);
  ASSERT_TRUE(succeeds(run(argmax)));
  EXPECT_EQ(at, place);

  at = 0;
  strake_find_args find{};
  find.n = n;
  find.in[0] = items;
  find.at = argmax.at;
  ASSERT_TRUE(succeeds(strake_find(policy(), &find)));
  EXPECT_EQ(at, place);
}

TEST_P(Large, ReduceOfMoreThan2To32Rows) {
  strake_scan_args args = scan_args(k2To32 + 5, {strake_index()}, {});
  args.source = "uint8_t rest(uint64_t i) { return i % 251; }";
  args.map = "rest";
  args.row_length = 1;
  args.total = allocate(STRAKE_U8, args.n);
  ASSERT_TRUE(succeeds(run(reduce_args(args))));
  expect_items(STRAKE_U8, "i % 251", [](uint64_t i) { return i % 251; });
}

TEST_P(Large, CopyIfKeepsMoreThan2To32Items) {
  const size_t n = k2To32 + 20;
  const strake_view items = allocate(STRAKE_U8, n);
  tabulate_bytes(data(), n, "i % 251");
  uint64_t count = 0;
  strake_copy_if_args args = copy_if_args(n, "bool late(int x, uint64_t i) { return i >= 3; }",
                                          "late", {items, strake_index()}, {items});
  args.count = strake_result(STRAKE_U64, &count);
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_EQ(count, n - 3);
  expect_items(STRAKE_U8, "(i < 0x100000011 ? i + 3 : i) % 251",
               [](uint64_t i) { return (i < k2To32 + 17 ? i + 3 : i) % 251; });
}

TEST_P(Large, UniqueKeepsMoreThan2To32Items) {
  const size_t n = k2To32 + 20;
  uint64_t count = 0;
  strake_unique_args args{};
  args.n = n;
  args.in[0] = args.out[0] = allocate(STRAKE_U8, n);
  args.count = strake_result(STRAKE_U64, &count);
  tabulate_bytes(data(), n, "i < 3 ? 0 : (i - 3) % 251");
  ASSERT_TRUE(succeeds(strake_unique(policy(), &args)));
  EXPECT_EQ(count, n - 3);
  expect_items(STRAKE_U8, "(i < 0x100000011 ? i : i - 3) % 251",
               [](uint64_t i) { return (i < k2To32 + 17 ? i : i - 3) % 251; });
}

TEST_P(Large, PartitionSplitsAlternatingBytes) {
  for (const size_t n : {3 * k2To30, k2To32 + 6}) {
    uint64_t count = 0;
    strake_partition_args args{};
    args.n = n;
    args.in[0] = args.out[0] = allocate(STRAKE_U8, n);
    args.count = strake_result(STRAKE_U64, &count);
    tabulate_bytes(data(), n, "i % 2 * (i / 2 % 251 + 1)");
    ASSERT_TRUE(succeeds(strake_partition(policy(), &args)));
    EXPECT_EQ(count, n / 2);
  }
  expect_items(STRAKE_U8, "i < 0x80000003 ? i % 251 + 1 : 0",
               [](uint64_t i) { return i < k2To31 + 3 ? i % 251 + 1 : 0; });
}

TEST_P(Large, ALimitPast2To32) {
  const strake_view items = allocate_ones(k2To32 + 20);
  const Buffer limit = upload(numbers(STRAKE_U64, {k2To32 + 5}));
  strake_scan_args args = scan_args(k2To32 + 20, {items}, items);
  args.limit = limit.view();
  ASSERT_TRUE(succeeds(run(args)));
  expect_items(STRAKE_U8, "i < 0x100000005 ? (i + 1) % 256 : 1",
               [](uint64_t i) { return i < k2To32 + 5 ? (i + 1) % 256 : 1; });
}

// In place, with runs of one item, so that the count and the outputs' indices are as large as n.
TEST_P(Large, ReduceByKeyPast2To32Runs) {
  const size_t n = k2To32 + 5;
  const strake_view keys = allocate(STRAKE_U8, n);
  tabulate_bytes(data(), n, "i % 251");
  uint64_t count = 0;
  strake_reduce_by_key_args args{};
  args.n = n;
  args.keys[0] = args.out = keys;
  args.in[0] = strake_index();
  args.count = strake_result(STRAKE_U64, &count);
  ASSERT_TRUE(succeeds(strake_reduce_by_key(policy(), &args)));
  EXPECT_EQ(count, n);
  expect_items(STRAKE_U8, "i % 256", [](uint64_t i) { return i % 256; });
}

TEST_P(Large, EncodesARunOfOver2To32Items) {
  const uint8_t one = 1, two = 2;
  const Buffer out = output(STRAKE_U64, 4);
  strake_reduce_by_key_args args{};
  args.n = k2To32 + 5;
  args.keys[0] = allocate_ones(args.n);
  require(strake_fill_n(policy(), data() + k2To32 + 2, 3, &two, 1));
  args.in[0] = strake_value(STRAKE_U8, &one);
  args.out = out.view();
  args.starts = out.view(2);
  args.capacity = 2;
  ASSERT_TRUE(succeeds(strake_reduce_by_key(policy(), &args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_U64, {k2To32 + 2, 3, 0, k2To32 + 2})));
}

TEST_P(Large, AdjacentDifferencePast2To32Items) {
  const size_t n = k2To32 + 5;
  const strake_view items = allocate(STRAKE_U8, n);
  tabulate_bytes(data(), n, "i % 251");
  const strake_adjacent_difference_args args = {n, nullptr, nullptr, items, items, {}};
  ASSERT_TRUE(succeeds(strake_adjacent_difference(policy(), &args)));
  expect_items(STRAKE_U8, "i == 0 ? 0 : i % 251 ? 1 : 6", [](uint64_t i) -> uint64_t {
    return i == 0 ? 0 : i % 251 ? 1 : 6;
  });
}

// Each input is one array twice, in which a key lasts for 2^24 items.
TEST_P(Large, AMergeAndAUnionPast2To32Items) {
  const size_t n = k2To31 + 10;
  void *keys = nullptr;
  require(strake_alloc(policy(), n, &keys));
  tabulate_bytes(keys, n, "i >> 24");
  strake_merge_args args{};
  args.a_n = args.b_n = n;
  args.a_keys = args.b_keys = strake_array(STRAKE_U8, keys);
  args.keys = allocate(STRAKE_U8, 2 * n);
  EXPECT_TRUE(succeeds(strake_merge(policy(), &args)));
  expect_items(STRAKE_U8, "i >> 25", [](uint64_t i) { return i >> 25; });

  uint64_t count = 0;
  args.a_n = 2 * n;
  args.a_keys = std::exchange(args.keys, strake_discard());
  args.keep = STRAKE_UNION;
  args.count = strake_result(STRAKE_U64, &count);
  EXPECT_TRUE(succeeds(strake_merge(policy(), &args)));
  EXPECT_EQ(count, 2 * n);
  strake_free(policy(), keys);
}

// The second input is one key throughout, which the first lacks.
TEST_P(Large, AUnionStoresPast2To32Items) {
  void *keys = nullptr;
  require(strake_alloc(policy(), k2To31 + 1, &keys));
  tabulate_bytes(keys, k2To31 + 1, "i >> 24");
  uint64_t count = 0;
  strake_merge_args args{};
  args.a_n = k2To31;
  args.b_n = k2To31 + 20;
  args.a_keys = strake_array(STRAKE_U8, keys);
  args.b_keys = strake_strided(STRAKE_U8, static_cast<char *>(keys) + k2To31, 0);
  args.keys = allocate(STRAKE_U8, k2To32 + 20);
  args.keep = STRAKE_UNION;
  args.count = strake_result(STRAKE_U64, &count);
  EXPECT_TRUE(succeeds(strake_merge(policy(), &args)));
  EXPECT_EQ(count, k2To32 + 20);
  expect_items(STRAKE_U8, "i >> 31 ? 128 : i >> 24",
               [](uint64_t i) -> uint64_t { return i >> 31 ? 128 : i >> 24; });
  strake_free(policy(), keys);
}

TEST_P(Large, ASearchAmongMoreThan2To32Keys) {
  strake_search_args args{};
  args.sorted_n = k2To32 + 20;
  args.sorted = allocate(STRAKE_U8, args.sorted_n);
  tabulate_bytes(data(), args.sorted_n, "i >> 25");
  const Buffer needles = upload(numbers(STRAKE_U8, {127, 0, 200, 128}));
  const Buffer lower = output(STRAKE_U64, 4), upper = output(STRAKE_I64, 4);
  args.n = 4;
  args.needles = needles.view();
  args.lower = lower.view();
  args.upper = upper.view();
  ASSERT_TRUE(succeeds(strake_search(policy(), &args)));
  EXPECT_TRUE(lower.holds(numbers(STRAKE_U64, {k2To32 - (1 << 25), 0, k2To32 + 20, k2To32})));
  EXPECT_TRUE(upper.holds(numbers(STRAKE_I64, {k2To32, 1 << 25, k2To32 + 20, k2To32 + 20})));
}

TEST_P(Large, ASearchForMoreThan2To32Needles) {
  const Buffer sorted = upload(numbers(STRAKE_I64, {-1, k2To31, k2To32 + 5}));
  strake_search_args args{};
  args.n = k2To32 + 20;
  args.needles = strake_index();
  args.sorted_n = 3;
  args.sorted = sorted.view();
  args.lower = allocate(STRAKE_U8, args.n);
  ASSERT_TRUE(succeeds(strake_search(policy(), &args)));
  expect_items(STRAKE_U8, "1u + (i > 0x80000000) + (i > 0x100000005)",
               [](uint64_t i) -> uint64_t { return 1 + (i > k2To31) + (i > k2To32 + 5); });
}

TEST_P(Large, AHistogramsBinPast2To32Items) {
  const size_t n = k2To32 + 20;
  strake_histogram_args args{};
  args.n = n;
  args.bins = 3;
  args.in[0] = allocate_ones(n);
  const uint8_t two = 2;
  require(strake_fill_n(policy(), data() + n - 7, 7, &two, 1));
  const Buffer out = output(STRAKE_U64, 3);
  args.out = out.view();
  ASSERT_TRUE(succeeds(strake_histogram(policy(), &args)));
  EXPECT_TRUE(out.holds(numbers(STRAKE_U64, {0, k2To32 + 13, 7})));
}

TEST_P(Large, AHistogramOfMoreThan2To31Bins) {
  const Buffer in = upload(numbers(STRAKE_F64, {0, k2To31, k2To31 + 0.5, -1, k2To31 + 8}));
  strake_histogram_args args{};
  args.n = 5;
  args.bins = k2To31 + 8;
  args.in[0] = in.view();
  args.high = k2To31 + 8;
  args.out = allocate(STRAKE_U32, args.bins);
  ASSERT_TRUE(succeeds(strake_histogram(policy(), &args)));
  expect_items(STRAKE_U32, "(i == 0) + 2 * (i == 0x80000000)",
               [](uint64_t i) -> uint64_t { return (i == 0) + 2 * (i == k2To31); });
}

// seq's merge sort would take 128 GiB.
Specs radix_sort_specs() {
  Specs specs;
  for (const std::string &spec : all_specs())
    if (backend_of(spec) != "seq") specs.push_back(spec);
  return specs;
}

class LargeSort : public Large {};
RUN_ON(LargeSort, radix_sort_specs());

TEST_P(LargeSort, Past2To32Keys) {
  const size_t n = k2To32 + 256;
  const strake_view keys = allocate(STRAKE_U8, n);
  tabulate_bytes(data(), n, "i * 77");
  ASSERT_TRUE(succeeds(run(sort_args(n, keys))));
  expect_items(STRAKE_U8, "i / 0x1000001", [](uint64_t i) { return i / 0x1000001; });
}

TEST_P(Large, TopKFindsItemsPast2To32) {
  const size_t n = k2To32 + 1000;
  const strake_view keys = allocate_ones(n);
  const uint8_t two = 2;
  for (const size_t i : {n - 1, k2To32 + 1, k2To31})
    require(strake_copy(policy(), data() + i, &two, 1));
  // On a GPU, the larger k goes by a threshold and a sort, whose scratch is over 70 GiB.
  for (const size_t k : {5, 3000}) {
    const Buffer at = output(STRAKE_U64, k);
    strake_top_k_args args{};
    args.n = n;
    args.k = k;
    args.keys = keys;
    args.top_keys = strake_discard();
    args.values = strake_index();
    args.top_values = at.view();
    const strake_status status = strake_top_k(policy(), &args);
    if (k > 5 && status == STRAKE_ERROR_MEMORY) GTEST_SKIP() << strake_last_error();
    ASSERT_TRUE(succeeds(status));
    const uint64_t twos[] = {k2To31, k2To32 + 1, n - 1};
    EXPECT_TRUE(
        at.holds(tabulate(STRAKE_U64, k, [&](size_t i) { return i < 3 ? twos[i] : i - 3; })));
  }
}

// Item i starts as i * 77, so each byte is equally common in a multiple of 256 items.
TEST_P(Large, SortOfASegmentAcross2To32) {
  const size_t n = k2To32 + 76809;
  const Buffer offsets = upload(numbers(STRAKE_U64, {k2To32 - 76800, k2To32 + 76800}));
  for (const char *less : {static_cast<const char *>(nullptr), "less"}) {
    strake_sort_args args = sort_args(n, allocate(STRAKE_U8, n));
    tabulate_bytes(data(), n, "i * 77");
    args.source = "bool less(uint8_t a, uint8_t b) { return a < b; }";
    args.less = less;
    args.offsets = offsets.view();
    args.segments = 1;
    ASSERT_TRUE(succeeds(run(args)));
    expect_items(
        STRAKE_U8, "i - 4294890496 < 153600 ? (i - 4294890496) / 600 : i * 77 % 256",
        [](uint64_t i) { return i - 4294890496 < 153600 ? (i - 4294890496) / 600 : i * 77 % 256; });
  }
}

class LargeCudaSort : public Large {
 protected:
  // Item i is the C expression `formula`.
  std::shared_ptr<void> make_keys(strake_type type, size_t n, const std::string &formula) const {
    void *keys = nullptr;
    require(strake_alloc(policy(), n * strake_type_size(type), &keys));
    const std::string source = "uint64_t item(uint64_t i) { return " + formula + "; }";
    require(run(
        transform_args(n, source.c_str(), "item", {strake_index()}, {strake_array(type, keys)})));
    return {keys, [this](void *memory) { strake_free(policy(), memory); }};
  }
};
RUN_ON(LargeCudaSort, specs_of("cuda"));

TEST_P(LargeCudaSort, ByLessAndInRowsPast2To32Keys) {
  const size_t n = k2To32 + 256;
  strake_sort_args args = sort_args(n, allocate(STRAKE_U8, n));
  tabulate_bytes(data(), n, "i * 77");
  args.row_length = 256;
  ASSERT_TRUE(succeeds(run(args)));
  expect_items(STRAKE_U8, "i % 256", [](uint64_t i) { return i % 256; });
  args.row_length = 0;
  args.source = "bool less(uint8_t a, uint8_t b) { return a < b; }";
  args.less = "less";
  ASSERT_TRUE(succeeds(run(args)));
  expect_items(STRAKE_U8, "i / 0x1000001", [](uint64_t i) { return i / 0x1000001; });
}

// 0x9E3779B1 * 0x0E8B2F51 is 1 in 32 bits. From 2^25 pairs a window's words are narrower.
TEST_P(LargeCudaSort, ShuffledPairsInPlace) {
  constexpr size_t n = size_t{1} << 25;
  const auto keys = make_keys(STRAKE_U32, n, "i * 0x9E3779B1 << 7 | (i * i >> 9 & 127)");
  const strake_view order = allocate(STRAKE_U32, n);
  ASSERT_TRUE(
      succeeds(run(sort_args(n, strake_array(STRAKE_U32, keys.get()), strake_index(), {}, order))));
  expect_items(STRAKE_U32, "i * 0x0E8B2F51 & 0x1FFFFFF",
               [](uint64_t i) { return i * 0x0E8B2F51 % n; });
}

// From 2^30 items the status words are wider.
TEST_P(LargeCudaSort, FourWidePasses) {
  const auto keys = make_keys(STRAKE_U32, k2To30, "i * 0x9E3779B1 & 0x3FFFFFFF");
  const strake_view sorted = allocate(STRAKE_U32, k2To30);
  ASSERT_TRUE(succeeds(run(sort_args(k2To30, strake_array(STRAKE_U32, keys.get()), {}, sorted))));
  expect_items(STRAKE_U32, "i", [](uint64_t i) { return i; });
}

// It takes 40 GiB. 77 * 133 is 1 in 8 bits.
TEST_P(LargeCudaSort, IndicesPast2To32) {
  const size_t n = k2To32 + 256;
  const auto keys = make_keys(STRAKE_U8, n, "i * 77");
  const strake_view order = allocate(STRAKE_U64, n);
  ASSERT_TRUE(succeeds(run(
      sort_args(n, strake_array(STRAKE_U8, keys.get()), strake_index(), strake_discard(), order))));
  expect_items(STRAKE_U64, "i / 0x1000001 * 133 % 256 + i % 0x1000001 * 256",
               [](uint64_t i) { return i / 0x1000001 * 133 % 256 + i % 0x1000001 * 256; });
}

}  // namespace
}  // namespace strake_test
