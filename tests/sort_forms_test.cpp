// What strake_sort takes beyond adjacent keys and values.
#include <cstring>

#include "support/sort_checks.h"

namespace strake_test {
namespace {

// One for a single block on a GPU, and one for many tiles.
constexpr size_t kSizes[] = {100, 20001};

class SortForms : public PolicyTest {};
RUN_ON(SortForms, built_in_specs());

TEST_P(SortForms, NansGreatestPutsAllNansLastInInputOrder) {
  const Buffer keys = upload(numbers(
      STRAKE_U32, {0x40400000, 0xFFC00000, 0x3F800000, 0x7FC00001, 0x7F800000, 0x7FC00000}));
  const Buffer order = output(STRAKE_I32, 6);
  strake_sort_args args = sort_args(6, strake_array(STRAKE_F32, keys.data()), strake_index(),
                                    strake_discard(), order.view());
  args.nans_greatest = true;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(order.holds(numbers(STRAKE_I32, {2, 0, 4, 1, 3, 5})));
  args.descending = true;
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(order.holds(numbers(STRAKE_I32, {1, 3, 5, 4, 0, 2})));
}

TEST_P(SortForms, NansGreatestWithEveryReal) {
  for (strake_type type = STRAKE_F32; type <= STRAKE_BF16; type++)
    for (const size_t n : kSizes)
      for (const size_t value_size : {0, 4})
        for (const bool descending : {false, true}) {
          SortForm form = {value_size, descending};
          form.nans_greatest = true;
          EXPECT_TRUE(sorts(target(), special_reals(type, n), form));
          EXPECT_TRUE(sorts(target(), random_bits(type, n, 2), form));
        }
}

TEST_P(SortForms, IndicesOfEveryIntegerType) {
  SortForm form;
  for (form.index_type = STRAKE_I8; form.index_type <= STRAKE_U64; form.index_type++) {
    const size_t n = size_t(std::min<Number>(highest(form.index_type) + 1, 20001));
    for (int keys = 0; keys < 3; keys++) {
      form.keys_in_place = keys == 0;
      form.discards_keys = keys == 2;
      EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, n, n / 3), form));
      EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U64, n, 1), form));
    }
  }
}

TEST_P(SortForms, DiscardedKeysAreOnlyRead) {
  for (const size_t n : kSizes)
    for (const size_t value_size : {0, 4, 12})
      for (const bool values_in_place : {false, true}) {
        SortForm form = {value_size, false, true, values_in_place};
        form.discards_keys = true;
        EXPECT_TRUE(sorts(target(), repeated_keys(STRAKE_I32, n, n / 3), form));
        EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U8, n, 1), form));
      }
}

TEST_P(SortForms, ABitRangeIsUnsignedAndTheWholeKeyMoves) {
  Random random(1);
  for (const strake_type type : {STRAKE_I8, STRAKE_U16, STRAKE_I32, STRAKE_I64}) {
    const uint32_t width = 8 * uint32_t(strake_type_size(type));
    for (size_t trial = 0; trial < 16; trial++) {
      SortForm form = {trial % 2 * 4, random.coin(), random.coin(), random.coin()};
      form.bits = trial < 2 ? width : trial < 4 ? 8 : 1 + uint32_t(random.below(width));
      form.low_bit = uint32_t(random.below(width - form.bits + 1));
      EXPECT_TRUE(sorts(target(), random_bits(type, kSizes[trial % 3 > 0], trial), form));
    }
  }
}

TEST_P(SortForms, ALimitLeavesLaterItemsAlone) {
  constexpr size_t n = 30001;
  for (const size_t limit : {size_t{0}, size_t{1}, size_t{7168}, n - 1, n, n + 5})
    for (const size_t value_size : {0, 4, 12})
      for (const bool in_place : {false, true}) {
        SortForm form = {value_size, false, in_place, in_place};
        form.limit = limit;
        EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U32, n, limit), form));
        EXPECT_TRUE(sorts(target(), random_bits(STRAKE_U32, 100, limit), form));
      }
}

TEST_P(SortForms, AnyMixOfFormsAndStrides) {
  Random random(2);
  const int64_t steps[] = {1, 1, 2, -1, -3};
  const size_t value_sizes[] = {0, 4, 12};
  for (size_t trial = 0; trial < 300; trial++) {
    const size_t n = trial % 10 ? random.below(120) : 5000 + random.below(9000);
    SortForm form = {value_sizes[random.below(3)], random.coin(), random.coin(), random.coin(),
                     random.below(3)};
    for (int64_t &step : form.steps) step = steps[random.below(std::size(steps))];
    if (random.below(4) == 0) form.index_type = random.coin() ? STRAKE_I16 : STRAKE_I32;
    form.discards_keys = random.below(4) == 0;
    if (random.coin()) form.limit = random.below(n + 2);
    ASSERT_TRUE(sorts(target(), repeated_keys(STRAKE_U32, n, n / 2 + 1, trial), form));
  }
}

// Structs of random bytes, with an i16 key at `offset`.
struct Records {
  Records(size_t n, size_t size, size_t offset)
      : keys(repeated_keys(STRAKE_I16, n, n / 3)),
        items(random_bits(blob_type(size), n, 1)),
        order(first_numbers(n)),
        offset(offset) {
    for (size_t i = 0; i < n; i++) std::memcpy(items.at(i) + offset, keys.at(i), 2);
    sort_order(keys, {}, order);
  }

  strake_view key_in(const Buffer &buffer) const {
    return strake_strided(STRAKE_I16, buffer.data() + offset, int64_t(items.item_size()));
  }

  Items keys, items;
  Order order;
  size_t offset;
};

TEST_P(SortForms, AKeyThatIsAFieldMovesWithItsStruct) {
  for (const size_t n : kSizes)
    for (const size_t size : {2, 8, 24})
      for (const bool in_place : {false, true})
        for (const std::string sorted_keys : {"unset", "a copy", "the field"}) {
          SCOPED_TRACE(::testing::Message() << n << " " << size << " " << in_place << sorted_keys);
          const Records records(n, size, size - 2);
          const Buffer in = upload(records.items), out = output(records.items.type(), n);
          const Buffer copy = output(STRAKE_I16, n);
          const Buffer &written = in_place ? in : out;
          strake_sort_args args = sort_args(n, records.key_in(in), in.view());
          if (!in_place) args.sorted_values = out.view();
          if (sorted_keys == "a copy") args.sorted_keys = copy.view();
          if (sorted_keys == "the field") args.sorted_keys = records.key_in(written);
          ASSERT_TRUE(succeeds(run(args)));
          EXPECT_TRUE(written.holds(gathered(records.items, records.order, records.items)));
          EXPECT_TRUE(in_place ? out.is_poison() : in.holds(records.items));
          EXPECT_TRUE(sorted_keys == "a copy"
                          ? copy.holds(gathered(records.keys, records.order, records.keys))
                          : copy.is_poison());
        }
}

TEST_P(SortForms, FieldsMayInterleave) {
  const Buffer data = upload(numbers(STRAKE_I32, {3, 30, -1, 1, 10, -2, 2, 20, -3}));
  ASSERT_TRUE(succeeds(run(sort_args(3, data.every(3), data.every(3, 1)))));
  EXPECT_TRUE(data.holds(numbers(STRAKE_I32, {1, 10, -1, 2, 20, -2, 3, 30, -3})));
}

TEST_P(SortForms, BadFormsAreRefusedAndWriteNothing) {
  const Buffer a = output(STRAKE_I32, 600), b = output(STRAKE_I32, 300);
  const auto with_bits = [&](strake_type type, uint32_t low_bit, uint32_t bits) {
    strake_sort_args args = sort_args(9, strake_array(type, a.data()));
    args.low_bit = low_bit;
    args.bits = bits;
    return run(args);
  };
  EXPECT_TRUE(invalid(with_bits(STRAKE_I32, 1, 32), "bits"));
  EXPECT_TRUE(invalid(with_bits(STRAKE_I32, UINT32_MAX, 2), "bits"));
  EXPECT_TRUE(invalid(with_bits(STRAKE_F32, 0, 8), "bits"));
  EXPECT_TRUE(invalid(with_bits(STRAKE_I32, 3, 0), "low_bit"));

  const strake_view index = strake_index(), discard = strake_discard();
  EXPECT_TRUE(invalid(run(sort_args(9, a.view(), index)), "sorted_values"));
  for (const strake_type type : {STRAKE_I8, STRAKE_F32})
    EXPECT_TRUE(invalid(run(sort_args(129, a.view(), index, {}, strake_array(type, b.data()))),
                        "sorted_values"));
  EXPECT_TRUE(invalid(run(sort_args(9, index, {}, b.view())), "keys"));
  EXPECT_TRUE(invalid(run(sort_args(9, discard)), "keys"));
  EXPECT_TRUE(invalid(run(sort_args(9, a.view(), discard)), "values"));
  EXPECT_TRUE(invalid(run(sort_args(9, a.every(0))), "keys"));

  // The key would be sorted inside structs that stay, or over another field of those that move.
  const strake_view structs = strake_array(blob_type(8), a.data());
  EXPECT_TRUE(invalid(
      run(sort_args(9, a.every(2), structs, a.every(2), strake_array(structs.type, b.data()))),
      "sorted_keys"));
  EXPECT_TRUE(invalid(run(sort_args(9, a.every(2), structs, a.every(2, 1))), "sorted_keys"));

  strake_sort_args args = sort_args(9, a.view());
  for (const strake_view limit : {a.view(8), strake_array(STRAKE_F32, b.data())}) {
    args.limit = limit;
    EXPECT_TRUE(invalid(run(args), "limit"));
  }
  EXPECT_TRUE(a.is_poison());
  EXPECT_TRUE(b.is_poison());
}

}  // namespace
}  // namespace strake_test
