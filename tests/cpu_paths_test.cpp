// Every vector width, thread count and tuning setting of the cpu backend gives the oracle's bits.
#include <sys/mman.h>

#include "support/process.h"
#include "support/segment_checks.h"
#include "support/select_checks.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

struct Path {
  const char *name;
  const char *options;
  const char *tiles;
  const char *stream;
  const char *prefetch;
  const char *division;
};

// Small tiles, and a thread for every few bytes, take small inputs down the paths of large ones.
constexpr const char *kTiny = "thread_bytes=64 tile=1KiB";
constexpr const char *kSmall = "thread_bytes=64 tile=4KiB";
constexpr const char *kStreamed = "stream_from=0";
constexpr const char *kCached = "stream_from=1GiB";
constexpr const char *kPrefetched = "prefetch_from=0";
constexpr const char *kNotPrefetched = "prefetch_from=1GiB";
constexpr const char *kTickets = "tickets_from=0";
constexpr const char *kShares = "tickets_from=1GiB";
const Path kPaths[] = {
    {"sse2_alone", "isa=sse2,threads=1", "tile=1MiB", kStreamed, kPrefetched, kTickets},
    {"sse2_cached", "isa=sse2,threads=5", kTiny, kCached, kNotPrefetched, kTickets},
    {"avx2_streamed", "isa=avx2,threads=3", kSmall, kStreamed, kPrefetched, kTickets},
    {"avx2_alone", "isa=avx2,threads=1", "tile=32KiB", kCached, kNotPrefetched, kShares},
    {"avx512_streamed", "isa=avx512,threads=4", kSmall, kStreamed, kNotPrefetched, kShares},
    {"avx512_cached", "isa=avx512,threads=4", "thread_bytes=64 tile=128KiB", kCached, kPrefetched,
     kTickets},
    {"three_shares", "threads=3", kSmall, kStreamed, kNotPrefetched, kShares},
    {"seventy_threads", "threads=70", kTiny, kCached, kPrefetched, kShares}};

std::string rows_for(const Path &path) {
  std::string rows = "format 1";
  const auto add = [&](const char *algorithm, std::initializer_list<const char *> settings) {
    rows.append("\ncpu ").append(algorithm).append(" * * ").append(path.tiles);
    for (const char *setting : settings) rows.append(" ").append(setting);
  };
  add("fill", {path.stream});
  add("fill_rows", {path.stream});
  add("transform", {path.stream, path.prefetch});
  add("scan", {path.stream, path.prefetch, path.division});
  add("scan_rows", {path.stream, path.prefetch, path.division});
  add("scan_segments", {path.stream, path.division});
  add("reduce", {path.division});
  for (const char *algorithm : {"copy_if", "unique", "partition"}) add(algorithm, {path.division});
  add("sort", {});
  return rows;
}

class CpuPaths : public ::testing::TestWithParam<Path> {
 protected:
  void SetUp() override {
    if (specs_of("cpu").empty()) GTEST_SKIP() << "STRAKE_TEST_POLICIES leaves out cpu";
    const Path &path = GetParam();
    const TemporaryFolder folder;
    write_file(folder.path() + "/tuning", rows_for(path));
    const std::string spec = "cpu:tuning=" + folder.path() + "/tuning," + path.options;
    strake_policy *opened = nullptr;
    const strake_status status = strake_policy_open(spec.c_str(), &opened);
    policy_.reset(opened);
    if (status == STRAKE_ERROR_UNSUPPORTED) GTEST_SKIP() << strake_last_error();
    ASSERT_TRUE(succeeds(status));
  }

  Target target() const { return {policy_.get()}; }

 private:
  OwnedPolicy policy_;
};

INSTANTIATE_TEST_SUITE_P(, CpuPaths, ::testing::ValuesIn(kPaths),
                         [](const auto &info) { return info.param.name; });

const std::vector<ScanCase> kScanCases = {
    {1},    {2, 1, 1},          {63, 0, 3},   {257, 5, 0},
    {1024}, {4096 + 511, 1, 4}, {9001, 2, 1}, {8192 + 37, 0, 0, true}};

std::vector<Operator> built_in_operators() {
  std::vector<Operator> all;
  for (strake_type type = STRAKE_I8; type <= STRAKE_F64; type++)
    for (const std::string name : {"+", "*", "min", "max", "&", "|", "^"})
      if (!is_float(type) || name.find_first_of("&|^") != 0) all.push_back(builtin(type, name));
  return all;
}

TEST_P(CpuPaths, BuiltInScans) {
  for (const Operator &op : built_in_operators())
    for (const ScanForm form : {kInclusive, kExclusiveWithInitAndTotal, ScanForm{true}})
      ASSERT_TRUE(scans(target(), op, form, kScanCases))
          << strake_type_name(op.type) << " " << op.name;
}

TEST_P(CpuPaths, BuiltInOperatorsInSegments) {
  const std::vector<SegmentedCase> cases = {
      {rows(1001, 7)}, {by_offsets(joined({random_bounds(700, 9), random_bounds(1500, 400)}))}};
  for (const Operator &op : built_in_operators()) {
    SCOPED_TRACE(strake_type_name(op.type) + (" " + op.name));
    ASSERT_TRUE(scans_segments(target(), op, kExclusiveWithInitAndTotal, cases));
    ASSERT_TRUE(reduces(target(), op, {}, cases));
  }
}

TEST_P(CpuPaths, RowsSideBySideInLanes) {
  std::vector<SegmentedCase> cases;
  for (const size_t length : {1, 2, 3, 4, 5, 6, 7, 8, 13, 30, 64, 127, 517}) {
    cases.push_back({rows(48 * length, length)});
    cases.push_back({rows(41 * length - length / 2, length), Totals::kInMemory, 1, 1, true});
  }
  for (const Operator &op : {sum(STRAKE_F32), sum(STRAKE_F64)}) {
    EXPECT_TRUE(scans_segments(target(), op, kInclusive, cases));
    for (const bool init : {false, true}) EXPECT_TRUE(reduces(target(), op, {false, init}, cases));
  }
}

TEST_P(CpuPaths, RowsReadNothingPastTheirEnd) {
  constexpr size_t kPage = 64 * kKiB;
  void *pages = mmap(nullptr, 2 * kPage, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  char *end = static_cast<char *>(pages) + kPage;
  ASSERT_EQ(mprotect(end, kPage, PROT_NONE), 0);
  for (const size_t length : {1, 3, 5, 100}) {
    for (const size_t count : {1, 17, 64}) {
      const size_t n = count * length;
      const Buffer totals(target(), poison(STRAKE_U64, count));
      strake_scan_args args = scan_args(n, {strake_array(STRAKE_U64, end - 8 * n)}, {});
      args.row_length = length;
      args.total = totals.view();
      const strake_reduce_args reduction = reduce_args(args);
      ASSERT_TRUE(succeeds(strake_reduce(target().policy, &reduction)));
      EXPECT_TRUE(totals.holds(tabulate(STRAKE_U64, count, [](size_t) { return 0; })));
    }
  }
  munmap(pages, 2 * kPage);
}

// The fewer the segments, the higher in the tree the sweep down stops.
TEST_P(CpuPaths, TotalsOfSegmentsOfEveryDensity) {
  std::vector<SegmentedCase> cases;
  for (const size_t longest : {20, 100, 500, 3000, 40000})
    cases.push_back({by_offsets(random_bounds(33001, longest))});
  cases.push_back({by_offsets(even_bounds(32768, 2048))});
  for (const Operator &op : {sum(STRAKE_F32), sum(STRAKE_F64), affine_f32()})
    for (const bool init : {false, true})
      EXPECT_TRUE(reduces(target(), op, {false, init || !op.source.empty()}, cases)) << op.name;
}

TEST_P(CpuPaths, ScansOfUserOperators) {
  for (const Operator &op : {affine_f32(), scramble(3), scramble(24)})
    for (const ScanForm form : {kInclusive, kExclusiveWithInitAndTotal})
      EXPECT_TRUE(scans(target(), op, form, kScanCases)) << op.name;
}

TEST_P(CpuPaths, ScansThatConvert) {
  const std::vector<ScanCase> cases = {{5}, {4096, 1, 0}, {9001, 0, 1}};
  EXPECT_TRUE(scans(target(), sum(STRAKE_I64), {false, true, true, STRAKE_I16}, cases));
  EXPECT_TRUE(scans(target(), sum(STRAKE_F32), {true, false, true, STRAKE_F16, STRAKE_F16}, cases));
}

// With 1 KiB tiles these are two rounds of totals exactly, and two and a bit.
TEST_P(CpuPaths, ScansOfThousandsOfTiles) {
  const std::vector<ScanCase> cases = {{512 * kKiB}, {512 * kKiB + 131}};
  EXPECT_TRUE(scans(target(), sum(STRAKE_F64), {false, false, true}, cases));
  EXPECT_TRUE(scans(target(), sum(STRAKE_U64), kExclusiveWithInitAndTotal, cases));
}

TEST_P(CpuPaths, ASumOfMinusZerosStartsAtPlusZeroAndThenKeepsItsSign) {
  constexpr size_t n = 5000;
  const Buffer in(target(), tabulate(STRAKE_F32, n, [](size_t) { return -0.0; }));
  const Buffer out(target(), poison(STRAKE_F32, n));
  strake_scan_args args = scan_args(n, {in.view()}, out.view());
  args.exclusive = true;
  ASSERT_TRUE(succeeds(strake_scan(target().policy, &args)));
  EXPECT_TRUE(out.holds(tabulate(STRAKE_F32, n, [](size_t i) { return i ? -0.0 : 0.0; })));
}

// Lengths for the scalar loop, for a thread to each row, and for all threads in each row.
TEST_P(CpuPaths, Rows) {
  const std::vector<SegmentedCase> cases = {
      {rows(3001, 7)},
      {rows(5000, 255), Totals::kOnHost, 1, 1},
      {rows(9001, 1024)},
      {rows(2 * 4100 + 1, 4100)},
      {rows(8193 + 2500, 8193), Totals::kInMemory, 0, 0, true}};
  for (const Operator &op : {sum(STRAKE_F32), sum(STRAKE_U16), affine_f32()})
    for (const ScanForm form : {kInclusive, kExclusiveWithInitAndTotal})
      EXPECT_TRUE(scans_segments(target(), op, form, cases)) << op.name;
}

TEST_P(CpuPaths, KeysAndOffsets) {
  const Bounds bounds =
      joined({random_bounds(1500, 3), even_bounds(5000, 5000), random_bounds(2101, 40)});
  for (const Operator &op : {sum(STRAKE_F64), builtin(STRAKE_I16, "max"), affine_f32()}) {
    EXPECT_TRUE(scans_segments(target(), op, kInclusive, {{by_keys(bounds)}})) << op.name;
    EXPECT_TRUE(scans_segments(target(), op, kExclusiveWithInitAndTotal, {{by_offsets(bounds)}}))
        << op.name;
  }
}

// Offsets are read 256 at a time, and a longer run of equal ones is passed over.
TEST_P(CpuPaths, TotalsOfRunsOfEmptySegments) {
  std::vector<SegmentedCase> cases;
  for (const size_t run : {255, 256, 257, 511, 513, 3000})
    cases.push_back({by_offsets(joined(
        {empty_segments(run), random_bounds(700, 4), empty_segments(run), even_bounds(324, 9),
         empty_segments(run), even_bounds(1, 1), empty_segments(run)}))});
  EXPECT_TRUE(reduces(target(), sum(STRAKE_F32), {false, true}, cases));
}

TEST_P(CpuPaths, Reductions) {
  const std::vector<SegmentedCase> cases = {
      {whole(1)}, {whole(8192)}, {whole(9001)}, {whole(300007)}};
  for (const Operator &op : {sum(STRAKE_F64), sum(STRAKE_U32), affine_f32()})
    EXPECT_TRUE(reduces(target(), op, {}, cases)) << op.name;
}

TEST_P(CpuPaths, CopyIf) {
  EXPECT_TRUE(copies_if(target(), STRAKE_U32,
                        {{9001},
                         {20011, Keep::kHalf, 0, 0, true},
                         {20011, Keep::kAll, 0, 0, true},
                         {8192, Keep::kFew, 0, 0, true},
                         {9001, Keep::kHalf, 1, 2, false, 3000}}));
}

// Each size of item has a vector loop of its own.
TEST_P(CpuPaths, UniqueAndPartition) {
  for (const Select call : {Select::kUnique, Select::kPartitionIntoOne})
    EXPECT_TRUE(selects(target(), call, {STRAKE_U32, STRAKE_U8, STRAKE_U16, STRAKE_U64},
                        {{9001, Keep::kHalf, 1, 2},
                         {9001, Keep::kAll, 0, 0, true},
                         {9001, Keep::kLongRuns, 0, 0, true},
                         {8192, Keep::kFew}}));
}

TEST_P(CpuPaths, Sorts) {
  for (const strake_type type : {STRAKE_U8, STRAKE_I32, STRAKE_F64}) {
    EXPECT_TRUE(sorts(target(), random_bits(type, 9001, 1), {4}));
    EXPECT_TRUE(sorts(target(), repeated_keys(type, 5003, 5), {12, true}));
  }
  // Each leading byte leaves most of these in one bucket.
  const Items skewed =
      tabulate(STRAKE_U64, 9001, [](size_t i) { return i * 0x9E3779B97F4A7C15 >> i % 61; });
  EXPECT_TRUE(sorts(target(), skewed, {8, false, false, false}));
}

TEST_P(CpuPaths, Fills) {
  for (const size_t size : {1, 3, 8, 24, 64, 100, 1025, 5000}) {
    std::vector<FillCase> cases;
    for (const size_t offset : {0, 1, 48}) {
      const size_t long_row = 4200 / size + 1;
      const auto step = static_cast<int64_t>(size);
      const auto pitch = static_cast<int64_t>(long_row * size + 7);
      cases.push_back({pattern(size), offset, {30000 / size}, {}});
      cases.push_back({pattern(size), offset, {long_row, 5}, {step, pitch}});
      cases.push_back({pattern(size), offset, {2, 7, 9}, {step, 3 * step, 22 * step}});
    }
    EXPECT_TRUE(fills(target(), cases)) << "items of " << size << " bytes";
  }
}

TEST_P(CpuPaths, Conversions) {
  for (strake_type from = STRAKE_I8; from <= STRAKE_BF16; from++) {
    const Items input = random_bits(from, 1500, from);
    for (strake_type to = STRAKE_I8; to <= STRAKE_BF16; to++)
      ASSERT_TRUE(
          transforms(target(), nullptr, nullptr, {input}, {convert(input, to)}, {1, to % 3}))
          << strake_type_name(from) << " to " << strake_type_name(to);
  }
}

TEST_P(CpuPaths, TransformsWhoseOutputsAreOrAreNotAlignedTogether) {
  constexpr size_t n = 20011;
  const char *source =
      "void split(uint32_t x, uint8_t *low, uint64_t *twice) { *low = x; *twice = 2ul * x; }";
  const Items input = random_bits(STRAKE_U32, n, 1);
  const Items twice = tabulate(STRAKE_U64, n, [&](size_t i) { return 2 * input.get(i); });
  for (const std::vector<size_t> &offsets :
       {std::vector<size_t>{0, 0, 0}, {1, 3, 3}, {0, 16, 2}, {0, 0, 1}})
    EXPECT_TRUE(transforms(target(), source, "split", {input}, {convert(input, STRAKE_U8), twice},
                           offsets));
}

TEST_P(CpuPaths, AdjacentDifferences) {
  for (const Operator &op : built_in_operators())
    for (const size_t n : {63, 65, 9001}) {
      const Items input = op.make_input(op.type, n, n);
      Items expected = input;
      for (size_t i = 1; i < n; i++) op.combine(input.at(i), input.at(i - 1), expected.at(i));
      const Buffer in(target(), input), out(target(), poison(op.type, n));
      const strake_adjacent_difference_args args = {n,         nullptr,    op.name.c_str(),
                                                    in.view(), out.view(), {}};
      ASSERT_TRUE(succeeds(strake_adjacent_difference(target().policy, &args)));
      ASSERT_TRUE(out.holds(expected)) << strake_type_name(op.type) << " " << op.name << " " << n;
    }
}

TEST_P(CpuPaths, Copies) {
  const Items input = random_bits(STRAKE_U8, 70001, 1);
  for (const size_t offset : {0, 1, 63}) {
    const Buffer from(target(), input, 5), to(target(), poison(STRAKE_U8, input.count()), offset);
    ASSERT_TRUE(succeeds(strake_copy(target().policy, to.data(), from.data(), input.count())));
    EXPECT_TRUE(to.holds(input));
  }
}

}  // namespace
}  // namespace strake_test
