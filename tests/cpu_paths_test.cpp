// Every vector width, thread count and tuning setting of the cpu backend gives the oracle's bits.
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

struct Path {
  const char *name;
  const char *options;
  const char *settings;
  const char *scan_settings;
};

// Small tiles, and a thread for every few bytes, take small inputs down the paths of large ones.
constexpr const char *kStreamed = "thread_bytes=64 tile=4KiB stream_from=0";
constexpr const char *kCached = "thread_bytes=64 tile=1KiB";
constexpr const char *kPrefetched = "prefetch_from=0";
constexpr const char *kNotPrefetched = "prefetch_from=1GiB";
const Path kPaths[] = {
    {"sse2_alone", "isa=sse2,threads=1", "tile=1MiB stream_from=0", kPrefetched},
    {"sse2_cached", "isa=sse2,threads=5", kCached, kNotPrefetched},
    {"avx2_streamed", "isa=avx2,threads=3", kStreamed, kPrefetched},
    {"avx2_alone", "isa=avx2,threads=1", "tile=32KiB", kNotPrefetched},
    {"avx512_streamed", "isa=avx512,threads=2", kStreamed, kNotPrefetched},
    {"avx512_cached", "isa=avx512,threads=4", "thread_bytes=64 tile=128KiB", kPrefetched},
    {"seventy_threads", "threads=70", kCached, kPrefetched}};

class CpuPaths : public ::testing::TestWithParam<Path> {
 protected:
  void SetUp() override {
    if (specs_of("cpu").empty()) GTEST_SKIP() << "STRAKE_TEST_POLICIES leaves out cpu";
    const Path &path = GetParam();
    const TemporaryFolder folder;
    std::string rows = "format 1";
    for (const char *algorithm : {"fill", "fill_rows", "transform", "scan"})
      rows += std::string("\ncpu ") + algorithm + " * * " + path.settings;
    write_file(folder.path() + "/tuning", rows + " " + path.scan_settings);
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

TEST_P(CpuPaths, BuiltInScans) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_F64; type++) {
    for (const std::string name : {"+", "*", "min", "max", "&", "|", "^"}) {
      if (is_float(type) && name.find_first_of("&|^") == 0) continue;
      for (const ScanForm form : {kInclusive, kExclusiveWithInitAndTotal, ScanForm{true}})
        ASSERT_TRUE(scans(target(), builtin(type, name), form, kScanCases))
            << strake_type_name(type) << " " << name;
    }
  }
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
