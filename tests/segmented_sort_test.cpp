// strake_sort in rows and by offsets, with built-in keys.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "support/sort_checks.h"

namespace strake_test {
namespace {

class SegmentedSort : public PolicyTest {};
RUN_ON(SegmentedSort, built_in_specs());

// Empty, tiny, middling and long segments, in random order. On a GPU the longest takes two passes.
Order mixed_lengths(uint64_t seed) {
  Random random(seed);
  Order lengths = {40000 + random.below(1000), 9000};
  for (size_t i = 0; i < 400; i++) lengths.push_back(random.below(size_t{1} << random.below(11)));
  for (size_t i = lengths.size(); i > 1; i--) std::swap(lengths[i - 1], lengths[random.below(i)]);
  return lengths;
}

// There are items before the first segment and after the last.
size_t in_mixed_segments(SortForm &form, uint64_t seed = 1) {
  form.offsets = offsets_of(mixed_lengths(seed), 37);
  return form.offsets.back() + 41;
}

TEST_P(SegmentedSort, SortsEachSegmentAndLeavesOtherItems) {
  const Buffer keys = upload(numbers(STRAKE_U32, {9, 4, 9, 1, 7, 3, 3, 2, 0}));
  const Buffer offsets = upload(numbers(STRAKE_I32, {1, 4, 4, 5, 8}));
  const Buffer positions = upload(numbers(STRAKE_I64, {-1, -1, -1, -1, -1, -1, -1, -1, -1}));
  strake_sort_args args = sort_args(9, keys.view(), strake_position(), {}, positions.view());
  args.offsets = offsets.view();
  args.segments = 4;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(keys.holds(numbers(STRAKE_U32, {9, 1, 4, 9, 7, 2, 3, 3, 0})));
  EXPECT_TRUE(positions.holds(numbers(STRAKE_I64, {-1, 2, 0, 1, 0, 2, 0, 1, -1})));
}

TEST_P(SegmentedSort, SortsTheEndsOfSegmentsOnEveryRun) {
  SortForm form;
  form.offsets = offsets_of({4099, 0, 390, 5323, 1});
  const Items keys = tabulate(STRAKE_U32, 9813, [](size_t i) { return 9812 - i; });
  for (int repeat = 0; repeat < (on_gpu() ? 100 : 2); repeat++)
    ASSERT_TRUE(sorts(target(), keys, form));
}

// On a GPU these take one launch, in which a block counts or merges.
TEST_P(SegmentedSort, ASmallInputByOffsets) {
  Random random(1);
  SortForm positions = {0, true, false};
  positions.index_type = STRAKE_U16;
  positions.has_positions = true;
  for (const size_t longest : {3, 70, 600, 4000})
    for (SortForm form : {SortForm{}, SortForm{3}, SortForm{24}, positions}) {
      Order lengths(4000 / longest);
      for (size_t &length : lengths) length = random.below(longest + 1);
      form.offsets = offsets_of(lengths, 67);
      const size_t n = form.offsets.back() + 5;
      EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, n, 50), form));
      EXPECT_TRUE(sorts(target(), special_reals(STRAKE_F64, n), form));
    }
}

TEST_P(SegmentedSort, RowsOfEveryLength) {
  SortForm form = {0, false, false};
  form.index_type = STRAKE_I64;
  form.has_positions = true;
  for (const size_t length : {1,    2,    3,    16,   17,   18,   33,   100,  128,   137,  1000,
                              2176, 2177, 4096, 4352, 4353, 8192, 8704, 8705, 17345, 35001}) {
    form.row_length = length;
    const size_t n = std::max<size_t>(2 * length, 9000) + length / 3;
    EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_U32, n, length + 1), form));
  }
  form.row_length = 1000;
  for (const size_t n : {0, 1, 999, 1000, 1001})
    EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U32, n, 1), form));
}

TEST_P(SegmentedSort, LengthsAroundEveryTileSize) {
  SortForm form;
  for (const size_t tile : {2144, 4320, 4352, 8672, 8704}) {
    form.offsets =
        offsets_of({tile - 1, tile, tile + 1, 1, tile, 0, 2 * tile, 4 * tile, 4 * tile + 1});
    EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U32, form.offsets.back(), tile), form));
  }
}

TEST_P(SegmentedSort, SegmentsOfEveryMeanLength) {
  SortForm form = {4};
  Random random(1);
  for (const size_t longest : {1, 2, 5, 64, 700, 6000}) {
    Order lengths(40000 / longest);
    for (size_t &length : lengths) length = random.below(longest + 1);
    form.offsets = offsets_of(lengths);
    EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, form.offsets.back(), 50), form));
  }
}

TEST_P(SegmentedSort, HugeSegmentsAmongManyEmptyOnes) {
  Order lengths(50000);
  lengths[7] = 3;
  lengths[20000] = 280000;
  lengths[20001] = 2;
  lengths[40000] = 70000;
  SortForm form = {4, true, false, false};
  form.offsets = offsets_of(lengths);
  EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, form.offsets.back(), 99999), form));
  for (const size_t place : {0, 4, 9}) {
    form.offsets = Order(100, place);
    EXPECT_TRUE(sorts(target(), random_bits(STRAKE_I32, 9, 1), form));
  }
  form.offsets = {3};
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_I32, 9, 1), form));
}

TEST_P(SegmentedSort, EveryKeyTypeInBothDirections) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++) {
    SortForm form;
    form.row_length = 1500;
    for (const bool descending : {false, true}) {
      form.descending = descending;
      EXPECT_TRUE(sorts(target(), random_bits(type, 4000, 1), form));
      if (is_integer(type)) continue;
      for (const bool nans_greatest : {true, false}) {
        form.nans_greatest = nans_greatest;
        EXPECT_TRUE(sorts(target(), special_reals(type, 4000), form));
      }
    }
  }
}

TEST_P(SegmentedSort, TiesKeepTheirOrderAndBitsThroughEveryPass) {
  SortForm form = {0, true};
  const size_t n = in_mixed_segments(form);
  EXPECT_TRUE(sorts(target(), special_reals(STRAKE_F32, n), form));
  form.nans_greatest = true;
  EXPECT_TRUE(sorts(target(), special_reals(STRAKE_F16, n), form));
  form.low_bit = 29;
  form.bits = 7;
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_I64, n, 1), form));
}

TEST_P(SegmentedSort, ValuesInPlaceOrNot) {
  for (const size_t value_size : {3, 4, 24})
    for (const int places : {0, value_size == 4 ? 1 : 2, 3, 4}) {
      SortForm form = {value_size, places == 2, bool(places & 1), bool(places & 2)};
      form.discards_keys = places == 4;
      const size_t n = in_mixed_segments(form, places);
      EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, n, 999), form));
    }
}

TEST_P(SegmentedSort, IndicesAndPositions) {
  SortForm form = {0, false, false};
  const size_t n = in_mixed_segments(form);
  for (const bool has_positions : {false, true}) {
    form.has_positions = form.discards_keys = has_positions;
    form.index_type = has_positions ? STRAKE_I64 : STRAKE_U32;
    EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_U32, n, 999), form));
  }
  form.offsets.clear();
  form.row_length = 256;
  form.index_type = STRAKE_U8;
  EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_U32, 9000, 99), form));
}

TEST_P(SegmentedSort, StridedArraysAndOffsetsOfEachWidth) {
  SortForm form = {4};
  const size_t n = in_mixed_segments(form);
  const int64_t steps[] = {2, -1, -3, 1};
  std::copy_n(steps, 4, form.steps);
  form.offset_type = STRAKE_U64;
  form.offset_base = 1;
  form.offset_step = -2;
  for (const bool in_place : {false, true}) {
    form.keys_in_place = form.values_in_place = in_place;
    EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, n, 999), form));
  }
  form.offsets = offsets_of({50, 0, 70}, 3);
  form.offset_type = STRAKE_I8;
  form.offset_base = -100;
  EXPECT_TRUE(sorts(target(), random_bits(STRAKE_I32, 127, 1), form));
}

TEST_P(SegmentedSort, StructsByAField) {
  constexpr size_t kN = 45000, kRow = 20000;
  for (const size_t size : {8, 24})
    for (const bool in_place : {false, true}) {
      const Items structs = random_bits(blob_type(size), kN, 1);
      Items keys(STRAKE_I32, kN);
      for (size_t i = 0; i < kN; i++) std::memcpy(keys.at(i), structs.at(i) + 4, 4);
      Order order;
      for (size_t first = 0; first < kN; first += kRow) {
        Order row(std::min(kRow, kN - first));
        std::iota(row.begin(), row.end(), first);
        sort_order(keys, {}, row);
        order.insert(order.end(), row.begin(), row.end());
      }
      const Buffer given = upload(structs), sorted = output(structs.type(), kN);
      strake_sort_args args =
          sort_args(kN, strake_strided(STRAKE_I32, given.data() + 4, int64_t(size)), given.view());
      if (!in_place) args.sorted_values = sorted.view();
      args.row_length = kRow;
      ASSERT_TRUE(succeeds(run(args)));
      EXPECT_TRUE((in_place ? given : sorted).holds(gathered(structs, order, structs)));
      EXPECT_TRUE(in_place ? sorted.is_poison() : given.holds(structs));
    }
}

TEST_P(SegmentedSort, WrongOffsetsWriteNothing) {
  constexpr size_t kN = 30000;
  const Buffer keys = upload(random_bits(STRAKE_U32, kN, 1)), sorted = output(STRAKE_U32, kN);
  const Items wrong[] = {numbers(STRAKE_I32, {0, 20000, 10000, kN}),
                         numbers(STRAKE_I32, {-1, 5, kN}), numbers(STRAKE_I32, {0, 5, kN + 1}),
                         tabulate(STRAKE_I32, 999, [](size_t i) { return i % 2 * kN; }),
                         random_bits(STRAKE_I32, 999, 1)};
  for (const Items &each : wrong) {
    const Buffer offsets = upload(each);
    strake_sort_args args = sort_args(kN, keys.view(), {}, sorted.view());
    args.offsets = offsets.view();
    args.segments = each.count() - 1;
    EXPECT_TRUE(on_gpu() ? succeeds(run(args)) : invalid(run(args), "offsets"));
    EXPECT_TRUE(sorted.is_poison());
  }
}

TEST_P(SegmentedSort, RefusesBadArguments) {
  const Buffer keys = output(STRAKE_I32, 600), bytes = output(STRAKE_U8, 600);
  const Buffer offsets = upload(numbers(STRAKE_I32, {0, 600}));
  const auto with = [&](const auto &change) {
    strake_sort_args args = sort_args(600, keys.view());
    change(args);
    return run(args);
  };
  EXPECT_TRUE(invalid(with([&](auto &args) { args.segments = 1; }), "offsets"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.offset_base = 1; }), "offset_base"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.row_length = 5, args.offsets = offsets.view(); }),
                      "row_length"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.row_length = 5, args.limit = offsets.view(); }),
                      "limit"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.segments = 1, args.offsets = bytes.view(); }),
                      "offsets"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.segments = 1, args.offsets = keys.view(9); }),
                      "offsets"));
  EXPECT_TRUE(invalid(with([&](auto &args) {
                        args.row_length = 257;
                        args.values = strake_position();
                        args.sorted_values = bytes.view();
                      }),
                      "sorted_values"));
  EXPECT_TRUE(keys.is_poison());
  EXPECT_TRUE(bytes.is_poison());
}

}  // namespace
}  // namespace strake_test
