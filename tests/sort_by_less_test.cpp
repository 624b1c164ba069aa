// strake_sort with the user's `less`.
#include <algorithm>
#include <cstring>

#include "support/sort_checks.h"

namespace strake_test {
namespace {

class SortByLess : public PolicyTest {};
RUN_ON(SortByLess, built_in_specs());

SortForm by_less(size_t value_size = 0, uint32_t mask = 0x0FF0) {
  SortForm form = {value_size};
  form.less_mask = mask;
  return form;
}

TEST_P(SortByLess, IsStableAtEverySize) {
  for (const size_t n : {0, 1, 2, 3, 5, 17, 18, 545, 4352, 4353, 8704, 8705, 17281, 34689, 140001})
    for (const uint32_t mask : {0x0001, 0xFFFF}) {
      SortForm form = by_less(0, mask);
      form.keys_in_place = mask == 1;
      EXPECT_TRUE(sorts(target(), random_bits(blob_type(4), n, n), form));
    }
}

TEST_P(SortByLess, KeysThatAreAlreadyInOrderOrReversed) {
  for (const size_t flip : {0x00, 0xFF}) {
    const Items words =
        tabulate(STRAKE_U32, 100000, [&](size_t i) { return (i / 400 ^ flip) << 24 | i; });
    EXPECT_TRUE(sorts(target(), {blob_type(4), words.count(), words.at(0)}, by_less(0, 0xFF00)));
  }
}

// The one descent lies where two threads' shares meet, or beside that.
TEST_P(SortByLess, KeysInOrderButForOnePlace) {
  for (const size_t place : {1, 29999, 30000, 30001, 59999}) {
    const Items words =
        tabulate(STRAKE_U32, 60000, [&](size_t i) { return size_t{i < place} << 24 | i; });
    EXPECT_TRUE(sorts(target(), {blob_type(4), words.count(), words.at(0)}, by_less(0, 0xFF00)));
  }
}

TEST_P(SortByLess, StopsAtALimit) {
  SortForm form = by_less();
  for (const size_t n : {100, 80000})
    for (const size_t limit : {0, 1, 99, 5000, 20000, 90000}) {
      form.limit = limit;
      form.keys_in_place = limit % 3 == 0;
      EXPECT_TRUE(sorts(target(), random_bits(blob_type(4), n, 1), form));
    }
}

TEST_P(SortByLess, KeysAndValuesOfOtherSizes) {
  struct Sizes {
    size_t key, value;
  };
  for (const Sizes sizes : {Sizes{3, 2}, Sizes{16, 8}, Sizes{512, 40}})
    for (const bool in_place : {false, true}) {
      SortForm form = by_less(sizes.value);
      form.descending = sizes.key == 16;
      form.keys_in_place = form.values_in_place = in_place;
      form.offsets = offsets_of({5, 0, 20000, 1, 300, 40, 2}, 3);
      EXPECT_TRUE(sorts(target(), random_bits(blob_type(sizes.key), 20400, 1), form));
    }
}

TEST_P(SortByLess, PositionsInRows) {
  SortForm form = by_less();
  form.index_type = STRAKE_U16;
  form.has_positions = form.discards_keys = true;
  form.steps[0] = -2;
  for (const size_t length : {7, 128, 20000}) {
    form.row_length = length;
    EXPECT_TRUE(sorts(target(), random_bits(blob_type(4), 45001, 1), form));
  }
}

// `seen` counts the arguments that are no index below n. The order is by `table`, or else is none.
constexpr const char *kThroughTable = R"(
    bool less(uint32_t a, uint32_t b, const uint16_t *table, uint32_t n, uint32_t *seen, int fault) {
      if (a >= n || b >= n) return ++*seen;
      switch (fault) {
        case 1: return true;
        case 2: return table[a] % 8 <= table[b] % 8;
        case 3: return (table[a] + 1) % 3 == table[b] % 3;
        case 4: return (a * 2654435761u ^ b * 2246822519u) >> 17 & 1;
        case 5: return table[a] % 1000 && table[b] % 1000 && table[a] < table[b];
        default: return table[a] < table[b];
      }
    })";

// The indices from 0, sorted between the offsets. Items around them are no index.
Order sorted_through(Target target, const Items &table, const Order &starts, int32_t fault) {
  const uint32_t n = uint32_t(table.count());
  const Buffer keys(target, tabulate(STRAKE_U32, n, [](size_t i) { return i; }));
  const Buffer lookup(target, table), seen(target, numbers(STRAKE_U32, {0}));
  const Buffer offsets(target,
                       tabulate(STRAKE_I32, starts.size(), [&](size_t s) { return starts[s]; }));
  strake_sort_args args = sort_args(n, keys.view());
  args.source = kThroughTable;
  args.less = "less";
  args.context[0] = strake_pointer(STRAKE_U16, lookup.data());
  args.context[1] = strake_value(STRAKE_U32, &n);
  args.context[2] = strake_pointer(STRAKE_U32, seen.data());
  args.context[3] = strake_value(STRAKE_I32, &fault);
  if (starts.size() > 2) {
    args.offsets = offsets.view();
    args.segments = starts.size() - 1;
  }
  EXPECT_TRUE(succeeds(strake_sort(target.policy, &args)));
  EXPECT_TRUE(seen.holds(numbers(STRAKE_U32, {0})));
  std::vector<uint32_t> sorted(n);
  require(strake_copy(target.policy, sorted.data(), keys.data(), 4 * sorted.size()));
  EXPECT_TRUE(keys.holds({STRAKE_U32, n, sorted.data()}));  // for the guard bytes
  return {sorted.begin(), sorted.end()};
}

TEST_P(SortByLess, SeesOnlyRealItems) {
  for (const size_t n : {1031, 40001}) {
    const Items table = random_bits(STRAKE_U16, n, 1);
    Order expected = first_numbers(n);
    sort_order(table, {}, expected);
    EXPECT_EQ(sorted_through(target(), table, {0, n}, 0), expected);
  }
}

TEST_P(SortByLess, GivesAPermutationUnderALessThatIsNoOrder) {
  for (const Order &starts : {Order{0, 1031}, Order{0, 70003}, offsets_of({9, 700, 0, 40000, 33})})
    for (int32_t fault = 1; fault <= 5; fault++) {
      Order order =
          sorted_through(target(), random_bits(STRAKE_U16, starts.back(), 1), starts, fault);
      for (size_t s = 0; s + 1 < starts.size(); s++)
        std::sort(order.begin() + ptrdiff_t(starts[s]), order.begin() + ptrdiff_t(starts[s + 1]));
      EXPECT_TRUE(order == first_numbers(starts.back()))
          << starts.back() << " items, fault " << fault;
    }
}

TEST_P(SortByLess, HalvesReachLessAsFloats) {
  const Buffer keys = upload(numbers(STRAKE_F16, {-3, 0.5, 2, -0.5, 1}));
  strake_sort_args args = sort_args(5, keys.view());
  args.source = "bool smaller(float a, float b) { return a * a < b * b; }";
  args.less = "smaller";
  ASSERT_TRUE(succeeds(run(args)));
  EXPECT_TRUE(keys.holds(numbers(STRAKE_F16, {0.5, -0.5, 1, 2, -3})));
}

TEST_P(SortByLess, RefusesBadArguments) {
  const Buffer keys = output(STRAKE_I32, 600);
  const auto with = [&](const auto &change) {
    strake_sort_args args = sort_args(2, keys.view());
    args.source = "bool less(int a, int b) { return a < b; }";
    args.less = "less";
    change(args);
    return run(args);
  };
  EXPECT_TRUE(invalid(with([](auto &args) { args.bits = 4; }), "bits"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.nans_greatest = true; }), "nans_greatest"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.source = nullptr; }), "less"));
  EXPECT_TRUE(invalid(with([](auto &args) { args.less = "fewer"; }), "less"));
  EXPECT_TRUE(invalid(with([&](auto &args) { args.context[0] = keys.view(); }), "context[0]"));
  EXPECT_TRUE(unsupported(with([](auto &args) { args.keys.type = blob_type(513); }), "keys"));
  EXPECT_TRUE(keys.is_poison());
}

}  // namespace
}  // namespace strake_test
