// <strake/source.h>, in source and on the host.
#include <strake/source.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "support/checks.h"
#include "support/helper_texts.h"

namespace strake_test {
namespace {

class Helpers : public PolicyTest {};
RUN_ON(Helpers, built_in_specs());

TEST_P(Helpers, Atomics) {
  constexpr size_t kN = 40002;
  const std::pair<strake_type, const char *> types[] = {{STRAKE_I32, "int"},
                                                        {STRAKE_U32, "uint32_t"},
                                                        {STRAKE_I64, "int64_t"},
                                                        {STRAKE_U64, "uint64_t"}};
  for (const auto &[type, name] : types) {
    const Buffer cells = upload(numbers(type, {0, 9, 9, 255, 256, 0, 0, 0}));
    const std::string source = atomics_source(name);
    ASSERT_TRUE(succeeds(run(transform_args(
        kN, source.c_str(), "f", {strake_index(), strake_pointer(type, cells.data())}, {}))));
    const bool is_signed = lowest(type) < 0;
    EXPECT_TRUE(
        cells.holds(numbers(type, {0.5L * kN * (kN - 1) + 1000, is_signed ? -5.0L : 0,
                                   is_signed ? kN - 6 : highest(type), 128, 383, 1, 1, 3 * kN})))
        << name;
  }
  for (const strake_type type : {STRAKE_F32, STRAKE_F64}) {
    const Buffer sum = upload(numbers(type, {1}));
    const std::string source = real_atomics_source(type == STRAKE_F32 ? "float" : "double");
    ASSERT_TRUE(succeeds(run(transform_args(
        kN, source.c_str(), "f", {strake_index(), strake_pointer(type, sum.data())}, {}))));
    EXPECT_TRUE(sum.holds(numbers(type, {20002})));
  }
}

TEST_P(Helpers, AtomicsOnALocalVariable) {
  constexpr const char *kSource = R"(
      double f(int x) {
        int cell = 5;
        double real = 0.5;
        int olds = strake_atomic_add(&cell, x);
        olds += strake_atomic_or(&cell, 16);
        olds += strake_atomic_and(&cell, 29);
        olds += strake_atomic_xor(&cell, 3);
        olds += strake_atomic_min(&cell, 20);
        olds += strake_atomic_max(&cell, 21);
        olds += strake_atomic_cas(&cell, 0, 99);
        olds += strake_atomic_cas(&cell, 21, 30);
        olds += strake_atomic_exchange(&cell, 2);
        strake_atomic_add(&real, 0.25);
        return olds + 1000 * strake_atomic_load(&cell) + real;
      })";
  EXPECT_TRUE(
      transforms(target(), kSource, "f", {numbers(STRAKE_I32, {1})},
                 {numbers(STRAKE_F64, {5 + 6 + 22 + 20 + 23 + 20 + 21 + 21 + 30 + 2000.75})}));
}

TEST_P(Helpers, Bounds) {
  for (const char *type : {"uint8_t", "long long", "float"})
    EXPECT_TRUE(transforms(target(), bounds_source(type).c_str(), "f",
                           {numbers(STRAKE_I32, {0, 1, 2, 3, 8, 9})},
                           {numbers(STRAKE_I32, {0, 1, 11, 14, 45, 55})}))
        << type;
}

TEST_P(Helpers, BitCounts) {
  EXPECT_TRUE(transforms(target(), kBitsSource, "f", {numbers(STRAKE_I64, {0, -1, 12, 0x1p40})},
                         {numbers(STRAKE_I64, {64'64'00'32'32, 64'00'00'32'00'00, 2'60'02'02'28'02,
                                               1'23'40'00'32'32})}));
}

TEST_P(Helpers, RandomNumbersAreTheHosts) {
  EXPECT_TRUE(transforms(
      target(), kRandomSource, "f", {tabulate(STRAKE_U64, 999, [](uint64_t i) { return i; })},
      {tabulate(STRAKE_U64, 999,
                [](uint64_t i) { return strake_random(i % 3 << 40, i << i % 60); }),
       tabulate(STRAKE_F64, 999, [](uint64_t i) { return strake_uniform(7, i); }),
       tabulate(STRAKE_U64, 999,
                [](uint64_t i) { return strake_shuffled(i % 2, i, (1000 + i) << i % 50); })}));
}

TEST_P(Helpers, GiveWayToTheSourcesNames) {
  EXPECT_TRUE(transforms(target(), kOwnNamesSource, "f", {numbers(STRAKE_I32, {1})},
                         {numbers(STRAKE_I32, {54})}));
}

TEST_P(Helpers, PrintfWritesToStandardOutput) {
  ::testing::internal::CaptureStdout();
  const AssertionResult ran = transforms(target(), kPrintingSource, "f",
                                         {numbers(STRAKE_I32, {42})}, {numbers(STRAKE_I32, {42})});
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "item 42\n");
  EXPECT_TRUE(ran);
}

// The first is Random123's known answer. The others are from the manual's formulas, in Python.
TEST(HelpersOnHost, RandomNumbersNeverChange) {
  EXPECT_EQ(strake_random(0, 0), 0xE169C58D6627E8D5U);
  EXPECT_EQ(strake_random(0x123456789ABCDEF0U, 0xFEDCBA9876543210U), 0x332e9f89ef8e01b2U);
  EXPECT_EQ(strake_uniform(1, 2), 0x1.1ced993a7eab6p-1);
  EXPECT_EQ(strake_shuffled(1, 2, 10), 6U);
  EXPECT_EQ(strake_shuffled(1, 2, 100000), 44723U);
  EXPECT_EQ(strake_shuffled(1, 2, UINT64_MAX), 0xc6b0482833a28f1U);
}

TEST(HelpersOnHost, AShuffleIsAPermutation) {
  for (const uint64_t n : {1, 2, 255, 256, 257, 70001}) {
    std::vector<uint64_t> places(n), all(n);
    for (uint64_t i = 0; i < n; i++) places[i] = strake_shuffled(n, i, n);
    std::sort(places.begin(), places.end());
    std::iota(all.begin(), all.end(), 0);
    EXPECT_EQ(places, all);
    EXPECT_EQ(strake_shuffled(1, n, n), n);
  }
}

TEST(HelpersOnHost, AShuffleIsFair) {
  std::map<uint64_t, double> orders;
  for (uint64_t seed = 0; seed < 4800; seed++)
    orders[16 * strake_shuffled(seed, 0, 4) + 4 * strake_shuffled(seed, 1, 4) +
           strake_shuffled(seed, 2, 4)]++;
  ASSERT_EQ(orders.size(), 24U);
  double chi_squared = 0;
  for (const auto &[order, count] : orders) chi_squared += (count - 200) * (count - 200) / 200;
  EXPECT_LT(chi_squared, 49.7);  // the 99.9th percentile for 23 degrees of freedom

  int odd = 0;
  for (uint64_t seed = 0; seed < 200; seed++) {
    std::vector<bool> seen(256);
    int cycles = 0;
    for (uint64_t first = 0; first < 256; first++) {
      cycles += !seen[first];
      for (uint64_t i = first; !seen[i]; i = strake_shuffled(seed, i, 256)) seen[i] = true;
    }
    odd += cycles % 2;
  }
  EXPECT_NEAR(odd, 100, 25);
}

}  // namespace
}  // namespace strake_test
