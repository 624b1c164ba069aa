#include "support/sort_checks.h"

namespace strake_test {
namespace {

class Sort : public PolicyTest {};
RUN_ON(Sort, all_specs());

// The documented order, written out.
TEST_P(Sort, NansGoToTheEndsAndZerosAreEqual) {
  const Items keys = numbers(STRAKE_U32, {0x7FC00001, 0, 0xFF800000, 0x80000000, 0xFFC00000,
                                          0x7F800000, 0, 0x7FC00000, 0xFFC00001, 0xBF800000});
  for (const bool descending : {false, true}) {
    const Buffer data = upload(keys);
    const Buffer places = upload(numbers(STRAKE_U8, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}));
    ASSERT_TRUE(succeeds(run(
        sort_args(10, strake_array(STRAKE_F32, data.data()), places.view(), {}, {}, descending))));
    EXPECT_TRUE(places.holds(descending ? numbers(STRAKE_U8, {0, 7, 5, 1, 3, 6, 9, 2, 4, 8})
                                        : numbers(STRAKE_U8, {8, 4, 2, 9, 1, 3, 6, 5, 7, 0})));
  }
}

TEST_P(Sort, EveryKeyTypeInBothDirections) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++)
    for (const bool descending : {false, true}) {
      EXPECT_TRUE(sorts(target(), random_bits(type, 20001, 1), {0, descending}));
      EXPECT_TRUE(sorts(target(), repeated_keys(type, 20001, 300), {4, descending}));
      EXPECT_TRUE(sorts(target(), repeated_keys(type, 30, 10), {4, descending}));
    }
}

TEST_P(Sort, SpecialRealsKeepTheirBits) {
  for (strake_type type = STRAKE_F32; type <= STRAKE_BF16; type++)
    for (const size_t n : {40, 20001})
      for (const bool descending : {false, true})
        for (const size_t value_size : {0, 4})
          EXPECT_TRUE(sorts(target(), special_reals(type, n), {value_size, descending}));
}

TEST_P(Sort, TheExtremesOfEachInteger) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_U64; type++) {
    const Items keys =
        numbers(type, {highest(type), 0, lowest(type), 1, -1, highest(type) - 1, lowest(type)});
    for (const bool descending : {false, true}) EXPECT_TRUE(sorts(target(), keys, {1, descending}));
  }
}

TEST_P(Sort, ValuesOfAnySize) {
  for (const size_t size : {1, 2, 3, 4, 8, 12, 16, 100, int{STRAKE_MAX_TYPE_SIZE}})
    for (const strake_type type : {STRAKE_U8, STRAKE_F32, STRAKE_I64}) {
      const Items keys = repeated_keys(type, size > 100 ? 301 : 10001, 200);
      EXPECT_TRUE(sorts(target(), keys, {size}));
      EXPECT_TRUE(sorts(target(), keys, {size, true, false, false, 1}));
    }
}

// A radix sort ends in the wrong array after an odd number of passes, and may skip some.
TEST_P(Sort, InPlaceOrNotWhicheverDigitsDiffer) {
  for (const uint64_t mask : {0x0UL, 0xFFUL, 0xFF00FF00UL, 0xFFFFFFUL, 0x8000000000000001UL}) {
    Random random(mask);
    const Items keys = tabulate(STRAKE_U64, 10001, [&](size_t) { return random.next() & mask; });
    for (const bool keys_in_place : {false, true}) {
      EXPECT_TRUE(sorts(target(), keys, {0, false, keys_in_place}));
      for (const bool values_in_place : {false, true})
        for (const size_t size : {4, 12})
          EXPECT_TRUE(sorts(target(), keys, {size, size == 12, keys_in_place, values_in_place}));
    }
  }
}

TEST_P(Sort, EdgeSizes) {
  for (size_t edge = 1; edge <= 32768; edge *= 2)
    for (const size_t n : {edge - 1, edge, edge + 1}) {
      EXPECT_TRUE(
          sorts(target(), repeated_keys(STRAKE_I32, n, n / 2 + 1), {8, false, false, false}));
      EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U16, n, n), {0, true, true, true, n % 4}));
    }
}

TEST_P(Sort, AlreadyInOrderOrReversed) {
  const Items keys = tabulate(STRAKE_I32, 70001, [](size_t i) { return int(i / 3) - 10000; });
  for (const bool descending : {false, true}) EXPECT_TRUE(sorts(target(), keys, {4, descending}));
}

TEST_P(Sort, AnOutputMayNameItsInputAndTheKeysMayBeTheValues) {
  const Items sorted = numbers(STRAKE_I16, {-1, 2, 3});
  const Buffer keys = upload(numbers(STRAKE_I16, {3, -1, 2}));
  const Buffer a = output(STRAKE_I16, 3);
  const Buffer b = output(STRAKE_I16, 3);
  ASSERT_TRUE(succeeds(run(sort_args(3, keys.view(), keys.view(), a.view(), b.view()))));
  EXPECT_TRUE(a.holds(sorted));
  EXPECT_TRUE(b.holds(sorted));
  ASSERT_TRUE(succeeds(run(sort_args(3, keys.view(), a.view(), keys.view(), a.view()))));
  EXPECT_TRUE(keys.holds(sorted));
  EXPECT_TRUE(a.holds(numbers(STRAKE_I16, {2, 3, -1})));
}

class SortPaths : public PolicyTest {};
RUN_ON(SortPaths, sort_path_specs());

TEST_P(SortPaths, IsStableAcrossThreadsAndTiles) {
  EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_F32, 400001, 50000), {4}));
  EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I64, 150001, 5), {12, true, false, false}));
}

TEST_P(SortPaths, KeysAloneAreSortedThroughEveryPlace) {
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_I32, 300001, 1), {0, true}));
  EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, 300001, 3000), {0, false, false}));
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_F64, 200001, 1), {}));
}

}  // namespace
}  // namespace strake_test
