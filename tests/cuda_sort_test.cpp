// The routes of the GPU's sort: tiles of each size, the shortcuts, and their ways of giving up.
#include <cmath>

#include "support/process.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

class CudaSort : public PolicyTest {
 protected:
  static OwnedPolicy open_with(const std::string &settings) {
    const TemporaryFolder folder;
    const std::string file = folder.path() + "/tuning";
    write_file(file, "format 1\nsm_90 sort * * " + settings + "\ndefault sort * * " + settings);
    return open_policy(GetParam() + (GetParam() == "cuda" ? ":" : ",") + "tuning=" + file);
  }

  // Alone and in pairs, and each in place and not.
  static void expect_every_form(Target target, const Items &keys) {
    for (const size_t value_size : {0, 4})
      for (const bool in_place : {false, true})
        EXPECT_TRUE(sorts(target, keys, {value_size, value_size && in_place, in_place, in_place}));
  }
};
RUN_ON(CudaSort, specs_of("cuda"));

Items masked_keys(strake_type type, size_t n, uint64_t mask, uint64_t fixed = 0) {
  Random random(mask);
  return tabulate(type, n, [&](size_t) { return (random.next() & mask) | fixed; });
}

// Each byte is uniform, but all except the lowest `free_bytes` are equal.
Items misleading_keys(strake_type type, size_t n, unsigned free_bytes) {
  Random random(n);
  const uint64_t free = (uint64_t{1} << 8 * free_bytes) - 1;
  return tabulate(type, n, [&](size_t) {
    return (random.below(256) * 0x0101010101010101 & ~free) | (random.next() & free);
  });
}

Items bell_keys(strake_type type, size_t n) {
  Random random(n);
  return tabulate(type, n, [&](size_t) {
    return random.signed_unit() + random.signed_unit() + random.signed_unit();
  });
}

TEST_P(CudaSort, WindowsAfterOnePass) {
  for (const strake_type type : {STRAKE_U32, STRAKE_I64})
    for (const size_t n : {9001, 700001}) expect_every_form(target(), random_bits(type, n, n));
}

TEST_P(CudaSort, WindowsAfterTwoPasses) {
  for (const strake_type type : {STRAKE_U32, STRAKE_I64})
    expect_every_form(target(), random_bits(type, 1300001, 1));
}

TEST_P(CudaSort, WindowsBelowPlacesThatNeverVary) {
  expect_every_form(target(), masked_keys(STRAKE_U32, 300001, 0x3FFFFF, 0x85C00000));
  expect_every_form(target(), masked_keys(STRAKE_I64, 300001, 0x1FFFFFFFFF, 0xAB00000000000000));
}

TEST_P(CudaSort, RealsTakeTheShortcutsUnlessOneIsMinusZero) {
  for (const strake_type type : {STRAKE_F32, STRAKE_F64}) {
    Items keys = bell_keys(type, 400001);
    expect_every_form(target(), keys);
    for (const size_t i : {5, 100000, 300000}) keys.set(i, i == 100000 ? 0.0 : -0.0);
    expect_every_form(target(), keys);
    expect_every_form(target(), random_bits(type, 100001, 1));
  }
}

TEST_P(CudaSort, AWrongGuessStillSorts) {
  for (const strake_type type : {STRAKE_U32, STRAKE_I64})
    expect_every_form(target(), misleading_keys(type, 1300001, 2));
}

TEST_P(CudaSort, EnoughClusteredKeysToBeSampled) {
  EXPECT_TRUE(sorts(target(), misleading_keys(STRAKE_U32, (1 << 22) + 1, 2), {}));
}

// Most windows succeed, so the sort starts over from memory that is partly sorted.
TEST_P(CudaSort, OneCrowdedWindowStillSorts) {
  for (const strake_type type : {STRAKE_U32, STRAKE_I64})
    for (const size_t n : {500001, 1300001}) {
      Items keys = random_bits(type, n, 1);
      for (size_t i = 0; i < 100; i++) keys.set(i * 4001, 12345 + i % 3);
      expect_every_form(target(), keys);
    }
}

TEST_P(CudaSort, LongTiesStillSort) {
  for (const size_t crowd : {40, 3000}) {
    Items keys = bell_keys(STRAKE_F64, 400001);
    for (size_t i = 0; i < crowd; i++) keys.set(i * 101, 0.3 + std::ldexp(double(i % 17), -50));
    expect_every_form(target(), keys);
  }
}

TEST_P(CudaSort, ShortcutsTakeEveryKindOfValueAndALimit) {
  for (const Items &keys : {random_bits(STRAKE_U32, 200001, 1), bell_keys(STRAKE_F64, 200001)}) {
    for (const size_t value_size : {1, 6, 8, 20}) EXPECT_TRUE(sorts(target(), keys, {value_size}));
    SortForm form;
    form.index_type = STRAKE_I64;
    EXPECT_TRUE(sorts(target(), keys, form));
    form.limit = 150000;
    form.discards_keys = true;
    EXPECT_TRUE(sorts(target(), keys, form));
  }
}

// Scattered keys have their values arranged first. Nearly sorted ones do only in place.
TEST_P(CudaSort, ManyLargeValues) {
  constexpr size_t kCount = (6 << 20) + 77;
  const Items scattered = masked_keys(STRAKE_U32, kCount, 0x1FFFFF);
  const Items near = tabulate(STRAKE_U32, kCount, [](size_t i) { return i / 8 ^ i % 3; });
  for (const bool in_place : {false, true})
    for (const Items &keys : {scattered, near})
      EXPECT_TRUE(sorts(target(), keys, {16, false, in_place, in_place}));
}

// Keys of 20 bits make 4096 buckets. The first keys leave some empty, and fill the last of all.
TEST_P(CudaSort, ManyLargeValuesInBuckets) {
  constexpr size_t kCount = (8 << 20) + 77;
  const Items gapped = masked_keys(STRAKE_I32, kCount / 4 * 3, 0xF7FFF, 0x85F08000);
  for (const bool keys_stay : {false, true})
    EXPECT_TRUE(sorts(target(), gapped, {16, false, keys_stay, !keys_stay}));
  SortForm twelve{12};
  twelve.discards_keys = true;
  EXPECT_TRUE(sorts(target(), masked_keys(STRAKE_U32, kCount, 0xFFFFF), twelve));
  EXPECT_TRUE(
      sorts(target(), masked_keys(STRAKE_U64, kCount / 2, 0xFFFFF, 7ull << 50), {24, true}));
  Random random(1);
  const Items reals = tabulate(STRAKE_F32, kCount / 4 * 3,
                               [&](size_t) { return -8388608.0 - random.below(1 << 20); });
  EXPECT_TRUE(sorts(target(), reals, {20, false, true, true}));
}

// The last bucket has exactly its room of 4096, or one more. Two empty ones hide it from the
// counts.
TEST_P(CudaSort, AFullBucketStillSorts) {
  for (const size_t in_last : {4096, 4097}) {
    Random random(in_last);
    const Items keys = tabulate(STRAKE_U32, 6 << 20, [&](size_t i) -> uint64_t {
      if (i % 1500 == 0 && i / 1500 < in_last) return 0xFFF00 + random.below(256);
      for (;;)
        if (const uint64_t key = random.below(0xFFF00); (key | 0x100FF) != 0x1FFFF) return key;
    });
    for (const bool keys_stay : {false, true})
      for (const bool values_stay : {false, true})
        EXPECT_TRUE(sorts(target(), keys, {16, false, keys_stay, values_stay}));
  }
}

TEST_P(CudaSort, ManyLargeValuesWithOtherKeys) {
  constexpr size_t kCount = (5 << 20) + 1;
  EXPECT_TRUE(sorts(target(), bell_keys(STRAKE_F64, kCount), {24, true, false, false}));
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_I32, kCount, 1), {20, false, true, false}));
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U8, kCount, 2), {20, false, false, true}));
}

TEST_P(CudaSort, TheLargestTiles) {
  const OwnedPolicy tuned = open_with("thread_bytes=512 shortcuts=off");
  for (const size_t n : {size_t{3} * 81 * 512, size_t{300001}}) {
    expect_every_form({tuned.get()}, random_bits(STRAKE_U32, n, 1));
    expect_every_form({tuned.get()}, repeated_keys(STRAKE_F64, n, 5));
  }
}

TEST_P(CudaSort, TheSmallestTilesWithoutAtomicsOrOneBlock) {
  const OwnedPolicy tuned = open_with("thread_bytes=4 one_block=0 ranks=ballots shortcuts=off");
  for (const size_t n : {1, 511, 512, 513, 400001})
    expect_every_form({tuned.get()}, random_bits(STRAKE_I32, n, 1));
}

TEST_P(CudaSort, TheLargestBlock) {
  const OwnedPolicy tuned = open_with("one_block=8192");
  for (const size_t n : {8191, 8192})
    expect_every_form({tuned.get()}, special_reals(STRAKE_F64, n));
}

}  // namespace
}  // namespace strake_test
